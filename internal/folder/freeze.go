package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/store"
)

// Blobs is where frozen files are kept.
type Blobs interface {
	Blob(ctx context.Context, hash string) ([]byte, error)
	MissingBlobs(ctx context.Context, hashes []string) ([]string, error)
	PutBlobs(ctx context.Context, blobs map[string][]byte) error
}

// Options set up a [Freezer].
type Options struct {
	// Blobs keeps the files. Without it they are only hashed.
	Blobs Blobs
	// Cache, if set, is the folder that remembers the hashes of unchanged files.
	Cache string
	// Database and Config are never frozen.
	Database, Config string
	// Processes runs the builds. Without it, nothing is built.
	Processes *process.Pool
	// InPlace leaves programs to run in their real folders, for a match that is not stored.
	InPlace bool
}

// Freezer freezes programs that play together, as they are at one moment. It must be closed.
type Freezer struct {
	options Options
	// ours are the config, the database, and any files that this process prints to.
	ours     []fs.FileInfo
	database fs.FileInfo
	// claimed holds the paths that any of the programs names.
	claimed map[string]bool
	built   map[string]bool
	lists   map[string][]entry
	frozen  map[string]*Snapshot
	scanned map[string]*watched
	// mentions holds the file names that occur in each file that has been searched.
	mentions map[string]map[string]bool

	index        map[string]indexed
	indexChanged bool
}

// NewFreezer returns a freezer that knows of no program yet.
func NewFreezer(options Options) *Freezer {
	f := &Freezer{
		options: options, claimed: map[string]bool{}, built: map[string]bool{},
		lists: map[string][]entry{}, frozen: map[string]*Snapshot{}, index: map[string]indexed{},
		scanned: map[string]*watched{}, mentions: map[string]map[string]bool{},
	}
	stdout, _ := os.Stdout.Stat()
	stderr, _ := os.Stderr.Stat()
	config, _ := os.Stat(options.Config)
	f.database, _ = os.Stat(options.Database)
	f.ours = []fs.FileInfo{stdout, stderr, config, f.database}
	// People unpack botarena beside their bots, and it is part of none that does not name it.
	if self, err := os.Executable(); err == nil {
		f.claimed[self] = true
	}
	if options.Cache != "" && store.LoadGob(filepath.Join(options.Cache, indexFile), &f.index) != nil {
		clear(f.index)
	}
	return f
}

func (f *Freezer) isOpen(info fs.FileInfo) bool {
	return slices.ContainsFunc(f.ours, func(ours fs.FileInfo) bool { return os.SameFile(info, ours) })
}

// Claim keeps the files that a program names out of the others' copies. Every program is claimed
// before any is frozen.
func (f *Freezer) Claim(source Source) {
	for _, name := range source.names() {
		f.claimed[name] = true
	}
}

// Freeze stores a program's files.
func (f *Freezer) Freeze(ctx context.Context, source Source) (*Snapshot, error) {
	source = source.withRealDir()
	if f.options.InPlace {
		return &Snapshot{Origin: source.Dir, Private: "folder has no copy"}, nil
	}
	const attempts = 5
	for attempt := 1; ; attempt++ {
		snapshot, err := f.freeze(ctx, source)
		if !errors.Is(err, errBeingWritten) || attempt == attempts {
			return snapshot, err
		}
		// An editor or a compiler is writing, and will soon be done.
		time.Sleep(time.Duration(attempt) * 50 * time.Millisecond)
		clear(f.lists)
	}
}

