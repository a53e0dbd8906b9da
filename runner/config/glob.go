package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/folder"
)

// fileMark stands for each file that a bot's glob matches.
const fileMark = "{file}"

// readBots returns the bots of one [[bot]] table: one, or one for each file that its glob matches.
func readBots(t *section, dir string) (bots []Bot) {
	pattern := t.text("glob")
	spec := readBot(t)
	if t.values["glob"] == nil {
		return []Bot{spec}
	}
	if !strings.Contains(strings.Join(spec.Command, " ")+spec.Wasm, fileMark) {
		t.addf("glob", `nothing uses the files; put %s in the command, as in "python3 bot.py %[1]s"`, fileMark)
	}
	files, err := glob(folder.RealPath(folder.Resolve(dir, spec.Dir)), pattern)
	if err != nil {
		t.addf("glob", "%v", err)
		t.report.suppress(t.path)
		return []Bot{spec}
	}
	// A bot is named by the part of its path that follows the glob's fixed folders.
	fixed := filepath.Dir(pattern[:strings.IndexAny(pattern+"*", "*?[")] + "x")
	for _, file := range files {
		label, _ := filepath.Rel(fixed, strings.TrimSuffix(file, filepath.Ext(file)))
		one := spec
		one.Name = strings.TrimSpace(spec.Name + " " + filepath.ToSlash(label))
		one.Command, one.Wasm = slices.Clone(spec.Command), strings.ReplaceAll(spec.Wasm, fileMark, file)
		for i, word := range one.Command {
			one.Command[i] = strings.ReplaceAll(word, fileMark, file)
		}
		bots = append(bots, one)
	}
	return bots
}

// glob returns the paths that a pattern matches, written as the pattern is: absolute, or relative
// to dir. As in a shell, a star matches no hidden file.
func glob(dir, pattern string) (paths []string, err error) {
	matches, err := folder.Glob(dir, pattern)
	for _, path := range matches {
		if strings.HasPrefix(filepath.Base(path), ".") && !strings.HasPrefix(filepath.Base(pattern), ".") {
			continue
		}
		if !filepath.IsAbs(pattern) {
			path, _ = filepath.Rel(dir, path)
		}
		paths = append(paths, path)
	}
	if err == nil && paths == nil {
		err = fmt.Errorf("%q matches only hidden files; correct it", pattern)
	}
	return paths, err
}
