// Package board is the kitchen's whiteboard: the latest known facts, which
// the crew, the guard and the console all read. It lives in memory, so play
// goes on when the database does not.
package board

import (
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// View is the board at one instant. Its maps and slices are shared between
// readers: replace them, never write into them.
type View struct {
	game.Moment
	// Round counts the turns this restaurant has played. It tells one turn
	// from the next even while the server's turn id is only a guess.
	Round int
	// Unsure means that events may have been missed, so the Moment is a guess.
	Unsure bool

	Connected     bool
	LastHeartbeat time.Time // or any other sign of life on the stream

	Catalogue   *game.Catalogue // empty until the recipes are read, never nil
	Me          game.Restaurant
	Restaurants []game.Restaurant
	Market      []game.MarketEntry // the open entries
	Policy      strategy.Policy    // nil until this turn is planned
	LastSummary *game.Summary      // nil until a turn of this match has ended

	Tally
}

// Tally is what has been done in the current turn. It is checkpointed, so that
// nothing is done twice after a restart.
type Tally struct {
	Opening      *int            `json:"opening,omitempty"` // the balance, stipend included
	Plan         *strategy.Plan  `json:"plan,omitempty"`
	Bids         []game.Bid      `json:"bids,omitempty"` // as the server accepted them
	Won          game.Stock      `json:"won,omitempty"`
	Menu         game.Menu       `json:"menu,omitempty"` // as the server accepted it
	MenuFinal    bool            `json:"menu_final"`     // chosen for the stock won
	Forecast     game.Forecast   `json:"forecast"`       // for the latest bids and menu
	Opened       bool            `json:"opened"`
	Trades       []game.Trade    `json:"trades,omitempty"`
	Withdrawn    int             `json:"withdrawn,omitempty"` // entries of ours, whose stock may have come back
	Edits        []game.Edit     `json:"edits,omitempty"`
	Conversation json.RawMessage `json:"conversation,omitempty"` // the Chef's
}

// Board is safe for concurrent use.
type Board struct {
	mu        sync.RWMutex
	view      View
	tickets   []game.Ticket
	customers map[int]bool
	balanceAt time.Time // when Me.Balance last changed
	changed   chan struct{}
}

// New returns an empty board for a restaurant.
func New(teamID int) *Board {
	return &Board{
		view:      View{Catalogue: game.NewCatalogue(nil), Me: game.Restaurant{ID: teamID}},
		customers: map[int]bool{},
		changed:   make(chan struct{}),
	}
}

// View returns the board as it stands.
func (b *Board) View() View {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.view
}

// Moment returns the current match, turn and phase.
func (b *Board) Moment() game.Moment {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.view.Moment
}

// Balance is for showing: the balance as last read, and what customers have
// paid since. Service has no requests to spare for reading it after each dish.
func (b *Board) Balance() int {
	b.mu.RLock()
	defer b.mu.RUnlock()
	balance := b.view.Me.Balance
	for _, ticket := range b.tickets {
		// A dish that was ready before the reading may be in it already.
		if ticket.State == game.TicketServed && ticket.ReadyAt.After(b.balanceAt) {
			balance += ticket.Price
		}
	}
	return balance
}

// Update edits the board. Edit runs under a lock: it must be quick, and must
// not log or use the board. A new Round starts with a clean tally and no tickets.
func (b *Board) Update(edit func(*View)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	round, balance := b.view.Round, b.view.Me.Balance
	edit(&b.view)
	if b.view.Me.Balance != balance {
		b.balanceAt = time.Now()
	}
	if b.view.Round != round {
		b.view.Tally, b.view.Policy, b.view.Market = Tally{}, nil, nil
		b.tickets, b.customers = nil, map[int]bool{}
	}
	b.announce()
}

// UpdateRound is Update for work that belongs to one round. It does nothing
// once that round is over.
func (b *Board) UpdateRound(round int, edit func(*View)) {
	b.Update(func(v *View) {
		if v.Round == round {
			edit(v)
		}
	})
}

// Changed returns a channel that is closed at the board's next change.
func (b *Board) Changed() <-chan struct{} {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.changed
}

func (b *Board) announce() {
	close(b.changed)
	b.changed = make(chan struct{})
}

// Tickets returns the current turn's tickets in order of arrival.
func (b *Board) Tickets() []game.Ticket {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return slices.Clone(b.tickets)
}

// PinTicket adds a ticket of the given round, or replaces its earlier version.
func (b *Board) PinTicket(round int, ticket game.Ticket) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.view.Round != round {
		return
	}
	i, found := slices.BinarySearchFunc(b.tickets, ticket.Number, func(t game.Ticket, number int) int {
		return t.Number - number
	})
	if found {
		b.tickets[i] = ticket
	} else {
		b.tickets = slices.Insert(b.tickets, i, ticket)
	}
	b.announce()
}

// AddCustomers notes the customer ids that the server has given us this turn.
func (b *Board) AddCustomers(meals []game.Meal) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, meal := range meals {
		b.customers[meal.CustomerID] = true
	}
}

// HasCustomer reports whether the server gave us this customer id this turn.
func (b *Board) HasCustomer(id int) bool {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.customers[id]
}
