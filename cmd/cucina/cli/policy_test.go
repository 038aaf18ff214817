package cli_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// tinyPolicy is the example of a dozen lines.
func tinyPolicy(t *testing.T) string { return inPython(t, "../../../examples/python/tiny.py") }

func inPython(t *testing.T, arguments string) string {
	t.Helper()
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil && os.Getenv("CUCINA_REQUIRE_ALL") == "" {
		t.Skip("python3 is not installed")
	}
	return "exec:'" + string(python) + "' " + arguments
}

func TestAPolicyInPythonPlaysATournament(t *testing.T) {
	t.Parallel()
	output, err := exec.Command("cucina", "tournament", "--policy", tinyPolicy(t), "--baselines=", "--rivals", "champion", "--matches", "1", "--turns", "2", "--json").Output()
	var result struct {
		PerMatch []struct{ Profit int } `json:"per_match"`
	}
	if err != nil || json.Unmarshal(output, &result) != nil || len(result.PerMatch) == 0 || result.PerMatch[0].Profit <= 0 {
		t.Errorf("%v: %s", err, output)
	}
}

func TestAPolicyThatEchoesTheAdviceMakesAdaptivesProfit(t *testing.T) {
	t.Parallel()
	echo := inPython(t, `-c 'import json, sys; [print(json.dumps(json.loads(line)["advice"])) for line in sys.stdin]'`)
	output, err := exec.Command("cucina", "tournament", "--policy", "echo="+echo, "--baselines", "adaptive",
		"--rivals", "champion,premium", "--matches", "1", "--turns", "5", "--json").Output()
	var result struct {
		PerMatch []struct{ Profit int } `json:"per_match"`
	}
	if err != nil || json.Unmarshal(output, &result) != nil || result.PerMatch[0] != result.PerMatch[1] || result.PerMatch[0].Profit <= 0 {
		t.Errorf("%v: %s", err, output)
	}
}

func TestAPolicyInPythonPlaysLive(t *testing.T) {
	t.Parallel()
	name := tinyPolicy(t)
	e := newEvening(t, "STRATEGY="+name, "GAME_SPEED=1")
	daemon := e.run()
	// The test's speaking phase is short, and a busy machine is slow to start Python.
	e.planned = func() bool { return len(daemon.logged("plan_made")) > 0 }
	e.openDoors()
	e.order(2)
	e.wantAllServed()
	if menu := e.restaurant().Menu; menu[0].Price != 250 || len(daemon.logged("policy_failed")) > 0 {
		t.Errorf("the menu is %v", menu)
	}
}

func TestAPolicyThatSleepsForEverLosesNoOrder(t *testing.T) {
	t.Parallel()
	e := newEvening(t, `STRATEGY=exec:sh -c 'echo yawn >&2; exec sleep 600'`, "HTTP_ADDR=127.0.0.1:0")
	daemon := startProcess(t, []string{"PATH=" + os.Getenv("PATH")}, "--env-file", e.envFile)
	e.openDoors()
	e.order(3)
	e.wantAllServed()
	if failures := daemon.logged("policy_failed"); len(failures) != 1 || !strings.Contains(failures[0].Error, "yawn") {
		t.Errorf("the log's faults are %+v", failures)
	}

	reply, err := http.Get(daemon.awaitLog("console_listening").URL + "/healthz")
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if health, _ := io.ReadAll(reply.Body); !strings.Contains(string(health), "no answer") || !strings.Contains(string(health), "yawn") {
		t.Errorf("/healthz says %s", health)
	}
}
