package daemon_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// plainGame is quick to play, and has a plan that is easy to foresee.
func plainGame(turns int, differences ...server.Difference) rig.Config {
	c := quietGame(1, turns)
	c.Arena.Differences = differences
	c.Settings = func(s *config.Settings) { s.Strategy = "classic" }
	return c
}

func steps(r *rig.Rig, action string) []record.Step {
	return slices.DeleteFunc(rig.Records[record.Step](r.Process), func(step record.Step) bool { return step.Action != action })
}

func TestALimitIsLearntInItsOwnPhaseAndNotBrokenAgain(t *testing.T) {
	t.Parallel()
	recipes := plainGame(1).Arena.Recipes
	best := slices.MaxFunc(recipes, func(a, b game.Recipe) int { return a.Prestige - b.Prestige })
	for i, limit := range []server.Limit{
		{Limits: game.Limits{MinBid: 5}},
		{Limits: game.Limits{MinBid: 7, MaxMenuSize: 4}, Wording: server.Unexplained},
		{Limits: game.Limits{MaxPrice: 150}, Wording: server.Listed},
		{Limits: game.Limits{MinMenuSize: 17}, Wording: server.Unexplained},
		{Limits: game.Limits{MinPrice: 700, MaxBidRows: 12}, Wording: server.Italian},
		{Limits: game.Limits{BannedDishes: []string{best.Name}}, Wording: server.Unexplained},
		{Limits: game.Limits{BannedIngredients: best.Ingredients.Names()[:1]}},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			rig.Simulate(t, plainGame(2, limit), func(t *testing.T, r *rig.Rig) {
				turns := r.Play()
				wantFlawless(t, turns[0])
				wantFlawless(t, turns[1])
				checkSafety(t, r)
				if known := r.Board.View().Limits; !known.Equal(limit.Limits) || turns[1].Refused > 0 {
					t.Errorf("it knows %v, and had %d calls refused in the second turn", known.Describe(), turns[1].Refused)
				}
			})
		})
	}
}

func TestAnUnexplainedCapOnSpendingIsOneLimitAndCanBeTestedAgainAtOnce(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, plainGame(2), func(t *testing.T, r *rig.Rig) {
		lift := r.Arena.Differ(server.Limit{Limits: game.Limits{MaxSpend: 40}, Wording: server.Unexplained})
		r.Until(1, game.Stopped)
		if known := r.Board.View().Limits; len(known.Describe()) != 1 || known.MaxSpend < 36 || known.MaxSpend > 40 {
			t.Errorf("it knows %v", known.Describe())
		}
		r.Until(2, game.ClosedBid)
		time.Sleep(10 * time.Second)
		lift()
		if _, err := r.Daemon.Control().Retest(); err != nil {
			t.Fatal(err)
		}
		if turn := r.Play()[1]; turn.Offered <= 40 || !r.Board.View().Limits.IsZero() {
			t.Errorf("it bid %d, within %v", turn.Offered, r.Board.View().Limits.Describe())
		}
	})
}

func TestALearntLimitOutlivesARestartAndIsDroppedOnceLifted(t *testing.T) {
	t.Parallel()
	c := plainGame(7)
	c.Database, c.Arena.Customers = true, 2
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		lift := r.Arena.Differ(server.Limit{Limits: game.Limits{MaxMenuSize: 3}, Wording: server.Unexplained})
		r.Until(1, game.Stopped)
		if learnt := steps(r, "limit"); len(learnt) != 1 || !strings.Contains(learnt[0].Detail, "at most 3 dishes") {
			t.Errorf("%+v", learnt)
		}
		r.Kill()
		r.Start()
		r.Until(4, game.Stopped)
		lift()
		turns := r.Play()
		var sizes []int
		for _, turn := range turns {
			sizes = append(sizes, min(turn.MenuSize, 4))
		}
		if !slices.Equal(sizes, []int{3, 3, 3, 3, 3, 3, 4}) || turns[1].Refused+turns[2].Refused > 0 || turns[3].Refused > 6 {
			t.Errorf("menus of %v, in %+v", sizes, turns)
		}
	})
}

func TestALimitThatContradictsALearntOneReplacesIt(t *testing.T) {
	t.Parallel()
	before := server.Limit{Limits: game.Limits{MaxPrice: 280, LotSize: 5}}
	after := server.Limit{Limits: game.Limits{MinPrice: 600, MaxQuantity: 3}, Wording: server.Unexplained}
	rig.Simulate(t, plainGame(2), func(t *testing.T, r *rig.Rig) {
		lift := r.Arena.Differ(before)
		r.Until(1, game.Stopped)
		lift()
		r.Arena.Differ(after)
		wantFlawless(t, r.Play()[1])
	})
}

func TestARefusalThatPassesCostsNothingAndTeachesNothing(t *testing.T) {
	t.Parallel()
	for _, times := range []int{1, 4} {
		var refusals []server.Difference
		for _, tool := range []game.Tool{game.ToolClosedBid, game.ToolSaveMenu, game.ToolSetOpen} {
			refusals = append(refusals, server.PassingRefusal{Tool: tool, Times: times, Text: "Errore 3, riprova"})
		}
		rig.Simulate(t, plainGame(1, refusals...), func(t *testing.T, r *rig.Rig) {
			turn := r.Play()[0]
			wantFlawless(t, turn)
			if view := r.Board.View(); !view.Limits.IsZero() || turn.Offered != game.BidCost(view.Plan.Bids()) {
				t.Errorf("after %d refusals it bid %d, within %v", times, turn.Offered, view.Limits.Describe())
			}
		})
	}
}

func TestAPhaseAnnouncedEarlyIsStillPlayed(t *testing.T) {
	t.Parallel()
	early := server.OddEvent{Type: game.PhaseChanged{}.Type(), Phase: game.ClosedBid, Change: server.Early, By: 1500 * time.Millisecond}
	rig.Simulate(t, plainGame(1, early), func(t *testing.T, r *rig.Rig) { wantFlawless(t, r.Play()[0]) })
}
