package cli_test

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// command runs cucina with the daemon's settings. Its output must have each phrase.
func (e *evening) command(code int, args []string, phrases ...string) {
	e.t.Helper()
	e.typeInto(code, args, "", phrases...)
}

func (e *evening) typeInto(code int, args []string, input string, phrases ...string) {
	e.t.Helper()
	command := exec.Command("cucina", append(args, "--env-file", e.envFile)...)
	command.Env, command.Stdin = []string{"GORACE=atexit_sleep_ms=0"}, strings.NewReader(input)
	output, _ := command.CombinedOutput() // the exit code is checked
	lacks := func(phrase string) bool { return !strings.Contains(string(output), phrase) }
	if got := command.ProcessState.ExitCode(); got != code || slices.ContainsFunc(phrases, lacks) || !lacks(rig.Team.Key) {
		e.t.Fatalf("cucina %v exited %d; want %d, %q and no key:\n%s", args, got, code, phrases, output)
	}
}

func (e *evening) dearest() (price int) {
	for _, item := range e.restaurant().Menu {
		price = max(price, item.Price)
	}
	return price
}

func TestAPriceCapFromTheTerminalHoldsSurvivesACrashAndIsUndone(t *testing.T) {
	t.Parallel()
	e := newEvening(t, "HTTP_ADDR=127.0.0.1:0", "HTTP_TOKEN=a-console-token")
	e.holdWaiting.Store(true)
	daemon := e.run()
	e.Begin()
	daemon.systemd.Await(t, "STATUS=turn 1, waiting.*")
	eventually(t, "a menu is over the cap", func() bool { return e.dearest() > 7 })

	e.command(78, []string{"set", "MAX_PRICE=7", "BANNED_DISHES=no such dish"}, "the nearest are")
	e.command(0, []string{"set", "max_price=7"}, "MAX_PRICE: none -> 7", "this turn's menu")
	eventually(t, "the menu is under the cap", func() bool { return e.dearest() == 7 })

	daemon.kill()
	daemon = e.run()
	daemon.systemd.Await(t, "STATUS=turn 1, waiting.*")
	e.command(0, []string{"set", "--json"}, `{"name":"MAX_PRICE","value":"7","source":"set"`)
	if price := e.dearest(); price != 7 {
		t.Errorf("after the crash a dish costs %d", price)
	}
	e.command(0, []string{"unset", "MAX_PRICE", "--json"}, `"from":"7","to":"none","source":"default"`)
	eventually(t, "the cap is lifted", func() bool { return e.dearest() > 7 })
}

func TestAPriceCapThroughTheTerminalsChatHoldsOnlyOnceConfirmedAndIsUndone(t *testing.T) {
	t.Parallel()
	model := llmtest.New(func(r llmtest.Request) llmtest.Reply {
		switch {
		case r.AfterTool() || !r.Offers("propose_set"):
			return llmtest.Say("That is all.")
		case strings.HasSuffix(r.Last(), "lift the cap"):
			return llmtest.Call("propose_unset", `{"name":"MAX_PRICE"}`)
		}
		return llmtest.Call("propose_set", `{"name":"MAX_PRICE","value":"7"}`)
	})
	e := newEvening(t, "LLM_BASE_URL="+model.Start(t).BaseURL)
	e.holdWaiting.Store(true)
	daemon := e.run()
	e.Begin()
	daemon.systemd.Await(t, "STATUS=turn 1, waiting.*")
	eventually(t, "a menu is over the cap", func() bool { return e.dearest() > 7 })

	e.typeInto(0, []string{"chat"}, "cap our prices\nno\n", "MAX_PRICE: none -> 7", "It is rejected")
	e.typeInto(0, []string{"chat"}, "cap our prices\n", "It is rejected") // the input ends with no verdict
	e.typeInto(0, []string{"chat"}, "cap our prices\nyes\n", "MAX_PRICE: none -> 7", "It is done")
	eventually(t, "the menu is under the cap", func() bool { return e.dearest() == 7 })
	e.typeInto(0, []string{"chat"}, "lift the cap\nyes\n", "MAX_PRICE: 7 -> none", "It is done")
	eventually(t, "the cap is lifted", func() bool { return e.dearest() > 7 })
}

