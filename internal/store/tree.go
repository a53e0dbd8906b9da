// Package store keeps files by the hash of their contents. A file is cut into blobs, a [Tree]
// lists a folder's files with their blobs, and a [Cache] turns both into folders on disk.
package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// BlobSize is the most bytes of a file that go into one blob.
const BlobSize = 4 << 20

// Hash returns the name under which a blob is kept.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Fetch reads a blob, from the database or from another machine.
type Fetch func(ctx context.Context, hash string) ([]byte, error)

// Read returns a blob, once it has checked it against its hash.
func (fetch Fetch) Read(ctx context.Context, hash string) ([]byte, error) {
	data, err := fetch(ctx, hash)
	if err == nil && Hash(data) != hash {
		err = fmt.Errorf("the stored file %.12s is damaged", hash)
	}
	return data, err
}

// ReadJSON decodes a blob.
func (fetch Fetch) ReadJSON(ctx context.Context, hash string, into any) error {
	data, err := fetch.Read(ctx, hash)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// File is one entry of a [Tree]: a file, a link, or an empty folder.
type File struct {
	// Path has forward slashes. That of an empty folder ends in one.
	Path       string   `json:"path"`
	Size       int64    `json:"size,omitempty"`
	Blobs      []string `json:"blobs,omitempty"`
	Executable bool     `json:"executable,omitempty"`
	Link       string   `json:"link,omitempty"`
	// Modified is in Unix nanoseconds. Copies keep it, since tools such as make go by it.
	Modified int64 `json:"modified,omitempty"`
	// RawPath is set in a listing, for a Path that is not UTF-8 and so cannot be JSON text.
	RawPath []byte `json:"raw_path,omitempty"`
}

// Same says whether two files hold the same, whatever their times.
func (f File) Same(other File) bool {
	return f.Executable == other.Executable && f.Link == other.Link && slices.Equal(f.Blobs, other.Blobs)
}

// Tree is a folder's files, sorted by path.
type Tree []File

// NewTree sorts files, and keeps the first of any that have one path.
func NewTree(files []File) Tree {
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path })
}

// Listing returns the tree as JSON, which is kept as a blob.
func (t Tree) Listing() []byte {
	files := slices.Clone(t)
	for i, f := range files {
		if !utf8.ValidString(f.Path) {
			files[i].RawPath = []byte(f.Path)
		}
	}
	listing, _ := json.Marshal(files) // cannot fail for strings and numbers
	return listing
}

// ReadTree decodes the blob of a [Tree.Listing].
func (fetch Fetch) ReadTree(ctx context.Context, hash string) (tree Tree, err error) {
	err = fetch.ReadJSON(ctx, hash, &tree)
	for i, f := range tree {
		tree[i].Path = cmp.Or(string(f.RawPath), f.Path)
	}
	return NewTree(tree), err
}

// Find returns the file at a path.
func (t Tree) Find(path string) (File, bool) {
	i, found := slices.BinarySearchFunc(t, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return File{}, false
	}
	return t[i], true
}

// Digest is equal for trees with the same paths and contents. Stored versions depend on these bytes.
func (t Tree) Digest() string {
	var text []byte
	for _, f := range t {
		text = fmt.Appendf(text, "%s\x00%t %s %s\x00", f.Path, f.Executable, strings.Join(f.Blobs, ","), f.Link)
	}
	return Hash(text)
}

// Blobs returns the hashes of all the tree's blobs, each once.
func (t Tree) Blobs() (hashes []string) {
	for _, f := range t {
		hashes = append(hashes, f.Blobs...)
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// Change is a path at which two trees differ.
type Change struct {
	Path string
	What string
}

// These are the values of [Change].What.
const (
	Added   = "was added"
	Changed = "changed"
	Removed = "was removed"
)

func (c Change) String() string { return Quote(c.Path) + " " + c.What }

// Changes says how a tree differs from an older one.
func (t Tree) Changes(old Tree) (changes []Change) {
	for _, f := range t {
		before, existed := old.Find(f.Path)
		if !existed {
			changes = append(changes, Change{f.Path, Added})
		} else if !f.Same(before) {
			changes = append(changes, Change{f.Path, Changed})
		}
	}
	for _, f := range old {
		if _, exists := t.Find(f.Path); !exists {
			changes = append(changes, Change{f.Path, Removed})
		}
	}
	return changes
}

// Quote puts quotes round a word that would be unclear, or unsafe to print, without them.
func Quote(word string) string {
	quoted := strconv.Quote(word)
	if word == "" || strings.Contains(word, " ") || quoted != `"`+word+`"` {
		return quoted
	}
	return word
}
