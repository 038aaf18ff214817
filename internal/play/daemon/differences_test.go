package daemon_test

import (
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/differing"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func TestAServerThatDiffersIsPlayedInFull(t *testing.T) {
	t.Parallel()
	for name, differences := range inThisRun(differing.Cases(1), "an inventory as a list", "an auction called bidding", "each order twice", "orders after their rows") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantPlayedInFull(t, differences...)
		})
	}
}

func wantPlayedInFull(t *testing.T, differences ...server.Difference) {
	config := smallGame(1, 2)
	config.Arena.Differences = differences
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		for _, turn := range r.Play() {
			wantFlawless(t, turn)
		}
		if play := r.Board.View().Play; !play.OK {
			t.Errorf("play says: %s", play.Detail)
		}
		wantNoRestarts(t, r)
		wantOneSummaryEach(t, r)
	})
}

func TestAFullKitchenIsLearntWhetherOrNotItIsExplained(t *testing.T) {
	t.Parallel()
	for _, wording := range []server.Wording{server.Explained, server.Unexplained} {
		config := smallGame(1, 2)
		config.Arena.Seats = 1
		rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
			lift := r.Arena.Differ(server.Limit{Limits: game.Limits{MaxCooking: 3}, Wording: wording})
			r.Until(1, game.Stopped)
			if wantFlawless(t, r.Tally()); r.Board.View().Limits.MaxCooking != 3 {
				t.Errorf("%q: the limits are %+v", wording, r.Board.View().Limits)
			}
			lift()
			if wantFlawless(t, r.Play()[1]); r.Board.View().Limits.MaxCooking != 0 {
				t.Errorf("%q: the limit outlived the rule", wording)
			}
		})
	}
}

// A daemon that was not told the game's speed cannot know when a phase is overdue,
// until it has slept through one.
func TestAPhaseThatIsNeverAnnouncedCostsAtMostOneTurn(t *testing.T) {
	t.Parallel()
	config := smallGame(1, 2)
	config.Arena.Phases[game.Speaking], config.Arena.Phases[game.ClosedBid] = 10*time.Second, 10*time.Second
	config.Arena.Differences = []server.Difference{server.OddEvent{Type: "game_phase_changed", Phase: game.ClosedBid, Change: server.Missing}}
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		if r.Until(1, game.Stopped); r.Board.View().Play.OK {
			t.Error("play says ok of a turn without bids")
		}
		wantFlawless(t, r.Play()[1])
	})
}
