package demand

import (
	"math"
	"slices"
)

// dishTaste says which dish a customer orders among those that they can afford:
// each in proportion to price^dishTaste[0] × prestige^dishTaste[1].
type dishTaste [2]float64

// The recorded customers chose almost evenly, but the rules promise tastes.
var dishPrior = prior{mean: []float64{-0.3, 0.4}, deviation: []float64{0.6, 1.2}}

// shares fills in each group's share of a menu's orders. No dish seems cheaper than floor, a logarithm.
func (taste dishTaste) shares(m *Menu, t *threshold, floor float64, shares []float64) []float64 {
	shares = shares[:0]
	for _, g := range m.groups {
		shares = append(shares, g.dishes*math.Exp(taste[0]*max(g.logPrice, floor)+taste[1]*g.logPrestige))
	}
	switch t.on {
	case onEachDish, onArchetypes, onValue:
		// Few rivals compete for the poorer classes, so a dish that they can afford draws more of them.
		few := min(t.width, 1)
		for i := range m.groups {
			want := t.wanting(&m.groups[i])
			shares[i] *= stray + want[0] + want[1] + (1+few/2)*want[2] + (1+2*few)*want[3]
		}
	case onCheapest:
		// Customers whose budget ends at a group choose among it and the cheaper ones.
		affordable, richer, pull := sum(shares), 0.0, 0.0
		for i := range slices.Backward(shares) {
			accepting := stray + t.accepts(m.groups[i].logPrice)
			pull += (accepting - richer) / max(affordable, shares[0])
			affordable, richer, shares[i] = affordable-shares[i], accepting, shares[i]*pull
		}
	default:
	}
	total := sum(shares)
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// orderFloor is the price below which a dish is ordered no more often. Customers
// who are drawn by bait have the lower baitFloor.
var orderFloor, baitFloor = logPrice(35), logPrice(3)

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

// orders is how often each group of one menu was ordered, over all its turns.
type orders struct {
	menu   *Menu
	ours   bool
	counts []float64
}

func (o orders) importance() float64 {
	if o.ours {
		return math.Inf(1)
	}
	return sum(o.counts)
}

// fitDishTaste finds the taste that best explains the orders under a threshold.
// A menu with several prices shows a budget by the dishes that nobody orders.
func fitDishTaste(all []orders, t *threshold, start []float64, hopeless float64) posterior {
	var shares []float64
	return dishPrior.fit(start, hopeless, func(taste []float64, e *evidence) {
		for _, o := range all {
			shares = dishTaste(taste).shares(o.menu, t, orderFloor, shares)
			var mean, square dishTaste
			var total, cross float64
			for i, g := range o.menu.groups {
				price, n, share := max(g.logPrice, orderFloor), o.counts[i], shares[i]
				mean[0], mean[1] = mean[0]+share*price, mean[1]+share*g.logPrestige
				square[0], square[1] = square[0]+share*price*price, square[1]+share*g.logPrestige*g.logPrestige
				cross += share * price * g.logPrestige
				if n > 0 {
					total += n
					e.logLikelihood += n * math.Log(share)
					e.gradient[0] += n * price
					e.gradient[1] += n * g.logPrestige
				}
			}
			for i := range mean {
				e.gradient[i] -= total * mean[i]
				e.curvature[i][i] += total * (square[i] - mean[i]*mean[i])
			}
			e.curvature[1][0] += total * (cross - mean[0]*mean[1])
		}
	})
}
