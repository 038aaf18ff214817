package players

import (
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

const (
	openingDishes = 60
	openingMarkup = 4 // × prestige
	undercut      = 0.9
	lowestCopy    = 30 // an imitator sells nothing for less
	climbStep     = 1.2
)

// imitator lists the menu of the rival that gained most in the last turn, at
// its prices times a factor.
func imitator(factor float64) Player {
	return &stocked{choose: func(s strategy.Snapshot) game.Menu {
		var leader game.Restaurant
		gain := gains(s)
		for _, r := range lastSeen(s, 1) {
			if r.ID != s.Self && len(r.Menu) > 0 && (leader.Menu == nil || gain[r.ID] > gain[leader.ID]) {
				leader = r
			}
		}
		if leader.Menu == nil {
			return markedUp(s, openingDishes, openingMarkup)
		}
		menu := slices.Clone(leader.Menu)
		for i := range menu {
			menu[i].Price = max(lowestCopy, int(factor*float64(menu[i].Price)))
		}
		return menu
	}}
}

// climber moves its prices a step each turn, and turns round when it gained less than before.
func climber(seed uint64) Player {
	dishes, markup, step, before := dice.For(seed, "climber").Roll(40, 120), float64(openingMarkup), climbStep, 0
	return &stocked{choose: func(s strategy.Snapshot) game.Menu {
		if len(s.History) > 0 {
			gain := gains(s)[s.Self]
			if gain < before {
				step = 1 / step
			}
			markup, before = min(12, max(1, markup*step)), gain
		}
		return markedUp(s, dishes, markup)
	}}
}

// flatClimber is the baseline for a policy that learns. It lists the better half
// of the dishes at one price, and moves that a step each turn. When it gained
// less than before, it turns round and takes smaller steps.
func flatClimber(uint64) Player {
	price, step, before := 300.0, math.Log(1.4), 0
	return &stocked{choose: func(s strategy.Snapshot) game.Menu {
		if len(s.History) > 0 {
			gain := gains(s)[s.Self]
			switch {
			case len(s.History[len(s.History)-1].Meals[s.Self]) == 0:
				step = -math.Abs(step)
			case gain < before:
				step = math.Copysign(max(0.08, 0.6*math.Abs(step)), -step)
			}
			price, before = min(game.MaxPrice, max(lowestCopy, price*math.Exp(step))), gain
		}
		recipes := s.Catalogue.Recipes()
		return priced(finest(recipes, (len(recipes)+1)/2), func(game.Recipe) float64 { return price })
	}}
}

func markedUp(s strategy.Snapshot, dishes int, markup float64) game.Menu {
	return priced(finest(s.Catalogue.Recipes(), dishes), func(r game.Recipe) float64 { return markup * float64(r.Prestige) })
}

// gains is how each balance changed over the last turn, by restaurant id.
func gains(s strategy.Snapshot) map[int]int {
	gain := map[int]int{}
	for _, r := range lastSeen(s, 1) {
		gain[r.ID] = r.Balance
	}
	for _, r := range lastSeen(s, 2) {
		gain[r.ID] -= r.Balance
	}
	return gain
}

// lastSeen is the restaurants as they were so many turns ago.
func lastSeen(s strategy.Snapshot, ago int) []game.Restaurant {
	if len(s.History) < ago {
		return nil
	}
	return s.History[len(s.History)-ago].Restaurants
}
