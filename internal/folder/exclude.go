package folder

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// OutputMark is the name of a file that marks a folder as botarena's output, which is part of no program.
const OutputMark = ".botarena-output"

var (
	// besideDatabase matches what follows a database's name in the files that go with it.
	besideDatabase = regexp.MustCompile(`-(wal|shm|journal|bots|queue|\w+\.lock)$`)
	// ourTOML matches a tournament's config, whose bots may be inline tables, or a saved position.
	ourTOML = regexp.MustCompile(`(?m)^\s*(\[\[\s*bot\s*\]\]|bot\s*=\s*\[(\s|#.*)*\{|botarena_position\s*=)`)
)

// isOurs says whether a path is a tournament's config, or something that botarena wrote. No program
// gets those: they change with every run, and hold seeds and secrets.
func (f *Freezer) isOurs(path string, info fs.FileInfo) bool {
	if f.isOpen(info) {
		return true
	}
	if suffix := besideDatabase.FindString(info.Name()); suffix != "" {
		database := strings.TrimSuffix(path, suffix)
		info, err := os.Stat(database)
		if err == nil && (os.SameFile(info, f.database) || info.Mode().IsRegular() && isDatabase(database)) {
			return true
		}
	}
	if info.IsDir() {
		// Python writes this beside any module that it imports, and trusts it by the module's time alone.
		return info.Name() == "__pycache__" || isFile(filepath.Join(path, OutputMark))
	}
	extension, _, _ := strings.Cut(strings.ToLower(filepath.Ext(path)), "-")
	switch extension {
	case ".toml":
		text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), head(path, 1<<20))
		return ourTOML.Match(text)
	case ".replay", ".jsonl":
		return bytes.HasPrefix(head(path, 32), []byte(`{"botarena_replay"`))
	case ".db", ".sqlite", ".sqlite3":
		return isDatabase(path)
	}
	return false
}

// isDatabase says whether a file is a database of ours, or any that is in use. One in use cannot be
// copied whole, and even reading it could drop the locks that this process has on it.
func isDatabase(path string) bool {
	if isFile(path + "-shm") {
		return true
	}
	header := head(path, 72)
	return bytes.HasPrefix(header, []byte("SQLite format 3")) && bytes.HasSuffix(header, []byte("BotA"))
}

func head(path string, size int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, size))
	return data
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }
