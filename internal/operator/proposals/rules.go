package proposals

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// Announce has announced rules wait for Confirm. They wait on the board, whose checkpoint takes them through a restart.
func (d *Desk) Announce(rules game.Rules) {
	d.options.Announced.Update(func(now *state.Announced) { now.Waiting = append(slices.Clip(now.Waiting), rules) })
}

func (d *Desk) withdraw(rules game.Rules) {
	if len(rules) > 0 {
		d.options.Announced.Update(func(now *state.Announced) {
			now.Waiting = slices.DeleteFunc(slices.Clone(now.Waiting), func(waiting game.Rules) bool { return slices.Equal(waiting, rules) })
		})
	}
}

// Serve keeps a proposal for each announcement that waits, and prices it again
// whenever a plan is made, until ctx ends.
func (d *Desk) Serve(ctx context.Context) error {
	for {
		seen := d.proposeAnnounced(ctx)
		if !d.options.Board.Await(ctx, func(v state.View) bool {
			return v.Snapshot != seen.Snapshot || !slices.EqualFunc(v.Announced.Waiting, seen.Announced.Waiting, slices.Equal)
		}) {
			return ctx.Err()
		}
	}
}

func (d *Desk) proposeAnnounced(ctx context.Context) (seen state.View) {
	d.acting.Lock()
	defer d.acting.Unlock()
	seen = d.options.Board.View()
	for _, rules := range seen.Announced.Waiting {
		if _, err := d.propose(ctx, Request{From: FromAnnouncement, Rules: rules}); !errors.Is(err, errNoChange) {
			continue
		}
		d.withdraw(rules)
		for _, p := range d.Waiting() {
			if slices.Equal(p.Rules, rules) {
				p.State, p.Result = Lapsed, []string{"These rules have ended, or later ones have replaced them."}
				d.put(p)
			}
		}
	}
	return seen
}

// follow previews announced rules, or has them take hold.
func (d *Desk) follow(rules game.Rules, commit bool) (outcome Outcome) {
	view := d.options.Board.View()
	followed := following(view.Announced.Rules, rules)
	turn, matters := view.Announced.Rules.FirstDifference(view.Turn, followed)
	if !matters {
		return Outcome{}
	}
	outcome.Effect = "to follow " + rules.String()
	for _, rule := range rules {
		outcome.Preview = append(outcome.Preview, fmt.Sprintf("%s, as announced: %q", rule, rule.Words))
		if rule.Fine > 0 {
			outcome.Preview = append(outcome.Preview, fmt.Sprintf("The fine for breaking it is %s.", humanize.Comma(int64(rule.Fine))))
		}
	}
	if before, after, ok := price(view, followed, turn); ok {
		outcome.ProfitBefore, outcome.ProfitAfter = &before, &after
		outcome.Preview = append(outcome.Preview, fmt.Sprintf("The forecast profit of a turn goes from %s to %s, not counting any fine for a breach.",
			humanize.Comma(int64(before)), humanize.Comma(int64(after))))
	}
	if commit {
		d.options.Announced.InMatch(view.Match, func(now *state.Announced) { now.Rules = following(now.Rules, rules) })
		outcome.Preview = append(outcome.Preview, fmt.Sprintf("`cucina unset %s` undoes it.", strings.Join(rules.Settings(), " ")))
		whole, _ := json.Marshal(rules) // strings and integers
		d.options.Journal.Add(record.Step{
			Moment: view.Moment, At: time.Now(), Agent: game.Operator, Source: game.FromPerson, Action: record.RulesAction,
			Arguments: whole, Outcome: record.Done, Detail: "Following the organisers' announcement: " + rules.String() + ".",
		})
	}
	return outcome
}

// following returns the known rules with some of them followed. Each keeps its
// place, so that confirming an old rule cannot undo a later one.
func following(known, rules game.Rules) game.Rules {
	known = slices.Clone(known)
	for _, rule := range rules {
		if i := slices.IndexFunc(known, func(old game.Rule) bool { old.Idle = false; return old == rule }); i >= 0 {
			known[i].Idle = false
		}
	}
	return known
}

// price forecasts the latest plan's turn under the limits of a later one, as they are and with other rules.
func price(view state.View, rules game.Rules, turn int) (before, after int, ok bool) {
	if view.Snapshot == nil {
		return 0, 0, false
	}
	snapshot := *view.Snapshot
	view.Turn = turn
	snapshot.Limits, snapshot.Proposal = view.LimitsUnder(view.Operator.Bounds), nil
	view.Announced.Rules = rules
	c, err := strategy.WhatIf(snapshot, strategy.Change{Limits: new(view.LimitsUnder(view.Operator.Bounds))})
	return int(math.Round(c.Before.Forecast.Profit())), int(math.Round(c.After.Forecast.Profit())), err == nil
}
