// Package folder freezes the folder of a program, as a container's build does its context: the
// files go into the store, and the program runs in a copy. It knows nothing of any language.
package folder

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/process"
)

// Source says which files a program is made of.
type Source struct {
	// Dir is the absolute path of the folder that the program runs in.
	Dir string
	// Build, if set, runs in Dir before it is frozen.
	Build   []string
	Command []string
	// Files narrow the folder or add to it.
	Files []string
	// Chosen says that the user gave Dir or Files, and so knows what is in the copy.
	Chosen bool
	// OnlyNamed leaves out what the command and Files do not name.
	OnlyNamed bool
	// Also are more paths to take, as if the command named them.
	Also []string
	// Module says that Command is the path of a WASI module, which needs no right to be run.
	Module bool
}

var (
	// redirection is where a shell sends output, which is no part of a program.
	redirection = regexp.MustCompile(`>+\s*\S+`)
	separators  = regexp.MustCompile(`[\s=,'"&|;()<]+`)
	quoted      = regexp.MustCompile(`'[^']+'|"[^"]+"`)
	// prefix is an option that a path follows at once, as in -I../lib or @../options.
	prefix = regexp.MustCompile(`^(?:-[A-Za-z]|@)([./~$].*)`)
	// variable starts a path that a shell completes.
	variable = regexp.MustCompile(`^(~|\$\w+|\$\{\w+\})/`)
)

// words returns each part of the command that could be a path, as in --net=a.bin or sh -c './bot'.
func (s Source) words() (words []string) {
	if s.Module {
		return slices.Clone(s.Command)
	}
	for _, word := range s.Command {
		words = append(words, word)
		word = redirection.ReplaceAllString(word, "")
		for _, part := range slices.Concat(quoted.FindAllString(word, -1), separators.Split(word, -1)) {
			part = strings.Trim(part, `'"`)
			words = append(words, part)
			for _, item := range filepath.SplitList(prefix.ReplaceAllString(part, "$1")) {
				// Such a folder is read in place, so nothing else would show that it is needed.
				if filepath.IsAbs(expand(item)) && len(item) > len("~/*") {
					item = strings.TrimSuffix(item, "/*")
				}
				words = append(words, item)
			}
		}
	}
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(append(words, s.Also...), func(word string) bool {
		repeated := seen[word]
		seen[word] = true
		return repeated
	})
}

// expand returns the absolute path that a shell would make of ~/bot or $HOME/bot, or else the word.
func expand(word string) string {
	start := variable.FindString(word)
	value := os.ExpandEnv(strings.Replace(strings.TrimSuffix(start, "/"), "~", "$HOME", 1))
	// A shell has its own PWD, which is in the copy.
	if !filepath.IsAbs(value) || strings.Trim(start, "${}/") == "PWD" {
		return word
	}
	return filepath.Join(value, word[len(start):])
}

// pathOf returns the path that a word of the command stands for.
func (s Source) pathOf(word string, isProgram bool) string {
	path := Resolve(s.Dir, expand(word))
	if !isProgram {
		return path
	}
	// On Windows, ./bot is bot.exe.
	program, _ := process.LookPath(path)
	return cmp.Or(program, path)
}

// names returns the paths that a program claims as its own, whether they exist or not: its folder,
// all that it names, and the folders that lead to the first file of its command.
func (s Source) names() []string {
	link, s := s.Dir, s.withRealDir()
	names, placed := []string{link, s.Dir}, false
	for i, word := range s.words() {
		path := s.pathOf(word, i == 0)
		names = append(names, path)
		if !placed && isFile(path) && within(s.Dir, path) {
			placed = true
			for dir := filepath.Dir(path); dir != s.Dir; dir = filepath.Dir(dir) {
				names = append(names, dir)
			}
		}
	}
	for _, pattern := range s.Files {
		matches, _ := Glob(s.Dir, pattern)
		names = append(append(names, Resolve(s.Dir, pattern)), matches...)
	}
	return names
}

// withRealDir follows any links in Dir. To a program, "../common" is beside the real folder, and not beside a link to it.
func (s Source) withRealDir() Source {
	s.Dir = RealPath(s.Dir)
	return s
}

// RealPath returns a path without links, or as it is if it does not exist.
func RealPath(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	return cmp.Or(target, path)
}

// Resolve returns the absolute path of a name that may be relative to dir.
func Resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// Glob returns the files and folders that one item of Files matches. It is an error to match none.
func Glob(dir, pattern string) ([]string, error) {
	if pattern == "" {
		return nil, errors.New("it is empty; name a file, a folder or a glob")
	}
	if _, err := os.Stat(Resolve(dir, pattern)); err == nil {
		return []string{Resolve(dir, pattern)}, nil
	}
	if strings.Contains(pattern, "**") {
		return nil, fmt.Errorf("%q has **, which is not supported; name the folder, which counts with all that is under it", pattern)
	}
	// The folder's own name is no pattern.
	matches, err := filepath.Glob(Resolve(strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(dir), pattern))
	if err != nil {
		return nil, fmt.Errorf("%q is not a valid glob; close each [ with a ]", pattern)
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("%q matches nothing in %s; correct it, or remove it", pattern, dir)
	}
	return matches, nil
}

// IsModule says whether a command is only the path of a WASI module.
func IsModule(command []string) bool {
	return len(command) == 1 && strings.EqualFold(filepath.Ext(command[0]), ".wasm")
}

// within says whether a path is a folder or lies under it.
func within(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
