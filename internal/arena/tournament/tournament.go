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
	maxMatches = 10_000
	maxTurns   = 1000
	// firstCheckedTurn leaves a policy six turns to learn before its forecasts count.
	firstCheckedTurn = 7
	mostWarnings     = 10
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
	// Interrupted is whether it was stopped early. Matches counts those that all had played.
	Interrupted bool `json:"interrupted,omitempty"`
	// Leads is whether the policy's mean profit is above every rival's.
	Leads bool `json:"leads"`
	// Warnings is the first few different ones that the policy's plans gave.
	Warnings []string `json:"warnings,omitempty"`
	// PerMatch is what our seat made in each match, under the policy and each baseline.
	PerMatch []MatchProfit `json:"per_match"`
	// Players is the policy and its rivals, best first.
	Players   []Standing `json:"players"`
	Baselines []Standing `json:"baselines"`
}

// MatchProfit is one player's profit in one match.
type MatchProfit struct {
	Seed   uint64 `json:"seed"`
	Name   string `json:"name"`
	Profit int    `json:"profit"`
}

// Size is how many matches Run plays in all.
func (c Config) Size() int {
	size := c.Matches * len(c.names())
	if slices.Contains(c.names(), bestFixed) {
		size += heatMatches()
	}
	return size
}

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
	c.Recipes = world.Recipes(c.Seed, 1)
	match, err := arena.NewMatch(c.setup(c.Seed))
	if err != nil {
		return err
	}
	// An oracle that is told half of the truth would flatter whoever beats it.
	onCurve := !slices.ContainsFunc(match.World.Tastes, func(t world.Taste) bool { return t.Rule != world.Curve })
	if slices.Contains(c.names(), "oracle") && (!onCurve || c.World == "contest") {
		return fmt.Errorf("oracle knows only the rule %s, which world %s does not keep to: compare with %s there", world.Curve, c.World, bestFixed)
	}
	for _, name := range c.names() {
		if _, err := findEntrant(name); err != nil && name != bestFixed {
			return err
		}
	}
	return nil
}

func (c Config) names() []string { return slices.Concat([]string{c.Policy}, c.Baselines) }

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
		if name != bestFixed {
			continue
		}
		if rule == "" {
			var err error
			if rule, err = c.pickBestFixed(ctx); err != nil {
				return Result{}, err
			}
		}
		names[i] = rule
	}
	played, err := c.playAll(ctx, names, c.Seed, c.Matches)
	if len(played[0]) == 0 || err != nil && ctx.Err() == nil {
		return Result{}, err
	}
	return c.result(played, rule), err
}

// result sums up the scores, which are by entrant, then seed, then seat.
func (c Config) result(played [][][]score, rule string) Result {
	r := Result{World: c.World, Seed: c.Seed, Matches: len(played[0]), Turns: c.Turns, Policy: c.Policy}
	r.Interrupted = r.Matches < c.Matches
	ours, profits := make([]Standing, len(played)), make([][]float64, len(played))
	for i, name := range c.names() {
		for match, scores := range played[i] {
			r.PerMatch = append(r.PerMatch, MatchProfit{c.Seed + uint64(match), name, scores[seat-1].profit})
			profits[i] = append(profits[i], float64(scores[seat-1].profit))
		}
		ours[i] = standing(played[i], seat-1)
		if ours[i].Name = name; name == bestFixed {
			ours[i].Rule = rule
		}
		if i > 0 {
			ours[i].Comparison = compare(profits[i], profits[0])
		}
	}
	r.Players, r.Baselines, r.Leads = []Standing{ours[0]}, ours[1:], true
	for i := seat; i < len(played[0][0]); i++ {
		rival := standing(played[0], i)
		r.Players, r.Leads = append(r.Players, rival), r.Leads && ours[0].MeanProfit > rival.MeanProfit
	}
	slices.SortStableFunc(r.Players, func(a, b Standing) int { return cmp.Compare(b.MeanProfit, a.MeanProfit) })
	for _, scores := range played[0] {
		r.Warnings = addWarnings(r.Warnings, scores[seat-1].warnings)
	}
	return r
}

func addWarnings(kept, more []string) []string {
	for _, warning := range more {
		if len(kept) < mostWarnings && !slices.Contains(kept, warning) {
			kept = append(kept, warning)
		}
	}
	return kept
}

// playAll has each entrant play each seed, and returns the scores by entrant,
// then seed, then seat. It goes seed by seed, so that an error leaves whole pairs.
func (c Config) playAll(ctx context.Context, names []string, firstSeed uint64, matches int) ([][][]score, error) {
	played := make([][][]score, len(names))
	for i := range played {
		played[i] = make([][]score, matches)
	}
	// Matches that have begun are played out, so that the first error is the same on any number of cores.
	errs := make([]error, matches*len(names))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(c.Workers, runtime.GOMAXPROCS(0)))
	for job := 0; job < len(errs) && running.Err() == nil; job++ {
		group.Go(func() error {
			entrant, match := job%len(names), job/len(names)
			played[entrant][match], errs[job] = playMatch(ctx, c.setup(firstSeed+uint64(match)), names[entrant], c.Turns)
			if errs[job] == nil && c.Progress != nil {
				c.Progress()
			}
			return errs[job]
		})
	}
	_ = group.Wait() // its error is among errs
	whole := matches
	for _, scores := range played {
		if missing := slices.IndexFunc(scores, func(s []score) bool { return s == nil }); missing >= 0 {
			whole = min(whole, missing)
		}
	}
	for i := range played {
		played[i] = played[i][:whole]
	}
	if whole == matches {
		return played, nil
	}
	// Ctrl-C also ends a policy's process, which is no fault of its own.
	return played, cmp.Or(ctx.Err(), cmp.Or(errs...))
}

// playMatch seats the named entrant, and returns each seat's score, by id.
func playMatch(ctx context.Context, setup arena.Setup, name string, turns int) ([]score, error) {
	build, err := findEntrant(name)
	if err != nil {
		return nil, err
	}
	var match *arena.Match
	player := build(setup.Seed, func() world.Conditions { return match.Conditions() })
	if match, err = arena.NewMatch(setup, arena.Guest{ID: seat, Name: name, Player: player}); err != nil {
		return nil, err
	}
	defer match.Close()
	defer context.AfterFunc(ctx, match.Close)() // so that Ctrl-C does not wait for a program that hangs
	scores := make([]score, len(match.Game.Restaurants()))
	for turn := 1; turn <= turns; turn++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		tallies := match.PlayTurn()
		for i, tally := range tallies {
			scores[i].add(tally)
		}
		if policy, ok := player.(*players.Policy); ok {
			scores[seat-1].audit(policy, tallies[seat-1], turn)
		}
		if err := match.Err(); err != nil {
			return nil, fmt.Errorf("world %s, seed %d, turn %d: %w", setup.World, setup.Seed, turn, err)
		}
	}
	return scores, nil
}
