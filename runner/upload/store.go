package upload

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/sandbox"
	"github.com/botarena/botarena/internal/sandbox/monitor"
	"github.com/botarena/botarena/internal/store"
)

// Engine runs WASI modules. It is what wasi.Main returns, and is an interface so that
// only programs that want modules link a runtime for them.
type Engine interface {
	Compile(ctx context.Context, pool *process.Pool, module, cache string, limits monitor.Resources, log func([]byte)) error
	Player(pool *process.Pool, module, cache string, limits monitor.Resources) arena.Local
	Start(pool *process.Pool, module string, limits monitor.Resources, stderr func([]byte)) (*monitor.Process, error)
}

// A store's folder holds a folder for each artifact, named by its hash. That holds the
// artifact in contentFolder, and beside it any machine code, which is never sent on.
const (
	contentFolder = "content"
	codeFolder    = "code"

	// These are within an artifact.
	manifestFile = "manifest.json"
	botFolder    = "bot"
	moduleFile   = "bot.wasm"
)

// manifest is what an artifact says of itself. The commands come from the config of
// the machine that runs it.
type manifest struct {
	Language string `json:"language"`
	Entry    string `json:"entry,omitempty"`
	// Platform is set where the artifact is machine code.
	Platform string `json:"platform,omitempty"`
}

// maxBuilds is how many builds run at once. Others wait.
const maxBuilds = 2

// Store keeps artifacts in a folder, which several processes may share. An artifact is
// a checked and built upload, and never changes. A Store is safe for concurrent use.
type Store struct {
	cache  *store.Cache
	config Config
	engine Engine
	pool   *process.Pool
	// sandbox is probed once, when it is first needed.
	sandbox func() (*sandbox.Sandbox, error)
	tools   map[string]*tools
	builds  *semaphore.Weighted
	stop    context.CancelFunc
}

// Open opens or creates the store in dir. With a nil engine, WASI modules are refused.
func Open(dir string, config Config, engine Engine) (*Store, error) {
	config, err := config.Resolve()
	if err != nil {
		return nil, err
	}
	cache, err := store.OpenCache(dir)
	if err != nil {
		return nil, fmt.Errorf("creating the folder for uploaded bots: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Store{
		cache: cache, config: config, engine: engine, pool: process.NewPool(0),
		tools: map[string]*tools{}, builds: semaphore.NewWeighted(maxBuilds), stop: stop,
	}
	s.sandbox = sync.OnceValues(func() (*sandbox.Sandbox, error) {
		if err := hides(sandbox.SystemFolders(), cache.Path("")); err != nil {
			return nil, err
		}
		return sandbox.New(ctx, s.pool)
	})
	for _, name := range config.Offered() {
		s.tools[name] = &tools{store: s, name: name, Language: config.Languages[name], lock: semaphore.NewWeighted(1)}
	}
	cache.Sweep(false)
	return s, nil
}

// SweepUnused removes the artifacts that have not played for 30 days.
func (s *Store) SweepUnused() { s.cache.Sweep(true) }

// Close releases the store. All other calls must have returned, and all matches ended.
func (s *Store) Close() {
	s.stop()
	s.pool.Close()
}

// errMissing is the error for a hash that is not in the store.
var errMissing = errors.New("no such artifact")

// has says whether an artifact is in the store.
func (s *Store) has(hash string) bool { return len(hash) == 64 && s.cache.Has(hash) }

// Export packs an artifact for [Store.install]. It is a zip with the files under bot/.
func (s *Store) Export(hash string) ([]byte, error) {
	content, err := s.read(hash)
	if err != nil {
		return nil, err
	}
	return content.zip()
}

// install adds an exported artifact, if its content has that hash.
func (s *Store) install(hash string, packed []byte) error {
	content, err := artifactReader().readZip(packed)
	if err != nil || content.hash() != hash {
		return errors.Join(fmt.Errorf("the data given for artifact %.64q is something else", hash), err)
	}
	return s.place(hash, content, nil)
}

// Remove deletes an artifact, which must not be in a match.
func (s *Store) Remove(hash string) error { return s.cache.Remove(hash) }

// artifactReader does not go by the config, which may have been more generous when the artifact was made.
func artifactReader() *reader {
	r := newReader(2*maxPackedMiB, 2*maxPackedFiles)
	r.maxPath += len(botFolder + "/")
	return r
}

func (s *Store) read(hash string) (tree, error) {
	if !s.has(hash) {
		return nil, fmt.Errorf("%w: %.64q", errMissing, hash)
	}
	content, err := artifactReader().readFolder(os.DirFS(filepath.Join(s.cache.Path(hash), contentFolder)))
	if err != nil {
		return nil, fmt.Errorf("reading artifact %s: %w", hash, err)
	}
	if content.hash() != hash {
		// It is removed so that it can be installed again.
		return nil, errors.Join(fmt.Errorf("%w: %s was damaged on disk", errMissing, hash), s.Remove(hash))
	}
	return content, nil
}

// place makes the folder of that name appear whole, once it has passed the check, if any.
func (s *Store) place(name string, content tree, check func(dir string) error) error {
	return s.cache.Place(name, func(staging string) error {
		err := content.write(filepath.Join(staging, contentFolder))
		if err == nil && check != nil {
			err = check(staging)
		}
		return err
	})
}

func assemble(m manifest, files tree) tree {
	text, _ := json.Marshal(m) // cannot fail for strings
	content := tree{manifestFile: {data: text}}
	for name, f := range files {
		content[botFolder+"/"+name] = f
	}
	return content
}
