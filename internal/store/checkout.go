package store

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Copy is a tree on disk, which its user may write to. Nobody else uses it until it is closed.
type Copy struct {
	Dir  string
	lock *flock.Flock
}

// Close gives the copy back to the cache.
func (c *Copy) Close() { _ = c.lock.Close() }

// Checkout returns a copy that holds exactly the tree. It starts from the last copy that had the
// same key, so it costs only the files that differ.
func (c *Cache) Checkout(ctx context.Context, key string, tree Tree, fetch Fetch) (*Copy, error) {
	name, lock, err := c.lockSlot(key)
	if err != nil {
		return nil, err
	}
	c.Touch(name)
	scratch := &Copy{Dir: filepath.Join(c.Path(name), "files"), lock: lock}
	if err := tree.sync(ctx, scratch.Dir, filepath.Join(c.Path(name), "tree"), fetch); err != nil {
		scratch.Close()
		return nil, err
	}
	return scratch, nil
}

func (c *Cache) lockSlot(key string) (string, *flock.Flock, error) {
	for i := 0; ; i++ {
		name := fmt.Sprintf("%.12s-%d", Hash([]byte(key)), i)
		if err := os.MkdirAll(filepath.Join(c.Path(name), "files"), 0o700); err != nil {
			return "", nil, err
		}
		lock := flock.New(filepath.Join(c.Path(name), lockFile))
		locked, err := lock.TryLock()
		if locked || err != nil {
			return name, lock, err
		}
	}
}

// sync makes dir hold the tree. The file record says which tree was last written there.
func (t Tree) sync(ctx context.Context, dir, record string, fetch Fetch) error {
	var last Tree
	if LoadGob(record, &last) != nil {
		last = nil
	}
	missing, err := t.removeOthers(dir, last)
	if err != nil || len(missing) == 0 {
		return err
	}
	// Without a record, a copy that is cut short is made again.
	_ = os.Remove(record)
	if err := missing.Write(ctx, dir, fetch); err != nil {
		return err
	}
	return SaveGob(record, t)
}

// removeOthers removes all that is not an untouched file of the tree, and returns the files to write.
func (t Tree) removeOthers(dir string, last Tree) (missing Tree, err error) {
	folders, kept := map[string]bool{".": true}, map[string]bool{}
	for _, f := range t {
		for name := path.Dir(f.Path); !folders[name]; name = path.Dir(name) {
			folders[name] = true
		}
	}
	err = filepath.WalkDir(dir, func(full string, entry fs.DirEntry, err error) error {
		name := cmp.Or(strings.TrimPrefix(filepath.ToSlash(full[len(dir):]), "/"), ".")
		if err != nil {
			return err
		} else if entry.IsDir() && folders[name] {
			kept[name+"/"] = true
			return os.Chmod(full, 0o700)
		}
		wanted, isWanted := t.Find(name)
		written, wasWritten := last.Find(name)
		if isWanted && wasWritten && wanted.Same(written) && wanted.untouched(entry) {
			kept[name] = true
			return nil
		}
		if err := removeAll(full); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
	for _, f := range t {
		if !kept[f.Path] {
			missing = append(missing, f)
		}
	}
	return missing, err
}

// removeAll also removes folders that a program has made read-only, as Go does its module cache.
func removeAll(name string) error {
	if os.RemoveAll(name) == nil {
		return nil
	}
	_ = filepath.WalkDir(name, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(name)
}

// untouched relies on a copy having its original's time, which any write would change.
func (f File) untouched(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && info.Mode().IsRegular() && info.Size() == f.Size && info.ModTime().UnixNano() == f.Modified &&
		(info.Mode()&0o100 != 0) == f.Executable
}

// Write writes the tree's files into a folder that has none of them.
func (t Tree) Write(ctx context.Context, dir string, fetch Fetch) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	made := "."
	for _, f := range t {
		if parent := path.Dir(f.Path); parent != made {
			made, err = parent, root.MkdirAll(parent, 0o777)
		}
		switch {
		case err != nil, strings.HasSuffix(f.Path, "/"):
		case f.Link != "":
			err = link(root, f.Link, f.Path)
		default:
			err = f.write(ctx, root, fetch)
		}
		if err != nil {
			return fmt.Errorf("writing %s: %w", Quote(f.Path), err)
		}
	}
	return nil
}

func (f File) write(ctx context.Context, root *os.Root, fetch Fetch) error {
	mode := fs.FileMode(0o666)
	if f.Executable {
		mode = 0o777
	}
	out, err := root.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	for i := 0; i < len(f.Blobs) && err == nil; i++ {
		var data []byte
		if data, err = fetch.Read(ctx, f.Blobs[i]); err == nil {
			_, err = out.Write(data)
		}
	}
	if err := errors.Join(err, out.Close()); err != nil {
		return err
	}
	return root.Chtimes(f.Path, time.Time{}, time.Unix(0, f.Modified))
}

// LoadGob reads what [SaveGob] wrote.
func LoadGob(name string, into any) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return gob.NewDecoder(file).Decode(into)
}

// SaveGob replaces a file whole.
func SaveGob(name string, value any) error {
	file, err := os.CreateTemp(filepath.Dir(name), stagingPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(gob.NewEncoder(file).Encode(value), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}
