package world

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"time"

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

// Visits sends a round's customers out, in order of arrival. A positive count
// replaces the world's own number. Each customer takes the same draws whatever
// is on offer, so a change to one menu changes only the choices that it sways.
func (w *World) Visits(round int, offers []Offer, count int) []Visit {
	c, d := w.Conditions(round), dice.For(w.Seed, "visits", round)
	byIngredients, noise := d.Chance(0.5), d.NormFloat64()
	if count <= 0 {
		count = int(c.Customers + math.Sqrt(c.Customers)*noise)
	}
	shares := make([]float64, archetypes)
	for i, taste := range c.Tastes {
		shares[i] = taste.Share
	}
	street, pulls := w.street(c, offers), make([]float64, len(offers))

	visits := make([]Visit, 0, max(0, count))
	for range count {
		kind := d.Weighted(shares)
		customer := dice.Pick(d, w.kinds[kind])
		budget := c.budget(kind, customer)
		for i := range street {
			pulls[i] = street[i].pull(kind, budget)
		}
		chosen, whim, when, critic := d.Weighted(pulls), d.Float64(), d.Float64(), d.Chance(criticShare)
		if chosen < 0 {
			continue
		}
		if dish, ok := street[chosen].choose(c, kind, customer, whim); ok {
			visits = append(visits, Visit{
				Customer: customer, Offer: chosen, Dish: dish.Recipe, Price: dish.price,
				Request: request(dish.Recipe, customer.Intolerance, byIngredients),
				When:    when, Patience: c.Tastes[kind].Patience, Critic: critic,
			})
		}
	}
	slices.SortStableFunc(visits, func(a, b Visit) int { return cmp.Compare(a.When, b.When) })
	return visits
}

// Arrivals is how many customers each offer draws on average.
func (w *World) Arrivals(c Conditions, offers []Offer) []float64 {
	street := w.street(c, offers)
	arrivals, pulls := make([]float64, len(offers)), make([]float64, len(offers))
	for kind, customers := range w.kinds {
		outings := c.Customers * c.Tastes[kind].Share / float64(len(customers))
		for _, customer := range customers {
			total := 0.0
			for i := range street {
				pulls[i] = street[i].pull(kind, c.budget(kind, customer))
				total += pulls[i]
			}
			for i, pull := range pulls {
				if pull > 0 {
					arrivals[i] += outings * pull / total
				}
			}
		}
	}
	return arrivals
}

func (c *Conditions) budget(kind int, customer *Customer) float64 {
	if c.Tastes[kind].Budget == 0 {
		return math.Inf(1)
	}
	return c.Tastes[kind].Budget * (1 + c.BudgetSpread*customer.wealth)
}

// window is a menu laid out so that any budget's view of it is one search.
type window struct {
	dishes []pricedDish // cheapest first
	scale  float64      // turns a sum of appeals into a pull
}

type pricedDish struct {
	game.Recipe
	price      int
	appealUpTo [archetypes]float64 // of this dish and all before it
}

func (w *World) street(c Conditions, offers []Offer) []window {
	street := make([]window, len(offers))
	for i, offer := range offers {
		// Sorting by name too makes the order in which a menu was written irrelevant.
		menu := slices.SortedFunc(slices.Values(offer.Menu), func(a, b game.MenuItem) int {
			return cmp.Or(cmp.Compare(a.Price, b.Price), cmp.Compare(a.Name, b.Name))
		})
		dishes := make([]pricedDish, len(menu))
		var sums [archetypes]float64
		for j, item := range menu {
			recipe, _ := w.Catalogue.Recipe(item.Name)
			prestige, price, wait := logOf(recipe.Prestige), logOf(item.Price), logOf(recipe.PreparationTimeMs)
			for kind, taste := range c.Tastes {
				sums[kind] += math.Exp(taste.PrestigeExponent*prestige - taste.PriceExponent*price - taste.HasteExponent*wait)
			}
			dishes[j] = pricedDish{recipe, item.Price, sums}
		}
		fame := math.Pow(float64(offer.Reputation+10)/110, c.ReputationExponent)
		street[i] = window{dishes, fame * math.Pow(float64(len(menu)), c.SizeExponent-1)}
	}
	return street
}

func logOf(n int) float64 { return math.Log(float64(max(1, n))) }

func (w *window) affordable(budget float64) []pricedDish {
	return w.dishes[:sort.Search(len(w.dishes), func(i int) bool { return float64(w.dishes[i].price) > budget })]
}

func (w *window) pull(kind int, budget float64) float64 {
	dishes := w.affordable(budget)
	if len(dishes) == 0 {
		return 0
	}
	return w.scale * dishes[len(dishes)-1].appealUpTo[kind]
}

// choose turns a whim, from 0 to 1, into a dish. A careful customer moves on
// to the next safe one, and goes home if there is none.
func (w *window) choose(c Conditions, kind int, customer *Customer, whim float64) (pricedDish, bool) {
	dishes := w.affordable(c.budget(kind, customer))
	first := int(whim * float64(len(dishes)))
	if c.Picky {
		target := whim * dishes[len(dishes)-1].appealUpTo[kind]
		first = sort.Search(len(dishes), func(i int) bool { return dishes[i].appealUpTo[kind] > target })
	}
	for i := range dishes {
		if dish := dishes[(first+i)%len(dishes)]; c.Careless || customer.Tolerates(dish.Recipe) {
			return dish, true
		}
	}
	return pricedDish{}, false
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
