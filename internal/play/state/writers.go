package state

import (
	"maps"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// State is the board with all of its writers. Only the wiring holds it, and
// hands each writer to its one owner.
type State struct {
	*Board
	Position      Writer[Position]                 // for the router
	Calls         CallWriter                       // for the guard
	Learnt        Writer[Learnt]                   // for the guard
	Planning      Writer[Planning]                 // for the Patron
	Choices       Writer[Choices]                  // for the Chef
	Notes         Writer[[]record.Note]            // for the Chef
	Reviews       Writer[[]Review]                 // for the Chef
	Announced     Writer[Announced]                // for the announcements' reader
	Conversations Writer[map[int][]record.Message] // for the PR
	Summary       Writer[*game.Summary]            // for the Evaluator
	Intolerances  Writer[[]record.Intolerance]     // for the Brigata
	Service       TicketWriter                     // for the Brigata
}

// New returns an empty state for a restaurant.
func New(teamID int) *State {
	b := &Board{changed: make(chan struct{}), view: View{Server: unknownServer(teamID)}}
	b.beginRound()
	b.renewPlay()
	b.view.Play.judge(&b.view, b.service)
	return &State{
		Board:         b,
		Position:      writer(b, func(v *View) *Position { return &v.Position }),
		Calls:         CallWriter{b},
		Learnt:        Writer[Learnt]{board: b, part: func(v *View) *Learnt { return &v.Learnt }, then: mergeLimits},
		Planning:      writer(b, func(v *View) *Planning { return &v.Planning }),
		Choices:       writer(b, func(v *View) *Choices { return &v.Choices }),
		Notes:         writer(b, func(v *View) *[]record.Note { return &v.Notes }),
		Reviews:       writer(b, func(v *View) *[]Review { return &v.Reviews }),
		Announced:     Writer[Announced]{board: b, part: func(v *View) *Announced { return &v.Announced }, then: mergeLimits},
		Conversations: writer(b, func(v *View) *map[int][]record.Message { return &v.Conversations }),
		Summary:       writer(b, func(v *View) **game.Summary { return &v.LastSummary }),
		Intolerances:  writer(b, func(v *View) *[]record.Intolerance { return &v.Intolerances }),
		Service:       TicketWriter{b},
	}
}

// Load writes any part, to set the scene before its writer starts.
func (s *State) Load(edit func(*View)) { s.update(edit) }

// SetOperator posts what the operator's settings say about play.
func (s *State) SetOperator(settings config.Settings) {
	s.update(func(v *View) {
		v.Operator = Operator{Bounds: settings.Bounds, Paused: settings.Paused}
		mergeLimits(v)
	})
}

func mergeLimits(v *View) { v.Limits = v.LimitsUnder(v.Operator.Bounds) }

// Writer is the right to change one part of the board. An edit runs under a
// lock: it must be quick, and must not log or use the board.
type Writer[Part any] struct {
	board *Board
	part  func(*View) *Part
	then  func(*View)
}

func writer[Part any](b *Board, part func(*View) *Part) Writer[Part] {
	return Writer[Part]{board: b, part: part, then: func(*View) {}}
}

// Update edits the part. A new Round starts with a clean tally and no tickets,
// and a new Match with an empty board.
func (w Writer[Part]) Update(edit func(*Part)) { w.updateIf(func(*View) bool { return true }, edit) }

// InRound is Update for work that belongs to one round. It does nothing once
// that round is over.
func (w Writer[Part]) InRound(round int, edit func(*Part)) {
	w.updateIf(func(v *View) bool { return v.Round == round }, edit)
}

// InMatch is Update for work that belongs to one match.
func (w Writer[Part]) InMatch(match string, edit func(*Part)) {
	w.updateIf(func(v *View) bool { return v.Match == match }, edit)
}

func (w Writer[Part]) updateIf(current func(*View) bool, edit func(*Part)) {
	w.board.update(func(v *View) {
		if current(v) {
			edit(w.part(v))
			w.then(v)
		}
	})
}

func (b *Board) inRound(round int, edit func(*View)) {
	b.update(func(v *View) {
		if v.Round == round {
			edit(v)
		}
	})
}

// CallWriter writes down what became of calls, each in the round that it was made in.
type CallWriter struct{ board *Board }

// Accepted notes a call that the server took. A trade's terms go to Traded.
func (w CallWriter) Accepted(round int, call game.Call, source game.Source) {
	w.board.inRound(round, func(v *View) {
		switch call := call.(type) {
		case game.PlaceBids:
			v.Bids = slices.Clone(call.Bids)
		case game.SaveMenu:
			v.Menu, v.Marks.Menu = slices.Clone(call.Items), menuDigest(call.Items)
			if v.Me.Menu = v.Menu; source != game.FromModel {
				v.RulesMenu = v.Menu
			}
		case game.SetOpen:
			v.Opened, v.Me.Open = v.Opened || call.Open, call.Open
		case game.DeleteEntry:
			v.Withdrawn, v.Market = v.Withdrawn+1, withoutEntry(v.Market, call.EntryID)
		}
	})
}

// BidsLost notes that the server no longer has the round's bids, nor the menu and
// the open door that went with them, so that they are due again.
func (w CallWriter) BidsLost(round int) {
	w.board.inRound(round, func(v *View) { v.Bids, v.Menu, v.RulesMenu, v.Opened = nil, nil, nil, false })
}

// Traded notes a trade that took place.
func (w CallWriter) Traded(round int, trade game.Trade) {
	w.board.inRound(round, func(v *View) {
		v.Trades = append(slices.Clip(v.Trades), trade)
		if !trade.Posted {
			v.Market = withoutEntry(v.Market, trade.EntryID)
		}
	})
}

// Failed notes why a call failed.
func (w CallWriter) Failed(round int, call game.Call, words string) {
	w.board.inRound(round, func(v *View) {
		failures := map[game.Tool]string{}
		maps.Copy(failures, v.Failures)
		failures[call.Tool()], v.Failures = words, failures
		if call.Tool() == game.ToolDeleteEntry { // its reply may only have been lost
			v.Withdrawn++
		}
	})
}

func withoutEntry(market []game.MarketEntry, id int) []game.MarketEntry {
	return slices.DeleteFunc(slices.Clone(market), func(e game.MarketEntry) bool { return e.ID == id })
}

// TicketWriter writes the round's tickets.
type TicketWriter struct{ board *Board }

// Put adds a ticket of the given round, or replaces its earlier version.
func (w TicketWriter) Put(round int, ticket game.Ticket) {
	b := w.board
	b.inRound(round, func(*View) {
		i, found := slices.BinarySearchFunc(b.tickets, ticket.Number, func(t game.Ticket, number int) int {
			return t.Number - number
		})
		if found {
			b.service.add(b.tickets[i], -1)
			b.tickets[i] = ticket
		} else {
			b.tickets = slices.Insert(b.tickets, i, ticket)
		}
		b.service.add(ticket, 1)
	})
}

// AddCustomers notes customer ids that the server has given us this round.
func (s *State) AddCustomers(meals []game.Meal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, meal := range meals {
		s.customers[meal.CustomerID] = true
	}
}
