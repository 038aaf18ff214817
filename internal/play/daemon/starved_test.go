package daemon_test

import (
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// starved is the game as a daemon meets it on a machine with no processor to
// spare: each request is held up, and replies and events are read only now and then.
func starved(longest time.Duration) func(http.Handler) http.Handler {
	var mu sync.Mutex
	dice := rand.New(rand.NewPCG(1, 0))
	return func(arena http.Handler) http.Handler {
		seldomRead := rewritten(func(text string) string {
			time.Sleep(time.Until(time.Now().Add(-1).Truncate(longest).Add(longest)))
			return text
		})(arena)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			pause := time.Duration(dice.Int64N(int64(longest)))
			mu.Unlock()
			time.Sleep(pause)
			seldomRead.ServeHTTP(w, r)
		})
	}
}

// At speed 60 a quarter of a second is a sixth of a customer's patience, and each
// order needs three requests. Waiting for one more would lose many of them.
func TestAStarvedMachineIsStillPaidForItsDishes(t *testing.T) {
	t.Parallel()
	c := smallGame(1, 2)
	c.Arena.Seats, c.Arena.Customers, c.Arena.Speed, c.Wrap = 1, 150, 60, starved(250*time.Millisecond)
	for _, phase := range []game.Phase{game.Speaking, game.ClosedBid, game.Waiting, game.Stopped} {
		c.Arena.Phases[phase] = 5 * time.Second
	}
	c.Settings = func(s *config.Settings) { s.Strategy, s.Limits.AuctionShare = "classic", 0.9 }
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		for _, turn := range r.Play() {
			// One wrong dish is allowed for: nothing can recall a call that is already on its way.
			if turn.Wrong > 1 || turn.Served == 0 || 10*turn.Served < 9*turn.Coverable {
				t.Errorf("%+v", turn)
			}
		}
	})
}
