package control_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

func answers(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%q", name+" "+r.Header.Get("Authorization"))
	}
}

func TestTheDaemonIsFoundAtItsSocketAndThenAtItsAddress(t *testing.T) {
	settings := config.Settings{DataDir: filepath.Join(t.TempDir(), "[1]"), HTTPToken: "token", HTTPAddr: "127.0.0.1:0"}
	if runtime.GOOS == "linux" {
		settings.DataDir += strings.Repeat("long", 30)
	}
	serve := func(team int) *httptest.Server {
		listener, err := control.Listen(config.Settings{DataDir: settings.DataDir, Game: config.Game{BaseURL: "http://game.test", TeamID: team}})
		if err != nil {
			t.Fatal(err)
		}
		server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: answers(fmt.Sprint("team ", team))}}
		server.Start()
		t.Cleanup(server.Close)
		return server
	}
	ask := func(team int) (answer string, err error) {
		settings.Game.TeamID = team
		client, err := control.Find(t.Context(), settings)
		if err == nil {
			err = client.Get(t.Context(), "/", &answer)
		}
		return fmt.Sprint(answer, err), err
	}
	want := func(team int, phrase string) {
		t.Helper()
		answer, _ := ask(team)
		wantText(t, answer, phrase)
	}

	if _, err := ask(1); !errors.Is(err, control.ErrNoDaemon) {
		t.Errorf("got %v", err)
	}
	first := serve(1)
	serve(2)
	want(1, "team 1 <nil>") // the socket needs no secret
	want(0, "TEAM_ID to choose one")
	settings.Game.BaseURL = "http://practice.test"
	want(1, "no daemon is running")
	settings.Game.BaseURL = "http://game.test"
	want(1, "team 1")
	first.Close() // which leaves its file, as a crash would
	want(0, "team 2")
	want(1, "no daemon is running")

	port := httptest.NewServer(answers("port"))
	defer port.Close()
	settings.HTTPAddr = port.Listener.Addr().String()
	want(1, "port Bearer token")
}

func TestTheMadeSecretIsSentOnlyWhileADaemonOfOursHoldsIt(t *testing.T) {
	port := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%q", strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	}))
	defer port.Close()
	settings := config.Settings{DataDir: t.TempDir(), HTTPAddr: port.Listener.Addr().String()}
	sent := func() (token string) {
		if err := control.AtAddress(settings).Post(t.Context(), "/", nil, &token); err != nil {
			t.Fatal(err)
		}
		return token
	}
	first, second := settings, settings
	release, err := control.HoldToken(&first)
	token := first.WriteToken
	if err != nil || len(token) < 20 || sent() != token.Reveal() {
		t.Fatalf("the secret was not made (%v), or not sent", err)
	}
	if release(); sent() != "" {
		t.Error("the secret went to whoever has the port")
	}
	release, _ = control.HoldToken(&second)
	if release(); second.WriteToken != token {
		t.Error("a restart changed the secret, which an open page still has")
	}
}
