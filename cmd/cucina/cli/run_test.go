package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func TestSIGTERMServesWhatIsCookingAndTellsSystemd(t *testing.T) {
	t.Parallel()
	e, recording := newEvening(t), filepath.Join(t.TempDir(), "stream.log")
	daemon := e.run("--record", recording)
	daemon.systemd.Await(t, "READY=1")
	e.openDoors()
	daemon.systemd.Await(t, `STATUS=turn 1, serving, balance [1-9]\d*`)
	daemon.systemd.Await(t, "WATCHDOG=1")
	e.startCooking(3)

	daemon.signal(syscall.SIGTERM)
	daemon.systemd.Await(t, "STOPPING=1")
	daemon.awaitLog("stopping")
	e.wantAllServed()
	daemon.wantExit(0)
	e.wantRecorded(e.database(""))

	if recorded, err := os.ReadFile(recording); err != nil || strings.Count(string(recorded), `"client_spawned"`) != 3 {
		t.Errorf("the recording (%v) lacks the three orders:\n%s", err, recorded)
	}
}

func TestASecondSignalExitsAtOnce(t *testing.T) {
	t.Parallel()
	e := newEvening(t)
	daemon := e.run()
	e.openDoors()
	e.startCooking(1)

	daemon.signal(syscall.SIGINT)
	daemon.awaitLog("stopping")
	daemon.signal(syscall.SIGINT)
	daemon.wantExit(130)
}

func TestSIGHUPAppliesAGoodEditAndRefusesABadOne(t *testing.T) {
	t.Parallel()
	e, souls := newEvening(t, "LOG_LEVEL=error"), t.TempDir()
	daemon := startProcess(t, []string{"ENABLE_EMERGENCY_BUY=off"}, "--env-file", e.envFile)
	daemon.systemd.Await(t, "READY=1")
	e.openDoors()
	streams := e.streams.Load()
	reload := func(lines ...string) (meanwhile []string) {
		e.writeSettings(lines...)
		daemon.signal(syscall.SIGHUP)
		daemon.systemd.Await(t, "RELOADING=1")
		return daemon.systemd.Await(t, "READY=1")
	}

	const refused = "the last reload was refused"
	if meanwhile := reload("ENABLE_SCALPING=on", "ENABLE_MARKET_SELING=on"); !strings.Contains(fmt.Sprint(meanwhile), refused) {
		daemon.systemd.Await(t, "STATUS=.*"+refused)
	}
	if refusal := daemon.awaitLog("reload_refused"); !strings.Contains(refusal.Error, "did you mean ENABLE_MARKET_SELLING?") {
		t.Errorf("refused with %q", refusal.Error)
	}
	if err := os.WriteFile(filepath.Join(souls, "chef.md"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	reload("ENABLE_SCALPING=on", "SOULS_DIR="+souls)

	reload("ENABLE_SCALPING=on", "ENABLE_EMERGENCY_BUY=on", "TEAM_API_KEY=a-new-key", "LOG_LEVEL=info")
	daemon.awaitLog("reloaded")
	var changes []string
	for _, event := range []string{"reload_refused", "setting_changed", "setting_needs_restart", "setting_masked"} {
		for _, line := range daemon.logged(event) {
			changes = append(changes, strings.TrimSpace(strings.Join([]string{event, line.Setting, line.From, line.To}, " ")))
		}
	}
	want := []string{
		"reload_refused", "reload_refused", "setting_changed ENABLE_SCALPING off on", "setting_changed LOG_LEVEL error info",
		"setting_needs_restart TEAM_API_KEY *** ***", "setting_masked ENABLE_EMERGENCY_BUY",
	}
	if !slices.Equal(changes, want) {
		t.Errorf("logged %q, want %q", changes, want)
	}

	e.order(1)
	e.wantAllServed()
	daemon.awaitLog("order_served") // at the new level
	if e.streams.Load() != streams {
		t.Error("a reload dropped the stream")
	}
}

func TestWhatARestartCannotCureExits78(t *testing.T) {
	t.Parallel()
	for line, named := range map[string]string{
		"TEAM_API_KEY=wrong":   "TEAM_API_KEY",
		"TEAM_ID=2":            "TEAM_ID",
		"SOULS_DIR=/no/folder": "SOULS_DIR",
		"LOG_LEVEL=error":      "newer release",
	} {
		t.Run(named, func(t *testing.T) {
			t.Parallel()
			e := newEvening(t, line)
			if named == "newer release" {
				db := storetest.SQL(t, store.Options{Dir: e.Settings.DataDir})
				if _, err := db.Exec(`INSERT INTO cucina_schema_version (version_id, is_applied) VALUES (9999, true)`); err != nil {
					t.Fatal(err)
				}
			}
			daemon := e.run()
			daemon.wantExit(78)
			if last := daemon.awaitLog("exiting"); !strings.Contains(last.Error, named) {
				t.Errorf("%q does not name %s", last.Error, named)
			}
		})
	}
}

func TestAGameThatIsDownIsWaitedFor(t *testing.T) {
	t.Parallel()
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "no backend for "+r.Header.Get("X-Api-Key"), http.StatusBadGateway)
	}))
	defer down.Close()
	daemon := newEvening(t, "GAME_BASE_URL="+down.URL, "GAME_SPEED=1").run()

	daemon.systemd.Await(t, "STATUS=waiting for the game to answer")
	daemon.systemd.Await(t, "READY=1")
	daemon.systemd.Await(t, "WATCHDOG=1")
	daemon.signal(syscall.SIGTERM)
	daemon.wantExit(0)
}

func TestADryRunDecidesButCallsNoTool(t *testing.T) {
	t.Parallel()
	e := newEvening(t)
	daemon := e.run("--dry-run")
	e.Begin()
	daemon.awaitLog("bid_placed")
	if calls := e.Audit().Calls; len(calls) > 0 {
		t.Errorf("the game was called: %+v", calls)
	}
}

func TestTheDoctorLeavesARunningDaemonAlone(t *testing.T) {
	t.Parallel()
	e := newEvening(t)
	e.run()
	e.openDoors()
	streams, calls := e.streams.Load(), len(e.Audit().Calls)

	doctor := exec.Command("cucina", "doctor", "--env-file", e.envFile)
	doctor.Env = []string{"GORACE=atexit_sleep_ms=0"}
	if output, err := doctor.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, output)
	}
	if e.streams.Load() != streams || len(e.Audit().Calls) != calls {
		t.Error("the doctor asked for the stream, or called a tool")
	}
}
