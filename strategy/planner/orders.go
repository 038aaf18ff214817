package planner

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
)

// respond forecasts a menu's customers and their bills. The menu must not be empty.
func (p *Planner) respond(menu []offer, view *demand.Menu) *demand.Response {
	if p.baseline.Truth == nil {
		return p.outlook.Respond(view)
	}
	var r demand.Response
	customers, revenue := revenueOf(menu, [][]float64{p.baseline.Truth.Orders(p.catalogue.menu(menu))})
	for i := range demand.Scenarios {
		r.Customers[i], r.Bill[i] = customers, revenue/max(customers, 1e-9)
	}
	return &r
}

// orders is the expected orders for each item of a menu, in a third as many
// scenarios as the outlook has. Each stands for three with similar customers.
func (p *Planner) orders(menu []offer) [][]float64 {
	const pooled = 3
	orders := make([][]float64, demand.Scenarios/pooled)
	switch {
	case len(menu) == 0:
		return orders
	case p.baseline.Truth != nil:
		return slices.Repeat([][]float64{p.baseline.Truth.Orders(p.catalogue.menu(menu))}, len(orders))
	}
	view := p.catalogue.view(menu)
	customers, byCustomers := p.outlook.Respond(view).Customers, make([]int, demand.Scenarios)
	for i := range byCustomers {
		byCustomers[i] = i
	}
	slices.SortStableFunc(byCustomers, func(a, b int) int { return cmp.Compare(customers[a], customers[b]) })
	favoured := make([]float64, len(menu))
	for j, o := range menu {
		favoured[j] = p.favourites[o.dish]
	}
	others := 1 - floats.Sum(favoured)
	for at, i := range byCustomers {
		if at%pooled == 0 {
			orders[at/pooled] = make([]float64, len(menu))
		}
		floats.AddScaled(orders[at/pooled], customers[i]/pooled*others, p.outlook.Shares(view, i))
		floats.AddScaled(orders[at/pooled], customers[i]/pooled, favoured)
	}
	return orders
}

// findFavourites gives each dish's share of our latest orders, beyond what its
// price and prestige explain, where that is more than chance.
func (p *Planner) findFavourites(self int) []float64 {
	favourites := make([]float64, len(p.catalogue.dishes))
	for t, turn := range slices.Backward(p.seen.turns) {
		at := slices.IndexFunc(turn.Seats, func(s demand.Seat) bool { return s.Ours && s.Orders != nil })
		if at < 0 {
			continue
		}
		seat := &turn.Seats[at]
		total := floats.Sum(seat.Orders)
		for j, share := range p.outlook.Shares(seat.Menu, demand.Scenarios/2) {
			if excess := seat.Orders[j] - share*total; excess > 2+3*math.Sqrt(share*total) {
				favourites[p.seen.menus[t][self].offers[j].dish] = 0.9 * excess / total
			}
		}
		break
	}
	return favourites
}
