package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	// unusedLife is how long [Cache.Sweep] leaves a folder that nobody has used.
	unusedLife = 30 * 24 * time.Hour
	// stagingLife is how long a half-made folder may belong to a process that still runs.
	stagingLife = 24 * time.Hour

	stagingPrefix = "staging-"
	lockFile      = "lock"
)

// Cache is a folder of folders, each of which can be made again. Several processes may share it.
type Cache struct{ dir string }

// OpenCache makes the cache's folder if need be. Only its owner can read it.
func OpenCache(dir string) (*Cache, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return &Cache{dir}, os.MkdirAll(dir, 0o700)
}

// Path returns where the folder of that name is, or would be.
func (c *Cache) Path(name string) string { return filepath.Join(c.dir, name) }

// Has says whether there is a folder of that name.
func (c *Cache) Has(name string) bool {
	_, err := os.Stat(c.Path(name))
	return err == nil && name == filepath.Base(name) && filepath.IsLocal(name) && name != "."
}

// Touch keeps a folder from being swept away.
func (c *Cache) Touch(name string) { _ = os.Chtimes(c.Path(name), time.Time{}, time.Now()) }

// Stage lends an empty folder on the cache's file system.
func (c *Cache) Stage(use func(dir string) error) error {
	dir, err := os.MkdirTemp(c.dir, stagingPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return use(dir)
}

// Place makes the folder of that name appear whole, once fill has written it.
func (c *Cache) Place(name string, fill func(dir string) error) error {
	return c.Stage(func(dir string) error {
		if err := fill(dir); err != nil {
			return err
		}
		err := os.Rename(dir, c.Path(name))
		if c.Has(name) {
			// Whoever came first has put the same there.
			return nil
		}
		return err
	})
}

// Remove makes a folder vanish whole.
func (c *Cache) Remove(name string) error {
	if !c.Has(name) {
		return nil
	}
	return c.Stage(func(dir string) error { return os.Rename(c.Path(name), filepath.Join(dir, name)) })
}

// Sweep removes what a killed process left half made. With unused, it also removes the folders
// that nobody has touched for 30 days.
func (c *Cache) Sweep(unused bool) {
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !entry.IsDir() {
			continue
		}
		age := time.Since(info.ModTime())
		if strings.HasPrefix(entry.Name(), stagingPrefix) && age > stagingLife || unused && age > unusedLife && !c.locked(entry.Name()) {
			_ = removeAll(c.Path(entry.Name()))
		}
	}
}

func (c *Cache) locked(name string) bool {
	lock := flock.New(filepath.Join(c.Path(name), lockFile), flock.SetFlag(os.O_RDWR))
	defer lock.Close()
	free, err := lock.TryLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}
