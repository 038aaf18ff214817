package tournament

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// The tournament's figures say something about the daemon only if this holds.
func TestAMatchOverHTTPAgreesWithOneInMemory(t *testing.T) {
	t.Parallel()
	const turns = 6
	for _, c := range []struct{ world, policy string }{{"rulebook", "classic"}, {"volatile", "adaptive"}} {
		t.Run(c.world+"/"+c.policy, func(t *testing.T) {
			t.Parallel()
			setup := arena.Setup{World: c.world, Seed: 5, Recipes: world.Recipes(5, 24), Seats: 7, Customers: 40}
			match, err := arena.NewMatch(setup, arena.Guest{ID: rig.Team.ID, Name: rig.Team.Name, Player: players.NewPolicy(c.policy)})
			if err != nil {
				t.Fatal(err)
			}
			var inMemory []rules.Tally
			for range turns {
				inMemory = append(inMemory, match.PlayTurn()[rig.Team.ID-1])
			}
			if last := inMemory[turns-1]; last.Served == 0 {
				t.Fatalf("nobody was served, so agreeing would show little: %+v", last)
			}

			// A match in memory has no Magazzini.
			settings := func(s *config.Settings) { s.Strategy, s.Flags.MarketBuying = c.policy, false }
			rig.Simulate(t, rig.Config{Arena: server.Config{Setup: setup, Turns: turns}, Settings: settings, Blog: c.world == "volatile"}, func(t *testing.T, r *rig.Rig) {
				if diff := cmp.Diff(inMemory, r.Play()); diff != "" {
					t.Errorf("-memory +HTTP:\n%s", diff)
				}
			})
		})
	}
}
