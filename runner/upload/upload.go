// Package upload turns what authors send into bots that are safe to run. [Pack] makes an
// [Upload] of a file or folder. A [Store] checks and builds it, keeps the result under its
// hash, and gives players that run it in the sandbox or as a WASI module.
package upload

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/botarena/botarena/internal/refusal"
)

// Upload is what an author sends.
type Upload struct {
	// Name is the file's name, of which only the last part counts.
	Name string
	// Data is a zip, a WASI module, or one script or source file.
	Data []byte
	// Language and Entry, the file that starts the bot, are detected where they are empty.
	Language, Entry string
	// Library holds files by language and name. Those of the upload's language are put
	// beside its entry file, unless it has its own.
	Library map[string]map[string][]byte
}

// refuse returns an error for which the upload is to blame, in words for its author.
func refuse(format string, args ...any) error {
	return refusal.New(http.StatusBadRequest, "", format, args...)
}

// What Pack takes at most. A server has limits of its own, which are usually lower.
const maxPackedMiB, maxPackedFiles = 512, 20_000

// Pack reads a file, or zips a folder without its version control, caches and the like.
func Pack(name string) (Upload, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return Upload{}, err
	}
	info, err := os.Stat(name)
	if err != nil {
		return Upload{}, err
	}
	r := newReader(maxPackedMiB, maxPackedFiles)
	base := filepath.Base(name)
	if !info.IsDir() {
		if err := r.add(base, info.Size(), info.Mode(), func() (io.ReadCloser, error) { return os.Open(name) }); err != nil {
			return Upload{}, fmt.Errorf("packing %s: %w", name, err)
		}
		return Upload{Name: base, Data: r.files[base].data}, nil
	}
	r.skip = isClutter
	files, err := r.readFolder(os.DirFS(name))
	if err != nil {
		return Upload{}, fmt.Errorf("packing %s: %w", name, err)
	}
	data, err := files.zip()
	return Upload{Name: base + ".zip", Data: data}, err
}

// isClutter says whether a path is of the kind that ends up in a folder without being part of
// the bot, or that holds its author's secrets.
func isClutter(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		switch part {
		case ".git", ".hg", ".svn", ".jj", ".idea", ".vscode", ".venv", "venv", ".bin", ".cache",
			"__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", "__MACOSX", ".DS_Store", "Thumbs.db",
			".env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".ssh", ".aws":
			return true
		}
		if strings.HasPrefix(part, "._") || strings.HasPrefix(part, ".env.") || strings.HasPrefix(part, "botarena.db") {
			return true
		}
	}
	return false
}
