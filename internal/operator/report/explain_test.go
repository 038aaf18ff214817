package report_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// duel is a small match against one rival, which does nothing unless the test plays it.
func duel(policy string, turns int) rig.Config {
	return rig.Config{
		Database: true, Settings: func(s *config.Settings) { s.Strategy = policy },
		Arena: server.Config{
			Turns: turns, Clients: []server.Client{{ID: 2, Key: "the-rival's-key"}},
			Setup: arena.Setup{Seed: 1, Seats: 2, Customers: 12, Recipes: world.Recipes(1, 20)},
		},
	}
}

func set(t *testing.T, r *rig.Rig, settings ...string) {
	t.Helper()
	edit := control.Edit{Set: map[string]string{}}
	for _, setting := range settings {
		if name, value, isSet := strings.Cut(setting, "="); isSet {
			edit.Set[name] = value
		} else {
			edit.Unset = append(edit.Unset, name)
		}
	}
	if _, err := r.Daemon.Control().Apply(edit, control.Terminal); err != nil {
		t.Fatal(err)
	}
}

func stored(t *testing.T, r *rig.Rig) store.Query {
	t.Helper()
	return storetest.Open(t, store.Options{Dir: r.Settings.DataDir, ReadOnly: true}).Query(store.Match{ID: r.Board.Moment().Match, TeamID: rig.Team.ID})
}

func mustMatch(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(strings.Join(strings.Fields(text), " ")) {
			t.Errorf("nothing matches %q in:\n%s", pattern, text)
		}
	}
}

// explainThirdTurn has the real daemon play two turns, and a third after trouble
// has struck. That one must earn less than the second.
func explainThirdTurn(t *testing.T, policy string, trouble func(t *testing.T, r *rig.Rig), firstCause string, patterns ...string) {
	t.Helper()
	rig.Simulate(t, duel(policy, 3), func(t *testing.T, r *rig.Rig) {
		r.Until(2, game.Stopped)
		trouble(t, r)
		if turns := r.Play(); turns[2].Profit() >= turns[1].Profit() {
			t.Fatalf("the trouble cost nothing: %+v", turns)
		}
		x := checkedExplanation(t, stored(t, r), 3)
		mustMatch(t, x.Reasons[1], firstCause)
		mustMatch(t, x.FullText(), patterns...)
	})
}

func TestTheFirstCauseOfACollapseIsTheLimit(t *testing.T) {
	t.Parallel()
	for setting, cause := range map[string]string{
		"MAX_PRICE=20":            `^A dish costs at most 20, by the operator's settings, and that limit cost about [\d,]+: it held \d+ of \d+ dishes`,
		"MAX_AUCTION_SHARE=0.001": `^The bids may take only MAX_AUCTION_SHARE of the balance, and that limit cost about`,
	} {
		for _, policy := range []string{"adaptive", "classic"} {
			t.Run(policy+" "+setting, func(t *testing.T) {
				t.Parallel()
				explainThirdTurn(t, policy, func(t *testing.T, r *rig.Rig) {
					set(t, r, setting, "BANNED_DISHES="+r.Board.View().Menu[0].Name)
				}, cause)
			})
		}
	}
}

func TestExplainSaysWhatALearntLimitCost(t *testing.T) {
	t.Parallel()
	explainThirdTurn(t, "classic", func(_ *testing.T, r *rig.Rig) { r.Arena.Differ(server.Limit{Limits: game.Limits{MaxPrice: 60}}) },
		`^A dish costs at most 60, .*refus.* cost about [\d,]+: it held \d+ of \d+ dishes; the plan expected [\d,]+ with it and [\d,]+ without`,
		`by the server: It refused save_menu: [^:]*60`)
}

func TestExplainSaysWhatALimitSetAfterTheAuctionCost(t *testing.T) {
	t.Parallel()
	explainThirdTurn(t, "adaptive", func(t *testing.T, r *rig.Rig) {
		r.Until(3, game.Waiting)
		set(t, r, "MAX_PRICE=20")
	}, `^A dish costs at most 20, .* cost about`)
}

