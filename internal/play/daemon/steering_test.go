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
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// standing is the latest call of one kind that the arena took.
func standing[C game.Call](r *rig.Rig) (last C) {
	for _, audited := range r.Audit().Calls {
		if call, ok := audited.Call.(C); ok && !audited.Refused {
			last = call
		}
	}
	return last
}

func steer(r *rig.Rig, edit func(*config.Settings)) {
	time.Sleep(5 * time.Second)
	r.Change(edit)
	time.Sleep(time.Second)
}

func TestABoundHoldsAtOnceAndCanBeUndone(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, plainGame(1), func(t *testing.T, r *rig.Rig) {
		dearest := func() int { return slices.Max(standing[game.SaveMenu](r).Items.Prices()) }
		r.Until(1, game.ClosedBid)
		steer(r, func(s *config.Settings) { s.Bounds = game.Limits{MinBid: 6, MaxPrice: 90} })
		if bids := standing[game.PlaceBids](r).Bids; slices.ContainsFunc(bids, func(b game.Bid) bool { return b.Price < 6 }) || dearest() != 90 {
			t.Errorf("the dearest dish is %d, and the bids are %v", dearest(), bids)
		}
		r.Until(1, game.Waiting)
		steer(r, func(s *config.Settings) { s.Bounds = game.Limits{MaxPrice: 70} })
		capped := dearest()
		steer(r, func(s *config.Settings) { s.Bounds = game.Limits{} })
		if capped != 70 || dearest() <= 90 || len(steps(r, "plan")) != 4 {
			t.Errorf("%d under the cap and %d after it, in %d plans", capped, dearest(), len(steps(r, "plan")))
		}
		wantFlawless(t, r.Play()[0])
	})
}

func TestTheServersBoundWinsOverTheOperatorsWithAWarning(t *testing.T) {
	t.Parallel()
	c := plainGame(1, server.Limit{Limits: game.Limits{MinBid: 5}})
	c.Settings = func(s *config.Settings) { s.Strategy, s.Bounds.MaxBid = "classic", 3 }
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		wantFlawless(t, r.Play()[0])
		warnings := fmt.Sprint(r.Logs.FilterMessage("plan_doubted").All())
		if bid := standing[game.PlaceBids](r).Bids[0]; bid.Price != 5 || !strings.Contains(warnings, "max_bid of 3 cannot hold") {
			t.Errorf("%+v, with the warnings %s", bid, warnings)
		}
	})
}

func TestPausedClosesServesThoseWhoWaitAndSpendsNoMore(t *testing.T) {
	t.Parallel()
	c := plainGame(4)
	c.Arena.Customers = 30
	pause := func(on bool) func(*config.Settings) { return func(s *config.Settings) { s.Paused = on } }
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Serving)
		time.Sleep(20 * time.Second)
		steer(r, pause(true))
		atTheClose := r.Tally().Orders

		r.Until(3, game.ClosedBid)
		if play := r.Board.View().Play; !play.OK {
			t.Errorf("%+v", play)
		}
		steer(r, pause(false))
		r.Until(4, game.ClosedBid)
		steer(r, pause(true))

		turns := r.Play()
		wantFlawless(t, turns[0])
		wantFlawless(t, turns[2])
		if turns[0].Orders != atTheClose || turns[1].Offered > 0 || turns[1].Opened || turns[3].Bought > 1 || turns[3].Opened {
			t.Errorf("with %d orders at the close: %+v", atTheClose, turns)
		}
	})
}
