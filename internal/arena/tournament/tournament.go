// Package tournament plays many seeded matches in memory and compares the
// players in pairs. The result depends on the Config alone, not on the number
// of cores.
package tournament

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	// MaxMatches is the most that one player plays in one world.
	MaxMatches = 10_000
	// leastUntilSure matches are played before any are found enough, since a few
	// can give the same profit to policies that differ only now and then.
	leastUntilSure = 8
	maxTurns       = 1000
	// firstCheckedTurn leaves a policy six turns to learn before its forecasts count.
	firstCheckedTurn = 7
)

// Config describes a tournament.
type Config struct {
	World   string
	Spec    *world.Spec // a world of the user's, which World names; nil for a built-in one
	Rivals  []string    // empty for the world's own field
	Seed    uint64      // of the first match; the next has Seed+1
	Matches int
	Turns   int
	Recipes []game.Recipe // nil for a catalogue generated from each match's seed
	// Policy takes our seat among the rivals. It is a player, or LABEL=PLAYER.
	Policy string
	// Baselines each take that seat instead, in matches of their own with the same seeds.
	Baselines []string
	Crews     Crews

	// Limits and AuctionShare bind whoever has our seat, and Settings names them in the result.
	Limits       game.Limits
	AuctionShare *float64 // nil for the default
	Settings     map[string]string

	// Margin, if above zero, ends the tournament as soon as each baseline is better,
	// worse, or within that share of the policy's profit. Matches is then the most to play.
	Margin    float64
	KeepTurns bool // for Series.WriteCSV
	worlds    int  // how many the series has

	Workers  int    // 0 for one on each core
	Progress func() // called after each match, from any goroutine; may be nil
}

// Size is how many matches Run plays at most.
func (c Config) Size() int {
	size := c.Matches * len(c.names())
	if slices.Contains(c.players(), bestFixed) {
		size += heatMatches()
	}
	return size
}

// Validate names the first thing that is wrong.
func (c Config) Validate() error {
	switch {
	case c.Matches < 1 || c.Matches > MaxMatches:
		return fmt.Errorf("a tournament has from 1 to %d matches, not %d", MaxMatches, c.Matches)
	case c.Turns < 1 || c.Turns > maxTurns:
		return fmt.Errorf("a match has from 1 to %d turns, not %d", maxTurns, c.Turns)
	case c.Workers < 0:
		return fmt.Errorf("the number of workers cannot be %d", c.Workers)
	}
	c.Recipes = world.Recipes(c.Seed, 1)
	match, err := arena.NewMatch(c.setup(c.Seed))
	if err != nil {
		return err
	}
	// An oracle that is told half of the truth would flatter whoever beats it.
	onCurve := !slices.ContainsFunc(match.World.Tastes, func(t world.Taste) bool { return t.Rule != world.Curve })
	if slices.Contains(c.players(), "oracle") && (!onCurve || c.World == "contest") {
		return fmt.Errorf("oracle knows only the rule %s, which world %s does not keep to: compare with %s there", world.Curve, c.World, bestFixed)
	}
	for _, name := range c.players() {
		if _, err := c.entrant(context.Background(), name); err != nil && name != bestFixed {
			return err
		}
	}
	return nil
}

func (c Config) names() []string { return slices.Concat([]string{c.Policy}, c.Baselines) }

// players is names without their labels.
func (c Config) players() []string {
	names := c.names()
	for i, name := range names {
		_, names[i] = players.SplitLabel(name)
	}
	return names
}

func (c Config) setup(seed uint64) arena.Setup {
	return arena.Setup{World: c.World, Spec: c.Spec, Rivals: c.Rivals, Seed: seed, Recipes: c.Recipes}
}

// Run plays the tournament. If ctx ends first, the error comes with the result
// of the seeds that all had played, which may be none.
func Run(ctx context.Context, c Config) (Result, error) {
	if err := c.Validate(); err != nil {
		return Result{}, err
	}
	names, rule := c.names(), ""
	for i, name := range names {
		label, player := players.SplitLabel(name)
		if player != bestFixed {
			continue
		}
		if rule == "" {
			var err error
			if rule, err = c.pickBestFixed(ctx); err != nil {
				return Result{}, err
			}
		}
		names[i] = label + "=" + rule
	}
	played, err := c.playEnough(ctx, names)
	if len(played[0]) == 0 || err != nil && ctx.Err() == nil {
		return Result{}, err
	}
	result := c.result(played, rule)
	result.Interrupted = err != nil
	return result, err
}

