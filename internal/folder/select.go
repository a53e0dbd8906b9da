package folder

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// limit bounds one program's files.
type limit struct {
	files  int
	bytes  int64
	advice string
}

// A folder that nobody chose may be a home folder, so it has the lower limit.
var (
	defaultLimit = limit{20_000, 2 << 30, "give it a folder of its own with dir, or list its files with files"}
	chosenLimit  = limit{200_000, 32 << 30, "list only what it needs with files, or keep large data outside its folder"}
)

// entry is a file, a link or an empty folder that has been selected.
type entry struct {
	path string
	info fs.FileInfo
	// link is set for a link that stays one.
	link string
}

// selection gathers the files of one source.
type selection struct {
	*Freezer
	source Source
	// mine are the paths that the source names, and claimed those that any program does.
	mine, claimed map[string]bool
	limit         limit

	// whole says that the folder is taken, and not only what is named in it.
	whole bool

	entries []entry
	seen    map[string]bool
	bytes   int64
	// byLowerCase holds the entries' files by their paths in lower case.
	byLowerCase map[string]fs.FileInfo
	// links are reached in place, and leftOut are what a failed start may have missed.
	links, leftOut []string
	// installed are the links to installed packages that the program may use.
	installed []string
	// mentioned are the hidden files that were taken only because the code mentions them.
	mentioned []string
	// outside holds each word that names something which is not copied, and whether another machine may have its own.
	outside map[string]bool
	// runsCopy says that the command names something in the copy, and program is the first such file.
	runsCopy bool
	program  string
}

func (f *Freezer) newSelection(source Source) *selection {
	s := &selection{
		Freezer: f, source: source, mine: map[string]bool{}, claimed: f.claimed, limit: defaultLimit,
		seen: map[string]bool{}, byLowerCase: map[string]fs.FileInfo{}, outside: map[string]bool{},
	}
	if source.Chosen {
		s.limit = chosenLimit
	}
	for _, name := range source.names() {
		s.mine[name] = true
	}
	return s
}

// gather selects the source's files.
func (s *selection) gather() error {
	whole := !s.source.OnlyNamed && (s.source.Files == nil || len(s.source.Files) > 0)
	var errs []error
	for _, pattern := range s.source.Files {
		matches, err := Glob(s.source.Dir, pattern)
		errs = append(errs, err)
		for _, path := range matches {
			if filepath.IsAbs(pattern) {
				s.outside[path] = false
				continue
			}
			// A list narrows the folder, unless it only adds what the folder would not have brought.
			whole = whole && !s.takenByDefault(path)
			errs = append(errs, s.take(path, path != s.source.Dir))
		}
	}
	for i, word := range s.source.words() {
		errs = append(errs, s.takeWord(word, i == 0))
	}
	for _, match := range execLine.FindAllSubmatch(script(s.program), -1) {
		errs = append(errs, s.takeWord(string(match[1]), true))
	}
	if whole {
		errs = append(errs, s.take(s.source.Dir, false), s.takeBuiltPrograms(), s.takeMentioned())
	}
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	s.hashSearchPaths()
	s.whole = whole
	s.linkEnvironments()
	return nil
}

func (s *selection) takenByDefault(path string) bool {
	for ; within(s.source.Dir, path); path = filepath.Dir(path) {
		if path == s.source.Dir {
			return true
		} else if isHidden(path) || isEnvironment(path) {
			return false
		}
	}
	return false
}

// takeWord takes what one word of the command names, if anything.
func (s *selection) takeWord(word string, isProgram bool) error {
	path, bare := s.source.pathOf(word, isProgram), filepath.Base(word) == word
	info, err := os.Stat(path)
	if err != nil || isProgram && bare && !s.source.Module {
		if bare && locate(s.source.Dir, word) != "" {
			s.outside[word] = true
		}
		return nil
	}
	// A program may read what is beside it, unless the user has said what its files are.
	withNeighbours := s.program == "" && info.Mode().IsRegular() && !s.source.Chosen && !s.source.OnlyNamed
	if filepath.IsAbs(expand(word)) {
		if s.isShared(path) || within("/dev", path) || within("/proc", path) || s.isOurs(path, info) {
			return nil
		}
		if withNeighbours && filepath.Ext(RealPath(path)) != "" && script(path) != nil {
			target := RealPath(path)
			s.hashByExtension(filepath.Dir(target), filepath.Ext(target), false)
			delete(s.outside, target)
		}
		s.outside[word] = false
		return nil
	}
	s.runsCopy = true
	environment := s.environmentOf(path)
	if target, _ := os.Readlink(path); target != "" && environment != "" {
		// An environment's interpreter finds its libraries from where it really is.
		s.outside[word], s.links = true, append(s.links, environment)
		return nil
	}
	if s.program == "" && info.Mode().IsRegular() {
		s.program = path
	}
	if home := filepath.Dir(path); withNeighbours && environment == "" && !within(s.source.Dir, home) && !s.isShared(home) {
		return errors.Join(s.take(path, false), s.take(home, false))
	}
	return s.take(path, false)
}

