package demand

import "math"

// changePoint is the position of the turn after since in which the customers
// most likely changed, or since. A change leaves many restaurants above or below
// the best form's expectation from that turn on, and the other way before it.
func (s *search) changePoint(since int) int {
	const leastLogOdds, crowd = 3.0, 7
	c, _ := s.fitChoice(s.best.form, s.best.choice.mode, math.Inf(1))
	point, most := since, leastLogOdds
	for at := since + 1; at < len(c.turns); at++ {
		logOdds := 0.0
		if expected := c.turns[at-1].Customers * c.dining[at] / c.dining[at-1]; c.turns[at].Customers < 1 && expected > crowd {
			logOdds = 2 * leastLogOdds // everyone stayed away, and the form cannot say why
		}
		for _, sides := range c.split(since, at) {
			logOdds += shiftLogOdds(sides)
		}
		if logOdds > most {
			point, most = at, logOdds
		}
	}
	return point
}

// side is one restaurant's turns before or after a possible change.
type side struct {
	came, expected float64
	menu           *Menu // the nearest to the change
}

// split adds up each restaurant's turns from since on, before a turn and from it on.
// The rivals are compared among themselves, so that our own surprise is not also theirs.
func (c *choiceFit) split(since, at int) [][2]side {
	all := make([][2]side, c.restaurants)
	for i := since; i < len(c.turns); i++ {
		rivals := c.turns[i].rivalsOverExpected()
		for _, seat := range c.turns[i].seats {
			if seat.AtLeast {
				continue
			}
			s, scale := &all[seat.restaurant][min(i/at, 1)], rivals
			if seat.Ours {
				scale = 1
			}
			s.came += seat.Weight * seat.Customers
			s.expected += seat.Weight * seat.expected * scale
			if i < at || s.menu == nil {
				s.menu = seat.menu
			}
		}
	}
	return all
}

func (t *observedTurn) rivalsOverExpected() float64 {
	var came, expected float64
	for _, seat := range t.seats {
		if !seat.Ours && !seat.AtLeast {
			came, expected = came+seat.Weight*seat.Customers, expected+seat.Weight*seat.expected
		}
	}
	return (came + 1) / (expected + 1)
}

// shiftLogOdds is what one restaurant says for a change. It says less if it changed its menu too.
func shiftLogOdds(sides [2]side) float64 {
	const usual, changed = 0.15, 0.7 // deviations of the shift
	if sides[0].menu == nil || sides[1].menu == nil {
		return 0
	}
	shift, variance := 0.0, usual*usual+1-sides[0].menu.Similarity(sides[1].menu)
	for i, sign := range []float64{-1, 1} {
		shift += sign * math.Log((sides[i].came+1)/(sides[i].expected+1))
		variance += 2 / (sides[i].came + sides[i].expected + 1)
	}
	return shift*shift/2*(1/variance-1/(variance+changed*changed)) - math.Log1p(changed*changed/variance)/2
}
