package version

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	// maxEntries bounds the search of one folder, with all that is under it.
	maxEntries = 100_000
	// maxSource is the size up to which a source file is read as text.
	maxSource = 8 << 20

	skippedFolders = "node_modules __pycache__ site-packages venv target build dist obj _build zig-out dist-newstyle testdata"
)

// disk looks at each folder and file once, however many bots share it.
type disk struct {
	folders map[string][]string
	sums    map[string]string
}

// under returns the files in a folder and its sub-folders, but for hidden ones, caches and builds.
func (d *disk) under(dir string) ([]string, error) {
	if files, known := d.folders[dir]; known {
		return files, nil
	}
	w := walk{seen: map[string]bool{}}
	if err := w.visit(dir); err != nil {
		return nil, fmt.Errorf("searching %s: %w", dir, err)
	}
	d.folders[dir] = w.files
	return w.files, nil
}

type walk struct {
	files   []string
	entries int
	// seen holds real paths, so that links cannot lead in circles.
	seen map[string]bool
}

func (w *walk) visit(dir string) error {
	target, err := filepath.EvalSymlinks(dir)
	if err != nil || w.seen[target] {
		return err
	}
	w.seen[target] = true
	entries, err := os.ReadDir(dir)
	// What we may not read, the bot may not either.
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	if w.entries += len(entries); w.entries > maxEntries {
		return fmt.Errorf("it holds more than %d files", maxEntries)
	}
	for _, entry := range entries {
		path, kind := filepath.Join(dir, entry.Name()), entry.Type()
		if kind == fs.ModeSymlink {
			kind = modeOf(path)
		}
		switch {
		case isHidden(path):
		case kind.IsRegular():
			w.files = append(w.files, path)
		case kind.IsDir() && !isSkipped(path):
			// A running bot's scratch folder may go while we look.
			if err := w.visit(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func isSkipped(dir string) bool {
	// A contest keeps its entries beside its database.
	if database, ok := strings.CutSuffix(dir, "-bots"); ok && isFile(database) {
		return true
	}
	return listed(skippedFolders, filepath.Base(dir)) || isEnvironment(dir) ||
		isFile(filepath.Join(dir, "CACHEDIR.TAG")) || isFile(filepath.Join(dir, "CMakeCache.txt")) || isFile(filepath.Join(dir, OutputMark))
}

// OutputMark is the name of a file that marks a folder as botarena's output, which is part of no bot.
const OutputMark = ".botarena-output"

// isEnvironment says whether a folder holds an installed Python and its packages.
func isEnvironment(dir string) bool {
	return isFile(filepath.Join(dir, "pyvenv.cfg")) || modeOf(filepath.Join(dir, "conda-meta")).IsDir()
}

// modeOf follows links. What is not there is neither a file nor a folder.
func modeOf(path string) fs.FileMode {
	info, err := os.Stat(path)
	if err != nil {
		return fs.ModeIrregular
	}
	return info.Mode()
}

func isFile(path string) bool { return modeOf(path).IsRegular() }

// within says whether a path is a folder or lies under it.
func within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// head returns the start of a file, or "" if it cannot be read. Hashing reports that.
func head(path string, size int) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, int64(size)))
	return string(data)
}

func (d *disk) sum(path string) (string, error) {
	if sum, known := d.sums[path]; known {
		return sum, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, maxSource))
	if err != nil {
		return "", err
	}
	// Git changes the line ends of text as it clones, and like git we know text by its lack of NULs.
	if len(start) < maxSource && bytes.IndexByte(start, 0) < 0 {
		start = bytes.ReplaceAll(start, []byte("\r\n"), []byte("\n"))
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, io.MultiReader(bytes.NewReader(start), file)); err != nil {
		return "", err
	}
	d.sums[path] = hex.EncodeToString(hash.Sum(nil)[:16])
	return d.sums[path], nil
}
