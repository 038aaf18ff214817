package game

import (
	"maps"
	"math"
	"slices"
	"time"
)

// Recipe is one dish, in the shape of GET /recipes.
type Recipe struct {
	Name              string `json:"name"`
	PreparationTimeMs int    `json:"preparationTimeMs"`
	Ingredients       Stock  `json:"ingredients"`
	Prestige          int    `json:"prestige"`
}

// CookingTime is how long the dish takes at the real game's speed.
func (r Recipe) CookingTime() time.Duration {
	return time.Duration(r.PreparationTimeMs) * time.Millisecond
}

// Stock maps ingredients to quantities. The server sometimes lists zeros, so
// presence in the map means nothing.
type Stock map[string]int

// Clone returns a copy that is safe to write to, even of a nil Stock.
func (s Stock) Clone() Stock {
	clone := make(Stock, len(s))
	maps.Copy(clone, s)
	return clone
}

// Names lists the ingredients held, sorted, so that no result depends on the
// order of a map.
func (s Stock) Names() []string {
	names := make([]string, 0, len(s))
	for name, quantity := range s {
		if quantity > 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Units is the total quantity held.
func (s Stock) Units() int {
	units := 0
	for _, quantity := range s {
		units += quantity
	}
	return units
}

// Portions is how many times the stock covers needs.
func (s Stock) Portions(needs Stock) int {
	portions := math.MaxInt
	for name, quantity := range needs {
		if quantity > 0 {
			portions = min(portions, s[name]/quantity)
		}
	}
	return portions
}

// Covers reports whether the stock holds all of needs.
func (s Stock) Covers(needs Stock) bool { return s.Portions(needs) > 0 }

// Missing is the part of needs that the stock lacks.
func (s Stock) Missing(needs Stock) Stock {
	missing := Stock{}
	for name, quantity := range needs {
		if short := quantity - s[name]; short > 0 {
			missing[name] = short
		}
	}
	return missing
}

// Add puts other into the stock, times over. A negative times takes it out,
// stopping at zero.
func (s Stock) Add(other Stock, times int) {
	for name, quantity := range other {
		if s[name] += quantity * times; s[name] <= 0 {
			delete(s, name)
		}
	}
}
