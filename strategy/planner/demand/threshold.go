package demand

// A threshold is a price above which customers will not go.
type threshold struct {
	on thresholdKind
	// The share of customers who accept a price falls from all to none over
	// width either side of at. Both are logarithms.
	at, width float64
	sharp     bool // it lies between two neighbouring rungs of Prices
}

type thresholdKind int

const (
	onNothing thresholdKind = iota
	// onMenu bars a menu whose prices, summed up, are too high.
	onMenu
	// onCheapest is a budget. A menu draws a customer if they can afford any of its dishes.
	onCheapest
	// onEachDish is a budget too, but a menu draws them by the share that they can afford.
	onEachDish
	// onArchetypes is what the game's rules promise: budgets that lie far apart,
	// with the rich caring more for prestige and less for price than the poor.
	onArchetypes
	// onValue is like onEachDish, but what they will pay for a dish is in proportion to its prestige.
	onValue
)

// family is thresholds that differ only in their price.
type family struct {
	on     thresholdKind
	width  float64
	every  int     // so many rungs lie between one and the next
	chance float64 // before any evidence, for each unit of the price's logarithm
}

// families have sharp thresholds, and ones over which customers' budgets are spread.
var families = []family{
	{onMenu, 0, 1, 0.04}, {onMenu, 0.25, 3, 0.03}, {onMenu, 0.55, 4, 0.03},
	{onCheapest, 0, 1, 0.04}, {onCheapest, 0.25, 3, 0.03}, {onCheapest, 0.55, 4, 0.03},
	{onEachDish, 0, 1, 0.04}, {onEachDish, 0.25, 3, 0.03}, {onEachDish, 0.55, 4, 0.03},
	{onArchetypes, 1.1, 2, 0.35},
	{onValue, 0.1, 2, 0.04}, {onValue, 0.4, 3, 0.04},
}

// thresholds lists those that are weighed, with the chance of each before any
// evidence. Each family runs from the highest price down.
var thresholds, thresholdPriors = func() (all []threshold, priors []float64) {
	const lowest, middling = 60, 350
	all, priors = []threshold{{}}, []float64{0.55}
	for _, f := range families {
		for rung := len(Prices) - 2; Prices[rung] >= lowest; rung -= f.every {
			low, high := logPrice(float64(Prices[rung])), logPrice(float64(Prices[rung+1]))
			chance := f.chance * (high - low) * float64(f.every)
			if f.on == onArchetypes && (Prices[rung] < 150 || Prices[rung] > 600) {
				continue // half of the budgets would lie where no menu is priced
			}
			if f.width == 0 {
				chance *= roundness(Prices[rung])
			}
			if f.on == onMenu { // as likely at each credit, so more likely at each higher logarithm
				chance *= float64(Prices[rung]) / middling
			}
			all = append(all, threshold{on: f.on, at: (low + high) / 2, width: max(f.width, (high-low)/2), sharp: f.width == 0})
			priors = append(priors, chance)
		}
	}
	return all, priors
}()

// roundness favours the sharp thresholds that a person would write into a game.
func roundness(price int) float64 {
	switch {
	case price%100 == 0:
		return 2.5
	case price%50 == 0:
		return 1.2
	}
	return 0.6
}

// accepts is the share of customers who would pay a price, given as a logarithm.
func (t *threshold) accepts(price float64) float64 {
	if t.on == onNothing {
		return 1
	}
	return clamp((t.at-price)/(2*t.width)+0.5, 0, 1)
}

// classes is how many equal parts the customers are cut into, richest first. A
// dear menu competes only for the rich, and cannot win more than all of them.
const classes = 4

type byClass [classes]float64

// accepting is the part of each class that would pay a price, given as a logarithm.
func (t *threshold) accepting(price float64) (parts byClass) {
	share := classes * t.accepts(price)
	for k := range parts {
		parts[k] = clamp(share-float64(k), 0, 1)
	}
	return parts
}

// stray is the least reach of any menu, so that one odd customer refutes nothing.
const stray = 0.0005

// reach is how much of a menu's attraction each class of customers feels.
func (t *threshold) reach(m *Menu, summary int) byClass {
	reach := byClass{stray, stray, stray, stray}
	add := func(parts byClass, weight float64) {
		for k, part := range parts {
			reach[k] += weight * part
		}
	}
	switch t.on {
	case onEachDish, onArchetypes, onValue:
		for i := range m.groups {
			add(t.wanting(&m.groups[i]), m.groups[i].appeal)
		}
	case onCheapest:
		add(t.accepting(m.groups[0].logPrice), 1)
	case onMenu, onNothing:
		if summary == meanAppeal || summary == baitAppeal { // nobody holds these against a threshold
			summary = meanPrice
		}
		add(t.accepting(m.prices[summary]), 1)
	}
	return reach
}

// wanting is how much each class wants a group's dishes, under a threshold on each dish.
func (t *threshold) wanting(g *group) byClass {
	if t.on == onValue {
		return t.accepting(g.logPrice - g.logPrestige)
	}
	parts := t.accepting(g.logPrice)
	if t.on == onArchetypes {
		return byClass{parts[0] * g.luxury, parts[1] * g.luxury, parts[2], parts[3] / g.luxury}
	}
	return parts
}

// barsEachDish reports whether a menu draws customers only by the dishes that they can afford.
func (t *threshold) barsEachDish() bool { return t.on >= onEachDish }

// isBudget reports whether the threshold keeps a customer from ordering a dear dish.
func (t *threshold) isBudget() bool { return t.on != onNothing && t.on != onMenu }

func clamp(x, low, high float64) float64 {
	switch { // min and max are slower, since they must look out for NaN
	case x < low:
		return low
	case x > high:
		return high
	}
	return x
}
