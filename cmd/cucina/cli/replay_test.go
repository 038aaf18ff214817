package cli_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/testkit/recorded"
)

func TestReplayReadsTheRealStreamWhole(t *testing.T) {
	t.Parallel()
	out, err := exec.Command("cucina", "replay", recorded.Path(t, "stream.log"), "--recipes", recorded.Path(t, "recipes.json"), "--json").Output()
	if want := `{"events":3102,"skipped":0,"orders":61,"orders_resolved":61,`; err != nil || !strings.HasPrefix(string(out), want) {
		t.Errorf("got %s, %v; want %s…", out, err, want)
	}
}
