package report_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// explainThirdTurn has the real daemon play two turns against one rival, and a
// third after trouble has struck. That one must earn less than the second.
func explainThirdTurn(t *testing.T, trouble func(t *testing.T, r *rig.Rig), patterns ...string) {
	t.Helper()
	rival := server.Client{ID: 2, Key: "the-rival's-key"}
	c := rig.Config{
		Database: true, Settings: func(s *config.Settings) { s.Strategy = "classic" },
		Arena: server.Config{Turns: 3, Clients: []server.Client{rival}, Setup: arena.Setup{Seed: 1, Seats: 2, Customers: 12, Recipes: world.Recipes(1, 20)}},
	}
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		r.Until(2, game.Stopped)
		trouble(t, r)
		if turns := r.Play(); turns[2].Profit() >= turns[1].Profit() {
			t.Fatalf("the trouble cost nothing: %+v", turns)
		}
		query := storetest.Open(t, store.Options{Dir: r.Settings.DataDir, ReadOnly: true}).Query(store.Match{ID: r.Board.Moment().Match, TeamID: rig.Team.ID})
		explanation, err := report.Explain(t.Context(), query, 3)
		if err != nil {
			t.Fatal(err)
		}
		t.Log(explanation.Text())
		for _, pattern := range patterns {
			if !regexp.MustCompile(pattern).MatchString(strings.Join(strings.Fields(explanation.Text()), " ")) {
				t.Errorf("nothing matches %q", pattern)
			}
		}
	})
}

func TestExplainSaysWhatALearntLimitCost(t *testing.T) {
	t.Parallel()
	explainThirdTurn(t, func(_ *testing.T, r *rig.Rig) { r.Arena.Differ(server.Limit{Limits: game.Limits{MaxPrice: 60}}) },
		`A dish costs at most 60, .*refus.*\. That limit held \d+ of \d+ dishes\.`,
		`Turn 2, the last without that limit, made a profit of [\d,]+: it sold \d+ dishes at \d{3} on average .* against \d+ at 60 `,
		`by the server: It refused save_menu: [^:]*60`)
}

func TestExplainSaysThatAForecastWasTooHigh(t *testing.T) {
	t.Parallel()
	undercut := func(t *testing.T, r *rig.Rig) {
		r.Until(3, game.Waiting)
		var menu game.Menu
		for _, recipe := range r.Arena.Catalogue().Recipes() {
			menu = append(menu, game.MenuItem{Name: recipe.Name, Price: 20})
		}
		for _, call := range []game.Call{game.SaveMenu{Items: menu}, game.SetOpen{Open: true}} {
			if _, err := r.Arena.Do(2, call); err != nil {
				t.Fatal(err)
			}
		}
	}
	explainThirdTurn(t, undercut, `The forecast was too high: \d+ customers? came, where the forecast had 12\b.* That cost about [\d,]+\.`,
		`"Restaurant 2" gained the most, from 0 to \d+: its menu had 20 dishes at a median of 20, and before that no dishes\.`)
}

func TestExplainSaysThatATurnWasPaused(t *testing.T) {
	t.Parallel()
	pause := func(t *testing.T, r *rig.Rig) {
		if _, err := r.Daemon.Control().Apply(control.Edit{Set: map[string]string{"PAUSED": "on"}}, control.Terminal); err != nil {
			t.Fatal(err)
		}
	}
	explainThirdTurn(t, pause, `The turn began with the restaurant paused by the operator`, `No bids are on record`)
}
