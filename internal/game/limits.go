package game

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Limits is what we may bid, list and cook. A bound of zero is no bound, so the
// zero Limits allows whatever the recorded game did.
type Limits struct {
	MinPrice    int `json:"min_price,omitempty"`
	MaxPrice    int `json:"max_price,omitempty"`
	PriceStep   int `json:"price_step,omitempty"` // every dish's price is a multiple of it
	MinMenuSize int `json:"min_menu_size,omitempty"`
	MaxMenuSize int `json:"max_menu_size,omitempty"`
	MinBid      int `json:"min_bid,omitempty"` // for a unit
	MaxBid      int `json:"max_bid,omitempty"`
	MaxQuantity int `json:"max_quantity,omitempty"` // of one ingredient at auction
	LotSize     int `json:"lot_size,omitempty"`     // every bid's quantity is a multiple of it
	MaxBidRows  int `json:"max_bid_rows,omitempty"` // ingredients in one closed_bid
	MaxSpend    int `json:"max_spend,omitempty"`    // on one closed_bid
	MaxCooking  int `json:"max_cooking,omitempty"`  // dishes in the kitchen at once

	// Banned names match in any letter case, and with spaces around them.
	BannedDishes      []string `json:"banned_dishes,omitempty"`
	BannedIngredients []string `json:"banned_ingredients,omitempty"`

	// Sources says where each bound came from, by its JSON name. A banned name
	// has its own entry, under that name.
	Sources map[string]LimitSource `json:"sources,omitempty"`
}

// LimitSource says who set a bound.
type LimitSource string

// The sources of a bound.
const (
	FromOperator LimitSource = "operator" // a setting
	FromSchema   LimitSource = "schema"   // the server's tools/list
	FromRefusal  LimitSource = "refusal"  // learnt from calls that the server refused

	FromAnnouncement LimitSource = "announcement" // a Rule
)

// Bound is one of the numbers in Limits.
type Bound struct {
	Name  string // as in JSON
	Lower bool   // a least value, not a greatest
	Of    func(*Limits) *int
	words string
}

// Bounds lists the numbers in Limits.
var Bounds = []Bound{
	{"min_price", true, func(l *Limits) *int { return &l.MinPrice }, "A dish costs at least %d"},
	{"max_price", false, func(l *Limits) *int { return &l.MaxPrice }, "A dish costs at most %d"},
	{"max_menu_size", false, func(l *Limits) *int { return &l.MaxMenuSize }, "The menu has at most %d dishes"},
	{"min_bid", true, func(l *Limits) *int { return &l.MinBid }, "A bid is at least %d a unit"},
	{"max_bid", false, func(l *Limits) *int { return &l.MaxBid }, "A bid is at most %d a unit"},
	{"max_quantity", false, func(l *Limits) *int { return &l.MaxQuantity }, "A bid is for at most %d units"},
	{"max_bid_rows", false, func(l *Limits) *int { return &l.MaxBidRows }, "The bids are for at most %d ingredients"},
	{"max_spend", false, func(l *Limits) *int { return &l.MaxSpend }, "The bids cost at most %d in all"},
	{"max_cooking", false, func(l *Limits) *int { return &l.MaxCooking }, "The kitchen holds at most %d dishes at once"},
	{"price_step", true, func(l *Limits) *int { return &l.PriceStep }, "Dishes are priced in steps of %d"},
	{"lot_size", true, func(l *Limits) *int { return &l.LotSize }, "Bids are for lots of %d units"},
	{"min_menu_size", true, func(l *Limits) *int { return &l.MinMenuSize }, "The menu has at least %d dishes"},
}

// Describe gives each limit and its source as a sentence.
func (l Limits) Describe() []string {
	var sentences []string
	say := func(sentence, key string) {
		origin := map[LimitSource]string{
			FromOperator:     ", by the operator's settings",
			FromSchema:       ", by the server's list of tools",
			FromRefusal:      ", as the server's refusals showed",
			FromAnnouncement: ", as the organisers announced",
		}[l.Sources[key]]
		sentences = append(sentences, sentence+origin+".")
	}
	for _, bound := range Bounds {
		if value := *bound.Of(&l); value > 0 {
			say(fmt.Sprintf(bound.words, value), bound.Name)
		}
	}
	for _, name := range slices.Concat(l.BannedDishes, l.BannedIngredients) {
		say(name+" is banned", name)
	}
	return sentences
}

// Merge adds other limits to l, keeping the tighter of each bound. A bound of the
// other's that cannot hold together with l's goes only as far as they allow.
func (l Limits) Merge(other Limits) Limits {
	l.Sources = maps.Clone(l.Sources)
	credit := func(key string) {
		if l.Sources == nil {
			l.Sources = map[string]LimitSource{}
		}
		l.Sources[key] = other.Sources[key]
	}
	for _, bound := range Bounds {
		value := *bound.Of(&other)
		if bound.Contradicts(l, value) {
			value = bound.opposite(l)
		}
		if bound.tightens(l, value) {
			*bound.Of(&l) = value
			credit(bound.Name)
		}
	}
	ban := func(names *[]string, more []string) {
		for _, name := range more {
			if !listed(*names, name) {
				*names = append(slices.Clip(*names), name)
				credit(name)
			}
		}
	}
	ban(&l.BannedDishes, other.BannedDishes)
	ban(&l.BannedIngredients, other.BannedIngredients)
	return l
}

