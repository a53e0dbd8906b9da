package folder

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/store"
)

// dirVariable tells a program where its real folder is.
const dirVariable = "BOTARENA_DIR"

// Copies holds the scratch copies that programs run in. Programs with the same files share one.
// It is safe for concurrent use, and must be closed.
type Copies struct {
	// Dir is the cache's folder, which is made when the first copy is.
	Dir string

	mu    sync.Mutex
	cache *store.Cache
	open  map[string]*store.Copy
}

// Program returns a command that runs in a copy of the snapshot. The next copy under the same name
// starts from this one.
func (c *Copies) Program(ctx context.Context, name string, s *Snapshot, command []string) (*process.Program, error) {
	dir := s.Origin
	if s.Listing != "" {
		top, err := c.checkout(ctx, name, s)
		if err != nil {
			return nil, fmt.Errorf("making its copy: %w", err)
		}
		dir = filepath.Join(top, s.Nest)
	}
	// Otherwise a bot would be blamed for a crash.
	exists := func() error {
		if !isDir(dir) {
			return fmt.Errorf("%s, which %s runs in, has been removed; start again to resume", dir, name)
		}
		return nil
	}
	return &process.Program{Command: command, Dir: dir, Env: []string{dirVariable + "=" + cmp.Or(s.Origin, dir)}, Check: exists}, os.MkdirAll(dir, 0o777)
}

func (c *Copies) checkout(ctx context.Context, name string, s *Snapshot) (dir string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := fmt.Sprintf("%s %q %q", s.Digest, s.Origin, s.Links)
	if open := c.open[key]; open != nil {
		return open.Dir, nil
	}
	if c.cache == nil {
		cache, err := store.OpenCache(c.Dir)
		if err != nil {
			return "", err
		}
		cache.Sweep(true)
		c.cache, c.open = cache, map[string]*store.Copy{}
	}
	files := s.nested()
	for _, link := range s.Links {
		// Through a link, a file would be written into the real folder.
		at := path.Join(s.Nest, link)
		if !slices.ContainsFunc(files, func(f store.File) bool { return strings.HasPrefix(f.Path, at+"/") }) {
			files = append(files, store.File{Path: at, Link: Resolve(s.Origin, link)})
		}
	}
	scratch, err := c.cache.Checkout(ctx, s.Origin+" "+name, store.NewTree(files), s.fetch)
	if err != nil {
		return "", err
	}
	c.open[key] = scratch
	return scratch.Dir, nil
}

// Close gives the copies back to the cache. No program may still run in one.
func (c *Copies) Close() {
	for _, open := range c.open {
		open.Close()
	}
}
