package agents

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/guard"
	"github.com/brigata-di-cucina/cucina/internal/state"
)

const (
	chefFirstPause   = 100 * time.Millisecond
	chefLongestPause = 2 * time.Second
	// chefPatience is the most that one attempt may take, well short of a stall.
	chefPatience = actor.StallLimit / 2
)

// stockChanged tells the Chef that Magazzini has traded since the auction.
type stockChanged struct{}

// chefRetry wakes the Chef for another attempt, unless a later one has begun.
type chefRetry struct{ attempt int }

// chef bids and sets the menu. It sends the engine's choice at once, and only
// then asks the model for edits.
type chef struct {
	member
	notebook *chefNotebook // outlives a restart

	orders        directive
	attempt       int
	pauses        *backoff.ExponentialBackOff
	bidCut        bool // the engine's bid was sent smaller than planned, to fit the budget
	budgetChecked bool // the bid has been checked against a balance read in this auction
	stockReads    int
	lastWon       game.Stock // at the latest of them
	// redo is set when what the board shows as done must be done again, and is
	// the source to record for it.
	redo game.Source
	// engineMenu is the policy's menu for the stock, kept because it takes a
	// search to find, and menuEdits is what the model made of it, if anything.
	engineMenu game.Menu
	menuEdits  *chefMenuEdits
}

func newChef() func(member) actor.Handler {
	notebook := &chefNotebook{}
	return func(m member) actor.Handler {
		pauses := &backoff.ExponentialBackOff{InitialInterval: chefFirstPause, Multiplier: 2, MaxInterval: chefLongestPause}
		return &chef{member: m, notebook: notebook, pauses: pauses}
	}
}

func (c *chef) Handle(_ context.Context, message any) {
	switch message := message.(type) {
	case directive:
		c.follow(message)
	case stockChanged:
		if c.orders.view.Phase == game.Waiting {
			c.redo = game.FromRules
			c.work()
		}
	case chefRetry:
		if message.attempt == c.attempt {
			c.work()
		}
	case chefProposal:
		message.verdict <- c.consider(message)
	case chefReview:
		c.keepReview(message)
	}
}

func (c *chef) follow(orders directive) {
	if orders.view.Round != c.orders.view.Round || orders.view.Phase != c.orders.view.Phase {
		c.stockReads, c.lastWon, c.redo, c.engineMenu, c.menuEdits = 0, nil, "", nil, nil
		c.bidCut, c.budgetChecked = false, false
	}
	c.orders = orders
	c.pauses.Reset()
	c.work()
}

// work does whatever is still due in this phase. Bids and menus replace the
// earlier ones, so it is safe to repeat after a lost reply.
func (c *chef) work() {
	c.attempt++
	view, ok := c.current()
	if !ok {
		return
	}
	ctx, cancel := context.WithTimeout(c.orders.ctx, chefPatience)
	defer cancel()

	var faults []error
	switch c.orders.view.Phase {
	case game.ClosedBid:
		faults = append(faults, c.bid(ctx, view), c.insure(ctx, view), c.checkBudget(ctx))
	case game.Waiting:
		faults = append(faults, c.chooseMenu(ctx, view))
	}
	if slices.ContainsFunc(faults, worthRepeating) {
		c.retryLater()
	}
	c.consult()
}

func (c *chef) retryLater() {
	c.self.After(c.orders.ctx, c.Settings.Get().Game.Scale(c.pauses.NextBackOff()), chefRetry{c.attempt})
}

// current returns the board, if the latest directive still stands.
func (c *chef) current() (state.View, bool) {
	view := c.Board.View()
	return view, c.orders.ctx != nil && c.orders.ctx.Err() == nil &&
		view.Round == c.orders.view.Round && view.Plan != nil && view.Policy != nil
}

func (c *chef) source() game.Source { return cmp.Or(c.redo, game.FromRules) }

func (c *chef) send(ctx context.Context, source game.Source, call game.Call) error {
	_, err := c.Guard.Do(ctx, guard.Request{Agent: game.Chef, Source: source, Call: call})
	return err
}
