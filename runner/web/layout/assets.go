package layout

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"
)

//go:embed assets
var assets embed.FS

// Files returns the shell's own files. Their paths, such as assets/site.css, are those on the site.
func Files() fs.FS { return assets }

// Register serves the shell's own files. Call it once for a site.
func (s *Site) Register(mux *http.ServeMux) { s.ServeFiles(mux, "", assets) }

// ServeFiles serves every file of an embedded file system at "/" + prefix + its path, with an ETag,
// and gzipped for those who accept that. A prefix that is not empty ends in a slash.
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

// asset is a file made ready to serve. Only its gzipped form is kept in memory.
type asset struct {
	hash    string
	gzipped []byte
}

func prepare(files fs.FS, name string) (asset, error) {
	plain, err := fs.ReadFile(files, name)
	if err != nil {
		return asset{}, err
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if _, err := packer.Write(plain); err != nil {
		return asset{}, err
	}
	err = packer.Close()
	return asset{hash: fmt.Sprintf("%.12x", sha256.Sum256(plain)), gzipped: packed.Bytes()}, err
}

func (s *Site) fileHandler(files fs.FS, name string) http.HandlerFunc {
	load := sync.OnceValues(func() (asset, error) { return prepare(files, name) })
	return func(w http.ResponseWriter, r *http.Request) {
		file, err := load()
		if err != nil {
			s.Fail(w, r, err)
			return
		}
		header := w.Header()
		header.Set("Cache-Control", "no-cache")
		header.Set("Vary", "Accept-Encoding")
		header.Set("X-Content-Type-Options", "nosniff")
		kind := mime.TypeByExtension(path.Ext(name))
		if kind == "" || !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			header.Set("ETag", `"`+file.hash+`"`)
			http.ServeFileFS(w, r, files, name)
			return
		}
		header.Set("ETag", `"`+file.hash+`-gzip"`)
		header.Set("Content-Type", kind)
		header.Set("Content-Encoding", "gzip")
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(file.gzipped))
	}
}
