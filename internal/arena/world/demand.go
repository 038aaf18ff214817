package world

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// criticShare is how many customers' experience moves a reputation.
const criticShare = 0.1

// Offer is a restaurant as customers see it. A closed one has no menu.
type Offer struct {
	Menu       game.Menu
	Reputation int
}

// Visit is a customer who sets out for a restaurant, with a dish in mind.
type Visit struct {
	Customer *Customer
	Offer    int // a position among the offers
	Dish     game.Recipe
	Price    int
	Request  string
	When     float64 // from 0 to 1, within the time in which customers arrive
	Patience time.Duration
	Critic   bool
}

// Visits sends a round's customers out, in order of arrival, and they remember
// it. A positive count replaces the world's own number. Each customer takes the
// same draws whatever is on offer, so a change to one menu changes only the
// choices that it sways.
func (w *World) Visits(round int, offers []Offer, count int) []Visit {
	c, d := w.Conditions(round), dice.For(w.Seed, "visits", round)
	byIngredients, noise := d.Chance(0.5), d.NormFloat64()
	if count <= 0 {
		count = int(c.Customers + math.Sqrt(c.Customers)*noise)
	}
	shares, sets := c.shares(), w.choiceSets(c, offers)
	if floats.Sum(shares) == 0 {
		count = 0 // no segment eats out in this round
	}

	visits, remembered := make([]Visit, 0, max(0, count)), map[int]*lastVisit{}
	w.crowds = map[int]int{}
	for range count {
		segment := d.Weighted(shares)
		set, customer := sets[segment], dice.Pick(d, w.segments[segment])
		chosen := d.Weighted(set.weights(customer, w.lastVisits[customer.ID]))
		draw, when, critic := d.Float64(), d.Float64(), d.Chance(criticShare)
		if chosen < 0 || chosen == len(offers) {
			continue
		}
		if dish, ok := set.menus[chosen].order(set.Taste, customer, draw, w.Careless); ok {
			visits = append(visits, Visit{
				Customer: customer, Offer: chosen, Dish: *dish.Recipe, Price: dish.price,
				Request: request(*dish.Recipe, customer.Intolerance, byIngredients),
				When:    when, Patience: set.Patience, Critic: critic,
			})
			remembered[customer.ID] = &lastVisit{chosen, set.menus[chosen].price}
			w.crowds[chosen]++
		}
	}
	maps.Copy(w.lastVisits, remembered)
	slices.SortStableFunc(visits, func(a, b Visit) int { return cmp.Compare(a.When, b.When) })
	return visits
}

// Arrivals is how many customers each offer would draw on average in the next round.
func (w *World) Arrivals(c Conditions, offers []Offer) []float64 {
	arrivals, shares := make([]float64, len(offers)), c.shares()
	for segment, set := range w.choiceSets(c, offers) {
		outings := c.Customers * shares[segment] / floats.Sum(shares) / float64(len(w.segments[segment]))
		for _, customer := range w.segments[segment] {
			weights := set.weights(customer, w.lastVisits[customer.ID])
			if total := floats.Sum(weights); total > 0 {
				floats.AddScaled(arrivals, outings/total, weights[:len(offers)])
			}
		}
	}
	return arrivals
}

func (c Conditions) shares() []float64 {
	shares := make([]float64, len(c.Tastes))
	for i, taste := range c.Tastes {
		shares[i] = taste.Share
	}
	return shares
}

// request words an order in one of the four recorded forms.
func request(dish game.Recipe, intolerance string, byIngredients bool) string {
	text := dish.Name
	switch {
	case byIngredients:
		names := dish.Ingredients.Names()
		// The real lists are not sorted, so a reader must not count on it.
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(len(a)%5, len(b)%5) })
		if last := len(names) - 1; last > 0 {
			names[last] = "and " + names[last]
		}
		text = "I want something with " + strings.Join(names, ", ")
	case intolerance != "":
		text = "I want to eat " + text
	}
	if intolerance != "" {
		text += ". I'm intolerant to " + intolerance
	}
	return text
}