// From returns the limits with one source named for each of them.
func (l Limits) From(source LimitSource) Limits {
	l.Sources = map[string]LimitSource{}
	for _, bound := range Bounds {
		if *bound.Of(&l) > 0 {
			l.Sources[bound.Name] = source
		}
	}
	for _, name := range slices.Concat(l.BannedDishes, l.BannedIngredients) {
		l.Sources[name] = source
	}
	if len(l.Sources) == 0 {
		l.Sources = nil
	}
	return l
}

// tightens reports whether this value of the bound forbids something that l allows.
func (b Bound) tightens(l Limits, value int) bool {
	now := *b.Of(&l)
	return value > 0 && (now == 0 || value != now && b.Lower == (value > now))
}

// Contradicts reports whether this value of the bound would leave no price or quantity within l.
func (b Bound) Contradicts(l Limits, value int) bool {
	opposite := b.opposite(l)
	return value > 0 && opposite > 0 && value != opposite && b.Lower == (value > opposite)
}

// opposite is the other end of the bound's range, or 0.
func (b Bound) opposite(l Limits) int {
	return map[string]int{
		"min_price": l.MaxPrice, "max_price": l.MinPrice, "min_bid": l.MaxBid, "max_bid": l.MinBid,
		"lot_size": l.MaxQuantity, "max_quantity": l.LotSize, "min_menu_size": l.MaxMenuSize, "max_menu_size": l.MinMenuSize,
	}[b.Name]
}

// IsZero reports whether nothing is limited.
func (l Limits) IsZero() bool { return l.Equal(Limits{}) }

// Equal reports whether two limits allow the same, whoever set them.
func (l Limits) Equal(other Limits) bool {
	return !slices.ContainsFunc(Bounds, func(b Bound) bool { return *b.Of(&l) != *b.Of(&other) }) &&
		slices.Equal(l.BannedDishes, other.BannedDishes) && slices.Equal(l.BannedIngredients, other.BannedIngredients)
}

// PriceRange is the least and the most that a dish may cost.
func (l Limits) PriceRange() (least, most int) {
	most = min(cmp.Or(l.MaxPrice, MaxPrice), MaxPrice)
	most = cmp.Or(roundDown(most, l.PriceStep), most)
	return min(roundUp(max(l.MinPrice, 1), l.PriceStep), most), most
}

// roundDown and roundUp go to a multiple of a step, if there is one.
func roundDown(value, step int) int { return value - value%max(step, 1) }
func roundUp(value, step int) int   { return roundDown(value+max(step, 1)-1, step) }

// AllowsIngredient reports whether the ingredient may be bought.
func (l Limits) AllowsIngredient(name string) bool { return !listed(l.BannedIngredients, name) }

// AllowsRecipe reports whether neither the dish nor anything in it is banned.
func (l Limits) AllowsRecipe(recipe Recipe) bool {
	for name := range recipe.Ingredients {
		if !l.AllowsIngredient(name) {
			return false
		}
	}
	return !listed(l.BannedDishes, recipe.Name)
}

func listed(names []string, name string) bool {
	if len(names) == 0 {
		return false
	}
	name = Fold(name)
	return slices.ContainsFunc(names, func(other string) bool { return Fold(other) == name })
}

// FitMenu brings a menu inside the limits. It drops banned dishes, moves prices
// to the nearest allowed, and keeps the first dishes of a menu that is too long.
func (l Limits) FitMenu(menu Menu, catalogue *Catalogue) Menu {
	least, most := l.PriceRange()
	var fitted Menu
	for _, item := range menu {
		recipe, _ := catalogue.Recipe(item.Name)
		if l.AllowsRecipe(recipe) && (l.MaxMenuSize == 0 || len(fitted) < l.MaxMenuSize) {
			fitted = append(fitted, MenuItem{Name: item.Name, Price: max(least, roundDown(min(item.Price, most), l.PriceStep))})
		}
	}
	return fitted
}

// PadMenu lengthens a menu that is too short, with the dishes for which the stock
// lacks least, at the menu's median price. An empty menu stays empty.
func (l Limits) PadMenu(menu Menu, catalogue *Catalogue, stock Stock) Menu {
	if len(menu) == 0 || len(menu) >= l.MinMenuSize {
		return menu
	}
	others := slices.DeleteFunc(slices.Clone(catalogue.Recipes()), func(r Recipe) bool { return menu.Price(r.Name) > 0 || !l.AllowsRecipe(r) })
	slices.SortStableFunc(others, func(a, b Recipe) int {
		return cmp.Or(len(stock.Missing(a.Ingredients))-len(stock.Missing(b.Ingredients)), stock.Portions(b.Ingredients)-stock.Portions(a.Ingredients))
	})
	padded, price := slices.Clone(menu), Median(menu.Prices())
	for _, recipe := range others[:min(len(others), l.MinMenuSize-len(menu))] {
		padded = append(padded, MenuItem{Name: recipe.Name, Price: price})
	}
	return l.FitMenu(padded, catalogue)
}
