package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/store"
)

// Outside is something that a command names and that is not copied: an absolute path, or a program
// on PATH. It is hashed where it lies.
type Outside struct {
	Word   string `json:"word"`
	Digest string `json:"digest"`
	// Tool says that it only runs what is in the copy, as an interpreter does, so another machine may use its own.
	Tool bool `json:"tool,omitempty"`
}

// ErrChanged is wrapped by the error for an [Outside] that is no longer what was hashed.
var ErrChanged = errors.New("has changed")

// locate returns the path of what an outside word names, or "".
func locate(dir, word string) string {
	word = expand(word)
	if filepath.Base(word) == word {
		path, _ := process.LookPath(word)
		return path
	}
	return Resolve(dir, word)
}

// scan returns the digest of what is at a path, and the stamps by which a change shows.
func (f *Freezer) scan(path string) (digest string, stamps map[string]stamp, err error) {
	s := f.newSelection(Source{Dir: path, Chosen: true})
	s.claimed = nil
	info, err := os.Stat(path)
	if err != nil {
		return "", nil, nil
	}
	if err := s.visit(entry{path: path, info: info}, path, false, nil); err != nil {
		return "", nil, err
	}
	var files []store.File
	stamps = map[string]stamp{}
	for _, e := range s.entries {
		file := store.File{Path: s.relative(e.path)[0]}
		if !e.info.IsDir() {
			file.Blobs, err = f.hash(e, nil)
			// What we may not read, the program may not either.
			if err != nil && !errors.Is(err, fs.ErrPermission) {
				return "", nil, err
			}
		}
		files, stamps[e.path] = append(files, file), stampOf(e.path, e.info)
	}
	return store.NewTree(files).Digest(), stamps, nil
}

// hashOutside sets the digests of a new snapshot, and has it watch them.
func (f *Freezer) hashOutside(snapshot *Snapshot) (err error) {
	snapshot.watch = &watch{options: Options{Database: f.options.Database, Config: f.options.Config}}
	for i, outside := range snapshot.Outside {
		w := watched{word: outside.Word, path: locate(snapshot.Origin, outside.Word)}
		if w.digest, w.stamps, err = f.scan(w.path); err != nil {
			return err
		}
		snapshot.Outside[i].Digest, snapshot.watch.items = w.digest, append(snapshot.watch.items, w)
	}
	return nil
}

// rehashOutside is for a snapshot from another time or machine. Only its tools may differ here.
func (f *Freezer) rehashOutside(snapshot *Snapshot) error {
	before := snapshot.Outside
	snapshot.Outside = slices.Clone(before)
	if err := f.hashOutside(snapshot); err != nil {
		return err
	}
	for i, outside := range snapshot.Outside {
		if outside != before[i] && !outside.Tool {
			return fmt.Errorf("%s is not in its copy, and is missing or %w; keep such files in its folder", outside.Word, ErrChanged)
		}
	}
	return nil
}

// watch notices changes to a snapshot's outside files.
type watch struct {
	options Options
	mu      sync.Mutex
	items   []watched
}

type watched struct {
	word, path, digest string
	stamps             map[string]stamp
}

// Check returns an error that wraps [ErrChanged] if an outside file is no longer what was hashed.
// A nil snapshot has none.
func (s *Snapshot) Check() error {
	if s == nil || s.watch == nil {
		return nil
	}
	s.watch.mu.Lock()
	defer s.watch.mu.Unlock()
	for i, w := range s.watch.items {
		if w.untouched() {
			continue
		}
		digest, stamps, err := NewFreezer(s.watch.options).scan(w.path)
		if err != nil || digest != w.digest {
			return fmt.Errorf("%s %w, and it is not in the copy that plays", w.word, ErrChanged)
		}
		s.watch.items[i].stamps = stamps
	}
	return nil
}

func (w watched) untouched() bool {
	for path, before := range w.stamps {
		info, err := os.Stat(path)
		if err != nil || stampOf(path, info) != before {
			return false
		}
	}
	return true
}
