// Package dashboard serves the operator's page: plain HTML, CSS and ES modules,
// embedded as they are written.
package dashboard

import (
	"embed"
	"io/fs"
	"net/http"
	"strings"
)

//go:embed static
var embedded embed.FS

// Handler serves the page at /, and its files.
func Handler() http.Handler {
	static, _ := fs.Sub(embedded, "static") // fails only for a malformed name
	files := http.FileServerFS(static)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" && strings.HasSuffix(r.URL.Path, "/") {
			http.NotFound(w, r) // rather than list a folder
			return
		}
		files.ServeHTTP(w, r)
	})
}
