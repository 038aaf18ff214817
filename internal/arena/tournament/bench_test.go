package tournament

import (
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// witness is a policy's player that keeps what it was shown lately.
type witness struct {
	*players.Policy
	snapshots []strategy.Snapshot
}

func (w *witness) Bids(s strategy.Snapshot) []game.Bid {
	const kept = 8 // since some turns take more fitting than others
	w.snapshots = append(w.snapshots[max(0, len(w.snapshots)-kept+1):], s)
	return w.Policy.Bids(s)
}

// snapshotsAt plays adaptive up to a turn.
func snapshotsAt(tb testing.TB, setup arena.Setup, turn int) []strategy.Snapshot {
	tb.Helper()
	player := &witness{Policy: players.NewPolicy("adaptive")}
	match, err := arena.NewMatch(setup, arena.Guest{ID: seat, Player: player})
	if err != nil {
		tb.Fatal(err)
	}
	for range turn {
		match.PlayTurn()
	}
	return player.snapshots
}

func BenchmarkPlan(b *testing.B) {
	usual := arena.Setup{World: "volatile", Seed: 1}
	tenfold := arena.Setup{World: "volatile", Seed: 1, Recipes: world.Recipes(1, 10*world.CatalogueSize), Seats: 10 * arena.FieldSize}
	for _, c := range []struct {
		name  string
		setup arena.Setup
		turn  int
	}{{"turn20", usual, 20}, {"turn1000", usual, 1000}, {"tenfold", tenfold, 20}} {
		b.Run(c.name, func(b *testing.B) {
			snapshots := snapshotsAt(b, c.setup, c.turn)
			for i := 0; b.Loop(); i++ {
				players.NewPolicy("adaptive").Bids(snapshots[i%len(snapshots)])
			}
		})
	}
}

func BenchmarkForecast(b *testing.B) {
	policy, err := strategy.Fit("adaptive", snapshotsAt(b, arena.Setup{World: "volatile", Seed: 1}, 20)[0])
	if err != nil {
		b.Fatal(err)
	}
	plan := policy.Plan()
	for b.Loop() {
		policy.Forecast(plan.RecipePool, plan.IngredientNeeds)
	}
}

func BenchmarkTwentyMatches(b *testing.B) {
	for b.Loop() {
		if _, err := Run(b.Context(), Config{World: "volatile", Seed: 1, Matches: 20, Turns: 12, Policy: "adaptive", Workers: 2}); err != nil {
			b.Fatal(err)
		}
	}
}
