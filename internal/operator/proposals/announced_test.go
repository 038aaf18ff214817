package proposals_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func call[T any](t *testing.T, r *rig.Rig, method, route string, body any) (answer T) {
	t.Helper()
	encoded, _ := json.Marshal(body)
	reply := httptest.NewRecorder()
	r.Daemon.SocketHandler().ServeHTTP(reply, httptest.NewRequest(method, "http://localhost"+route, strings.NewReader(string(encoded))))
	if err := json.Unmarshal(reply.Body.Bytes(), &answer); err != nil || reply.Code != http.StatusOK {
		t.Fatal(reply.Code, reply.Body, err)
	}
	return answer
}

func TestAnnouncedRulesWaitWithTheirCostThroughARestartUntilDecided(t *testing.T) {
	t.Parallel()
	model := llmtest.New(func(r llmtest.Request) llmtest.Reply {
		switch {
		case strings.Contains(r.Last(), "oltre 3 voci"):
			return llmtest.Say(`{"rules":[{"words":"oltre 3 voci","limit":"max_menu_size","value":3}]}`)
		case strings.Contains(r.Last(), "sopra 50"):
			return llmtest.Say(`{"rules":[{"words":"sopra 50","limit":"max_price","value":50}]}`)
		}
		return llmtest.Say("Nothing to add.")
	})
	setup := arena.Setup{Seed: 1, Seats: 2, Customers: 12, Recipes: world.Recipes(1, 20)}
	setup.Rulebook.Script = []world.Step{{Turn: 1, Announce: "Nessun piatto sopra 50."}, {Turn: 2, Announce: "Nessun menù oltre 3 voci."}}
	rig.Simulate(t, rig.Config{
		Database: true, Model: model, Arena: server.Config{Turns: 4, Setup: setup}, Settings: func(s *config.Settings) { s.Strategy = "classic" },
	}, func(t *testing.T, r *rig.Rig) {
		waitingAfterARestart := func(round int) []proposals.Proposal {
			r.Kill()
			r.Start()
			r.Until(round, game.Serving)
			return slices.DeleteFunc(call[[]proposals.Proposal](t, r, http.MethodGet, proposals.Route, nil), func(p proposals.Proposal) bool { return p.State != proposals.Pending })
		}
		r.Until(2, game.Stopped)
		waiting := waitingAfterARestart(3)
		if len(waiting) != 2 || waiting[0].ProfitAfter == nil || *waiting[0].ProfitAfter >= *waiting[0].ProfitBefore || r.Board.View().Limits.MaxPrice == 50 {
			t.Fatalf("waiting: %+v, with the limits %+v", waiting, r.Board.View().Limits)
		}
		for range 2 { // as a double click does
			confirmed := call[proposals.Proposal](t, r, http.MethodPost, proposals.VerdictRoute, proposals.Verdict{Proposal: waiting[0].ID, Confirm: true})
			rejected := call[proposals.Proposal](t, r, http.MethodPost, proposals.VerdictRoute, proposals.Verdict{Proposal: waiting[1].ID})
			if confirmed.State != proposals.Confirmed || rejected.State != proposals.Rejected {
				t.Errorf("%+v\n%+v", confirmed, rejected)
			}
		}
		r.Until(3, game.Stopped)
		if waiting, view := waitingAfterARestart(4), r.Board.View(); len(waiting) > 0 || slices.Max(view.Menu.Prices()) > 50 || len(view.Menu) <= 3 {
			t.Errorf("waiting: %+v, with the menu %v", waiting, view.Menu)
		}
	})
}
