// Package property runs property tests on a fixed seed, so that none fails by
// chance. RAPID_SEED=n tries another, and RAPID_SEED=0 a random one.
package property

import (
	"flag"
	"os"

	"pgregory.net/rapid"
)

// Check is rapid.Check. Calling it by this name is what brings in the seed.
var Check = rapid.Check //nolint:forbidigo // the one place

func init() {
	if os.Getenv("RAPID_SEED") == "" {
		_ = flag.Set("rapid.seed", "1") // rapid has just declared it
	}
}