// playEnough plays all of the matches or, with a margin, those up to the first
// seed at which it is sure. That seed is the same for any size of batch.
func (c Config) playEnough(ctx context.Context, names []string) ([]matches, error) {
	if c.Margin == 0 {
		return c.playAll(ctx, names, c.Seed, c.Matches)
	}
	played := make([]matches, len(names))
	for len(played[0]) < c.Matches {
		batch := min(max(c.workers(), leastUntilSure-len(played[0])), c.Matches-len(played[0]))
		more, err := c.playAll(ctx, names, c.Seed+uint64(len(played[0])), batch)
		for match := range more[0] {
			for i := range played {
				played[i] = append(played[i], more[i][match])
			}
			if len(played[0]) >= leastUntilSure && !slices.ContainsFunc(played[1:], func(m matches) bool { return c.compare(m, played[0]).Verdict == CannotTell }) {
				return played, nil
			}
		}
		if err != nil {
			return played, err
		}
	}
	return played, nil
}

func (c Config) workers() int { return cmp.Or(c.Workers, runtime.GOMAXPROCS(0)) }

// playAll has each entrant play each seed, and returns their matches.
// It goes seed by seed, so that an error leaves whole pairs.
func (c Config) playAll(ctx context.Context, names []string, firstSeed uint64, seeds int) ([]matches, error) {
	played := make([]matches, len(names))
	for i := range played {
		played[i] = make(matches, seeds)
	}
	// Matches that have begun are played out, so that the first error is the same on any number of cores.
	errs := make([]error, seeds*len(names))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(c.workers())
	for job := 0; job < len(errs) && running.Err() == nil; job++ {
		group.Go(func() error {
			entrant, match := job%len(names), job/len(names)
			played[entrant][match], errs[job] = c.playMatch(ctx, firstSeed+uint64(match), names[entrant])
			if errs[job] == nil && c.Progress != nil {
				c.Progress()
			}
			return errs[job]
		})
	}
	_ = group.Wait() // its error is among errs
	whole := seeds
	for _, scores := range played {
		if missing := slices.IndexFunc(scores, func(s []score) bool { return s == nil }); missing >= 0 {
			whole = min(whole, missing)
		}
	}
	for i := range played {
		played[i] = played[i][:whole]
	}
	if whole == seeds {
		return played, nil
	}
	// Ctrl-C also ends a policy's process, which is no fault of its own.
	return played, cmp.Or(ctx.Err(), cmp.Or(errs...))
}

// playMatch seats the named entrant, and returns each seat's score, by id.
func (c Config) playMatch(ctx context.Context, seed uint64, entrant string) ([]score, error) {
	label, name := players.SplitLabel(entrant)
	build, err := c.entrant(ctx, name)
	if err != nil {
		return nil, err
	}
	var match *arena.Match
	player := build(seed, func() *arena.Match { return match })
	guest := arena.Guest{ID: seat, Name: label, Player: player, Limits: c.Limits, AuctionShare: c.AuctionShare}
	if match, err = arena.NewMatch(c.setup(seed), guest); err != nil {
		return nil, err
	}
	defer match.Close()
	defer context.AfterFunc(ctx, match.Close)() // so that Ctrl-C does not wait for a program that hangs
	scores := make([]score, len(match.Game.Restaurants()))
	for turn := 1; turn <= c.Turns; turn++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		tallies := match.PlayTurn()
		for i, tally := range tallies {
			scores[i].add(tally)
			if c.KeepTurns {
				restaurant, _ := match.Game.Restaurant(tally.ID)
				scores[i].keep(tally, restaurant.Menu)
			}
		}
		if policy, ok := player.(forecaster); ok {
			scores[seat-1].audit(policy, tallies[seat-1], turn)
		}
		if err := match.Err(); err != nil {
			return nil, fmt.Errorf("world %s, seed %d, turn %d: %w", c.World, seed, turn, err)
		}
	}
	if spender, ok := player.(Spender); ok {
		scores[seat-1].tokens, scores[seat-1].cost = spender.Spent()
	}
	markWinner(scores)
	return scores, nil
}
