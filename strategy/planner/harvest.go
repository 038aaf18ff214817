package planner

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// An ingredient's supply is weighed at these levels. Each is the logarithm of the units
// on sale, over those that one portion of every dish takes. The last stands for no limit.
const (
	levels      = 48
	lowestLevel = -3.0
	levelStep   = 0.15
	noLimit     = levels - 1
)

type byLevel [levels]float64

// harvest estimates each ingredient's coming supply, in versions from the leanest up.
func (all auctions) harvest() [][versions]int {
	const weather = 0.33 // how far one auction's supply strays from its level
	uses := all.catalogue.uses()
	likelihoods, supplies := make([]byLevel, len(uses)), make([][versions]int, len(uses))
	for i := range uses {
		likelihoods[i] = all.likelihood(i, uses[i])
	}
	prior := pooled(likelihoods)
	for i, chances := range likelihoods {
		floats.Mul(chances[:], prior[:])
		chances = blurred(chances, weather)
		level, upTo := 0, chances[0]
		for v := range versions {
			for ; upTo < (float64(v)+0.5)/versions && level < noLimit; upTo += chances[level] {
				level++
			}
			if supplies[i][v] = unlimited; level < noLimit {
				supplies[i][v] = int(uses[i] * math.Exp(lowestLevel+levelStep*float64(level)))
			}
		}
	}
	return supplies
}

// likelihood is how well each level explains ingredient i's past auctions. One in which it
// ran out shows the supply, and any other only a lower bound. Older ones say less.
func (all auctions) likelihood(i int, uses float64) (l byLevel) {
	const doubt, ageing, freak = 0.15, 0.04, 0.002
	floats.AddConst(1, l[:])
	for at, a := range all.past {
		if a.books[i].sold == 0 {
			continue
		}
		sold, ranOut := math.Log(float64(a.books[i].sold)/uses), a.ranOut[i]
		for level := range noLimit {
			off := (lowestLevel + levelStep*float64(level) - sold) / (doubt + ageing*float64(len(all.past)-1-at))
			l[level] *= freak + ranOut*math.Exp(-off*off/2) + (1-ranOut)*distuv.UnitNormal.CDF(off)
		}
		l[noLimit] *= freak + 1 - ranOut
	}
	return l
}

// pooled is the spread of levels that best explains all ingredients together, by expectation
// maximization. So when some run out, the others are taken to be near their end too.
func pooled(likelihoods []byLevel) (prior byLevel) {
	const rounds, smoothing, unforeseen = 10, 0.2, 1e-5
	floats.AddConst(1, prior[:])
	prior[noLimit] = levels // as in the real game, until an auction shows otherwise
	for range rounds {
		var next byLevel
		for _, l := range likelihoods {
			floats.Mul(l[:], prior[:])
			floats.AddScaled(next[:], 1/floats.Sum(l[:]), l[:])
		}
		prior = blurred(next, smoothing)
		floats.AddConst(unforeseen, prior[:])
	}
	return prior
}

// blurred spreads the chances of the limited levels by a normal deviation, and makes all add up to 1.
func blurred(chances byLevel, deviation float64) (spread byLevel) {
	const reach = 6
	for step := -reach; step <= reach; step++ {
		weight := distuv.Normal{Sigma: deviation / levelStep}.Prob(float64(step))
		for level, chance := range chances[:noLimit] {
			spread[clamp(level+step, 0, noLimit)] += weight * chance
		}
	}
	spread[noLimit] += chances[noLimit]
	floats.Scale(1/floats.Sum(spread[:]), spread[:])
	return spread
}
