package console

import (
	"cmp"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	ticketsPerLane = 30
	// maxText is in characters. It keeps a frame small whatever others write.
	maxText = 300
)

// turnInPlay is the board, arranged for the dashboard's panels.
type turnInPlay struct {
	Standings      []standing   `json:"standings,omitempty"`
	Service        service      `json:"service"`
	Plan           *plan        `json:"plan,omitempty"`
	Auction        []auctionRow `json:"auction,omitempty"`
	AuctionSettled bool         `json:"auction_settled"`
	Menu           []menuRow    `json:"menu,omitempty"`
	MenuFinal      bool         `json:"menu_final"`
}

func newTurnInPlay(view state.View, tickets []game.Ticket) turnInPlay {
	t := turnInPlay{
		Standings: newStandings(view), Service: newService(tickets),
		Auction: newAuction(view), AuctionSettled: view.Won != nil,
		Menu: newMenu(view, tickets), MenuFinal: view.MenuFinal,
	}
	if view.Plan != nil {
		t.Plan = &plan{
			Policy: view.Plan.Policy, Budget: view.Plan.MaxAuctionBudget, Edits: view.Edits,
			Forecast: cmp.Or(view.Forecast, view.Plan.Forecast),
			Outcome: game.Forecast{
				Customers: float64(t.Service.Orders), Served: float64(t.Service.Served), Revenue: float64(t.Service.Revenue),
				Spend: float64(auctionSpend(t.Auction)), Waste: float64(uncooked(view, tickets).Units()),
			},
		}
	}
	return t
}

type standing struct {
	ID      int    `json:"id"`
	Name    string `json:"name"`
	Rank    int    `json:"rank"`
	Balance int    `json:"balance"`
}

func newStandings(view state.View) []standing {
	var standings []standing
	for _, r := range view.Restaurants {
		standings = append(standings, standing{ID: r.ID, Name: store.Shorten(r.Name, maxText), Rank: game.Rank(view.Restaurants, r.ID), Balance: r.Balance})
	}
	slices.SortFunc(standings, func(a, b standing) int { return cmp.Or(a.Rank-b.Rank, a.ID-b.ID) })
	return standings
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

type plan struct {
	Policy   string        `json:"policy"`
	Budget   int           `json:"budget"`
	Forecast game.Forecast `json:"forecast"`
	Outcome  game.Forecast `json:"outcome"` // so far
	Edits    []game.Edit   `json:"edits,omitempty"`
}

// uncooked is what would be wasted if the turn ended now, market trades aside.
func uncooked(view state.View, tickets []game.Ticket) game.Stock {
	stock := view.Won.Clone()
	for _, ticket := range tickets {
		if recipe, known := view.Catalogue.Recipe(ticket.Dish); known && !ticket.CookingAt.IsZero() {
			stock.Add(recipe.Ingredients, -1)
		}
	}
	return stock
}

type auctionRow struct {
	Ingredient string `json:"ingredient"`
	Bid        int    `json:"bid"`
	Wanted     int    `json:"wanted"`
	Won        int    `json:"won"`
}

// newAuction puts first the bids that fell furthest short.
func newAuction(view state.View) []auctionRow {
	var rows []auctionRow
	for _, bid := range view.Bids {
		rows = append(rows, auctionRow{Ingredient: bid.Ingredient, Bid: bid.Price, Wanted: bid.Quantity, Won: min(view.Won[bid.Ingredient], bid.Quantity)})
	}
	slices.SortStableFunc(rows, func(a, b auctionRow) int { return cmp.Or((b.Wanted-b.Won)-(a.Wanted-a.Won), b.Wanted-a.Wanted) })
	return rows
}

func auctionSpend(rows []auctionRow) int {
	spend := 0
	for _, row := range rows {
		spend += row.Bid * row.Won
	}
	return spend
}

type menuRow struct {
	Dish   string `json:"dish"`
	Price  int    `json:"price"`
	Orders int    `json:"orders"`
	Served int    `json:"served"`
}

// newMenu puts first the dishes most ordered, and then the dearest.
func newMenu(view state.View, tickets []game.Ticket) []menuRow {
	orders, served := map[string]int{}, map[string]int{}
	for _, ticket := range tickets {
		orders[ticket.Dish]++
		if ticket.State == game.TicketServed {
			served[ticket.Dish]++
		}
	}
	var rows []menuRow
	for _, item := range view.Menu {
		rows = append(rows, menuRow{Dish: item.Name, Price: item.Price, Orders: orders[item.Name], Served: served[item.Name]})
	}
	slices.SortStableFunc(rows, func(a, b menuRow) int { return cmp.Or(b.Orders-a.Orders, b.Price-a.Price) })
	return rows
}
