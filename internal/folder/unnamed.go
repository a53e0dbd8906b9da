package folder

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// This file finds what a program may use although its command does not name it, and its folder
// would not have brought it. Each rule only adds to a version.

// searchPaths are the variables that send an interpreter to code in other folders, with that code's extension.
var searchPaths = map[string]string{"PYTHONPATH": ".py", "NODE_PATH": ".js", "CLASSPATH": ".class", "RUBYLIB": ".rb", "PERL5LIB": ".pm"}

// hashSearchPaths counts the code that a program finds through botarena's own environment.
func (s *selection) hashSearchPaths() {
	for name, extension := range searchPaths {
		for _, dir := range filepath.SplitList(os.Getenv(name)) {
			dir = filepath.Clean(dir)
			installed := strings.HasSuffix(dir, "-packages") || isEnvironment(dir)
			if filepath.IsAbs(dir) && dir != s.source.Dir && !installed &&
				slices.ContainsFunc(s.entries, func(e entry) bool { return filepath.Ext(e.path) == extension }) {
				s.hashAlike(dir, extension, true)
			}
		}
	}
}

// hashAlike counts, where they lie, the files under a folder that have an extension. Other files
// there may be logs, which would stop the run.
func (s *selection) hashAlike(dir, extension string, isTool bool) {
	under := s.newSelection(Source{Dir: dir})
	under.mine = s.mine
	if s.isShared(dir) {
		children, _ := s.list(dir)
		under.entries = slices.DeleteFunc(slices.Clone(children), func(e entry) bool { return e.info.IsDir() || s.isOthers(e.path) })
	} else {
		// Past the limit, those found so far count.
		_ = under.take(dir, false)
	}
	for _, e := range under.entries {
		if _, named := s.outside[e.path]; !named && filepath.Ext(e.path) == extension {
			s.outside[e.path] = isTool
		}
	}
}

// takeBuiltPrograms takes the programs near the top of each cache that the command names nothing in,
// since a wrapper may start one, as it does target/release/bot.
func (s *selection) takeBuiltPrograms() error {
	for _, cache := range s.links {
		if isHidden(cache) || isInstalled(cache) || slices.ContainsFunc(s.entries, func(e entry) bool { return within(cache, e.path) }) {
			continue
		}
		top, _ := s.list(cache)
		found := slices.Clone(top)
		for _, e := range top {
			children, _ := s.list(e.path)
			found = append(found, children...)
		}
		for _, e := range found {
			if e.info.Mode().IsRegular() && (e.info.Mode()&0o100 != 0 || filepath.Ext(e.path) == ".exe") && !s.isOthers(e.path) {
				if err := s.add(entry{path: e.path, info: e.info}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// script returns the start of a file, or nil if it is not text.
func script(path string) []byte {
	if text := head(path, 256<<10); bytes.IndexByte(text, 0) < 0 {
		return text
	}
	return nil
}

// handOver finds the program that a wrapper script ends in, which counts as if the command named it.
var handOver = regexp.MustCompile(`(?m)^\s*exec\s+["']?([^\s"'<>]+)`)

var fileName = regexp.MustCompile(`[\w-]+(\.[\w-]+)+`)

// isOthers says whether only other programs name a path. A script also names the files that its text does.
func (s *selection) isOthers(path string) bool {
	if !s.claimed[path] || s.mine[path] {
		return false
	}
	if s.mentioned == nil {
		s.mentioned = map[string]bool{}
		for _, name := range fileName.FindAll(script(s.program), -1) {
			s.mentioned[string(name)] = true
		}
	}
	// Only one beside it is surely the file that it means, since bots' files often have one name.
	return !s.mentioned[filepath.Base(path)] || filepath.Dir(path) != s.source.Dir && filepath.Dir(path) != filepath.Dir(s.program)
}