func (f *Freezer) freeze(ctx context.Context, source Source) (*Snapshot, error) {
	s := f.newSelection(source)
	// Programs that differ only in words that name nothing have the same files.
	existing := slices.DeleteFunc(source.words(), func(word string) bool { return !namesSomething(source.Dir, word) })
	key := fmt.Sprintf("%q %q %#v %t %t", source.Dir, existing, source.Files, source.Chosen, source.OnlyNamed)
	if snapshot := f.frozen[key]; snapshot != nil {
		return snapshot, nil
	}
	if err := s.gather(); err != nil {
		return nil, err
	}
	snapshot := &Snapshot{Origin: source.Dir, Links: s.sortedRelative(s.links), leftOut: s.sortedRelative(s.leftOut), whole: s.whole, Private: s.whyPrivate()}
	if err := s.save(ctx, snapshot); err != nil {
		return nil, err
	}
	snapshot.Nest = snapshot.nest()
	for _, word := range slices.Sorted(maps.Keys(s.outside)) {
		snapshot.Outside = append(snapshot.Outside, Outside{Word: word, Tool: s.outside[word] && (s.runsCopy || filepath.IsAbs(word))})
	}
	for _, name := range s.sortedRelative(s.installed) {
		snapshot.Outside = append(snapshot.Outside, Outside{Word: name + "/", Tool: true, Installed: true})
	}
	if err := f.hashOutside(snapshot); err != nil {
		return nil, err
	}
	f.frozen[key] = snapshot
	return snapshot, nil
}

func namesSomething(dir, word string) bool {
	_, err := os.Stat(Resolve(dir, word))
	return err == nil || locate(dir, word) != ""
}

// save hashes the selected files, and puts into the store those that it lacks.
func (s *selection) save(ctx context.Context, snapshot *Snapshot) (err error) {
	b := &batch{to: s.options.Blobs, blobs: map[string][]byte{}}
	var keep func(string, []byte) error
	if b.to != nil {
		keep = func(hash string, data []byte) error { return b.add(ctx, hash, data) }
	}
	stored, err := s.stored(ctx)
	if err != nil {
		return err
	}
	files := make([]store.File, 0, len(s.entries))
	for _, e := range s.entries {
		file := store.File{Path: s.relative(e.path), Link: filepath.ToSlash(e.link)}
		switch {
		case e.link != "":
		case e.info.IsDir():
			file.Path += "/"
		default:
			file.Size, file.Modified, file.Executable = e.info.Size(), e.info.ModTime().UnixNano(), e.info.Mode()&0o100 != 0
			file.Blobs = stored(e)
			if file.Blobs == nil {
				file.Blobs, err = s.hash(e, keep)
			}
		}
		if errors.Is(err, fs.ErrPermission) {
			err = nil
			continue
		} else if err != nil {
			return err
		}
		files = append(files, file)
	}
	snapshot.tree = store.NewTree(files)
	listing := snapshot.tree.Listing()
	snapshot.Listing, snapshot.Digest = store.Hash(listing), snapshot.tree.Digest()
	if b.to == nil {
		return nil
	}
	// A listing that differs from a stored one only in its times is in no manifest, and so may be pruned.
	blobs, listed := b.to, snapshot.Listing
	snapshot.fetch = func(ctx context.Context, hash string) ([]byte, error) {
		if hash == listed {
			return listing, nil
		}
		return blobs.Blob(ctx, hash)
	}
	return errors.Join(keep(snapshot.Listing, listing), b.flush(ctx))
}

// stored returns a function that gives the blobs of a file that is unchanged and wholly in the store, or else nil.
func (s *selection) stored(ctx context.Context) (func(entry) []string, error) {
	var known, missing []string
	for _, e := range s.entries {
		known = append(known, s.index[e.path].Blobs...)
	}
	var err error
	if s.options.Blobs != nil {
		missing, err = s.options.Blobs.MissingBlobs(ctx, known)
	}
	slices.Sort(missing)
	isMissing := func(hash string) bool {
		_, found := slices.BinarySearch(missing, hash)
		return found
	}
	return func(e entry) []string {
		if file := s.index[e.path]; file.Stamp == stampOf(e.path, e.info) && !slices.ContainsFunc(file.Blobs, isMissing) {
			return file.Blobs
		}
		return nil
	}, err
}

// nest returns as much of the end of Origin as a copy needs around it, for the paths that start with "../".
func (s *Snapshot) nest() string {
	paths, depth := slices.Clone(s.Links), 0
	for _, file := range s.tree {
		paths = append(paths, file.Path)
	}
	for _, path := range paths {
		for strings.HasPrefix(path, strings.Repeat("../", depth+1)) {
			depth++
		}
	}
	folders := strings.Split(filepath.ToSlash(s.Origin), "/")
	return strings.Join(folders[max(1, len(folders)-depth):], "/")
}