func TestExplainSaysWhatABanAfterTheAuctionCost(t *testing.T) {
	t.Parallel()
	explainThirdTurn(t, "classic", func(t *testing.T, r *rig.Rig) {
		r.Until(3, game.Waiting)
		r.AwaitView(func(v state.View) bool { return v.Phase == game.Waiting })
		set(t, r, "BANNED_INGREDIENTS="+strings.Join(r.Arena.Catalogue().Ingredients()[:8], ";"))
	}, ` is banned, by the operator's settings, with 7 other names, and that limit cost about [\d,]+: it came when the stock had been bought`)
}

func TestExplainSaysThatFewerCameAndWhoGainedThem(t *testing.T) {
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
	explainThirdTurn(t, "classic", undercut, `^Fewer customers cost about [\d,]+: \d+ customers? came.*, where the forecast had \d+`,
		`"Restaurant 2" gained the most customers: it had \d+ customers for 20 dishes at a median of 20, and in turn 2 it had 0 customers for no dishes\.`)
}

func TestExplainSaysThatATurnWasPaused(t *testing.T) {
	t.Parallel()
	explainThirdTurn(t, "classic", func(t *testing.T, r *rig.Rig) { set(t, r, "PAUSED=on") },
		`^The turn began with the restaurant paused by the operator, and that cost about`, `No bids are on record`)
}

func TestAMatchIsToldWithItsLimitItsOutageAndItsTurningPoints(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, duel("classic", 7), func(t *testing.T, r *rig.Rig) {
		profitIsWell := func() bool {
			var health live.Health
			answer := httptest.NewRecorder()
			r.Daemon.SocketHandler().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "http://localhost/healthz", nil))
			if err := json.Unmarshal(answer.Body.Bytes(), &health); err != nil {
				t.Fatal(err)
			}
			return health.Parts[slices.IndexFunc(health.Parts, func(p live.Part) bool { return p.Name == live.ProfitPart })].OK
		}
		r.Until(2, game.Stopped)
		set(t, r, "MAX_PRICE=20")
		r.Until(4, game.Speaking)
		if profitIsWell() {
			t.Error("health does not show the collapse")
		}
		set(t, r, "MAX_PRICE")
		r.Until(5, game.Speaking)
		if !profitIsWell() {
			t.Error("health does not show the recovery")
		}
		r.Kill()
		r.Await(7, game.Speaking)
		r.Start()
		r.Play()

		q := stored(t, r)
		mustMatch(t, checkedExplanation(t, q, 6).Reasons[1], `^The daemon was down or cut off from the game for the whole turn, and that cost about`)
		story := checkedStory(t, q, 7)
		mustMatch(t, story.Text(), `In turn 3 the profit fell from [\d,]+ to -?[\d,]+; a dish costs at most 20`, `In turn 4 the profit rose .* after a limit had held turn 3 back`)
		mustMatch(t, strings.Join(story.Reasons, " "), `at most 20, .* in turn 3 that limit cost about`, `In turns 5 and 6 an outage cost about`)
		match, err := report.ReadMatch(t.Context(), q)
		if err != nil {
			t.Fatal(err)
		}
		mustMatch(t, write(t, match, report.Table), ` 6 daemon down `)
	})
}

