package tournament

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

var (
	flagPairs    = flag.Int("pairs", 0, "measure each market flag's worth over this many pairs of matches")
	flagSeed     = flag.Uint64("first-seed", 1, "the first pair's seed")
	flagTurns    = flag.Int("turns", 6, "turns in each match")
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

// marketMatch is our seat's totals over a match.
type marketMatch struct{ profit, market, served float64 }

// playAmongTraders plays the real daemon, over HTTP and on the virtual clock.
func playAmongTraders(t *testing.T, setup arena.Setup, turns int, flags config.Flags) (total marketMatch) {
	settings := func(s *config.Settings) { s.Strategy, s.Flags = *flagStrategy, flags }
	rig.Simulate(t, rig.Config{Arena: server.Config{Setup: setup, Turns: turns}, Settings: settings}, func(_ *testing.T, r *rig.Rig) {
		for _, turn := range r.Play() {
			total.profit += float64(turn.Profit())
			total.market += float64(turn.Traded - turn.Fees)
			total.served += float64(turn.Served)
		}
	})
	return total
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
		played := map[config.Flags][]marketMatch{}
		matches := func(t *testing.T, flags config.Flags) []marketMatch {
			for i := len(played[flags]); i < *flagPairs; i++ {
				seed := *flagSeed + uint64(i)
				spec, _ := world.BuiltIn("contest", seed)
				spec.Supply, spec.Rivals = supply.units, append(slices.Repeat([]string{"trader"}, 8), players.Usual)
				played[flags] = append(played[flags], playAmongTraders(t, arena.Setup{Spec: &spec, Seed: seed}, *flagTurns, flags))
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

func worth(on, off []marketMatch) string {
	var line strings.Builder
	for _, figure := range []struct {
		name string
		of   func(marketMatch) float64
	}{
		{"profit", func(m marketMatch) float64 { return m.profit }},
		{"of which on the market", func(m marketMatch) float64 { return m.market }},
		{"orders served", func(m marketMatch) float64 { return m.served }},
	} {
		var with, without []float64
		for i := range on {
			with, without = append(with, figure.of(on[i])), append(without, figure.of(off[i]))
		}
		c := compare(with, without)
		base, _ := meanInterval(without)
		fmt.Fprintf(&line, "%s %+.1f ± %.1f on %.0f; ", figure.name, c.Difference, c.DifferenceInterval, base)
	}
	return line.String()
}
