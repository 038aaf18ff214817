// Package tournament plays many seeded matches in memory and compares the
// players. The result depends on the Config alone, not on the number of cores.
package tournament

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	maxMatches = 10_000
	maxTurns   = 1000
)

// Config describes a tournament.
type Config struct {
	World   string
	Seed    uint64 // of the first match; the next has Seed+1
	Matches int
	Turns   int
	Recipes []game.Recipe // nil for a catalogue generated from each match's seed
	// Policy takes our seat among the rivals.
	Policy string
	// Baselines each take that seat instead, in matches of their own with the same seeds.
	Baselines []string

	Workers  int    // 0 for one on each core
	Progress func() // called after each match, from any goroutine; may be nil
}

// Result is how a tournament went.
type Result struct {
	World   string `json:"world"`
	Seed    uint64 `json:"seed"`
	Matches int    `json:"matches"`
	Turns   int    `json:"turns"`
	Policy  string `json:"policy"`
	// Players is the policy and its rivals, best first.
	Players   []Standing `json:"players"`
	Baselines []Standing `json:"baselines"`
}

// Size is how many matches Run plays in all.
func (c Config) Size() int { return c.Matches * (1 + len(c.Baselines)) }

// Validate names the first thing that is wrong.
func (c Config) Validate() error {
	switch {
	case c.Matches < 1 || c.Matches > maxMatches:
		return fmt.Errorf("a tournament has from 1 to %d matches, not %d", maxMatches, c.Matches)
	case c.Turns < 1 || c.Turns > maxTurns:
		return fmt.Errorf("a match has from 1 to %d turns, not %d", maxTurns, c.Turns)
	case c.Workers < 0:
		return fmt.Errorf("the number of workers cannot be %d", c.Workers)
	}
	if _, err := world.New(c.World, c.Seed, game.NewCatalogue(world.Recipes(c.Seed, 1))); err != nil {
		return err
	}
	for _, name := range c.names() {
		if _, err := findEntrant(name); err != nil {
			return err
		}
	}
	return nil
}

func (c Config) names() []string { return slices.Concat([]string{c.Policy}, c.Baselines) }

// Run plays the tournament.
func Run(ctx context.Context, c Config) (Result, error) {
	if err := c.Validate(); err != nil {
		return Result{}, err
	}
	names, scores := c.names(), make([][]score, c.Size())
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(c.Workers, runtime.GOMAXPROCS(0)))
	for i := range scores {
		group.Go(func() (err error) {
			setup := arena.Setup{World: c.World, Seed: c.Seed + uint64(i%c.Matches), Recipes: c.Recipes}
			if scores[i], err = playMatch(ctx, setup, names[i/c.Matches], c.Turns); err == nil && c.Progress != nil {
				c.Progress()
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Result{}, err
	}

	result := Result{World: c.World, Seed: c.Seed, Matches: c.Matches, Turns: c.Turns, Policy: c.Policy, Baselines: []Standing{}}
	for i := range scores[0] {
		result.Players = append(result.Players, standing(scores[:c.Matches], i))
	}
	slices.SortStableFunc(result.Players, func(a, b Standing) int { return cmp.Compare(b.MeanProfit, a.MeanProfit) })
	for matches := range slices.Chunk(scores[c.Matches:], c.Matches) {
		result.Baselines = append(result.Baselines, standing(matches, seat-1))
	}
	return result, nil
}

// playMatch seats the named entrant, and returns each seat's score, by id.
func playMatch(ctx context.Context, setup arena.Setup, name string, turns int) ([]score, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	build, err := findEntrant(name)
	if err != nil {
		return nil, err
	}
	var match *arena.Match
	player := build(setup.Seed, func() world.Conditions { return match.Conditions() })
	if match, err = arena.NewMatch(setup, arena.Guest{ID: seat, Name: name, Player: player}); err != nil {
		return nil, err
	}
	scores := make([]score, len(match.Game.Restaurants()))
	for range turns {
		for i, tally := range match.PlayTurn() {
			scores[i].add(tally)
		}
	}
	return scores, nil
}
