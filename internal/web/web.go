// Package web serves a page's files together with the styles and scripts that
// the dashboard and the arena's scoreboard share. All are plain HTML, CSS and
// ES modules, embedded as they are written.
package web

import (
	"crypto/rand"
	"embed"
	"io/fs"
	"net/http"
	"strings"
)

//go:embed static
var embedded embed.FS

// etag lets a browser keep the files for as long as this process lives.
var etag = `"` + rand.Text() + `"`

// Handler serves the folder "static" of page at /, and the shared files at /shared/.
func Handler(page embed.FS) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", files(page))
	mux.Handle("/shared/", files(embedded))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" && strings.HasSuffix(r.URL.Path, "/") {
			http.NotFound(w, r) // rather than list a folder
			return
		}
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("Etag", etag)
		mux.ServeHTTP(w, r)
	})
}

func files(holder embed.FS) http.Handler {
	static, _ := fs.Sub(holder, "static") // fails only for a malformed name
	return http.FileServerFS(static)
}
