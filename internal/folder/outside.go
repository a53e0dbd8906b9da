package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/store"
)

// Outside is something that a program uses and that is not copied: an absolute path, a program on
// PATH, or installed packages. It is hashed where it lies.
type Outside struct {
	Word   string `json:"word"`
	Digest string `json:"digest"`
	// Tool says that it only runs what is in the copy, as an interpreter does, so another machine may use its own.
	Tool bool `json:"tool,omitempty"`
	// Installed says that it is a folder of installed packages, which the copy links to.
	Installed bool `json:"installed,omitempty"`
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

// watched is what was found at an outside path. Snapshots that use the same path share it.
type watched struct {
	path, digest string
	installed    bool
	options      Options

	mu sync.Mutex
	// stamps show a change without reading the files.
	stamps    map[string]stamp
	nextCheck time.Time
}

// scan hashes what is at a path. The digest is empty if nothing is there.
func (f *Freezer) scan(path string, installed bool) (*watched, error) {
	if w := f.scanned[path]; w != nil && w.installed == installed {
		return w, nil
	}
	w := &watched{path: path, installed: installed, options: Options{Database: f.options.Database, Config: f.options.Config}, stamps: map[string]stamp{}}
	s := f.newSelection(Source{Dir: path, Chosen: true})
	s.claimed = nil
	if installed {
		// They are not stored, and the user cannot narrow them.
		s.limit = limit{files: math.MaxInt, bytes: math.MaxInt64}
	}
	info, err := os.Stat(path)
	if err != nil {
		return w, nil
	}
	if err := s.visit(entry{path: path, info: info}, path, installed, nil); err != nil {
		return nil, err
	}
	var files []store.File
	for _, e := range s.entries {
		file := store.File{Path: s.relative(e.path), Link: e.link}
		if !e.info.IsDir() {
			file.Blobs, err = f.hash(e, nil)
			// What we may not read, the program may not either.
			if err != nil && !errors.Is(err, fs.ErrPermission) {
				return nil, err
			}
		}
		files, w.stamps[e.path] = append(files, file), stampOf(e.path, e.info)
	}
	w.digest, f.scanned[path] = store.NewTree(files).Digest(), w
	return w, nil
}

// hashOutside sets the digests of a new snapshot, and has it watch them.
func (f *Freezer) hashOutside(snapshot *Snapshot) error {
	snapshot.watched = nil
	for i, outside := range snapshot.Outside {
		w, err := f.scan(locate(snapshot.Origin, outside.Word), outside.Installed)
		if err != nil {
			return err
		}
		snapshot.Outside[i].Digest, snapshot.watched = w.digest, append(snapshot.watched, w)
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

// Check returns an error that wraps [ErrChanged] if an outside file is no longer what was hashed.
// A nil snapshot has none.
func (s *Snapshot) Check() error {
	for i := 0; s != nil && i < len(s.watched); i++ {
		if s.watched[i].changed() {
			return fmt.Errorf("%s %w, and it is not in the copy that plays", s.Outside[i].Word, ErrChanged)
		}
	}
	return nil
}

// checkShare keeps the checks of installed packages, which have many files, to one part in this many of the time.
const checkShare = 50

func (w *watched) changed() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	began := time.Now()
	if began.Before(w.nextCheck) {
		return false
	}
	if !w.untouched() {
		now, err := NewFreezer(w.options).scan(w.path, w.installed)
		if err != nil || now.digest != w.digest {
			return true
		}
		w.stamps = now.stamps
	} else if w.installed {
		w.nextCheck = began.Add(checkShare * time.Since(began))
	}
	return false
}

func (w *watched) untouched() bool {
	for path, before := range w.stamps {
		info, err := os.Stat(path)
		if err != nil || stampOf(path, info) != before {
			return false
		}
	}
	return true
}
