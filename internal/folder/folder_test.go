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
		case err != nil:
		case isLink:
			err = os.Symlink(target, path)
		case strings.HasSuffix(name, "/"):
			err = os.Mkdir(path, 0o700)
		case strings.HasSuffix(name, ".TAG"):
			err = os.WriteFile(path, nil, 0o600)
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
		{
			name: "no config, however it is saved", command: "sh a.py", want: "a.py own.toml",
			layout: "a.py inline.toml=bot=[{}] marked.toml=\ufeff[[bot]] wide.toml=\xff\xfe[\x00[\x00b\x00o\x00t\x00]\x00]\x00 own.toml=bot=[1]",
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
		{name: "an environment above", layout: "a.py ../v/pyvenv.cfg ../v/bin/python>/bin/sh", command: "../v/bin/python a.py", want: "a.py", links: "../v"},
		{name: "the folder of a program elsewhere", layout: "n ../far/a.py ../far/w ../secret", command: "sh ../far/a.py", want: "../far/a.py ../far/w n"},
		{name: "not a folder above", layout: "n ../a.py ../secret", command: "sh ../a.py", want: "../a.py n"},
		{name: "what a wrapper may start in a cache", layout: "a.sh t/CACHEDIR.TAG t/r/bot t/r/deps/x", command: "sh a.sh", want: "a.sh t/r/bot", links: "t/CACHEDIR.TAG t/r/deps"},
		{name: "another's file that a script mentions", layout: "a.py=open('w.json') b.py w.json", command: "sh a.py", other: "sh b.py w.json", want: "a.py w.json"},
		{name: "a hidden file that the code mentions", layout: "a.py=os.env lib/b.py=open('.params') notes.md=.env .params .env", command: "sh a.py", want: ".params a.py lib/b.py notes.md"},
		{name: "no hidden folder, whose name may be there by chance", layout: "a.py=skip('.git') .git/config", command: "sh a.py", want: "a.py"},
		{name: "a hidden file that compiled code mentions", layout: "a=\x00./.params\x00 .params", command: "./a", want: ".params a"},
		{name: "not a log in the real folder", layout: "a.sh=$BOTARENA_DIR/.log .log", command: "sh a.sh", want: "a.sh"},
		{name: "a path that follows an option at once", layout: "a.pl ../lib/m.pm ../more", command: "sh -I../lib @../more a.pl", want: "../lib/m.pm ../more a.pl"},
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

func TestWhatIsHashedWhereItLies(t *testing.T) {
	dir := layout(t, "a.py ../far/b.py ../far/other.py ../far/lib/m.py ../far/b.log ../path/p.py")
	top := filepath.Dir(dir)
	t.Setenv("HOME", top)
	if err := os.WriteFile(filepath.Join(dir, "run.sh"), []byte("exec 2>log\nexec sh a.py\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PYTHONPATH", top+"/path")
	for command, want := range map[string]string{
		"./a.py":             "/path/p.py",
		top + "/far/b.py":    "/far/b.py /far/lib/m.py /path/p.py",
		"./a.py ~/far/b.log": "/path/p.py ~/far/b.log",
		"./a.py ~/far/lib/*": "/path/p.py ~/far/lib",
		"./run.sh":           "/path/p.py sh",
		"./a.py $HOME/far":   "$HOME/far /path/p.py",
	} {
		f := NewFreezer(Options{})
		f.Claim(Source{Dir: dir, Command: []string{top + "/far/other.py"}})
		snapshot, err := f.Freeze(t.Context(), Source{Dir: dir, Command: strings.Fields(command)})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, outside := range snapshot.Outside {
			if outside.Digest != "" {
				got = append(got, strings.TrimPrefix(outside.Word, top))
			}
		}
		if strings.Join(got, " ") != want || strings.Contains(fmt.Sprint(snapshot.Portable().Outside), "p.py") {
			t.Errorf("%s: got %q, and a worker is sent %v", command, got, snapshot.Portable().Outside)
		}
	}
}

func TestAdviceForAContestsBotDoesNotBringInTheFolder(t *testing.T) {
	source := Source{Dir: layout(t, "a.py nets/w roster.csv"), Command: []string{"./a.py"}, OnlyNamed: true}
	snapshot, err := NewFreezer(Options{}).Freeze(t.Context(), source)
	if advice := snapshot.Advice("cannot open nets/w"); err != nil || !strings.HasSuffix(advice, `files = ["nets"].`) {
		t.Error(advice, err)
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
	snapshot, _ := NewFreezer(options).Freeze(t.Context(), source)
	clear(m.blobs)
	if _, err := snapshot.Blob(t.Context(), snapshot.Listing); err != nil {
		t.Errorf("a worker cannot get a pruned listing: %v", err)
	}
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
	if err := os.Truncate(filepath.Join(dir, "film"), chosenLimit.bytes+1); err != nil {
		t.Fatal(err)
	}
	if _, err := NewFreezer(Options{}).Freeze(t.Context(), Source{Dir: dir, Chosen: true}); !strings.Contains(fmt.Sprint(err), "over 32 GiB") || strings.Contains(fmt.Sprint(err), "with dir") {
		t.Error(err)
	}
}

func TestBotarenaItselfIsInNoCopyThatDoesNotNameIt(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]bool{"sh": false, "./" + filepath.Base(self): true} {
		snapshot, err := NewFreezer(Options{}).Freeze(t.Context(), Source{Dir: filepath.Dir(self), Command: []string{command}})
		if err != nil {
			t.Fatal(err)
		}
		if _, found := snapshot.Tree().Find(filepath.Base(self)); found != want {
			t.Errorf("%s: its copy has %v", command, snapshot.Tree())
		}
	}
}

// Each case edits one file that the program may load, and that its copy would not have by its folder alone.
func TestAnEditThatTheProgramWouldSeeChangesItsVersion(t *testing.T) {
	for _, c := range []struct {
		layout, dir, command, edit string
		files                      []string
		same                       bool
	}{
		{layout: "a.js node_modules/x/i.js", command: "sh a.js", edit: "node_modules/x/i.js"},
		{layout: "a.js node_modules/.pnpm/x/node_modules/y/i.js", command: "sh a.js", files: []string{}, edit: "node_modules/.pnpm/x/node_modules/y/i.js"},
		{layout: "a.sh .venv/pyvenv.cfg .venv/lib/m.py", command: "sh a.sh", edit: ".venv/lib/m.py"},
		{layout: "a.py ../v/pyvenv.cfg ../v/bin/python>/bin/sh ../v/m.py", command: "../v/bin/python a.py", files: []string{}, edit: "../v/m.py"},
		{layout: "a v/pyvenv.cfg v/m.py", command: "./a", files: []string{}, edit: "v/m.py", same: true},
		{layout: "a.py v/pyvenv.cfg v/__pycache__/m.pyc", command: "sh a.py", edit: "v/__pycache__/m.pyc", same: true},
		{layout: "../far/bot/a.py ../far/common/m.py link>../far/bot", dir: "link", command: "sh a.py ../common", edit: "../far/common/m.py"},
		{layout: "n ../far/a.py ../far/m.py ../bin/a>../far/a.py", command: "TOP/bin/a", edit: "../far/m.py"},
		{layout: "a.pl ../lib/m.pm", command: "sh -ITOP/lib a.pl", edit: "../lib/m.pm"},
	} {
		dir := layout(t, c.layout)
		source := Source{Dir: filepath.Join(dir, c.dir), Command: strings.Fields(strings.ReplaceAll(c.command, "TOP", filepath.Dir(dir))), Files: c.files}
		before, err := NewFreezer(Options{}).FreezeProgram(t.Context(), source)
		if err := errors.Join(err, os.WriteFile(filepath.Join(dir, c.edit), []byte("new"), 0o700)); err != nil {
			t.Fatal(err)
		}
		after, err := NewFreezer(Options{}).FreezeProgram(t.Context(), source)
		if err != nil || (after.ID == before.ID) != c.same {
			t.Fatalf("%+v: the versions are %+v and %+v: %v", c, before.Folder, after.Folder, err)
		}
		// What is not in the copy must also be noticed during a run.
		if inPlace := !c.same && after.Folder.Digest == before.Folder.Digest; errors.Is(before.Folder.Check(), ErrChanged) != inPlace {
			t.Errorf("%+v: the check gives %v", c, before.Folder.Check())
		}
		if slices.ContainsFunc(after.Folder.Portable().Outside, func(o Outside) bool { return o.Installed }) {
			t.Errorf("%+v: a worker is told of packages that it does not have", c)
		}
	}
}
