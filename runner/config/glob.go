package config

import (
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
	dir = folder.Resolve(dir, spec.Dir)
	files, err := folder.Glob(dir, pattern)
	if err != nil {
		t.addf("glob", "%v", err)
		t.report.excuse(t.path)
		return []Bot{spec}
	}
	// A bot is named by the part of its path that follows the glob's fixed folders.
	fixed := folder.Resolve(dir, filepath.Dir(pattern[:strings.IndexAny(pattern+"*", "*?[")]+"x"))
	for _, file := range files {
		label, _ := filepath.Rel(fixed, strings.TrimSuffix(file, filepath.Ext(file)))
		// As in a shell, a star matches no hidden file.
		if strings.HasPrefix(filepath.Base(file), ".") && !strings.HasPrefix(filepath.Base(pattern), ".") {
			continue
		}
		if !filepath.IsAbs(pattern) {
			file, _ = filepath.Rel(dir, file)
		}
		one := spec
		one.Name = strings.TrimSpace(spec.Name + " " + filepath.ToSlash(label))
		one.Command, one.Wasm = slices.Clone(spec.Command), strings.ReplaceAll(spec.Wasm, fileMark, file)
		for i, word := range one.Command {
			one.Command[i] = strings.ReplaceAll(word, fileMark, file)
		}
		bots = append(bots, one)
	}
	if bots == nil {
		t.addf("glob", "%q matches only hidden files; correct it", pattern)
	}
	return bots
}
