package doctor_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/operator/doctor"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/pgtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// TestMain keeps the developer's own game, database and model out of the tests.
func TestMain(m *testing.M) {
	for _, name := range config.Names() {
		os.Unsetenv(name)
	}
	os.Exit(m.Run())
}

func examine(t *testing.T, lines ...string) doctor.Report {
	t.Helper()
	path := filepath.Join(t.TempDir(), "env")
	content := "DATA_DIR=" + t.TempDir() + "\n" + strings.Join(lines, "\n")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return doctor.Examine(t.Context(), config.Source{EnvFile: path}, false)
}

func want(t *testing.T, report doctor.Report, name string, status doctor.Status, phrases ...string) {
	t.Helper()
	if !slices.ContainsFunc(report.Checks, func(c doctor.Check) bool {
		lacks := func(phrase string) bool { return !strings.Contains(c.Detail+" / "+c.Fix, phrase) }
		return c.Name == name && c.Status == status && !slices.ContainsFunc(phrases, lacks)
	}) {
		t.Errorf("no %s %s check that says %q in %+v", status, name, phrases, report.Checks)
	}
}

// openGame returns an arena, and the settings that reach it and its blog.
func openGame(t *testing.T, wrap func(http.Handler) http.Handler) (*rig.Rig, string) {
	r := rig.Loopback(t, rig.Config{Blog: true, Wrap: wrap, Arena: server.Config{
		Setup: arena.Setup{Seats: 2, Recipes: world.Recipes(1, 20)},
	}})
	return r, fmt.Sprintf("GAME_BASE_URL=%s\nTEAM_ID=%d\nTEAM_API_KEY=%s", r.Settings.Game.BaseURL, rig.Team.ID, rig.Team.Key)
}

func serve(t *testing.T, handler http.Handler) string {
	host := httptest.NewServer(handler)
	t.Cleanup(host.Close)
	return host.URL
}

func model(t *testing.T, script llmtest.Script) string {
	return "LLM_BASE_URL=" + llmtest.New(script).Start(t).BaseURL
}

func capable(request llmtest.Request) llmtest.Reply {
	if request.JSON {
		return llmtest.Say(`{"ready": true}`)
	}
	return llmtest.Call(request.Tools[0], `{"times": 2}`)
}

func TestASoundSetupPassesAndIsLeftUntouched(t *testing.T) {
	t.Parallel()
	var paths sync.Map
	r, game := openGame(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			paths.Store(r.URL.Path, true)
			next.ServeHTTP(w, r)
		})
	})
	data := t.TempDir()
	report := examine(t, game, model(t, capable), "BLOG_URL="+r.Settings.BlogURL, "DATA_DIR="+filepath.Join(data, "new"))

	for _, name := range []string{"settings", "game", "tools", "database", "blog", "model json", "model tools"} {
		want(t, report, name, doctor.OK)
	}
	_, streamed := paths.Load("/events/1")
	left, _ := os.ReadDir(data)
	if !report.OK || streamed || len(r.Audit().Calls) > 0 || len(left) > 0 {
		t.Errorf("ok %t, stream opened %t, calls %v, files left %v", report.OK, streamed, r.Audit().Calls, left)
	}
}

func TestEachFailureComesWithItsFix(t *testing.T) {
	t.Parallel()
	refusing := func(status int) string { return model(t, llmtest.Sequence(llmtest.Fail(status))) }
	chatty := model(t, llmtest.Sequence(llmtest.Say("Certainly!")))
	for _, test := range []struct{ settings, check, fix string }{
		{"TEAM_API_KEY=wrong", "game", "correct TEAM_API_KEY"},
		{"TEAM_ID=2", "game", "TEAM_ID"},
		{"GAME_BASE_URL=" + serve(t, http.NotFoundHandler()), "tools", "GAME_BASE_URL"},
		{"GAME_BASE_URL=" + serve(t, http.RedirectHandler("/moved", http.StatusFound)), "game", "final address"},
		{"BLOG_URL=" + serve(t, http.NotFoundHandler()), "blog", "BLOG_URL"},
		{"DATA_DIR=/dev/null/data", "database", "set DATA_DIR"},
		{"DATABASE_URL=postgres:///cucina?host=" + url.QueryEscape(t.TempDir()), "database", "start PostgreSQL"},
		{"WARM_START_MATCH=yesterday", "database", "unset WARM_START_MATCH"},
		{"SOULS_DIR=/no/such/folder", "settings", "SOULS_DIR"},
		{refusing(http.StatusUnauthorized), "model json", "correct LLM_API_KEY"},
		{refusing(http.StatusNotFound), "model tools", "correct LLM_MODEL"},
		{model(t, llmtest.Sequence(llmtest.Hang())) + "\nLLM_TIMEOUT=10ms", "model json", "raise LLM_TIMEOUT"},
		{chatty, "model json", "a JSON mode"},
		{chatty, "model tools", "one that calls tools"},
	} {
		t.Run(test.fix, func(t *testing.T) {
			t.Parallel()
			_, game := openGame(t, nil)
			report := examine(t, game, test.settings)
			want(t, report, test.check, doctor.Failed, test.fix)
			if report.OK || report.BadSettings() != (test.check == "settings") {
				t.Errorf("ok %t, bad settings %t", report.OK, report.BadSettings())
			}
		})
	}
}

