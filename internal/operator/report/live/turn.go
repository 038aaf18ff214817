package live

import (
	"cmp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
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
	t := turnInPlay{
		Service: newService(tickets), Auction: report.AuctionLines(view.Bids, view.Won), AuctionSettled: view.Won != nil,
		Menu: report.MenuLines(view.Menu, tickets), MenuFinal: view.MenuFinal,
	}
	outcome := game.Forecast{
		Customers: float64(t.Service.Orders), Served: float64(t.Service.Served), Revenue: float64(t.Service.Revenue),
		Waste: float64(uncooked(view, tickets).Units()),
	}
	for _, line := range t.Auction {
		outcome.Spend += float64(line.Paid)
	}
	// The turn's account has asked the server, so it overrules our own count.
	if s := view.LastSummary; s != nil && s.Turn == view.Turn && view.Phase == game.Stopped {
		t.Service.Orders, t.Service.Served, t.Service.Failed, t.Service.Revenue = s.Orders, s.Served, s.Failed, s.Accounts.DishRevenue
		t.Auction, t.AuctionSettled, t.Menu, outcome = report.ShortestFirst(s.Auction), true, report.SoldLines(view.Menu, *s), report.OutcomeOf(*s)
	}
	if view.Plan != nil {
		t.Plan = &plan{
			Policy: view.Plan.Policy, Budget: view.Plan.MaxAuctionBudget, Edits: view.Edits, Reasons: view.Plan.Reasons,
			Forecast: cmp.Or(view.Forecast, view.Plan.Forecast), Outcome: outcome,
		}
	}
	return t
}

// uncooked is what would be wasted if the turn ended now, and nobody took our market entries.
func uncooked(view state.View, tickets []game.Ticket) game.Stock {
	stock := game.Stock{}
	stock.Add(view.Won, 1)
	for _, trade := range view.Trades {
		if !trade.Posted {
			stock.Add(game.Stock{trade.Ingredient: trade.Quantity}, map[game.Side]int{game.Buy: 1, game.Sell: -1}[trade.Side])
		}
	}
	for _, ticket := range tickets {
		if recipe, known := view.Catalogue.Recipe(ticket.Dish); known && !ticket.CookingAt.IsZero() {
			stock.Add(recipe.Ingredients, -1)
		}
	}
	return stock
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

func newService(tickets []game.Ticket) service {
	s := service{Orders: len(tickets), Lanes: map[string]lane{}}
	for _, ticket := range slices.Backward(tickets) {
		name := laneOf(ticket.State)
		l := s.Lanes[name]
		if l.Count++; l.Count <= ticketsPerLane {
			ticket.Customer, ticket.Order = store.Shorten(ticket.Customer, maxText), store.Shorten(ticket.Order, maxText)
			l.Tickets = append(l.Tickets, ticket)
		}
		s.Lanes[name] = l
		if ticket.State == game.TicketServed {
			s.Revenue += ticket.Price
		}
	}
	s.Served, s.Failed = s.Lanes["paid"].Count, s.Lanes["lost"].Count
	return s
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
