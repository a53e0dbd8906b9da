package upload

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// maxPath is the longest path in an upload, in bytes.
const maxPath = 240

// reader fills a tree within limits. Its errors are all refusals.
type reader struct {
	// maxFiles holds for folders too.
	maxMiB, maxFiles, maxPath int
	// skip says which paths to leave out.
	skip func(name string) bool

	files   tree
	folders map[string]bool
	size    int64
}

func newReader(maxMiB, maxFiles int) *reader {
	return &reader{
		maxMiB: maxMiB, maxFiles: maxFiles, maxPath: maxPath, skip: func(string) bool { return false },
		files: tree{}, folders: map[string]bool{},
	}
}

func (r *reader) readZip(data []byte) (tree, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, refuse("the zip cannot be read (%v); make it again", err)
	}
	unread := uint64(len(data))
	for _, entry := range archive.File {
		name := pathOf(entry)
		if strings.HasSuffix(name, "/") || entry.Mode().IsDir() || r.skip(name) {
			continue
		}
		const encrypted = 1
		if entry.Flags&encrypted != 0 {
			return nil, refuse("the zip has a password; make it again without one")
		}
		// Entries that share their data would have us inflate it once for each.
		if entry.CompressedSize64 > unread {
			return nil, refuse("the zip cannot be read (its files overlap); make it again")
		}
		unread -= entry.CompressedSize64
		if err := r.add(path.Clean(name), int64(entry.UncompressedSize64), entry.Mode(), entry.Open); err != nil {
			return nil, err
		}
	}
	return r.files, nil
}

// pathOf undoes what Windows tools do to a path: backslashes, and the format's old code page.
func pathOf(entry *zip.File) string {
	name := entry.Name
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a meaning
	}
	return strings.ReplaceAll(name, `\`, "/")
}

func (r *reader) readFolder(folder fs.FS) (tree, error) {
	return r.files, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case err != nil:
			return unreadable(name, err)
		case r.skip(name) && entry.IsDir():
			return fs.SkipDir
		case r.skip(name):
			return nil
		case entry.IsDir():
			return r.addFolder(name)
		}
		return r.add(name, info.Size(), info.Mode(), func() (io.ReadCloser, error) { return folder.Open(name) })
	})
}

func (r *reader) add(name string, size int64, mode fs.FileMode, open func() (io.ReadCloser, error)) error {
	_, taken := r.files[name]
	switch {
	case len(name) > r.maxPath:
		return refuse("the path %.60q… is longer than %d bytes", name, maxPath)
	case !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, `:\`) || strings.ContainsFunc(name, unicode.IsControl):
		return refuse("the path %q is not allowed: it must stay inside the folder, be UTF-8, and have no colon or control character", name)
	case !mode.IsRegular():
		return refuse("%q is a link or a special file; put a copy in its place", name)
	case taken || r.folders[name]:
		return twice(name)
	case len(r.files) == r.maxFiles:
		return refuse("there are more than %d files", r.maxFiles)
	case size < 0 || size > mebibytes(r.maxMiB)-r.size:
		return refuse("the files come to more than %d MiB", r.maxMiB)
	}
	if err := r.addFolder(path.Dir(name)); err != nil {
		return err
	}
	source, err := open()
	if err != nil {
		return unreadable(name, err)
	}
	defer source.Close()
	// Reading on to the end has a zip check the size and the checksum.
	data, err := io.ReadAll(io.LimitReader(source, size+1))
	if err != nil {
		return unreadable(name, err)
	}
	r.size += int64(len(data))
	r.files[name] = file{data: data, executable: mode&0o100 != 0}
	return nil
}

func (r *reader) addFolder(name string) error {
	for ; name != "." && !r.folders[name]; name = path.Dir(name) {
		if _, taken := r.files[name]; taken {
			return twice(name)
		}
		r.folders[name] = true
		if len(r.folders) > r.maxFiles {
			return refuse("there are more than %d folders", r.maxFiles)
		}
	}
	return nil
}

func twice(name string) error { return refuse("%q is there twice", name) }

func unreadable(name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return refuse("%.240q cannot be read: %v", name, err)
}
