package version

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/botarena/botarena/runner/config"
)

// named is what a bot's command names.
type named struct {
	files []string
	// roots are the folders whose source counts, and data those whose every file does.
	roots []root
	data  []string
	// written are the files that the command says it writes.
	written map[string]bool
	// outside are those of the above that the command gives by a full path.
	outside []string
	// builds says that the command runs a compiler.
	builds bool
	// entries are the source files among files.
	entries []string
	// home is the first folder of source.
	home string
}

// root is a folder of source in one language.
type root struct {
	dir      string
	language *language
	// project says that the folder is built or run as a whole, not from one file.
	project bool
	// flat leaves out sub-folders.
	flat bool
}

// reader works out what a command names, from its words and what is on disk.
type reader struct {
	*named
	disk *disk
	// base is the tournament's folder. dirs are those that the command may be in by now.
	base string
	dirs []string
	// inScript is set inside a shell script, whose words are too many to trust with folders.
	inScript bool
}

// call is the state of one program and its arguments.
type call struct {
	tool *language
	// found says that the code to run has been named.
	found bool
}

func readCommand(command []string, base string, disk *disk) *named {
	r := reader{named: &named{written: map[string]bool{}}, disk: disk, base: base, dirs: []string{base}}
	r.call(command)
	r.outside = slices.DeleteFunc(r.outside, func(path string) bool {
		return !slices.Contains(r.files, path) && !slices.Contains(r.data, path) &&
			!slices.ContainsFunc(r.roots, func(root root) bool { return root.dir == path })
	})
	return r.named
}

var (
	shellCommandFlag = regexp.MustCompile(`^-[a-z]*c$`)
	systemPath       = regexp.MustCompile(`^/(dev|proc|sys|etc|bin|usr/bin)/`)
)

func (r *reader) call(words []string) {
	var c call
	for i, word := range words {
		previous := ""
		if i > 0 {
			previous = words[i-1]
		}
		switch {
		case strings.HasPrefix(previous, ">") || words[0] == "tee":
			r.write(word)
		case previous == "cd" && i == 1:
			r.changeDir(word)
		case c.tool == shell && !c.found && shellCommandFlag.MatchString(previous):
			r.script(word)
			c.found = true
		case c.tool == python && !c.found && previous == "-m":
			c.found = r.module(word)
		case c.tool == nil && !c.found && !strings.HasPrefix(previous, "--") && r.isTool(word):
			var builds bool
			c.tool, builds = toolLanguage(word)
			r.builds = r.builds || builds
		case filepath.Base(word) == word && !strings.Contains(word, "=") && (i == 0 || isSubcommand(previous, word)):
			// A program on PATH, or the "run" of "go run".
		default:
			r.argument(&c, previous, word)
		}
	}
	if c.tool != nil && c.tool != shell && !c.found {
		r.addRoot(root{dir: r.dirs[0], language: c.tool, project: true})
	}
}

// isTool tells an installed interpreter or builder from a bot that has the same name.
func (r *reader) isTool(word string) bool {
	if tool, _ := toolLanguage(word); tool == nil {
		return false
	}
	path := config.Tournament{Dir: r.dirs[0]}.Path(word)
	return filepath.Base(word) == word || filepath.IsAbs(word) && !within(r.base, word) ||
		isEnvironment(filepath.Dir(filepath.Dir(path)))
}

func isSubcommand(previous, word string) bool {
	_, builds := toolLanguage(previous)
	return (builds || word == "run") && !strings.Contains(word, ".")
}

// paths returns what a word may be the path of.
func (r *reader) paths(word string) []string {
	if word == "" || systemPath.MatchString(word) || r.inScript && filepath.IsAbs(word) && modeOf(word).IsDir() {
		return nil
	}
	if filepath.IsAbs(word) {
		r.outside = append(r.outside, filepath.Clean(word))
	}
	var paths []string
	for _, dir := range r.dirs {
		paths = append(paths, config.Tournament{Dir: dir}.Path(word))
	}
	return slices.Compact(paths)
}

func (r *reader) write(word string) {
	for _, path := range r.paths(word) {
		r.written[path] = true
	}
}

