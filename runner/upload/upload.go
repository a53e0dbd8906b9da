// Package upload turns what authors send into bots that are safe to run. [Pack] makes an
// [Upload] of a file or folder. A [Store] checks and builds it, keeps the result under its
// hash, and gives players that run it in the sandbox or as a WASI module.
package upload

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Upload is what an author sends.
type Upload struct {
	// Name is the file's name, of which only the last part counts.
	Name string
	// Data is a zip, a WASI module, or one script or source file.
	Data []byte
	// Language and Entry, the file that starts the bot, are detected where they are empty.
	Language, Entry string
}

// refusal is an error for which the upload is to blame, in words for its author.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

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
		err := r.add(base, info.Size(), info.Mode(), func() (io.ReadCloser, error) { return os.Open(name) })
		return Upload{Name: base, Data: r.files[base].data}, err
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

// unpack returns the files of an upload, tidied.
func (u Upload) unpack(limits Limits) (files tree, err error) {
	r := newReader(limits.UnpackedMiB, limits.Files)
	r.skip = isClutter
	name := path.Base(strings.ReplaceAll(u.Name, `\`, "/"))
	switch {
	case int64(len(u.Data)) > mebibytes(limits.UploadMiB):
		return nil, refuse("the upload is larger than %d MiB", limits.UploadMiB)
	case len(u.Data) == 0:
		return nil, refuse("the upload is empty")
	case bytes.HasPrefix(u.Data, []byte("\x00asm")):
		name = moduleFile
	case bytes.HasPrefix(u.Data, []byte("PK\x03\x04")) || strings.EqualFold(path.Ext(name), ".zip"):
		name = ""
		_, err = r.readZip(u.Data)
	}
	if name != "" {
		err = r.add(name, int64(len(u.Data)), 0, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(u.Data)), nil })
	}
	if err != nil {
		return nil, err
	}
	if len(r.files) == 0 {
		return nil, refuse("the upload holds no files")
	}
	for name, f := range r.files {
		r.files[name] = mendScript(name, f)
	}
	return unwrap(r.files), nil
}

// mendScript undoes what Windows does to a script: neither the kernel nor a shell takes CRLF.
func mendScript(name string, f file) file {
	text := bytes.TrimPrefix(f.data, []byte("\ufeff"))
	if !bytes.HasPrefix(text, []byte("#!")) && path.Ext(name) != ".sh" || slices.Contains(text, 0) {
		return f
	}
	return file{data: bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), executable: true}
}

// unwrap takes off the folders that hold everything.
func unwrap(files tree) tree {
	for {
		wrapper, _, _ := strings.Cut(files.names()[0], "/")
		inner := files.under(wrapper)
		if len(inner) < len(files) {
			return files
		}
		files = inner
	}
}