// isShared says whether a path is a folder such as /tmp, or one above the source's: a place to work
// in, and no part of the program.
func (s *selection) isShared(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && (within(path, s.source.Dir) && path != s.source.Dir || info.Mode()&fs.ModeSticky != 0)
}

// take selects a file, or a folder with what is under it. A listed folder counts whole.
func (s *selection) take(path string, listed bool) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	} else if s.isOurs(path, info) && (info.IsDir() || !listed || s.isOpen(info)) && path != s.source.Dir {
		return nil
	}
	return s.visit(entry{path: path, info: info}, path, listed, nil)
}

func (s *selection) visit(e entry, root string, listed bool, parents []fs.FileInfo) error {
	if !e.info.IsDir() || e.link != "" {
		return s.add(e)
	}
	if slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, e.info) }) {
		return nil
	}
	children, err := s.list(e.path)
	if err != nil {
		return err
	}
	if len(children) == 0 && e.path != s.source.Dir {
		return s.add(e)
	}
	for _, child := range children {
		// Packages are laid out with links, which have to stay links.
		if !listed || filepath.IsAbs(child.link) || !within(root, filepath.Join(e.path, child.link)) {
			child.link = ""
		}
		switch {
		case listed:
		case child.info.IsDir() && isEnvironment(child.path):
			s.links = append(s.links, child.path)
			continue
		case isHidden(child.path), s.isOthers(child.path):
			s.leftOut = append(s.leftOut, child.path)
			continue
		}
		if err := s.visit(child, root, listed, append(parents, e.info)); err != nil {
			return err
		}
	}
	return nil
}

func (s *selection) add(e entry) error {
	if s.seen[e.path] || !e.info.IsDir() && !e.info.Mode().IsRegular() || s.isRespelled(e) {
		return nil
	}
	s.seen[e.path], s.entries, s.bytes = true, append(s.entries, e), s.bytes+e.info.Size()
	switch {
	case len(s.entries) > s.limit.files:
		return fmt.Errorf("it has over %d files, counting from %s; %s", s.limit.files, s.source.Dir, s.limit.advice)
	case s.bytes > s.limit.bytes:
		return fmt.Errorf("it has over %d GiB, counting from %s; %s", s.limit.bytes>>30, s.source.Dir, s.limit.advice)
	}
	return nil
}

// isRespelled notes a file, and says whether it was already selected in another letter case. Windows
// and macOS let a command say Bot.py for bot.py.
func (s *selection) isRespelled(e entry) bool {
	if runtime.GOOS == "linux" {
		return false
	}
	lower := strings.ToLower(e.path)
	earlier := s.byLowerCase[lower]
	s.byLowerCase[lower] = e.info
	return os.SameFile(earlier, e.info)
}

// list returns what is in a folder and is not botarena's own. Programs that share a folder share the list.
func (f *Freezer) list(dir string) ([]entry, error) {
	if children, known := f.lists[dir]; known {
		return children, nil
	}
	names, err := os.ReadDir(dir)
	// What we may not read, the program may not either.
	if err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	children := make([]entry, 0, len(names))
	for _, name := range names {
		e := entry{path: filepath.Join(dir, name.Name())}
		if name.Type() == fs.ModeSymlink {
			e.link, _ = os.Readlink(e.path)
		}
		if e.info, err = os.Stat(e.path); err == nil && !f.isOurs(e.path, e.info) {
			children = append(children, e)
		}
	}
	f.lists[dir] = children
	return children, nil
}

// relative returns a path as a tree has it.
func (s *selection) relative(path string) string {
	name, inside := strings.CutPrefix(path, s.source.Dir+string(filepath.Separator))
	if !inside {
		name, _ = filepath.Rel(s.source.Dir, path)
	}
	return filepath.ToSlash(name)
}

func (s *selection) sortedRelative(paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = s.relative(path)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
