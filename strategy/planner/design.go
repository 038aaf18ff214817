package planner

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy/planner/demand"
	"github.com/brigata-di-cucina/cucina/strategy/planner/indexed"
	"github.com/brigata-di-cucina/cucina/strategy/planner/ladder"
)

const (
	// tiers is how many groups the ranked dishes are cut into. A tier is on the
	// menu or off it, at one price.
	tiers = 12
	off   = -1
)

// resources is what a menu has to live on: credits before the auction, and units of stock after it.
type resources struct {
	costs  []float64 // of a portion of each dish; +Inf if it cannot be had
	funds  float64
	scarce bool // the auction's supply is
	spent  bool // so that using them costs nothing more
}

type tier struct {
	*demand.Dishes
	cost  float64 // of a portion, on average
	units float64 // in a portion
}

// layout is each tier's rung, or off.
type layout [tiers]int

// designer searches for the menu with the highest value.
type designer struct {
	*Planner
	resources
	tiers []tier
	tried []trial
	known map[layout]int // where each layout is among those tried

	// These are reused from one appraisal to the next.
	listings []demand.Listing
	response demand.Response
}

// trial is a menu that has been appraised.
type trial struct {
	layout layout
	menu   []indexed.Offer // if it is no layout's
	appraisal
}

// design is a menu, best dishes first, and what it tries out.
type design struct {
	menu       []indexed.Offer
	experiment string
}

// design chooses dishes and prices.
func (p *Planner) design(r resources) design {
	ranked := p.shortlist(p.rank(r), r.spent)
	if len(ranked) == 0 {
		return design{}
	}
	if p.opening {
		return design{menu: p.openingMenu(ranked)}
	}
	d := &designer{Planner: p, resources: r, known: map[layout]int{}}
	d.cut(ranked)
	best := d.search()
	incumbent := d.try(best)
	if last, ok := d.lastMenuAgain(); ok && last.value > incumbent.value {
		incumbent = last
	}
	return p.imitate(d.explore(incumbent, best), ranked)
}

// cut makes tiers that grow down the ranking, so that the best dishes are priced most finely.
func (d *designer) cut(ranked []int) {
	for from := 0; from < len(ranked); {
		part := float64(len(d.tiers)+1) / tiers
		to := max(from+1, int(math.Round(float64(len(ranked))*part*math.Sqrt(part))))
		d.tiers, from = append(d.tiers, d.newTier(ranked[from:to])), to
	}
}

func (d *designer) newTier(dishes []int) tier {
	t := tier{Dishes: demand.NewDishes(d.catalogue, dishes)}
	for _, j := range dishes {
		t.cost += d.costs[j] / float64(len(dishes))
		t.units += float64(d.catalogue.Dishes[j].Units) / float64(len(dishes))
	}
	return t
}

// try appraises a layout, once. An empty one is worth -Inf.
func (d *designer) try(l layout) trial {
	if at, known := d.known[l]; known {
		return d.tried[at]
	}
	menu := make([]pricedTier, 0, tiers)
	for i := range d.tiers {
		if l[i] != off {
			menu = append(menu, pricedTier{d.tiers[i], l[i]})
		}
	}
	if len(menu) == 0 {
		return trial{layout: l, appraisal: appraisal{value: math.Inf(-1)}}
	}
	d.known[l], d.tried = len(d.tried), append(d.tried, trial{layout: l, appraisal: d.appraise(menu)})
	return d.tried[d.known[l]]
}

// lastMenuAgain is our last menu, as far as it can still be listed. It is cut as
// the tiers are, so that its value compares with a layout's.
func (d *designer) lastMenuAgain() (t trial, ok bool) {
	prices := map[int]int{}
	for _, o := range d.lastMenu {
		prices[o.Dish] = d.limits.price(o.Price)
	}
	var menu []pricedTier
	for _, whole := range d.tiers {
		var byRung [ladder.Rungs][]int
		for _, dish := range whole.Members {
			if price, listed := prices[dish]; listed {
				rung := ladder.Nearest(price)
				t.menu, byRung[rung] = append(t.menu, indexed.Offer{Dish: dish, Price: price}), append(byRung[rung], dish)
			}
		}
		for rung, dishes := range byRung {
			if len(dishes) > 0 {
				menu = append(menu, pricedTier{d.newTier(dishes), rung})
			}
		}
	}
	if len(menu) == 0 {
		return t, false
	}
	if t.appraisal = d.appraise(menu); !hasBait(d.catalogue.Menu(t.menu)) { // bait must earn its place in every turn
		t.value += inertia * d.outlook.Misjudgement() * math.Abs(t.value)
	}
	return t, true
}

func hasBait(menu game.Menu) bool {
	return 10*slices.Min(menu.Prices()) < game.Median(menu.Prices())
}

func (d *designer) offers(t trial) []indexed.Offer {
	if t.menu != nil {
		return t.menu
	}
	var menu []indexed.Offer
	for i, tier := range d.tiers {
		for _, dish := range tier.Members {
			if t.layout[i] != off {
				menu = append(menu, indexed.Offer{Dish: dish, Price: d.price(dish, t.layout[i])})
			}
		}
	}
	return menu
}

func (p *Planner) price(dish, rung int) int {
	if p.pricing != nil {
		return p.limits.price(p.pricing(p.catalogue.Recipes()[dish]))
	}
	return p.limits.price(ladder.Prices[rung])
}
