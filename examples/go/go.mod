module example.com/mycucina

go 1.26.0

require github.com/brigata-di-cucina/cucina v0.0.0

// After copying this folder elsewhere, point this at your clone, delete go.work
// and run `go mod tidy`.
replace github.com/brigata-di-cucina/cucina => ../..
