package daemon_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

const firstTurnBudget = 400

func TestABidIsCutIfTheBalanceFellAfterThePlan(t *testing.T) {
	t.Parallel()
	var inflated atomic.Bool
	inflated.Store(true)
	config := smallGame(1, 1)
	config.Arena.Customers = 60
	config.Wrap = ourRestaurant(func(me map[string]any) {
		if inflated.Load() {
			me["balance"] = 50_000
		}
	}).wrap
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		r.Until(1, game.Speaking)
		time.Sleep(10 * time.Second)
		inflated.Store(false)
		if planned := game.BidCost(r.Board.View().Plan.Bids()); planned <= firstTurnBudget {
			t.Fatalf("the plan costs only %d", planned)
		}
		wantFlawless(t, r.Play()[0])
		checkSafety(t, r)
	})
}

func TestABalanceThatCannotBeReadIsNeverOverspent(t *testing.T) {
	t.Parallel()
	for name, test := range inThisRun(map[string]struct {
		faults []server.Fault
		// Whether more than a first turn's budget is bid without the balance, and once it is known.
		richBlind, richAtLast bool
	}{
		"an ordinary turn":         {nil, true, true},
		"a missed start":           {[]server.Fault{server.MissedStart}, false, true},
		"a reset":                  {[]server.Fault{server.Reset}, false, false},
		"a missed reset":           {[]server.Fault{server.MissedReset}, false, false},
		"a missed reset and start": {[]server.Fault{server.MissedReset, server.MissedStart}, false, false},
	}, "a missed start", "a missed reset") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var blind atomic.Bool
			config := smallGame(1, 3)
			config.Arena.Customers = 150 // so many that a rich plan costs more than a first turn may
			config.Wrap = quirk(func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
				fails := blind.Load() && r.URL.Path != "/mcp" && !strings.HasPrefix(r.URL.Path, "/events/")
				if fails {
					w.WriteHeader(http.StatusBadGateway)
				}
				return fails
			}).wrap
			rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
				wantBid := func(when string, rich bool) {
					t.Helper()
					checkSafety(t, r)
					if offered := r.Tally().Offered; offered == 0 || (offered > firstTurnBudget) != rich {
						t.Errorf("%s, the bid is %d", when, offered)
					}
				}
				r.Until(2, game.Serving)
				for _, fault := range test.faults {
					inject(t, r, fault)
				}
				r.Until(2, game.Stopped)
				time.Sleep(20 * time.Second)
				blind.Store(true)

				r.Until(3, game.ClosedBid)
				time.Sleep(5 * time.Second)
				wantBid("with no balance", test.richBlind)
				blind.Store(false)
				time.Sleep(5 * time.Second)
				wantBid("with the balance", test.richAtLast)
				wantFlawless(t, r.Play()[2])
			})
		})
	}
}
