// Package chef bids and sets the menu. It sends the engine's choice at once, and
// only then asks the model for edits. Before the auction, the model may question
// the engine and propose a menu to it.
package chef

import (
	"cmp"
	"context"
	_ "embed"
	"slices"

	"github.com/cenkalti/backoff/v5"

	"github.com/brigata-di-cucina/cucina/agents/internal/agent"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// Soul is the built-in system prompt.
//
//go:embed soul.md
var Soul string

// patience is the most that one attempt may take, well short of a stall.
const patience = actor.StallLimit / 2

// Options is what the Chef works with.
type Options struct {
	Adviser
	Game  *state.Reader
	Guard *guard.Guard

	MenuReady func()
}

// Message is what the Chef takes.
type Message interface{ deliver(*chef) }

// Directive tells the Chef to look at the board, and do what is due.
type Directive struct{}

// StockChanged says that Magazzini has traded since the auction.
type StockChanged struct{}

func (Directive) deliver(c *chef) { c.follow() }

func (StockChanged) deliver(c *chef) {
	if c.phase.name == game.Waiting {
		c.phase.redo = game.FromRules
		c.work()
	}
}

// New returns the Chef's actor.
func New(options Options) *actor.Actor[Message] {
	return actor.New(string(options.Name), func(self *actor.Life) func(Message) {
		c := &chef{Options: options, self: self}
		c.follow()
		return func(m Message) { m.deliver(c) }
	})
}

type chef struct {
	Options
	self    *actor.Life
	phase   phase
	attempt int
	turn    tracing.Span
}

// phase is what the Chef keeps in mind until the game moves on.
type phase struct {
	round   int
	name    game.Phase
	ctx     context.Context
	pauses  *backoff.ExponentialBackOff
	retries int

	budgetChecked bool // the bid has been checked against a balance read in this auction
	settled       bool // that reading showed stock, so the auction is over
	menuChecked   bool // this Chef has saved the menu, or seen it on the server
	stockReads    int
	lastWon       game.Stock // at the latest of them
	// redo is set when what the board shows as done must be done again, and is
	// the source to record for it.
	redo game.Source
	edit *edit // what the model made of the menu, if anything

	refusals  map[game.Tool]refusals
	searching bool // probes are out, and nothing else may be sent
}

func (c *chef) follow() {
	view := c.Board.View()
	if !view.Playing || view.Policy == nil {
		return
	}
	if view.Round != c.phase.round || view.Phase != c.phase.name {
		c.phase = phase{round: view.Round, name: view.Phase, ctx: c.trace(view), refusals: map[game.Tool]refusals{}}
	}
	if view.Bids == nil && !view.MenuFinal {
		c.choose(func(now *state.Choices) { now.Forecast = view.Plan.Forecast })
	}
	c.phase.pauses = c.Pauses()
	c.work()
}

// work does whatever is still due in this phase. Bids and menus replace the
// earlier ones, so it is safe to repeat after a refusal or a lost reply.
func (c *chef) work() {
	c.attempt++
	var steps []func(context.Context, state.View) error
	switch c.phase.name {
	case game.ClosedBid:
		steps = append(steps, c.bid, c.saveProvisionalMenu, c.checkBudget)
	case game.Waiting:
		steps = append(steps, c.chooseMenu)
	}
	ctx, cancel := context.WithTimeout(c.phase.ctx, patience)
	defer cancel()
	var faults []error
	for _, step := range steps {
		if view, ok := c.current(); ok {
			faults = append(faults, step(ctx, view))
		}
	}
	if slices.ContainsFunc(faults, agent.WorthRepeating) {
		c.retryLater()
	}
	c.consult()
}

// lockstepRetries bounds the retries in a phase of a game that waits for us, which
// would otherwise stand still for a call that can never succeed. It leaves room for every search.
const lockstepRetries = 30

func (c *chef) retryLater() {
	if c.phase.retries++; c.phase.retries > lockstepRetries && c.Board.View().Lockstep {
		return
	}
	attempt := c.attempt
	c.self.After(c.phase.ctx, c.phase.pauses.NextBackOff(), func() {
		if c.attempt == attempt {
			c.work()
		}
	})
}

// current returns the board, and whether the Chef may act on it. While the limits
// are newer than the plan it may not, and the Patron's next directive is on its way.
func (c *chef) current() (state.View, bool) {
	view := c.Board.View()
	return view, c.phase.ctx.Err() == nil && view.Round == c.phase.round && view.Planned() && !c.phase.searching
}

// choose writes on the board, unless this Chef has been replaced.
func (c *chef) choose(edit func(*state.Choices)) {
	if c.self.Ctx.Err() == nil {
		c.Choices.InRound(c.phase.round, edit)
	}
}

// send makes one of the engine's calls.
func (c *chef) send(ctx context.Context, call game.Call) error {
	_, err := c.Guard.Do(ctx, guard.Request{Agent: c.Name, Source: cmp.Or(c.phase.redo, game.FromRules), Call: call})
	c.countRefusal(call, err)
	return err
}
