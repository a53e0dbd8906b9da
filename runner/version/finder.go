package version

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/botarena/botarena/runner/config"
)

// maxFiles is the most files that a bot's version can have.
const maxFiles = 10_000

// finder finds the files of a plan's bots.
type finder struct {
	disk
	plan *config.Plan
	// named holds what each command names, by the bot's name.
	named map[string]*named
	// entries and homes are the entry files and the source folders of all entrants.
	entries, homes map[string]bool
	sources        map[root]source
	mentions       map[string]*mentions
}

// source holds a root's files by the name that a bot must mention for them to be its
// own. Those that belong to no entrant in particular are under "".
type source map[string][]string

func newFinder(plan *config.Plan, bots []config.Bot) *finder {
	f := &finder{
		disk: disk{folders: map[string][]string{}, sums: map[string]string{}},
		plan: plan, named: map[string]*named{}, entries: map[string]bool{}, homes: map[string]bool{},
		sources: map[root]source{}, mentions: map[string]*mentions{},
	}
	for _, bot := range bots {
		named := readCommand(bot.Command, plan.Dir, &f.disk)
		f.named[bot.Name], f.homes[named.home] = named, true
		for _, entry := range named.entries {
			f.entries[entry] = true
		}
	}
	return f
}

// hashes returns the Files of a bot's manifest.
func (f *finder) hashes(bot config.Bot) (map[string]string, error) {
	find := f.implied
	if bot.Files != nil {
		find = f.listed
	}
	files, err := find(bot)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	if len(files) > maxFiles {
		return nil, fmt.Errorf("it has more than %d files", maxFiles)
	}
	outside := slices.Concat(f.named[bot.Name].outside, bot.Files)
	hashes := map[string]string{}
	for _, path := range files {
		if path == f.plan.File {
			continue
		}
		if hashes[f.key(path, outside)], err = f.sum(path); err != nil {
			return nil, err
		}
	}
	return hashes, nil
}

// key returns a path in the form that stays the same when the tournament's folder moves.
func (f *finder) key(path string, given []string) string {
	fixed := !within(f.plan.Dir, path) && slices.ContainsFunc(given, func(name string) bool {
		return filepath.IsAbs(name) && within(filepath.Dir(name), path)
	})
	if relative, err := filepath.Rel(f.plan.Dir, path); err == nil && !fixed {
		path = relative
	}
	return filepath.ToSlash(path)
}

// listed returns the files that a bot's Files match.
func (f *finder) listed(bot config.Bot) ([]string, error) {
	var files []string
	for _, pattern := range bot.Files {
		matches, err := f.plan.Glob(pattern)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			exact := match == f.plan.Path(pattern)
			switch mode := modeOf(match); {
			case !exact && isHidden(match):
			case mode.IsRegular() && (exact || f.isInput(bot, match)):
				files = append(files, match)
			case mode.IsDir() && (exact || !isSkipped(match)):
				inputs, err := f.inputs(bot, match)
				if err != nil {
					return nil, err
				}
				files = append(files, inputs...)
			}
		}
	}
	return files, nil
}

// inputs returns the files under a folder that a run does not write.
func (f *finder) inputs(bot config.Bot, dir string) ([]string, error) {
	files, err := f.under(dir)
	return slices.DeleteFunc(slices.Clone(files), func(path string) bool { return !f.isInput(bot, path) }), err
}

func (f *finder) isInput(bot config.Bot, path string) bool {
	return !f.named[bot.Name].written[path] && (fileLanguage(path) != nil || !isByproduct(path))
}

// implied returns the files that a bot's command names, and the source that goes with them.
func (f *finder) implied(bot config.Bot) ([]string, error) {
	named := f.named[bot.Name]
	s := search{finder: f, named: named, files: map[string]bool{}, roots: map[root]source{}, names: map[string]bool{}}
	s.addName("")
	s.addFiles(named.files)
	s.addRoots(named.roots)
	files := slices.Collect(maps.Keys(s.files))
	for _, dir := range named.data {
		inputs, err := f.inputs(bot, dir)
		if err != nil {
			return nil, err
		}
		files = append(files, slices.DeleteFunc(inputs, func(path string) bool { return fileLanguage(path) == nil && writtenName("", path) })...)
	}
	return files, s.err
}

func (f *finder) source(r root) (source, error) {
	if s, known := f.sources[r]; known {
		return s, nil
	}
	files, err := f.under(r.dir)
	s := source{}
	for _, path := range files {
		if r.language.owns(path) && (!r.flat || filepath.Dir(path) == r.dir) {
			name := f.owner(r, path)
			s[name] = append(s[name], path)
		}
	}
	if err == nil {
		f.sources[r] = s
	}
	return s, err
}

// owner returns the name of the entry file or home folder that a file of a root is or lies in, or "".
func (f *finder) owner(r root, path string) string {
	if f.entries[path] && !r.project && !r.flat && filepath.Base(path) != "__main__.py" {
		return mentionName(path)
	}
	for dir := filepath.Dir(path); dir != r.dir; dir = filepath.Dir(dir) {
		// A project builds its src without mentioning it.
		if f.homes[dir] && (!r.project || filepath.Base(dir) != "src") {
			return mentionName(dir)
		}
	}
	return ""
}
