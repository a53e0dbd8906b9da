package upload

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/botarena/botarena/internal/sandbox"
)

// toolsTime bounds each of the organiser's commands that prepare a language.
const toolsTime = 10 * time.Minute

// tools is a language as this machine has it. Only success is remembered, so that a
// passing failure does not disable a language.
type tools struct {
	Language
	store *Store
	name  string

	// lock is held while the language is prepared, which can take long.
	lock *semaphore.Weighted
	// found is what the language adds to a sandbox, once it has been located and probed.
	found *sandbox.Spec
}

// Check says why this machine cannot take uploads in a language, or returns nil. The
// first call for a language prepares it, which for Go can take half a minute: a server
// does well to call it in the background for each of [Config.Offered].
func (s *Store) Check(ctx context.Context, language string) error {
	t, err := s.language(language)
	if err == nil && language != wasm {
		_, err = t.spec(ctx, true)
	}
	return err
}

// Usable returns the languages whose tools work on this machine. Unlike [Store.Check], it prepares no build.
func (s *Store) Usable(ctx context.Context) []string {
	return slices.DeleteFunc(s.config.Offered(), func(language string) bool {
		t, err := s.language(language)
		if err == nil && language != wasm {
			_, err = t.spec(ctx, false)
		}
		return err != nil
	})
}

// language returns a language that this machine has a safe way to run.
func (s *Store) language(name string) (t *tools, err error) {
	switch {
	case s.tools[name] == nil:
		err = fmt.Errorf("the language %.40q is not offered here", name)
	case name != wasm:
		_, err = s.sandbox()
	case s.engine == nil:
		err = errors.New("this program cannot run WASM bots: its main function must first call wasi.Main, and pass on the engine that it returns")
	}
	return s.tools[name], err
}

// spec returns a sandbox that shows the tools, and for a build also their cache.
func (t *tools) spec(ctx context.Context, forBuild bool) (spec sandbox.Spec, err error) {
	if err := t.lock.Acquire(ctx, 1); err != nil {
		return spec, err
	}
	defer t.lock.Release(1)
	ctx, cancel := context.WithTimeout(ctx, toolsTime)
	defer cancel()
	if t.found == nil {
		t.found, err = t.find(ctx)
		if err != nil {
			return spec, fmt.Errorf("the tools for %s do not work here: %w", t.name, err)
		}
	}
	spec = *t.found
	spec.Mounts = slices.Clone(spec.Mounts)
	if forBuild && len(t.Warm) > 0 {
		cache, err := t.warm(ctx)
		if err != nil {
			return spec, fmt.Errorf("preparing to build %s: %w", t.name, err)
		}
		spec.Mounts = append(spec.Mounts, sandbox.Mount{From: cache, To: "/cache"})
	}
	return spec, nil
}

func (t *tools) find(ctx context.Context) (*sandbox.Spec, error) {
	paths, err := t.locate(ctx)
	if err != nil {
		return nil, err
	}
	spec := &sandbox.Spec{Limits: t.store.config.Limits.forBuild()}
	var search string
	for _, name := range paths {
		info, err := os.Stat(name)
		if err != nil {
			return nil, err
		}
		if info.IsDir() {
			search += filepath.Join(name, "bin") + ":"
		} else {
			search += filepath.Dir(name) + ":"
		}
		if !slices.ContainsFunc(sandbox.SystemFolders(), func(folder string) bool { return within(folder, name) }) {
			spec.Mounts = append(spec.Mounts, sandbox.Mount{From: name, To: name})
		}
	}
	spec.Env = append([]string{"PATH=" + search + sandbox.SystemPath}, t.Env...)
	if len(t.Probe) > 0 {
		if err := t.run(ctx, *spec, t.Probe, nil); err != nil {
			return nil, err
		}
	}
	return spec, nil
}

func (t *tools) locate(ctx context.Context) ([]string, error) {
	if len(t.Locate) == 0 {
		return nil, nil
	}
	output, err := exec.CommandContext(ctx, t.Locate[0], t.Locate[1:]...).Output()
	if err != nil {
		return nil, fmt.Errorf("running %s: %w", t.Locate[0], err)
	}
	paths := strings.Split(strings.TrimSpace(string(output)), "\n")
	if slices.ContainsFunc(paths, func(name string) bool { return !filepath.IsAbs(name) }) {
		return nil, fmt.Errorf("locate must print absolute paths, and printed %.200q", output)
	}
	home, _ := os.UserHomeDir()
	return paths, hides(paths, t.store.cache.Path(""), home)
}

// run runs one of the organiser's commands. A failure is no bot's fault.
func (t *tools) run(ctx context.Context, spec sandbox.Spec, command []string, collect func(fs.FS) error) error {
	box, err := t.store.sandbox()
	if err != nil {
		return err
	}
	var log buildLog
	spec.Command = command
	if err := box.Run(ctx, spec, log.add, collect); err != nil {
		return fmt.Errorf("in the sandbox, %s: %s: %.500s", command[0], err.Error(), strings.TrimSpace(log.String()))
	}
	return nil
}

// warm returns the folder of the cache, which is made anew when the tools change.
func (t *tools) warm(ctx context.Context) (string, error) {
	key := fmt.Appendln(nil, t.Warm, t.found.Env)
	for _, mount := range t.found.Mounts {
		if info, err := os.Stat(mount.From); err == nil {
			key = fmt.Appendln(key, info.ModTime().UnixNano())
		}
	}
	name := fmt.Sprintf("cache-%.8x", sha256.Sum256(key))
	cache := filepath.Join(t.store.cache.Path(name), contentFolder)
	if _, err := os.Stat(cache); err == nil {
		return cache, nil
	}
	return cache, t.run(ctx, *t.found, t.Warm, func(tmp fs.FS) error {
		made, _ := fs.Sub(tmp, "cache") // fails only for a bad name
		files, err := artifactReader().readFolder(made)
		if err != nil {
			return err
		}
		return t.store.place(name, files, nil)
	})
}

// hides fails if showing these paths to bots would show a private folder.
func hides(shown []string, private ...string) error {
	for _, name := range shown {
		for _, secret := range private {
			outer, outerErr := filepath.EvalSymlinks(name)
			inner, innerErr := filepath.EvalSymlinks(secret)
			if outerErr == nil && innerErr == nil && within(outer, inner) {
				return fmt.Errorf("bots would see %s, since they are shown %s", secret, name)
			}
		}
	}
	return nil
}

func within(folder, name string) bool {
	relative, err := filepath.Rel(folder, name)
	return err == nil && filepath.IsLocal(relative)
}
