package layout

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"sync"
)

//go:embed assets
var assets embed.FS

// Files returns the shell's own files. Their paths, such as assets/site.css, are those on the site.
func Files() fs.FS { return assets }

// Register serves the shell's own files. Call it once for a site.
func (s *Site) Register(mux *http.ServeMux) { s.ServeFiles(mux, "", assets) }

// ServeFiles serves every file of an embedded file system at "/" + prefix + its path, with an
// ETag. A prefix that is not empty ends in a slash.
func (s *Site) ServeFiles(mux *http.ServeMux, prefix string, files fs.FS) {
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			mux.Handle("GET /"+prefix+name, s.fileHandler(files, name))
		}
		return err
	})
	if err != nil {
		panic(err) // like a bad route, a mistake in the program
	}
}

// contentTypes are those that a browser insists on. Go would take them from Windows's registry, where other programs change them.
var contentTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

func (s *Site) fileHandler(files fs.FS, name string) http.HandlerFunc {
	// The tag is weak, since the answer may be compressed on its way.
	tag := sync.OnceValue(func() string {
		content, _ := fs.ReadFile(files, name) // it is embedded
		return fmt.Sprintf(`W/"%.12x"`, sha256.Sum256(content))
	})
	return func(w http.ResponseWriter, r *http.Request) {
		if kind := contentTypes[path.Ext(name)]; kind != "" {
			w.Header().Set("Content-Type", kind)
		}
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("ETag", tag())
		http.ServeFileFS(w, r, files, name)
	}
}
