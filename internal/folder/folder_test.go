package folder

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// layout makes empty files. A name with "=" has text, one with ">" is a link, and one that ends in "/" is a folder.
func layout(t *testing.T, names string) (dir string) {
	dir = filepath.Join(t.TempDir(), "cup")
	for name := range strings.FieldsSeq(names) {
		name, text, _ := strings.Cut(name, "=")
		name, target, isLink := strings.Cut(name, ">")
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		switch {
		case isLink:
			err = os.Symlink(target, path)
		case strings.HasSuffix(name, "/"):
			err = os.Mkdir(path, 0o700)
		default:
			err = os.WriteFile(path, []byte(text), 0o700)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestWhatIsInACopy(t *testing.T) {
	database := "=SQLite\x00format"
	for _, c := range []struct {
		name, layout, command, other string
		files                        []string
		onlyNamed                    bool
		want, links                  string
	}{
		{name: "all but hidden files", layout: "a.py data/w.bin logs/ .env .git/x __pycache__/a.pyc", command: "sh a.py", want: "a.py data/w.bin logs/"},
		{name: "a hidden file that is named", layout: "a.py .params", command: "sh a.py --params=.params", want: ".params a.py"},
		{
			name: "nothing of ours", command: "sh a.py", want: "a.py book.db pyproject.toml",
			layout: "a.py cup.toml=[[bot]] pyproject.toml book.db" + database + " b.db b.db-shm b.db-wal b.db-bots/x site/.botarena-output m.replay={\"botarena_replay\"",
		},
		{name: "not what only others name", layout: "a.py lib.py w old/b.py old/lib.py", command: "sh a.py w", other: "sh old/b.py w", want: "a.py lib.py w"},
		{name: "a shared folder", layout: "bots/a.py bots/b.py bots/lib.py", command: "sh bots/a.py", other: "sh bots/b.py", want: "bots/a.py bots/lib.py"},
		{name: "environments in place", layout: "a.js node_modules/x/i.js .venv/pyvenv.cfg sub/c/CACHEDIR.TAG", command: "sh a.js", want: "a.js", links: ".venv node_modules sub/c"},
		{name: "the named part of a cache", layout: "t/CACHEDIR.TAG t/r/bot t/r/deps/x t/d/y", command: "./t/r/bot", want: "t/r/bot", links: "t/CACHEDIR.TAG t/d t/r/deps"},
		{name: "an environment's interpreter", layout: "a.py v/pyvenv.cfg v/bin/python>/bin/sh v/lib/x", command: "v/bin/python a.py", want: "a.py", links: "v"},
		{name: "a listed folder whole", layout: "a.js b node_modules/x/dist/i.js node_modules/.bin/x>../x/dist/i.js", command: "sh a.js", files: []string{"node_modules"}, want: "a.js b node_modules/.bin/x node_modules/x/dist/i.js"},
		{name: "a list narrows", layout: "a.py w1.bin w2.bin notes", command: "sh a.py", files: []string{"*.bin"}, want: "a.py w1.bin w2.bin"},
		{name: "an empty list", layout: "a.py notes", command: "sh a.py", files: []string{}, want: "a.py"},
		{name: "links are followed", layout: "a.py ../common/x.py lib>../common again>. broken>nowhere", command: "sh a.py", want: "a.py lib/x.py"},
		{name: "a contest's bot", layout: "a.py roster.csv", command: "sh a.py", onlyNamed: true, want: "a.py"},
	} {
		source := Source{Dir: layout(t, c.layout), Command: strings.Fields(c.command), Files: c.files, OnlyNamed: c.onlyNamed}
		f := NewFreezer(Options{})
		f.Claim(source)
		f.Claim(Source{Dir: source.Dir, Command: strings.Fields(c.other)})
		snapshot, err := f.Freeze(t.Context(), source)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		var paths []string
		for _, file := range snapshot.tree {
			paths = append(paths, file.Path)
		}
		if got, links := strings.Join(paths, " "), strings.Join(snapshot.Links, " "); got != c.want || links != c.links {
			t.Errorf("%s: got %q with the links %q", c.name, got, links)
		}
	}
}

// memory is a store that counts what it is offered.
type memory struct {
	blobs   map[string][]byte
	offered int
}

func (m *memory) Blob(_ context.Context, hash string) ([]byte, error) { return m.blobs[hash], nil }

func (m *memory) MissingBlobs(_ context.Context, hashes []string) ([]string, error) {
	return slices.DeleteFunc(hashes, func(hash string) bool { return m.blobs[hash] != nil }), nil
}

func (m *memory) PutBlobs(_ context.Context, blobs map[string][]byte) error {
	m.offered += len(blobs)
	maps.Copy(m.blobs, blobs)
	return nil
}

func TestOnlyChangedFilesAreReadAgain(t *testing.T) {
	source, m := Source{Dir: layout(t, "a=1 b=2 c=3")}, &memory{blobs: map[string][]byte{}}
	options := Options{Blobs: m, Cache: t.TempDir()}
	// freeze returns the digest, and how many files were read. The listing is always offered.
	freeze := func() (string, int) {
		// A file that has only just been written is not trusted to stay as it is.
		time.Sleep(50 * time.Millisecond)
		f := NewFreezer(options)
		defer f.Close()
		m.offered = 0
		snapshot, err := f.Freeze(t.Context(), source)
		if err != nil {
			t.Fatal(err)
		}
		return snapshot.Digest, m.offered - 1
	}
	first, _ := freeze()
	if again, read := freeze(); again != first || read != 0 {
		t.Errorf("an unchanged folder had %d files read", read)
	}
	name := filepath.Join(source.Dir, "b")
	before, _ := os.Stat(name)
	if err := errors.Join(os.WriteFile(name, []byte("4"), 0o700), os.Chtimes(name, time.Time{}, before.ModTime())); err != nil {
		t.Fatal(err)
	}
	if edited, read := freeze(); edited == first || read != 1 {
		t.Errorf("an edit that kept the size and the time had %d files read", read)
	}
	clear(m.blobs)
	if _, read := freeze(); read != 3 {
		t.Errorf("an emptied store got %d files", read)
	}
}

func TestAFolderThatIsTooLargeAsksForDirOrFiles(t *testing.T) {
	dir := layout(t, "film")
	if err := os.Truncate(filepath.Join(dir, "film"), defaultLimit.bytes+1); err != nil {
		t.Fatal(err)
	}
	if _, err := NewFreezer(Options{}).Freeze(t.Context(), Source{Dir: dir}); !strings.Contains(fmt.Sprint(err), "2 GiB") || !strings.Contains(fmt.Sprint(err), "with dir") {
		t.Error(err)
	}
}
