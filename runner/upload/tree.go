package upload

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// tree is a set of regular files, by their paths with forward slashes. Uploads are
// checked in this form, so that nothing of a bad archive reaches the disk.
type tree map[string]file

type file struct {
	data       []byte
	executable bool
}

// mode lets the sandbox's user read the file.
func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// write waits for the disk, since the database may next say that the file is there.
func (f file) write(root *os.Root, name string) error {
	out, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = out.Write(f.data)
	return errors.Join(err, out.Sync(), out.Close())
}

func (t tree) names() []string { return slices.Sorted(maps.Keys(t)) }

// under returns what is in a folder.
func (t tree) under(folder string) tree {
	inner := tree{}
	for name, f := range t {
		if rest, ok := strings.CutPrefix(name, folder+"/"); ok {
			inner[rest] = f
		}
	}
	return inner
}

func (t tree) hash() string {
	digest := sha256.New()
	for _, name := range t.names() {
		fmt.Fprintf(digest, "%s\x00%t %d\n", name, t[name].executable, len(t[name].data))
		digest.Write(t[name].data)
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// write makes the folder dir, with the same permissions under any umask.
func (t tree) write(dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, f := range t {
		if err := errors.Join(root.MkdirAll(path.Dir(name), 0o755), f.write(root, name)); err != nil {
			return err
		}
	}
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return root.Chmod(name, file{executable: entry.IsDir() || t[name].executable}.mode())
	})
}

func (t tree) zip() ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range t.names() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		header.SetMode(t[name].mode())
		writer, err := archive.CreateHeader(header)
		if err == nil {
			_, err = writer.Write(t[name].data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}