// The turn before an outage may have been a bad one. It must not make the outage look cheap, or hide it behind a recovery.
func TestATurnIsComparedWithOneThatNothingHeldBackAndAFineIsTold(t *testing.T) {
	t.Parallel()
	c := duel("classic", 5)
	c.Arena.Rulebook.Script = []world.Step{{Turn: 5, Rules: world.Rules{MaxPrice: new(100), Fine: 3000}}}
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		r.Until(2, game.Stopped)
		set(t, r, "MAX_PRICE=20")
		r.Until(3, game.Stopped)
		set(t, r, "MAX_PRICE")
		r.Until(4, game.Waiting)
		r.AwaitView(func(v state.View) bool { return v.Turn == 4 && v.MenuFinal })
		r.Kill()
		r.Await(4, game.Stopped)
		r.Start()
		r.Play()

		q := stored(t, r)
		outage := checkedExplanation(t, q, 4)
		mustMatch(t, outage.Reasons[0], `of turn 2 \(the turns since had setbacks\)`)
		mustMatch(t, outage.Reasons[1], `^The daemon was down or cut off from the game during service, and that cost about`)
		mustMatch(t, checkedExplanation(t, q, 5).Reasons[1], `^Outside the profit, the balance lost 3,000 .* as with a fine`)
		mustMatch(t, checkedStory(t, q, 5).Text(), `In turn 5 a fine or another loss outside the profit cost about 3,000`)
	})
}

func TestAMissedAuctionIsAnOutageAndASkippedNumberIsNot(t *testing.T) {
	t.Parallel()
	c := duel("classic", 2)
	c.Arena.FirstTurn = 41
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Stopped)
		r.AwaitView(func(v state.View) bool { return v.Turn == 42 && v.Plan != nil })
		r.Kill()
		r.Await(2, game.Serving)
		r.Start()
		r.Play()
		x := checkedExplanation(t, stored(t, r), 42)
		mustMatch(t, x.Reasons[1], `^The daemon was down, cut off from the game or too late for the auction, and that cost about`)
		if strings.Contains(x.FullText(), string(game.ToolSetOpen)) {
			t.Errorf("finding the phase again is listed as a change: %v", x.Changes)
		}
		if missed, err := report.MissedTurns(t.Context(), stored(t, r)); err != nil || len(missed) > 0 {
			t.Error(missed, err)
		}
	})
}

// The last release stored plans that put no price on their limits, and sentences whose figures did not hold.
func TestAnOlderPlanIsExplainedByTheTurnWithoutItsLimitAndNotByItsOwnWords(t *testing.T) {
	t.Parallel()
	s, match := storetest.New(t), sample.Small("old")
	capped := game.Summary{Turn: 4, Orders: 2, Served: 2, Profit: -210, Accounts: game.Accounts{DishRevenue: 40, AuctionCost: 250}}
	capped.Forecast = game.Forecast{Customers: 2, Served: 2, Revenue: 40, Spend: 250}
	step := func(action string, arguments any) record.Record {
		return record.Step{Moment: game.Moment{Match: match.ID, Turn: 4, Phase: game.Speaking}, Action: action, Outcome: record.Done, Arguments: loose.JSON(arguments)}
	}
	match.Write(t, s)
	if err := s.Write(t.Context(), record.Summary{Match: match.ID, Summary: capped},
		step(string(game.ToolSaveMenu), game.SaveMenu{Items: game.Menu{{Name: "Zuppa", Price: 20}}}),
		step(record.PlanAction, strategy.Plan{Policy: "adaptive", Forecast: capped.Forecast, MaxAuctionBudget: 900, Limits: game.Limits{MaxPrice: 20}, Reasons: []string{
			"In turn 3 it expected 163 customers.", "The limits probably cost nothing.", "It tries a dearer menu, which costs about 1767.", "The menu has 1 dish at 20.",
		}})); err != nil {
		t.Fatal(err)
	}
	x := checkedExplanation(t, s.Query(store.Match{ID: match.ID, TeamID: sample.TeamID}), 4)
	mustMatch(t, x.Reasons[1], `^A dish costs at most 20, and that limit cost about 560: it held 1 of 1 dish; the plan expected -210 from 2 dishes, where turn 3 had made 350`)
	if text := x.FullText(); regexp.MustCompile(`163|probably|1767`).MatchString(text) || !strings.Contains(text, "The menu has 1 dish at 20.") {
		t.Error(text)
	}
}
