package doctor_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/operator/doctor"
)

func TestThePolicyIsStartedAndAskedForAPlan(t *testing.T) {
	t.Parallel()
	program := func(script string) string {
		path := filepath.Join(t.TempDir(), "policy.sh")
		if err := os.WriteFile(path, []byte("while read -r line; do "+script+"; done"), 0o600); err != nil {
			t.Fatal(err)
		}
		return "STRATEGY=exec:sh " + path
	}
	_, game := openGame(t, nil)
	want(t, examine(t, game, "STRATEGY=classic"), "policy", doctor.OK, "classic", "the game's recipes")
	want(t, examine(t, program(`echo '{"bids":[],"menu":[{"name":"Stew","price":9}]}'`)), "policy", doctor.Warning, "made-up", `"Stew"`)
	want(t, examine(t, program("echo 'KeyError: turn' >&2; exit 1")), "policy", doctor.Failed, "exit status 1", "KeyError: turn", "STRATEGY")
}
