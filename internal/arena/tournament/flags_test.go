package tournament

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

var (
	flagPairs    = flag.Int("pairs", 0, "measure each market flag's worth over this many pairs of matches")
	flagSeed     = flag.Uint64("first-seed", 1, "the first pair's seed")
	flagTurns    = flag.Int("turns", 4, "the pairs try the flags in each turn up to this one, in rotation")
	flagStrategy = flag.String("strategy", "adaptive", "the policy that the daemon plays")
)

// flagTrials each set the flags under test against the same match without them.
var flagTrials = []struct {
	name    string
	off, on config.Flags
}{
	{"buying", config.Flags{}, config.Flags{MarketBuying: true}},
	{"selling", config.Flags{}, config.Flags{MarketSelling: true}},
	{"scalping", config.Flags{}, config.Flags{Scalping: true}},
	{"emergency", config.Flags{}, config.Flags{EmergencyBuy: true}},
	// Without selling, an offer can lead to no sale but the operator's.
	{"outreach", config.Flags{MarketSelling: true}, config.Flags{MarketSelling: true, ProactiveOutreach: true}},
	{"all", config.Flags{}, config.Flags{MarketBuying: true, MarketSelling: true, Scalping: true, EmergencyBuy: true, ProactiveOutreach: true}},
}

// playAmongTraders plays the real daemon, over HTTP and on the virtual clock,
// with the flags on in the last turn only, and returns that turn. So the two
// of a pair share their history, plan and customers. Over a whole match, one
// trade sends the planner down another path, and that noise drowns the effect.
func playAmongTraders(t *testing.T, setup arena.Setup, turns int, flags config.Flags) (last rules.Tally) {
	settings := func(s *config.Settings) { s.Strategy, s.Flags = *flagStrategy, config.Flags{} }
	match := server.Config{Setup: setup, Turns: turns, Phases: arena.Lengths{game.Stopped: 30 * time.Second}}
	rig.Simulate(t, rig.Config{Arena: match, Settings: settings}, func(_ *testing.T, r *rig.Rig) {
		r.Until(turns, game.Speaking)
		r.Change(func(s *config.Settings) { s.Flags = flags })
		last = r.Play()[turns-1]
	})
	return last
}

// TestWhatEachFlagIsWorth prints the figures of docs/market.md. It is a test
// and not a benchmark because the virtual clock needs one.
func TestWhatEachFlagIsWorth(t *testing.T) {
	if *flagPairs < 2 {
		t.Skip("it takes minutes: run make flag-worth")
	}
	for _, supply := range []struct {
		name  string
		units float64
	}{{"unlimited", 0}, {"scarce", 6000}} {
		played := map[config.Flags][]rules.Tally{}
		matches := func(t *testing.T, flags config.Flags) []rules.Tally {
			for i := len(played[flags]); i < *flagPairs; i++ {
				seed := *flagSeed + uint64(i)
				spec, _ := world.BuiltIn("contest", seed)
				spec.Supply, spec.Rivals = supply.units, append(slices.Repeat([]string{"trader"}, 8), players.Usual)
				played[flags] = append(played[flags], playAmongTraders(t, arena.Setup{Spec: &spec, Seed: seed}, 1+i%*flagTurns, flags))
			}
			return played[flags]
		}
		for _, trial := range flagTrials {
			t.Run(supply.name+"/"+trial.name, func(t *testing.T) {
				fmt.Printf("%-9s %-9s %s\n", supply.name, trial.name, worth(matches(t, trial.on), matches(t, trial.off)))
			})
		}
	}
}

func worth(on, off []rules.Tally) string {
	var line strings.Builder
	for _, figure := range []struct {
		name string
		of   func(rules.Tally) int
	}{
		{"profit", rules.Tally.Profit},
		{"on the market", func(t rules.Tally) int { return t.Traded - t.Fees }},
		{"customers", func(t rules.Tally) int { return t.Orders + t.TurnedAway }},
		{"not served", func(t rules.Tally) int { return t.Orders + t.TurnedAway - t.Served }},
	} {
		var with, without []float64
		for i := range on {
			with, without = append(with, float64(figure.of(on[i]))), append(without, float64(figure.of(off[i])))
		}
		c := test{}.compare(with, without)
		base, _ := meanInterval(without)
		fmt.Fprintf(&line, "%s %+.2f ± %.2f on %.0f; ", figure.name, c.Difference, c.DifferenceInterval, base)
	}
	return line.String()
}
