// Package web serves a page's files together with the styles and scripts that
// the dashboard and the arena's scoreboard share. All are plain HTML, CSS and
// ES modules, embedded as they are written.
package web

import (
	"crypto/rand"
	"embed"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
)

//go:embed static
var embedded embed.FS

// version is this process's. The page names its files under it, so a browser can
// keep them for good, and a reload asks for none of the two dozen again.
var version = rand.Text()[:8]

var fileReference = regexp.MustCompile(`\b(href|src)="([\w/-]+\.(?:css|js|svg))"`)

// Handler serves the folder "static" of page at /, and the shared files at /shared/.
func Handler(page embed.FS) http.Handler {
	index, _ := page.ReadFile("static/index.html") // every page has one
	index = fileReference.ReplaceAll(index, []byte(`$1="v/`+version+`/$2"`))

	files := http.NewServeMux()
	files.Handle("/", folder(page))
	files.Handle("/shared/", folder(embedded))

	mux := http.NewServeMux()
	mux.Handle("/", files)
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(index) // the client may have gone
	})
	// A page that was opened before a restart still asks under the old version.
	mux.HandleFunc("/v/{version}/", func(w http.ResponseWriter, r *http.Request) {
		if r.PathValue("version") == version {
			w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
		}
		http.StripPrefix(path.Join("/v", r.PathValue("version")), files).ServeHTTP(w, r)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" && strings.HasSuffix(r.URL.Path, "/") {
			http.NotFound(w, r) // rather than list a folder
			return
		}
		w.Header().Set("Cache-Control", "no-cache")
		mux.ServeHTTP(w, r)
	})
}

func folder(holder embed.FS) http.Handler {
	static, _ := fs.Sub(holder, "static") // fails only for a malformed name
	return http.FileServerFS(static)
}
