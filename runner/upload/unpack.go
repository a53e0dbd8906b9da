package upload

import (
	"bytes"
	"io"
	"path"
	"slices"
	"strings"
)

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