func TestAnMCPClientCanOnlyProposeAndOnlyWhenAllowed(t *testing.T) {
	t.Parallel()
	e := newEvening(t)
	e.run().systemd.Await(t, "READY=1")
	call := func(name, value string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"propose_set","arguments":{"name":"` + name + `","value":"` + value + `"}}}` + "\n"
	}
	e.typeInto(0, []string{"mcp"}, call("MAX_PRICE", "7"), "not found")
	e.typeInto(0, []string{"mcp", "--propose"}, call("STRATEGY", "exec:true"), "only be named in the env file", `"isError":true`)
	e.typeInto(0, []string{"mcp", "--propose"}, call("MAX_PRICE", "7"), "Nothing has changed yet", "MAX_PRICE: none")
	e.command(0, []string{"set", "--json"}, `{"name":"MAX_PRICE","value":"none"`)
}

func TestTheRoutesThatSteerAreProtectedAsApprovalsAre(t *testing.T) {
	t.Parallel()
	daemon := newEvening(t, "HTTP_ADDR=127.0.0.1:0", "HTTP_TOKEN=a-console-token").run()
	daemon.awaitLog("console_listening")
	console := regexp.MustCompile(`"url":"([^"]+)"`).FindStringSubmatch(daemon.output())[1]
	post := func(want int, route, body, header, value string) {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, console+route, strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer a-console-token")
		request.Header.Set(header, value)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != want {
			t.Errorf("%s %.40s with %s answered %d, want %d", route, body, header, response.StatusCode, want)
		}
	}
	const pause = `{"set":{"PAUSED":"on"}}`
	for _, route := range []string{"api/settings", "api/say", "api/reload", "api/chat", "api/proposals", "api/proposals/preview", "api/proposals/verdict"} {
		post(http.StatusUnauthorized, route, pause, "Authorization", "Bearer wrong")
		post(http.StatusForbidden, route, pause, "Origin", "http://other.test")
		post(http.StatusConflict, route, pause, "Cucina-Team", "99")
	}
	post(http.StatusBadRequest, "api/settings", `{"PAUSED":"on"}`, "Accept", "*/*")
	post(http.StatusBadRequest, "api/settings", strings.Repeat(" ", 70_000)+pause, "Accept", "*/*")
	post(http.StatusUnprocessableEntity, "api/settings", `{"set":{"STRATEGY":"exec:true"}}`, "Accept", "*/*")
	post(http.StatusOK, "api/settings/preview", pause, "Accept", "*/*")
	post(http.StatusOK, "api/settings", `{"set":{"MAX_BID":"9"}}`, "Accept", "*/*")
	if first := daemon.awaitLog("setting_changed"); first.Setting != "MAX_BID" {
		t.Errorf("%s was changed", first.Setting)
	}
}

func TestAPauseClosesTheDoorAndServesThoseWhoWait(t *testing.T) {
	t.Parallel()
	e := newEvening(t)
	e.run()
	e.openDoors()
	e.startCooking(2)
	e.command(0, []string{"set", "PAUSED=on"}, "the door closes")
	eventually(t, "the door closes", func() bool { return !e.restaurant().Open })
	e.wantAllServed()
}

func TestACrashAfterABadEditComesBackOnTheLastGoodSettings(t *testing.T) {
	t.Parallel()
	e := newEvening(t)
	daemon := e.run()
	daemon.systemd.Await(t, "READY=1")
	e.writeSettings("ENABLE_SCALPING=on", "HTTP_TOKEN=not-yet-in-force")
	e.command(0, []string{"reload"}, "ENABLE_SCALPING: off -> on", "HTTP_TOKEN", "next restart")
	e.writeSettings("ENABLE_SCALPING=maybe", "HTTP_TOKEN=not-yet-in-force")
	e.command(78, []string{"reload"}, "nothing was reloaded", `cannot use "maybe"`)
	e.command(78, []string{"run"}, `cannot use "maybe"`) // a second daemon's first start

	daemon.kill()
	daemon = e.run()
	daemon.systemd.Await(t, "READY=1")
	e.command(0, []string{"status", "--json"}, `"ENABLE_SCALPING":true`, "running on the last good settings")
	daemon.signal(syscall.SIGTERM)
	daemon.wantExit(0)
	e.command(78, []string{"run"}, `cannot use "maybe"`)
}

func TestACertificateAndAProxyWorkFromTheEnvFile(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("Go reads SSL_CERT_FILE only on Linux and the BSDs")
	}
	asked := make(chan string, 64)
	note := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case asked <- r.Host:
		default:
		}
		w.WriteHeader(http.StatusUnauthorized)
	})
	secure, proxy := httptest.NewTLSServer(note), httptest.NewServer(note)
	defer secure.Close()
	defer proxy.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	// Go sends no loopback address to a proxy, but does send a name under localhost.
	for address, line := range map[string]string{secure.URL: "SSL_CERT_FILE=" + authority, "http://game.localhost:9": "http_proxy=" + proxy.URL} {
		newEvening(t, "GAME_BASE_URL="+address, line).run().wantExit(78) // the 401 has arrived
		if host := <-asked; !strings.HasSuffix(address, host) {
			t.Errorf("%s was asked for in place of %s", host, address)
		}
		for len(asked) > 0 {
			<-asked
		}
	}
}
