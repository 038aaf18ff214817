package live

import (
	"cmp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/play/tally"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	ticketsPerLane = 30
	// maxText is in characters. It keeps a frame small whatever others write.
	maxText = 300
)

// turnInPlay is the board, arranged for the dashboard's panels.
type turnInPlay struct {
	Service        service            `json:"service"`
	Plan           *plan              `json:"plan,omitempty"`
	Auction        []game.AuctionLine `json:"auction,omitempty"`
	AuctionSettled bool               `json:"auction_settled"`
	Menu           []game.DishLine    `json:"menu,omitempty"`
	MenuFinal      bool               `json:"menu_final"`
}

type plan struct {
	Policy   string        `json:"policy"`
	Budget   int           `json:"budget"`
	Forecast game.Forecast `json:"forecast"`
	Outcome  game.Forecast `json:"outcome"` // so far
	Edits    []game.Edit   `json:"edits,omitempty"`
	Reasons  []string      `json:"reasons,omitempty"`
}

func newTurnInPlay(view state.View, tickets []game.Ticket) turnInPlay {
	counted, settled := tally.FromBoard(view, tickets).Count(), view.Won != nil
	// The turn's account has asked the server, so it overrules our own count.
	if s := view.LastSummary; s != nil && s.Turn == view.Turn && view.Phase == game.Stopped {
		counted, settled = *s, true
	}
	t := turnInPlay{
		Service: service{Orders: counted.Orders, Served: counted.Served, Failed: counted.Failed, Revenue: counted.Accounts.DishRevenue, Lanes: lanes(tickets)},
		Auction: tally.ShortestFirst(counted.Auction), AuctionSettled: settled, Menu: tally.MenuLines(view.Menu, counted), MenuFinal: view.MenuFinal,
	}
	if view.Plan != nil {
		t.Plan = &plan{
			Policy: view.Plan.Policy, Budget: view.Plan.MaxAuctionBudget, Edits: view.Edits, Reasons: view.Plan.Reasons,
			Forecast: cmp.Or(view.Forecast, view.Plan.Forecast), Outcome: tally.Outcome(counted),
		}
	}
	return t
}

type service struct {
	Orders  int             `json:"orders"`
	Served  int             `json:"served"`
	Failed  int             `json:"failed"`
	Revenue int             `json:"revenue"`
	Lanes   map[string]lane `json:"lanes"`
}

// lane holds the latest of its tickets.
type lane struct {
	Count   int           `json:"count"`
	Tickets []game.Ticket `json:"tickets"`
}

func lanes(tickets []game.Ticket) map[string]lane {
	all := map[string]lane{}
	for _, ticket := range slices.Backward(tickets) {
		name := laneOf(ticket.State)
		l := all[name]
		if l.Count++; l.Count <= ticketsPerLane {
			ticket.Customer, ticket.Order = store.Shorten(ticket.Customer, maxText), store.Shorten(ticket.Order, maxText)
			l.Tickets = append(l.Tickets, ticket)
		}
		all[name] = l
	}
	return all
}

func laneOf(state game.TicketState) string {
	switch state {
	case game.TicketCooking:
		return "cooking"
	case game.TicketReady, game.TicketServing:
		return "ready"
	case game.TicketServed:
		return "paid"
	case game.TicketFailed:
		return "lost"
	}
	return "ordered"
}
