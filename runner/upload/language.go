package upload

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// wasm is the language of WASI modules.
const wasm = "wasm"

// Language says how to build and run uploads of one kind. In Build and Run, a word
// {entry} stands for the entry file, {folder} for its folder, and {sources} for all the
// files with the language's extensions, or for the entry file if the author names one.
type Language struct {
	Disabled   bool     `toml:"disabled" json:"disabled,omitempty"`
	Extensions []string `toml:"extensions" json:"extensions"`
	// Build, if set, runs once in a copy of the upload. What it leaves there is the artifact.
	Build []string `toml:"build" json:"build,omitempty"`
	// Run starts the bot in the artifact's folder. If it starts with "./", the artifact
	// needs no tools, but runs only on the kind of processor that built it.
	Run []string `toml:"run" json:"run"`
	// Locate runs once, outside the sandbox, and prints the files and folders that the
	// tools need, one on each line. The sandbox shows those, and searches them for programs.
	Locate []string `toml:"locate" json:"locate,omitempty"`
	// Probe runs once in the sandbox, and must succeed for the language to be offered.
	Probe []string `toml:"probe" json:"probe,omitempty"`
	// Warm runs once in the sandbox, without any upload. Each build starts with links
	// to what it has left in /tmp/cache, and can change none of that.
	Warm []string `toml:"warm" json:"warm,omitempty"`
	// Env holds NAME=value entries for all that runs in the sandbox.
	Env []string `toml:"env" json:"env,omitempty"`
}

// defaultLanguages returns the languages that need no config.
func defaultLanguages() map[string]Language {
	words := strings.Fields
	// Static, so that a worker's libraries do not matter.
	compiled := func(compiler, extensions string) Language {
		return Language{
			Extensions: words(extensions), Probe: words(compiler + " --version"),
			Build: words(compiler + " -O2 -static -s -pthread -I. -o botarena-bot {sources} -lm"), Run: words("./botarena-bot"),
		}
	}
	return map[string]Language{
		wasm:  {Extensions: words(".wasm")},
		"c":   compiled("cc", ".c"),
		"cpp": compiled("c++", ".cpp .cc .cxx"),
		"python": {
			Extensions: words(".py"), Run: words("python3 {entry}"), Probe: []string{"python3", "-c", "import json"},
			Locate: []string{"python3", "-I", "-c", `import sys; p = sys.base_prefix; print(p + "/bin/python3"); print(p + "/lib")`},
			Env:    words("OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1"),
		},
		"js": {
			Extensions: words(".js .mjs .cjs"), Run: words("node {entry}"), Probe: words("node --version"),
			Locate: words("node -p process.execPath"),
		},
		"go": {
			Extensions: words(".go"), Run: words("./botarena-bot"), Locate: words("go env GOROOT"), Probe: words("go version"),
			Build: []string{"sh", "-c", `{ test -e go.mod || go mod init bot 2>/dev/null; } && go build -ldflags=-s -o botarena-bot "$0"`, "{folder}"},
			// Go must be able to write trim.txt.
			Warm: []string{"sh", "-c", "go build bufio container/heap encoding/json fmt log math/rand math/rand/v2 sort && rm -f /tmp/cache/trim.txt"},
			// The last keeps Go from starting its telemetry, which would fail in the author's log.
			Env: words("GOCACHE=/tmp/cache GOFLAGS=-trimpath GOPROXY=off GOTOOLCHAIN=local CGO_ENABLED=0 GOMAXPROCS=2 GO_TELEMETRY_CHILD=2"),
		},
	}
}

func (l Language) standsAlone() bool { return len(l.Run) > 0 && strings.HasPrefix(l.Run[0], "./") }

func (l Language) needsEntry() bool {
	return len(l.Run) == 0 || slices.Contains(l.Run, "{entry}") || slices.Contains(l.Build, "{entry}")
}

// sources returns those of the names that are in the language.
func (l Language) sources(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.Contains(l.Extensions, strings.ToLower(path.Ext(name)))
	})
}

// expand fills in a command. Names get "./" in front, so that none is taken for an option.
func (l Language) expand(command []string, entry string, names []string) (expanded []string) {
	sources := []string{entry}
	if entry == "" {
		sources = l.sources(names)
	}
	values := map[string][]string{"{entry}": {entry}, "{folder}": {path.Dir(entry)}, "{sources}": sources}
	for _, word := range command {
		if _, ok := values[word]; !ok {
			expanded = append(expanded, word)
		}
		for _, name := range values[word] {
			expanded = append(expanded, "./"+name)
		}
	}
	return expanded
}

// Offered returns the names of the languages that are not disabled, in a resolved config.
func (c Config) Offered() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Languages)), func(name string) bool { return c.Languages[name].Disabled })
}

// detect settles the language and entry file, of which the author may have named either.
func (c Config) detect(names []string, language, entry string) (manifest, error) {
	if entry != "" {
		// The author may have counted a wrapping folder.
		named := path.Clean(strings.ReplaceAll(entry, `\`, "/"))
		for !slices.Contains(names, named) {
			var more bool
			_, named, more = strings.Cut(named, "/")
			if !more {
				return manifest{}, refuse("the entry file %.200q is not in the upload", entry)
			}
		}
		entry, names = named, []string{named}
	}
	var err error
	if language == "" {
		language, err = c.detectLanguage(names)
		if err != nil {
			return manifest{}, err
		}
	}
	if !slices.Contains(c.Offered(), language) {
		return manifest{}, refuse("the language %.40q is not offered; use one of: %s", language, strings.Join(c.Offered(), ", "))
	}
	if l := c.Languages[language]; entry == "" && l.needsEntry() {
		entry, err = l.detectEntry(names)
	}
	return manifest{Language: language, Entry: entry}, err
}

func (c Config) detectLanguage(names []string) (string, error) {
	var found []string
	for _, clue := range [][]string{usualEntries(names), names} {
		found = slices.DeleteFunc(c.Offered(), func(name string) bool { return len(c.Languages[name].sources(clue)) == 0 })
		if len(found) == 1 {
			return found[0], nil
		}
	}
	if len(found) == 0 {
		return "", refuse("no file in the upload has the extension of a language on offer (%s); send one such file, or a zip that holds some", strings.Join(c.Offered(), ", "))
	}
	return "", refuse("the upload has files in several languages (%s); name the language or the entry file", strings.Join(found, ", "))
}

func (l Language) detectEntry(names []string) (string, error) {
	sources := l.sources(names)
	for _, candidates := range [][]string{names, sources, usualEntries(sources)} {
		if len(candidates) == 1 {
			return candidates[0], nil
		}
	}
	return "", refuse("cannot tell which file starts the bot; name the entry file, or call just one file bot%s or main%[1]s", l.Extensions[0])
}

// usualEntries returns the files at the top that are named as entry files usually are.
func usualEntries(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		stem := strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
		return !slices.Contains([]string{"bot", "mybot", "main", "__main__", "index"}, stem)
	})
}