func TestAnErrorOfSeveralLinesIsReportedOnOne(t *testing.T) {
	t.Parallel()
	page := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Bad\n\trequest", http.StatusBadRequest)
	}))
	want(t, examine(t, "GAME_BASE_URL="+page, "TEAM_ID=1", "TEAM_API_KEY=hunter2"), "game", doctor.Failed, "Bad request")
}

func TestAChangedToolIsNamed(t *testing.T) {
	t.Parallel()
	edits := strings.NewReplacer(`"maximum":1000`, `"maximum":500`, `"client_id"`, `"guest_id"`, `"send_message"`, `"whisper"`)
	_, game := openGame(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			reply := httptest.NewRecorder()
			next.ServeHTTP(reply, r)
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, edits.Replace(reply.Body.String()))
		})
	})
	want(t, examine(t, game), "tools", doctor.Failed,
		"save_menu.items[].price", `"maximum":500`, "serve_dish.guest_id is required", "serve_dish.client_id is missing", "send_message is missing")
}

func TestTheModelIsTriedBeforeThereIsAGame(t *testing.T) {
	t.Parallel()
	report := examine(t, model(t, capable))
	want(t, report, "settings", doctor.Failed, "TEAM_API_KEY")
	want(t, report, "game", doctor.Skipped)
	want(t, report, "model tools", doctor.OK)
}

func TestAServerThatEchoesAKeyDoesNotGetItPrinted(t *testing.T) {
	t.Parallel()
	echo := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprint(r.Header), http.StatusBadRequest)
	}))
	report := examine(t, "GAME_BASE_URL="+echo, "TEAM_ID=1", "TEAM_API_KEY=hunter2-game", "LLM_BASE_URL="+echo, "LLM_API_KEY=hunter2-model")
	want(t, report, "model json", doctor.Failed, "Bearer ***")
	if text := fmt.Sprint(report); strings.Contains(text, "hunter2") {
		t.Errorf("a key is in %s", text)
	}
}

func TestADamagedSQLiteFileIsReportedAndKept(t *testing.T) {
	t.Parallel()
	dir, damaged := t.TempDir(), bytes.Repeat([]byte("not a database "), 100)
	path := filepath.Join(dir, store.FileName)
	if err := os.WriteFile(path, damaged, 0o600); err != nil {
		t.Fatal(err)
	}
	want(t, examine(t, "DATA_DIR="+dir), "database", doctor.Failed, "move it away")
	if after, _ := os.ReadFile(path); !bytes.Equal(after, damaged) {
		t.Error("the file was changed")
	}
}

func TestPostgreSQLSlipsAreToldApart(t *testing.T) {
	t.Parallel()
	address := pgtest.URL(t)
	want(t, examine(t, "DATABASE_URL="+address), "database", doctor.OK, "is new")

	db := storetest.SQL(t, store.Options{URL: config.Secret(address)})
	if _, err := db.Exec(`CREATE ROLE guest LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC`); err != nil {
		t.Fatal(err)
	}
	for parameter, fix := range map[string]string{"&dbname=absent": "createdb", "&user=absent": "createuser", "&user=guest": "OWNER TO"} {
		want(t, examine(t, "DATABASE_URL="+address+parameter), "database", doctor.Failed, fix)
	}
}
