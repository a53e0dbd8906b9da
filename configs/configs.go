// Package configs holds the example tournaments, and the maps and bots that they name.
package configs

import (
	"bytes"
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.toml *.py maps
var files embed.FS

// Names returns the names of the examples.
func Names() []string {
	names, _ := fs.Glob(files, "*.toml")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".toml")
	}
	return names
}

// Files returns an example's config and each file that it names, by path.
func Files(name string) (contents map[string][]byte, ok bool) {
	config, err := files.ReadFile(name + ".toml")
	if err != nil {
		return nil, false
	}
	contents = map[string][]byte{name + ".toml": config}
	_ = fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, _ error) error {
		if content, err := files.ReadFile(path); err == nil && bytes.Contains(config, []byte(path+`"`)) {
			contents[path] = content
		}
		return nil
	})
	return contents, true
}
