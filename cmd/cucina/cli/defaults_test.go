package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// output runs cucina with the daemon's settings, and the given environment.
func (e *evening) output(environment []string, args ...string) string {
	command := exec.Command("cucina", append(args, "--env-file", e.envFile)...)
	command.Env = slices.Concat(environment, []string{"GORACE=atexit_sleep_ms=0"})
	output, _ := command.CombinedOutput() // the caller reads how it went
	return string(output)
}

func TestNoKeyIsSentToAnotherServer(t *testing.T) {
	t.Parallel()
	var requests, keys atomic.Int64
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); strings.Contains(fmt.Sprint(r.Header), rig.Team.Key) || strings.Contains(fmt.Sprint(r.Header), "regolo-key") {
			keys.Add(1)
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer other.Close()
	e := newEvening(t, "LLM_BASE_URL="+other.URL)
	shell := []string{"BASE_URL=" + other.URL, "REGOLO_API_KEY=regolo-key"}
	startProcess(t, shell, "--env-file", e.envFile).systemd.Await(t, "READY=1")
	eventually(t, "the daemon follows the file's game", func() bool { return e.streams.Load() > 0 })
	said := e.output(shell, "doctor")
	if !strings.Contains(said, "it is not sent") || requests.Load() == 0 || keys.Load() > 0 {
		t.Errorf("%d of %d requests to the other server had a key:\n%s", keys.Load(), requests.Load(), said)
	}

	requests.Store(0)
	said = e.output([]string{"LLM_BASE_URL=http://127.0.0.1:9", "LLM_API_KEY=regolo-key"},
		"tournament", "--policy", "crew:LLM_BASE_URL="+other.URL, "--baselines=", "--rivals", "idle", "--matches", "1", "--turns", "1")
	if requests.Load() == 0 || keys.Load() > 0 {
		t.Errorf("%d of %d requests to a crew's own server had the usual server's key:\n%s", keys.Load(), requests.Load(), said)
	}
}

func TestAWriteOverHTTPNeedsASecretThatOnlyTheOwnerHas(t *testing.T) {
	t.Parallel()
	e := newEvening(t, "HTTP_ADDR=127.0.0.1:0")
	daemon := e.run()
	home := daemon.awaitLog("console_listening").URL
	daemon.systemd.Await(t, "READY=1")
	_, token, _ := strings.Cut(strings.TrimSpace(e.output(nil, "status")), home+"#token=")
	file := filepath.Join(e.Settings.DataDir, "http-token")
	kept, _ := os.ReadFile(file)
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 || token == "" || string(kept) != token+"\n" {
		t.Fatalf("the link has %q, and the file %q (%v)", token, kept, err)
	}
	ask := func(want int, method, route, token string) {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), method, home+route, strings.NewReader(`{"set":{"MAX_BID":"9"}}`))
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if body, _ := io.ReadAll(response.Body); response.StatusCode != want || strings.Contains(string(body), string(kept[:20])) {
			t.Errorf("%s answered %d, want %d and no secret: %.200s", route, response.StatusCode, want, body)
		}
	}
	for _, route := range []string{"api/settings", "api/say", "api/reload", "api/chat", "api/approvals/1/confirm", "api/limits/retest"} {
		ask(http.StatusUnauthorized, http.MethodPost, route, "")
	}
	for route, status := range map[string]int{"api/status": 200, "api/live": 200, "metrics": 200, "": 200, "api/link": 404} {
		ask(status, http.MethodGet, route, "")
	}
	ask(http.StatusOK, http.MethodPost, "api/settings", token)
	e.command(0, []string{"set", "PAUSED=on"}, "off -> on")
	e.command(0, []string{"unset", "PAUSED", "--http-addr", home}, "on -> off")
	e.command(0, []string{"retest"}, "nothing to test")
	if strings.Contains(daemon.output(), token) {
		t.Error("the secret is in the log")
	}

	e.writeSettings("GAME_BASE_URL=http://127.0.0.1:9", "HTTP_ADDR="+home)
	e.command(1, []string{"set", "PAUSED=on"}, "plays on another server")
	e.command(0, []string{"reload"}, "GAME_BASE_URL", "next restart")
}

func TestSIGHUPReopensTheRecordingAndOrdersCanBeLeftOutOfTheLog(t *testing.T) {
	t.Parallel()
	e, home := newEvening(t, "LOG_ORDERS=off"), t.TempDir()
	daemon := startProcess(t, []string{"HOME=" + home}, "--env-file", e.envFile, "--record=~/stream.log")
	e.openDoors()
	file := filepath.Join(home, "stream.log")
	if err := os.Rename(file, file+".1"); err != nil {
		t.Fatal(err)
	}
	e.writeSettings("PAUSED=maybe") // a rotation must not depend on the env file
	daemon.signal(syscall.SIGHUP)
	daemon.awaitLog("reload_refused")
	e.order(1)
	e.wantAllServed()
	daemon.signal(syscall.SIGTERM)
	daemon.wantExit(0)
	if recorded, _ := os.ReadFile(file); !strings.Contains(string(recorded), "client_spawned") {
		t.Errorf("the new file has %q", recorded)
	}
	if len(daemon.logged("order_served")) > 0 || len(daemon.logged("menu_saved")) == 0 {
		t.Error("the log should have the turn, and no order")
	}
}

func TestSetShowsItsPriceAndItsTurns(t *testing.T) {
	t.Parallel()
	e := newEvening(t)
	daemon := e.run()
	e.openDoors()
	daemon.systemd.Await(t, "STATUS=turn 1, serving.*")
	e.command(0, []string{"set", "MAX_PRICE=7", "--turns", "3", "--dry-run", "--json"}, `"profit_before":`, `"profit_after":`, "in turns")
	e.command(0, []string{"set", "MAX_PRICE=7", "--turns", "2"}, "in turns 2 to 3", "Forecast profit of a turn")
	e.command(0, []string{"set"}, "7 in turns 2 to 3")
	e.command(2, []string{"set", "MAX_PRICE=7", "--turns", "0"}, "1 or more")
}

func TestDoctorSendsATestNoticeOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	var posts atomic.Int64
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { posts.Add(1) }))
	e := newEvening(t, "NOTIFY_URL="+hook.URL+"/hooks/s3cret")
	e.command(0, []string{"doctor"}, "--notify sends a test")
	e.command(0, []string{"doctor", "--notify"}, "the webhook took a test")
	hook.Close()
	if said := e.output(nil, "doctor", "--notify", "--verbose"); posts.Load() != 1 || strings.Contains(said, "s3cret") || !strings.Contains(said, "does not answer") {
		t.Errorf("%d tests arrived, and then doctor said:\n%s", posts.Load(), said)
	}
}

func TestAReloadRestartsAPolicyWhoseFileWasEdited(t *testing.T) {
	t.Parallel()
	script := filepath.Join(t.TempDir(), "policy.sh")
	write := func(word string) {
		if err := os.WriteFile(script, []byte(": >"+script+"."+word+"\nwhile read -r line; do :; done\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	started := func(word string) func() bool {
		return func() bool { _, err := os.Stat(script + "." + word); return err == nil }
	}
	write("first")
	e := newEvening(t, "STRATEGY=exec:/bin/sh ~/policy.sh")
	startProcess(t, []string{"HOME=" + filepath.Dir(script)}, "--env-file", e.envFile).systemd.Await(t, "READY=1")
	e.Begin()
	eventually(t, "the policy starts", started("first"))
	e.command(0, []string{"reload"}, "No setting changes")
	write("edited")
	e.command(0, []string{"reload"}, "it was started again")
	eventually(t, "the edited policy starts", started("edited"))
}
