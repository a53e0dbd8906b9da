package store

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// blobs is a store in memory, which counts its reads.
type blobs struct {
	data  map[string][]byte
	reads int
}

func (b *blobs) fetch(_ context.Context, hash string) ([]byte, error) {
	b.reads++
	return b.data[hash], nil
}

// tree gives every file one time, as an archive may.
func (b *blobs) tree(texts map[string]string) Tree {
	var files []File
	for path, text := range texts {
		hash := Hash([]byte(text))
		b.data[hash], files = []byte(text), append(files, File{Path: path, Size: int64(len(text)), Blobs: []string{hash}, Modified: 1e18})
	}
	return NewTree(files)
}

func contents(dir string) map[string]string {
	texts := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if data, err := os.ReadFile(filepath.Join(dir, name)); !entry.IsDir() && err == nil {
			texts[name] = string(data)
		}
		return nil
	})
	return texts
}

func TestACopyHoldsExactlyItsTreeWhateverWasThereBefore(t *testing.T) {
	cache, _ := OpenCache(t.TempDir())
	b := &blobs{data: map[string][]byte{}}
	files := rapid.MapOfN(rapid.SampledFrom([]string{"a", "a/b", "a/c/d", "e", "f/g"}), rapid.SampledFrom([]string{"1", "2", "33"}), 0, 4).
		Filter(func(texts map[string]string) bool { return texts["a"] == "" || texts["a/b"]+texts["a/c/d"] == "" })
	rapid.Check(t, func(t *rapid.T) {
		wanted := files.Draw(t, "tree")
		for round := range 2 {
			b.reads = 0
			scratch, err := cache.Checkout(t.Context(), "key", b.tree(wanted), b.fetch)
			if err != nil {
				t.Fatal(err)
			}
			scratch.Close()
			if got := contents(scratch.Dir); !maps.Equal(got, wanted) || round == 1 && b.reads > 0 {
				t.Fatalf("got %v with %d reads", got, b.reads)
			}
			if round == 0 {
				continue
			}
			for name, text := range files.Draw(t, "written") {
				_ = os.MkdirAll(filepath.Dir(filepath.Join(scratch.Dir, name)), 0o700)
				_ = os.WriteFile(filepath.Join(scratch.Dir, name), []byte(text), 0o600)
			}
		}
	})
}

func TestACopyTakesNoDamagedBlobAndNoPathOutside(t *testing.T) {
	cache, _ := OpenCache(t.TempDir())
	b := &blobs{data: map[string][]byte{}}
	if _, err := cache.Checkout(t.Context(), "key", b.tree(map[string]string{"../x": "1"}), b.fetch); err == nil {
		t.Error("a file was written outside the copy")
	}
	tree := b.tree(map[string]string{"x": "1"})
	b.data[tree[0].Blobs[0]] = []byte("2")
	if _, err := cache.Checkout(t.Context(), "key", tree, b.fetch); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Error(err)
	}
}

func TestASweepTakesOnlyWhatIsLongUnused(t *testing.T) {
	cache, _ := OpenCache(t.TempDir())
	var copies []*Copy
	for i := range 3 {
		scratch, err := cache.Checkout(t.Context(), "key", nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer scratch.Close()
		if copies = append(copies, scratch); i > 0 {
			_ = os.Chtimes(filepath.Dir(scratch.Dir), time.Time{}, time.Now().Add(-2*unusedLife))
		}
	}
	copies[0].Close()
	copies[1].Close()
	cache.Sweep(true)
	var left []bool
	for _, scratch := range copies {
		_, err := os.Stat(scratch.Dir)
		left = append(left, err == nil)
	}
	if fmt.Sprint(left) != "[true false true]" {
		t.Errorf("of a new copy, an old one and an old one in use, these are left: %v", left)
	}
}

func TestAListingKeepsANameThatIsNotUTF8(t *testing.T) {
	b := &blobs{data: map[string][]byte{}}
	listing := b.tree(map[string]string{"caf\xe9": "1"}).Listing()
	b.data[Hash(listing)] = listing
	if tree, err := Fetch(b.fetch).ReadTree(t.Context(), Hash(listing)); err != nil || tree[0].Path != "caf\xe9" {
		t.Errorf("got %+v: %v", tree, err)
	}
}

func TestFoldersThatAProgramMadeReadOnlyAreClearedFromItsCopy(t *testing.T) {
	cache, _ := OpenCache(t.TempDir())
	b := &blobs{data: map[string][]byte{}}
	for _, texts := range []map[string]string{{"kept/a": "1", "gone/b": "2"}, {"kept/a": "3"}} {
		scratch, err := cache.Checkout(t.Context(), "key", b.tree(texts), b.fetch)
		if err != nil {
			t.Fatal(err)
		}
		scratch.Close()
		if info, _ := os.Stat(filepath.Join(scratch.Dir, "kept")); !maps.Equal(contents(scratch.Dir), texts) || info.Mode()&0o200 == 0 {
			t.Errorf("got %v, in a folder of mode %v", contents(scratch.Dir), info.Mode())
		}
		if len(texts) == 2 {
			_ = os.Chmod(filepath.Join(scratch.Dir, "kept"), 0o500)
			_ = os.Chmod(filepath.Join(scratch.Dir, "gone"), 0o500)
		}
	}
}