func (r *reader) changeDir(word string) {
	dirs := slices.DeleteFunc(r.paths(word), func(path string) bool { return !modeOf(path).IsDir() })
	// What cannot be followed is most often a script's way to its own folder.
	r.dirs = append(dirs, r.dirs[0])[:1]
}

// module follows python -m, and says whether the module is the bot's own.
func (r *reader) module(name string) bool {
	for _, path := range r.paths(strings.ReplaceAll(name, ".", "/")) {
		for _, file := range []string{filepath.Join(path, "__main__.py"), path + ".py"} {
			if isFile(file) {
				r.addSource(file, python)
				r.addRoot(root{dir: r.dirs[0], language: python})
				if top, _, nested := strings.Cut(name, "."); nested {
					r.addRoot(root{dir: filepath.Join(r.dirs[0], top), language: python})
				}
				return true
			}
		}
	}
	return false
}

// argument reads a word that may be a path, a list of paths, or either after "flag=".
func (r *reader) argument(c *call, previous, word string) {
	flag := ""
	if strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") {
		flag = previous
	}
	values := []string{word}
	if name, value, ok := strings.Cut(word, "="); ok {
		flag, word = name, value
		values = append(values, value)
	}
	values = append(values, filepath.SplitList(word)...)
	values = append(values, strings.Split(word, ",")...)
	slices.Sort(values)
	before := *c
	for _, value := range slices.Compact(values) {
		for _, path := range r.paths(value) {
			switch mode := modeOf(path); {
			case mode.IsRegular():
				c.found = r.file(before, flag, path) || c.found
			case mode.IsDir() && !writingFlag(flag):
				c.found = r.folder(before, flag, path) || c.found
			}
		}
	}
}

// file takes in a named file, and says whether it is the code to run.
func (r *reader) file(c call, flag, path string) bool {
	bare := filepath.Ext(path) == ""
	l := cmp.Or(fileLanguage(path), scriptLanguage(path))
	if l == nil && bare && !c.found && flag == "" && !r.builds && !strings.Contains(head(path, 512), "\x00") {
		l = c.tool
	}
	switch {
	case l != nil:
		r.addSource(path, l)
		return true
	case writingFlag(flag):
		r.written[path] = true
	case isCompiled(path) || modeOf(path)&0o111 != 0 && (bare || c.tool == nil && !c.found):
		if !r.builds {
			r.files = append(r.files, path)
		}
		return !r.builds || c.tool == nil
	case !writtenName(flag, path) && !isByproduct(path):
		r.files = append(r.files, path)
	}
	return false
}

// scriptLanguage returns the language that a file's #! line names, or nil if it has none.
func scriptLanguage(path string) *language {
	line, _, _ := strings.Cut(head(path, 256), "\n")
	if !strings.HasPrefix(line, "#!") {
		return nil
	}
	for word := range strings.FieldsSeq(line[2:]) {
		if l, _ := toolLanguage(word); l != nil {
			return l
		}
	}
	return anyLanguage
}

// folder takes in a named folder, and says whether it is the code to run.
func (r *reader) folder(c call, flag, dir string) bool {
	if c.tool != nil && !c.found {
		// A folder that cannot be searched is reported when its turn comes as a root.
		if files, err := r.disk.under(dir); err != nil || slices.ContainsFunc(files, c.tool.owns) {
			r.addRoot(root{dir: dir, language: c.tool, project: true})
			return true
		}
	}
	holdsBot := within(dir, r.base) || r.home != "" && within(dir, r.home)
	if !r.inScript && !holdsBot && !writtenName(flag, dir) && !isSkipped(dir) {
		r.data = append(r.data, dir)
	}
	return false
}

func (r *reader) addSource(path string, l *language) {
	if slices.Contains(r.files, path) {
		return
	}
	r.files = append(r.files, path)
	dir, project := filepath.Dir(path), l.namesBuildFile(path)
	if !project {
		r.entries = append(r.entries, path)
	}
	if l != shell {
		r.addRoot(root{dir: dir, language: l, project: project})
		return
	}
	r.addRoot(root{dir: dir, language: anyLanguage})
	inner := *r
	inner.dirs, inner.inScript = slices.Compact([]string{dir, r.dirs[0]}), true
	inner.script(head(path, maxScript))
}

func (r *reader) addRoot(root root) {
	r.roots = append(r.roots, root)
	r.home = cmp.Or(r.home, root.dir)
}
