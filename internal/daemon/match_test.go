package daemon_test

import (
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// smallGame is a match that is cheap to play and still has rivals.
func smallGame(seed uint64, turns int) rig.Config {
	return rig.Config{Settings: func(s *config.Settings) { s.Strategy = "classic" }, Arena: server.Config{
		Setup: arena.Setup{Seed: seed, Seats: 3, Customers: 30, Recipes: world.Recipes(seed, 20)},
		Turns: turns,
	}}
}

// wantFlawless fails unless the turn was played in full and without a mistake.
func wantFlawless(t *testing.T, turn rules.Tally) {
	t.Helper()
	if turn.Offered == 0 || !turn.NewMenu || !turn.Opened || turn.Served == 0 || turn.Served < turn.Coverable ||
		turn.Wrong+turn.Harmful+turn.Unordered > 0 {
		t.Errorf("turn %d had a flaw: %+v", turn.Turn, turn)
	}
}

func wantNoRestarts(t *testing.T, r *rig.Rig) {
	t.Helper()
	for _, restart := range r.Logs.FilterMessage("restarting").All() {
		t.Errorf("a part failed: %v", restart.ContextMap())
	}
}

func TestPlaysEveryTurnWithoutARefusedCall(t *testing.T) {
	rig.Simulate(t, smallGame(1, 3), func(t *testing.T, r *rig.Rig) {
		for _, turn := range r.Play() {
			wantFlawless(t, turn)
			if turn.Refused > 0 {
				t.Errorf("turn %d had %d refused calls", turn.Turn, turn.Refused)
			}
		}
		wantNoRestarts(t, r)
	})
}
