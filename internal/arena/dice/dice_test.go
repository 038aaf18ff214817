package dice_test

import (
	"math"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
)

func TestNeighbouringSeedsAndTurnsShareNoStream(t *testing.T) {
	t.Parallel()
	seen := map[uint64]bool{}
	for seed := range uint64(20) {
		for turn := range 20 {
			seen[dice.For(seed, "visits", turn).Uint64()] = true
			seen[dice.For(seed, "ties", turn).Uint64()] = true
			seen[dice.For(seed, "ties", turn).Uint64()] = true // the same again
		}
	}
	if len(seen) != 800 {
		t.Errorf("%d different streams, want 800", len(seen))
	}
}

func TestWeightedFollowsTheWeights(t *testing.T) {
	t.Parallel()
	d, counts := dice.For(1, "test"), make([]float64, 4)
	for range 10_000 {
		counts[d.Weighted([]float64{0, 1, 3, 0})]++
	}
	if counts[0]+counts[3] > 0 || math.Abs(counts[2]-7500) > 150 {
		t.Errorf("counts %v, want about [0 2500 7500 0]", counts)
	}
	if got := d.Weighted([]float64{0, 0}); got != -1 {
		t.Errorf("with no weight at all: %d", got)
	}
}
