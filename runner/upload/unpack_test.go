package upload

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/refusal"
)

// zipOf takes names and contents in turn. A content that starts with "->" makes a link.
func zipOf(pairs ...string) Upload {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for pair := range slices.Chunk(pairs, 2) {
		header := &zip.FileHeader{Name: pair[0], Method: zip.Deflate}
		if strings.HasPrefix(pair[1], "->") {
			header.SetMode(fs.ModeSymlink | 0o777)
		}
		writer, _ := archive.CreateHeader(header)
		_, _ = writer.Write([]byte(pair[1]))
	}
	_ = archive.Close()
	return Upload{Name: "bot.zip", Data: packed.Bytes()}
}

var small = Limits{UploadMiB: 1, UnpackedMiB: 2, Files: 4}

func TestArchivesAsPeopleMakeThem(t *testing.T) {
	for _, c := range []struct {
		upload Upload
		want   string
	}{
		{zipOf("my bot/", "", "my bot/v2/bot.py", "a", "my bot/v2/lib/x.py", "b", "__MACOSX/my bot/._bot.py", "c", ".DS_Store", "d"), "bot.py=a lib/x.py=b"},
		{zipOf(`bot\main.py`, "a", `bot\lib\`, "", `bot\lib\x.py`, "b"), "lib/x.py=b main.py=a"},
		{zipOf("./bot.py", "a", ".git/config", "b", ".venv/bin/python", "->/usr/bin/python3"), "bot.py=a"},
		{zipOf("Jos\x82/bot.py", "a", "Jos\x82/\x81.txt", "b", "Jos\x82/.env.local", "c"), "bot.py=a ü.txt=b"},
		{zipOf("机器人/bot.py", "a", "机器人/é è.txt", "b"), "bot.py=a é è.txt=b"},
		{zipOf("run", "\ufeff#!/bin/sh\r\nx\r\n", "data.txt", "a\r\n"), "data.txt=a\r\n run=#!/bin/sh\nx\n"},
		{Upload{Name: `C:\Users\me\bot.py`, Data: []byte("a")}, "bot.py=a"},
		{Upload{Name: "blob", Data: []byte("\x00asm")}, "bot.wasm=\x00asm"},
	} {
		files, err := c.upload.unpack(small)
		var got []string
		for _, name := range files.names() {
			got = append(got, name+"="+string(files[name].data))
		}
		if err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("got %q and %v, want %q", got, err, c.want)
		}
	}
}

// overlapping lists the same stored data twice, under two names.
func overlapping() Upload {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	writer, _ := archive.CreateHeader(&zip.FileHeader{Name: "one"})
	_, _ = writer.Write(make([]byte, 1000))
	_ = archive.Close()
	data := packed.Bytes()
	const endSize, countAt = 22, 10
	end := data[len(data)-endSize:]
	entry := data[bytes.Index(data, []byte("PK\x01\x02")) : len(data)-endSize]
	end[countAt], end[countAt+2] = 2, byte(2*len(entry))
	return Upload{Data: slices.Concat(data[:len(data)-endSize], bytes.Replace(entry, []byte("one"), []byte("two"), 1), end)}
}

func badUploads() map[string][]Upload {
	mib := strings.Repeat("x", 1<<20)
	whole := zipOf("bot.py", "some text")
	return map[string][]Upload{
		"must stay inside":    {zipOf("../x", ""), zipOf("a/../../x", ""), zipOf("/x", ""), zipOf(`..\x`, ""), zipOf(`C:\x`, ""), zipOf("a\x1b", ""), {Name: "..", Data: []byte("a")}},
		"is a link":           {zipOf("x", "->..", "x/y", "")},
		"twice":               {zipOf("a", "", "./a", ""), zipOf("a", "", "a/b", ""), zipOf("a/b", "", "a", "")},
		"more than 4 files":   {zipOf("a", "", "b", "", "c", "", "d", "", "e", "")},
		"more than 4 folders": {zipOf("a/b/c/d/e/f", "")},
		"more than 2 MiB":     {zipOf("a", mib, "b", mib, "c", "x")},
		"larger than 1 MiB":   {{Name: "bot.py", Data: []byte(mib + "x")}},
		"longer than 240":     {zipOf(mib[:241], "")},
		"cannot be read":      {{Name: "bot.zip", Data: whole.Data[:40]}, {Data: bytes.Replace(whole.Data, whole.Data[38:42], []byte("oops"), 1)}},
		"password":            {{Data: bytes.Replace(whole.Data, []byte("PK\x01\x02\x14\x00\x14\x00\x08"), []byte("PK\x01\x02\x14\x00\x14\x00\x09"), 1)}},
		"overlap":             {overlapping()},
		"empty":               {{Name: "bot.py"}},
		"no files":            {zipOf(), zipOf(".git/config", "")},
	}
}

func TestBadUploadsAreRefused(t *testing.T) {
	for want, uploads := range badUploads() {
		for i, u := range uploads {
			_, err := u.unpack(small)
			if refused, _ := errors.AsType[*refusal.Error](err); refused == nil || !strings.Contains(refused.Message, want) {
				t.Errorf("%s, case %d: got %v", want, i, err)
			}
		}
	}
}

// FuzzUnpack takes the bytes of a zip or, since few changes to those leave it sound, its paths and contents.
func FuzzUnpack(f *testing.F) {
	f.Add(zipOf("a/bot.py", "#!x\r\n", `a\b/c`, "y").Data)
	f.Add(overlapping().Data)
	f.Add([]byte("a/./b|#!x\r\n|a\\c/../d|y"))
	f.Add([]byte("a|->b|../c|"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if pairs := strings.Split(string(data), "|"); !bytes.HasPrefix(data, []byte("PK")) && len(data) < 4096 {
			data = zipOf(pairs[:len(pairs)/2*2]...).Data
		}
		files, err := Upload{Name: "bot.zip", Data: data}.unpack(small)
		if _, refused := errors.AsType[*refusal.Error](err); refused {
			return
		}
		dir := filepath.Join(t.TempDir(), "bot")
		if err := errors.Join(err, files.write(dir)); err != nil {
			t.Fatal(err)
		}
		again, err := newReader(small.UnpackedMiB, small.Files).readFolder(os.DirFS(dir))
		if err != nil || again.hash() != files.hash() {
			t.Fatalf("wrote %q, read %q: %v", files.names(), again.names(), err)
		}
		if beside, _ := os.ReadDir(filepath.Dir(dir)); len(beside) != 1 {
			t.Fatalf("wrote %q outside its folder", beside)
		}
		packed, _ := files.zip()
		if again, err = artifactReader().readZip(packed); err != nil || again.hash() != files.hash() {
			t.Fatalf("packed %q, and a worker reads %q: %v", files.names(), again.names(), err)
		}
	})
}

func TestDetection(t *testing.T) {
	config, _ := Config{}.Resolve()
	for _, c := range []struct{ names, language, entry, want string }{
		{names: "snek.py notes.txt", want: "python snek.py"},
		{names: "arena.mjs bot.mjs tune.py", want: "js bot.mjs"},
		{names: "a.go b.go go.mod", want: "go <nil>"},
		{names: "main.cpp util.c util.h", want: "cpp <nil>"},
		{names: "script", language: "python", want: "python script"},
		{names: "a.py b.js", entry: `wrapper\b.js`, want: "js b.js"},
		{names: "a.py b.js", want: "several languages (js, python); name"},
		{names: "bot.py main.py", want: "name the entry file"},
		{names: "bot.tar.gz", want: "or a zip"},
		{names: "a.py", entry: "b.py", want: `"b.py" is not in the upload`},
		{names: "a.py", language: "cobol", want: "use one of: c, cpp, go, js, python, wasm"},
	} {
		m, err := config.detect(strings.Fields(c.names), c.language, c.entry)
		if got := strings.Join(strings.Fields(fmt.Sprintln(m.Language, m.Entry, err)), " "); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestPackLeavesOutClutter(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mine")
	bot := tree{"bot.py": {data: []byte("a")}, "lib/tool": {executable: true}}
	if err := bot.write(dir); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{".git", "lib/__pycache__"} {
		if err := (tree{"x": {}}).write(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	folder, folderErr := Pack(dir)
	files, err := artifactReader().readZip(folder.Data)
	if err := errors.Join(folderErr, err); err != nil || files.hash() != bot.hash() {
		t.Errorf("packed %q: %v", files.names(), err)
	}
	if err := os.Truncate(filepath.Join(dir, "lib/tool"), mebibytes(maxPackedMiB)+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Pack(dir); err == nil || !strings.Contains(err.Error(), "more than 512 MiB") {
		t.Errorf("got %v", err)
	}
	if one, err := Pack(filepath.Join(dir, "bot.py")); err != nil || one.Name != "bot.py" || string(one.Data) != "a" {
		t.Errorf("packed %+v: %v", one, err)
	}
}

func TestBadConfigs(t *testing.T) {
	for want, config := range map[string]Config{
		"limits.memory_mib":  {Limits: Limits{MemoryMiB: -1}},
		"from 1 to 1048576":  {Limits: Limits{Files: maxLimit + 1}},
		"needs a command":    {Languages: map[string]Language{"ruby": {Extensions: []string{".rb"}}}},
		"start with a dot":   {Languages: map[string]Language{"ruby": {Extensions: []string{"rb"}, Run: []string{"ruby"}}}},
		"can only be disabl": {Languages: map[string]Language{wasm: {Run: []string{"x"}}}},
	} {
		if _, err := config.Resolve(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
