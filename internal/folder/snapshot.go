package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/internal/choice"
	"github.com/botarena/botarena/internal/store"
)

// Snapshot is a program's folder as it was frozen. One that has no Listing stands for the real folder.
type Snapshot struct {
	// Listing is the hash of the blob that holds the tree, whose paths are relative to Origin.
	Listing string `json:"listing,omitempty"`
	// Digest covers the files' paths and contents, and not their times.
	Digest  string    `json:"digest,omitempty"`
	Outside []Outside `json:"outside,omitempty"`
	// Nest is the folders that a copy has around it, since some paths start with "../".
	Nest string `json:"nest,omitempty"`
	// Origin is the real folder, and Links are the paths in it that the copy reaches in place.
	Origin string   `json:"origin,omitempty"`
	Links  []string `json:"links,omitempty"`
	// Private says why the copy must not leave this machine, if it must not.
	Private string `json:"private,omitempty"`

	tree    store.Tree
	fetch   store.Fetch
	watched []*watched
	leftOut []string
	whole   bool
}

// Tree returns the files of a snapshot that was frozen or loaded.
func (s *Snapshot) Tree() store.Tree { return s.tree }

// Blob reads one of the snapshot's blobs.
func (s *Snapshot) Blob(ctx context.Context, hash string) ([]byte, error) {
	return s.fetch.Read(ctx, hash)
}

// Load reads the listing of a snapshot that has come as JSON.
func (s *Snapshot) Load(ctx context.Context, fetch store.Fetch) (err error) {
	s.fetch = fetch
	s.tree, err = fetch.ReadTree(ctx, s.Listing)
	return err
}

// Portable returns the snapshot without the places on this machine that another has no need of.
func (s *Snapshot) Portable() *Snapshot {
	sent := *s
	sent.Origin, sent.Links = "", nil
	sent.Outside = slices.DeleteFunc(slices.Clone(s.Outside), func(o Outside) bool { return o.Installed || o.Tool && filepath.IsAbs(o.Word) })
	return &sent
}

// ErrPruned is the error for a snapshot whose files have been removed from the store.
var ErrPruned = errors.New("its files were pruned")

// Reopen makes a loaded snapshot ready to play here.
func (f *Freezer) Reopen(ctx context.Context, s *Snapshot) error {
	if f.options.Blobs != nil {
		missing, err := f.options.Blobs.MissingBlobs(ctx, s.tree.Blobs())
		if err != nil {
			return err
		} else if len(missing) > 0 {
			return ErrPruned
		}
	}
	return f.rehashOutside(s)
}

// Relocate takes dir for the real folder, if the one that was frozen has been moved away.
func (s *Snapshot) Relocate(dir string) {
	if !isDir(s.Origin) {
		s.Origin = dir
	}
}

// ReopenInstead reopens a loaded snapshot in the place of a newer one. It fails if a file is pruned, or anything outside has changed.
func (f *Freezer) ReopenInstead(ctx context.Context, old, now *Snapshot) bool {
	outside := old.Outside
	old.Origin, old.Links = now.Origin, now.Links
	return f.Reopen(ctx, old) == nil && slices.Equal(old.Outside, outside)
}

// Changes says what differs from an older snapshot, a phrase for each file.
func (s *Snapshot) Changes(old *Snapshot) (changes []string) {
	for _, change := range slices.Concat(s.tree.Changes(old.tree), s.outsideTree().Changes(old.outsideTree())) {
		changes = append(changes, change.String())
	}
	return changes
}

func (s *Snapshot) outsideTree() store.Tree {
	var files []store.File
	for _, outside := range s.Outside {
		files = append(files, store.File{Path: outside.Word, Blobs: []string{outside.Digest}})
	}
	return store.NewTree(files)
}

// OnlyOthersChanged says whether a source's snapshot differs from an older one only in that files
// have come or gone which the other programs name.
func OnlyOthersChanged(source Source, others []Source, now, old *Snapshot) bool {
	var theirs []string
	for _, other := range others {
		theirs = append(theirs, other.names()...)
	}
	source = source.withRealDir()
	mine := source.names()
	return slices.Equal(now.Outside, old.Outside) && !slices.ContainsFunc(now.tree.Changes(old.tree), func(change store.Change) bool {
		name := Resolve(source.Dir, change.Path)
		for !slices.Contains(mine, name) && !slices.Contains(theirs, name) && name != filepath.Dir(name) {
			name = filepath.Dir(name)
		}
		listed := slices.ContainsFunc(source.Files, func(item string) bool {
			return Resolve(source.Dir, item) != source.Dir && within(Resolve(source.Dir, item), name)
		})
		return change.What == store.Changed || listed || slices.Contains(mine, name) || !slices.Contains(theirs, name)
	})
}

// Advice says what to try when a program cannot start in its copy. Output is what it wrote.
func (s *Snapshot) Advice(output string) string {
	if s == nil || s.Listing == "" {
		return ""
	}
	// What the program mentions is the likeliest to be missed.
	example := "../common"
	for _, name := range s.leftOut {
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		if stem != "" && strings.Contains(output, stem) || strings.Contains(output, path.Base(name)) {
			example = name
		}
	}
	// To list "." would bring in what was left out on purpose, such as a contest's tokens.
	items := strconv.Quote(example)
	if s.whole {
		items = `".", ` + items
	}
	var names []string
	for _, file := range s.tree {
		names = append(names, store.Quote(file.Path))
	}
	return fmt.Sprintf("It runs in a copy of %s that has only these files: %s. If it needs more, list that too, as in files = [%s].", s.Origin, cmp.Or(choice.List(names, 8), "none"), items)
}

// With returns a snapshot that also holds another's files, each where it really lies. It fails if
// they would replace any, or lie outside the copy.
func (s *Snapshot) With(other *Snapshot) (*Snapshot, bool) {
	if s.Listing == "" || other.Listing == "" {
		return s, s.Listing == other.Listing
	}
	place, err := filepath.Rel(s.Origin, other.Origin)
	if err != nil {
		return s, false
	}
	merged := *s
	merged.tree, merged.Links = slices.Clone(s.tree), slices.Clone(s.Links)
	for _, file := range other.tree {
		isFolder := strings.HasSuffix(file.Path, "/")
		file.Path = path.Join(filepath.ToSlash(place), file.Path)
		if isFolder {
			file.Path += "/"
		}
		if present, found := s.tree.Find(file.Path); found && !present.Same(file) {
			return s, false
		}
		merged.tree = append(merged.tree, file)
	}
	for _, link := range other.Links {
		merged.Links = append(merged.Links, path.Join(filepath.ToSlash(place), link))
	}
	merged.tree = store.NewTree(merged.tree)
	merged.Digest, merged.Nest = merged.tree.Digest(), merged.nest()
	return &merged, true
}

// nested returns the tree with paths that are relative to the top of a copy.
func (s *Snapshot) nested() []store.File {
	files := slices.Clone(s.tree)
	for i := 0; s.Nest != "" && i < len(files); i++ {
		dir, name := path.Split(files[i].Path)
		files[i].Path = strings.TrimPrefix(path.Join(s.Nest, dir)+"/", "./") + name
	}
	return files
}

// Restore writes a loaded snapshot's files into a new folder, and returns where the program's own folder is.
func (s *Snapshot) Restore(ctx context.Context, dir string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(filepath.Clean(dir)), 0o777); err != nil {
		return "", err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return "", err
	}
	if err := store.NewTree(s.nested()).Write(ctx, dir, s.fetch); err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return filepath.Join(dir, s.Nest), nil
}
