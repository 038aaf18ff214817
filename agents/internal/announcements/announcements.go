// Package announcements reads what the organisers say into rules. Its model is the
// Stagista's, and has no tools. Only limits can come of an announcement, and each
// must rest on words that the organisers wrote.
package announcements

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Soul is the built-in system prompt.
//
//go:embed soul.md
var Soul string

// Name is the reader's name in health, and that of its prompt's file.
const Name = "announcements"

const (
	maxUnread = 40
	maxRules  = 100
	// maxTries is how often one announcement may fail, so that it cannot hold up those behind it for good.
	maxTries = 3
)

// Reader reads announcements. What it has yet to read is on the board, and so outlives a restart.
type Reader struct {
	agent.Base
	Announced state.Writer[state.Announced]
	Model     *llm.Client
	Soul      func() string

	// Restaurants brings the board's list up to date, since a rival may have just joined or changed its name.
	Restaurants func(context.Context) error
	// Propose lays rules before the operator.
	Propose func(game.Rules)
}

// New returns the reader's actor.
func New(r Reader) *actor.Actor[game.Announcement] {
	return actor.New(Name, func(self *actor.Life) func(game.Announcement) {
		readUnread := func() (_ struct{}, err error) {
			self.Work(func() { err = r.ReadUnread(self.Ctx) }) // a game in lockstep waits for the reading, and not for the pauses
			return struct{}{}, err
		}
		self.Watch(func() {
			for r.Board.Await(self.Ctx, func(v state.View) bool { return v.Playing && v.HasRecipes() && len(v.Announced.Unread) > 0 }) {
				pauses := &backoff.ExponentialBackOff{InitialInterval: r.Scale(time.Second), Multiplier: 2, MaxInterval: r.Scale(15 * time.Second)}
				_, _ = backoff.Retry(self.Ctx, readUnread, backoff.WithBackOff(pauses))
			}
		})
		return r.Hear
	})
}

func (r Reader) wanted() bool {
	return r.Model.EnabledFor(game.Stagista) && r.Settings.Get().Announcements != config.ShowAnnouncements
}

// Hear queues an announcement, unless it is only to be shown.
func (r Reader) Hear(heard game.Announcement) {
	if r.wanted() {
		r.Announced.InMatch(heard.Match, func(now *state.Announced) {
			now.Unread = latest(append(slices.Clip(now.Unread), heard), maxUnread)
		})
	}
}

// ReadUnread reads the queue in order, as a later announcement may change an earlier
// one. After an error it is worth calling again.
func (r Reader) ReadUnread(ctx context.Context) error {
	for {
		unread := r.Board.View().Announced.Unread
		if len(unread) == 0 {
			return nil
		}
		heard := unread[0]
		rules, err := r.read(ctx, heard)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, llm.ErrBudget), errors.Is(err, llm.ErrUnavailable), errors.Is(err, errNoNames):
			return err // the model was not asked, so this is no try
		case err != nil && heard.Tries+1 < maxTries:
			r.edit(heard, func(now *state.Announced) {
				now.Unread = slices.Clone(now.Unread)
				now.Unread[0].Tries++
			})
			return err
		case err != nil:
			r.Decided("read_announcement", game.FromFallback, "it is only shown: "+llm.Clip(err.Error(), 300))
			r.Log.Warn("announcement_not_read", zap.Error(err))
		}
		r.settle(heard, rules)
	}
}

var errNoNames = errors.New("the rivals' names cannot be read")

func (r Reader) read(ctx context.Context, heard game.Announcement) (game.Rules, error) {
	if !r.wanted() {
		return nil, nil
	}
	others := rivalsWords(r.Board.View(), heard)
	if err := r.Restaurants(ctx); err != nil && len(r.Board.View().Restaurants) == 0 {
		return nil, fmt.Errorf("%w: %w", errNoNames, err)
	}
	view := r.Board.View()
	heard.Text = mask(heard.Text, append(others, rivalsWords(view, heard)...))
	rules, faults, err := reading{heard, view.Catalogue, view.Announced.Rules}.ask(ctx, r.Model, r.Soul())
	switch {
	case err != nil:
		return nil, err
	case faults != nil:
		r.Log.Warn("announcement_misread", zap.Error(faults))
		r.Decided("read_announcement", game.FromFallback, fmt.Sprintf("new rules: %d; not used: %s", len(rules), llm.Clip(faults.Error(), 600)))
	default:
		r.Decided("read_announcement", game.FromModel, fmt.Sprintf("new rules: %d", len(rules)))
	}
	return rules, nil
}

// settle takes an announcement off the queue, and has its rules followed or proposed.
func (r Reader) settle(heard game.Announcement, rules game.Rules) {
	view := r.Board.View()
	// Lifting a rule that was never confirmed changes nothing, so nobody need be asked.
	_, matters := view.Announced.Rules.FirstDifference(view.Turn, slices.Concat(view.Announced.Rules, rules))
	asks := matters && r.Settings.Get().Announcements != config.FollowAnnouncements
	kept := slices.Clone(rules)
	for i := range kept {
		kept[i].Idle = asks
	}
	r.edit(heard, func(now *state.Announced) {
		current := slices.DeleteFunc(slices.Clone(now.Rules), func(rule game.Rule) bool { return rule.Over(view.Turn) })
		now.Rules, now.Unread = latest(append(current, kept...), maxRules), now.Unread[1:]
	})
	switch {
	case view.Match != heard.Match:
	case asks:
		r.Log.Warn("rules_proposed", zap.Stringer("rules", rules))
		r.Propose(rules)
	case matters:
		r.Log.Warn("rules_followed", zap.Stringer("rules", rules))
		whole, _ := json.Marshal(rules) // strings and integers
		r.Record(record.Step{
			Action: record.RulesAction, Source: game.FromModel, Arguments: whole, Outcome: record.Done,
			Detail: fmt.Sprintf("Following the organisers' announcement: %s. `cucina unset %s` undoes it.", rules, strings.Join(rules.Settings(), " ")),
		})
	}
}

// edit changes the board, if the announcement is still the first in the queue.
func (r Reader) edit(heard game.Announcement, change func(*state.Announced)) {
	r.Announced.Update(func(now *state.Announced) {
		if len(now.Unread) > 0 && now.Unread[0] == heard {
			change(now)
		}
	})
}

func latest[S ~[]T, T any](items S, most int) S { return items[max(len(items)-most, 0):] }
