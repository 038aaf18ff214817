// Package dashboard holds the operator's page.
package dashboard

import (
	"embed"
	"net/http"

	"github.com/brigata-di-cucina/cucina/internal/platform/web"
)

//go:embed static
var embedded embed.FS

// Handler serves the page at /, and its files.
func Handler() http.Handler { return web.Handler(embedded) }
