package version

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// mentions is what a source file says of other files.
type mentions struct {
	// names are those that it may use another file or folder by.
	names []string
	// files and roots are the source that it uses outside its own folder.
	files []string
	roots []root
}

var (
	// reference is where a name may be a file's: in an import, at the edge of quotes or
	// of a slash, before a dot, or with a capital as classes have. Prose and variables are not.
	reference = regexp.MustCompile(`(?m)(?:^|[;:])[ \t]*(?:from|import|use|using|mod|pub mod|open|package)[ \t](?:\([^)]*\)|\\\r?\n|[^#\n])*` +
		`|["'/][\pL\pN_./-]+|[\pL\pN_-]+(?:/|\.\pL)|\p{Lu}[\pL\pN_]*`)
	namePart = regexp.MustCompile(`[\pL\pN_-]+`)

	upwardPath = regexp.MustCompile(`["']((?:\.\./)+[^."'\n][^"'\n]*)["']`)
	goModule   = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
)

// mentionName is the name that a file or folder is mentioned by.
func mentionName(path string) string { return namePart.FindString(filepath.Base(path)) }

func readMentions(path string) *mentions {
	text := head(path, maxSource)
	m := &mentions{}
	for _, found := range reference.FindAllString(text, -1) {
		m.names = append(m.names, namePart.FindAllString(found, -1)...)
	}
	slices.Sort(m.names)
	m.names = slices.Compact(m.names)
	l := fileLanguage(path)
	if l == nil {
		return m
	}
	for _, found := range upwardPath.FindAllStringSubmatch(text, -1) {
		m.addTarget(filepath.Join(filepath.Dir(path), found[1]), l)
	}
	if l == golang {
		m.addGoPackages(filepath.Dir(path), text)
	}
	return m
}

// addTarget takes in the source that a path means, with or without its extension.
func (m *mentions) addTarget(target string, l *language) {
	if modeOf(target).IsDir() {
		m.roots = append(m.roots, root{dir: target, language: l})
	}
	for _, extension := range append(strings.Fields(l.files), "") {
		if file := target + extension; l.owns(file) && isFile(file) {
			m.files = append(m.files, file)
		}
	}
}

// addGoPackages takes in a file's go.mod, and the packages of that module that it imports.
func (m *mentions) addGoPackages(dir, text string) {
	for !isFile(filepath.Join(dir, "go.mod")) {
		if dir == filepath.Dir(dir) {
			return
		}
		dir = filepath.Dir(dir)
	}
	m.files = append(m.files, filepath.Join(dir, "go.mod"))
	module := goModule.FindStringSubmatch(head(filepath.Join(dir, "go.mod"), maxSource))
	if module == nil {
		return
	}
	for _, after := range strings.Split(text, `"`+module[1])[1:] {
		name, _, _ := strings.Cut(after, `"`)
		if target := filepath.Join(dir, name); modeOf(target).IsDir() {
			m.roots = append(m.roots, root{dir: target, language: golang, flat: true})
		}
	}
}
