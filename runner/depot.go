package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/upload"
)

const (
	// maxInMemory bounds a description or a packed upload.
	maxInMemory = 1 << 30
	// cacheLife is how long a bot's files are kept after it last started.
	cacheLife = 30 * 24 * time.Hour
)

// errFetching marks a failure that may be gone at the next try.
var errFetching = errors.New("cannot fetch a file")

// depot is an outpost's cache: a folder for each command, and a store of uploads.
type depot struct {
	commands, uploads string
	engine            upload.Engine

	mutex sync.Mutex
	// stores share one folder, and are by their config as JSON.
	stores map[string]*upload.Store
}

func openDepot(dir string, engine upload.Engine) (*depot, error) {
	if dir == "" {
		return nil, errors.New("name a folder")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	// They are hidden so that a cache within a tournament's folder is no part of any bot's version.
	d := &depot{commands: filepath.Join(dir, ".commands"), uploads: filepath.Join(dir, ".uploads"), engine: engine, stores: map[string]*upload.Store{}}
	return d, errors.Join(clearUnused(d.commands), clearUnused(d.uploads))
}

// clearUnused makes a folder of the cache, or removes the bots in it that have long not started.
func clearUnused(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && isHash(entry.Name()) && time.Since(info.ModTime()) > cacheLife {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	return err
}

func isHash(name string) bool {
	return len(name) == 64 && len(bytes.Trim([]byte(name), "0123456789abcdef")) == 0
}

// keep marks a bot's folder as in use, and fails if it is gone.
func keep(dir string) error { return os.Chtimes(dir, time.Time{}, time.Now()) }

func (d *depot) close() {
	for _, store := range d.stores {
		store.Close()
	}
}

// fetchInto copies a file, and returns the hash of what came.
func fetchInto(ctx context.Context, fetch Fetch, hash string, to io.Writer, limit int64) (string, error) {
	file, err := fetch(ctx, hash)
	if err == nil {
		defer file.Close()
		hash, err = copyHashing(to, io.LimitReader(file, limit))
	}
	if err != nil {
		return "", fmt.Errorf("%w: %w", errFetching, err)
	}
	return hash, nil
}

func fetchChecked(ctx context.Context, fetch Fetch, hash string, to io.Writer, limit int64) error {
	got, err := fetchInto(ctx, fetch, hash, to, limit)
	if err == nil && got != hash {
		err = fmt.Errorf("%w: what came for %.12s has another hash", errFetching, hash)
	}
	return err
}

func fetchJSON(ctx context.Context, fetch Fetch, hash string, into any) error {
	var data bytes.Buffer
	if err := fetchChecked(ctx, fetch, hash, &data, maxInMemory); err != nil {
		return err
	}
	return json.Unmarshal(data.Bytes(), into)
}

// unpack returns the folder of a command's files, having fetched those that are missing or damaged.
func (d *depot) unpack(ctx context.Context, hash string, k *kit, fetch Fetch) (string, error) {
	for _, wanted := range k.Fixed {
		if found, _ := describeFile(wanted.Path); found.Hash != wanted.Hash {
			return "", fmt.Errorf("it is named by full paths, and %s is missing or differs here; use paths relative to the config", wanted.Path)
		}
	}
	dir := filepath.Join(d.commands, hash)
	if !filepath.IsLocal(cmp.Or(k.Dir, ".")) {
		return "", fmt.Errorf("its folder %q is outside the cache", k.Dir)
	}
	if err := os.MkdirAll(filepath.Join(dir, k.Dir), 0o700); err != nil {
		return "", err
	}
	for _, wanted := range k.Files {
		name, err := filepath.Localize(wanted.Path)
		if err != nil {
			return "", fmt.Errorf("its file %q cannot be kept here", wanted.Path)
		}
		if found, _ := describeFile(filepath.Join(dir, name)); found.Hash == wanted.Hash {
			continue
		}
		if err := install(ctx, fetch, wanted, filepath.Join(dir, name)); err != nil {
			return "", err
		}
	}
	return dir, keep(dir)
}

// install makes a file appear whole, or not at all.
func install(ctx context.Context, fetch Fetch, wanted kitFile, name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(name), ".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err = fetchChecked(ctx, fetch, wanted.Hash, file, 1<<62); err == nil && wanted.Executable {
		err = file.Chmod(0o700)
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}

// loadUpload readies an upload under the coordinator's limits. The store checks its hash.
func (d *depot) loadUpload(ctx context.Context, k *kit, fetch Fetch) (*config.Upload, error) {
	store, err := d.store(*k.Uploads)
	if err != nil {
		return nil, err
	}
	bot, err := store.Load(ctx, k.Artifact)
	if errors.Is(err, upload.ErrMissing) {
		var packed bytes.Buffer
		if _, err := fetchInto(ctx, fetch, k.Artifact, &packed, maxInMemory); err != nil {
			return nil, err
		}
		if err = store.Install(k.Artifact, packed.Bytes()); err == nil {
			bot, err = store.Load(ctx, k.Artifact)
		}
	}
	if err != nil {
		return nil, err
	}
	return &config.Upload{Hash: k.Artifact, Player: func() arena.Local {
		_ = keep(filepath.Join(d.uploads, k.Artifact))
		return bot.Player()
	}}, nil
}

func (d *depot) store(uploads upload.Config) (store *upload.Store, err error) {
	key, _ := json.Marshal(uploads) // it has just been decoded
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if store = d.stores[string(key)]; store == nil {
		if store, err = upload.Open(d.uploads, uploads, d.engine); err == nil {
			d.stores[string(key)] = store
		}
	}
	return store, err
}
