package folder

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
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
				s.hashByExtension(dir, extension, true)
			}
		}
	}
}

// hashByExtension counts, where they lie, the files under a folder that have an extension. Other files
// there may be logs, which would stop the run.
func (s *selection) hashByExtension(dir, extension string, isTool bool) {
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

// execLine finds the program that a wrapper script ends in, which counts as if the command named it.
var execLine = regexp.MustCompile(`(?m)^\s*exec\s+["']?([^\s"'<>]+)`)

// namesIn returns the file names that occur in a file, which may be compiled code.
func (f *Freezer) namesIn(path string) map[string]bool {
	if f.mentions[path] == nil {
		names := map[string]bool{}
		separates := func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != '_' && r != '-'
		}
		for word := range bytes.FieldsFuncSeq(head(path, 16<<20), separates) {
			if bytes.ContainsRune(word, '.') || string(word) == dirVariable {
				names[string(bytes.TrimRight(word, "."))] = true
			}
		}
		f.mentions[path] = names
	}
	return f.mentions[path]
}

// takeMentioned takes the hidden files whose names occur in the program, or in a file of the same kind. Without
// them it might play on with other settings. Code that uses dirVariable is passed over, since it keeps logs so.
func (s *selection) takeMentioned() error {
	hidden := slices.DeleteFunc(slices.Clone(s.leftOut), func(path string) bool { return !isHidden(path) || !isFile(path) })
	kind := filepath.Ext(s.program)
	for _, e := range s.entries {
		if e.path != s.program && (kind == "" || filepath.Ext(e.path) != kind) {
			continue
		}
		for _, path := range hidden {
			if names := s.namesIn(e.path); names[filepath.Base(path)] && !names[dirVariable] && !s.seen[path] {
				s.mentioned = append(s.mentioned, path)
				if err := s.take(path, false); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// whyPrivate says why the selection may hold secrets that the user did not choose to send anywhere, or returns "".
func (s *selection) whyPrivate() string {
	switch {
	case !s.source.Chosen:
		return "folder may hold secrets, and is sent only if the config gives it dir or files"
	case len(s.mentioned) > 0:
		return fmt.Sprintf("code mentions %s, which may hold secrets, and is sent only if files lists it", s.relative(s.mentioned[0]))
	}
	return ""
}

// isOthers says whether only other programs name a path. A program also names the files beside it that its
// code mentions. One in another folder may just have the same name.
func (s *selection) isOthers(path string) bool {
	if !s.claimed[path] || s.mine[path] {
		return false
	}
	return !s.namesIn(s.program)[filepath.Base(path)] || filepath.Dir(path) != s.source.Dir && filepath.Dir(path) != filepath.Dir(s.program)
}
