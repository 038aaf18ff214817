package demand

import "math"

// A screen is the least that customers ask of a menu, whatever it costs.
type screen struct {
	dishes   float64
	prestige float64 // the mean, as in Menu
}

// screens lists those that are weighed, with the chance of each before any evidence.
var screens, screenPriors = func() (all []screen, priors []float64) {
	anyPrestige := math.Inf(-1)
	all, priors = []screen{{0, anyPrestige}}, []float64{0.84}
	for _, dishes := range []float64{5, 10, 20, 30, 40, 60} {
		all, priors = append(all, screen{dishes, anyPrestige}), append(priors, 0.013)
	}
	for prestige := 56.0; prestige <= 80; prestige += 3 {
		all, priors = append(all, screen{0, math.Log(prestige / usualPrestige)}), append(priors, 0.009)
	}
	return all, priors
}()

// admit cuts a menu's reach as far as it fails the screen.
func (s screen) admit(m *Menu, reach byClass) byClass {
	const width = 0.045 // from one screen on prestige to the next
	passes := clamp((m.prestige-s.prestige)/width+0.5, 0, 1)
	if m.size < s.dishes {
		passes = 0
	}
	for k := range reach {
		reach[k] = stray + passes*(reach[k]-stray)
	}
	return reach
}
