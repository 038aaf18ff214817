// Cucina runs a restaurant in the Hackapizza 2.0 game, and a local game to
// practise against.
package main

import "github.com/brigata-di-cucina/cucina/cmd/cucina/cli"

// version is set by the linker in `make build` and `make dist`.
var version string

func main() { cli.Main(version) }
