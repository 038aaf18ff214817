package limits

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// row is a bid, or a dish on the menu, whose quantity is then 1.
type row struct {
	name            string
	price, quantity int
}

// ban is the name of a dish or an ingredient.
type ban struct {
	name string
	dish bool
}

// form is the refused call as rows, so that one search serves bids and menus.
type form struct {
	rows        []row
	others      []row // the catalogue's other dishes, which fill up a menu that is too short
	leastRows   int
	menu        bool
	catalogue   *game.Catalogue
	budget      int
	least, most int // the prices that a probe may name
	knownStep   int
	steps       []int // the likely ones, in rising order
}

func formOf(p Problem) form {
	f := form{catalogue: p.Catalogue, budget: p.Budget}
	switch call := p.Call.(type) {
	case game.SaveMenu:
		f.menu, f.budget = true, math.MaxInt
		f.least, f.most = p.Known.PriceRange()
		f.knownStep, f.steps = p.Known.PriceStep, []int{5, 10, 20, 25, 50, 100}
		for _, item := range call.Items {
			f.rows = append(f.rows, row{item.Name, item.Price, 1})
		}
		f.leastRows = p.Known.MinMenuSize
		whole := p.Known
		whole.MinMenuSize, whole.MaxMenuSize = math.MaxInt, 0
		for _, item := range whole.PadMenu(call.Items, p.Catalogue, nil) {
			if call.Items.Price(item.Name) == 0 {
				f.others = append(f.others, row{item.Name, item.Price, 1})
			}
		}
	case game.PlaceBids:
		f.least, f.most = max(p.Known.MinBid, 1), min(cmp.Or(p.Known.MaxBid, dearestProbe), p.Budget)
		f.knownStep, f.steps = p.Known.LotSize, []int{2, 4, 5, 10, 20}
		f.steps = slices.DeleteFunc(f.steps, func(lot int) bool { return lot > cmp.Or(p.Known.MaxQuantity, lot) })
		for _, bid := range call.Bids {
			f.rows = append(f.rows, row{bid.Ingredient, bid.Price, bid.Quantity})
		}
		// The largest goes first, so that a probe of one row tests the quantity.
		slices.SortStableFunc(f.rows, func(a, b row) int { return b.quantity - a.quantity })
	}
	return f
}

func (f form) call(rows []row) game.Call {
	var menu game.SaveMenu
	var bids game.PlaceBids
	for _, r := range rows {
		menu.Items = append(menu.Items, game.MenuItem{Name: r.name, Price: r.price})
		bids.Bids = append(bids.Bids, game.Bid{Ingredient: r.name, Price: r.price, Quantity: r.quantity})
	}
	if f.menu {
		return menu
	}
	return bids
}

// fields points at the limit that each dimension stands for.
func (f form) fields(l *game.Limits) [dimensions]*int {
	if f.menu {
		return [...]*int{&l.MinPrice, &l.MaxPrice, new(int), &l.MaxMenuSize, &l.MinMenuSize, new(int), &l.PriceStep}
	}
	return [...]*int{&l.MinBid, &l.MaxBid, &l.MaxQuantity, &l.MaxBidRows, new(int), &l.MaxSpend, &l.LotSize}
}

func (f form) limits(c candidate) (l game.Limits) {
	for d, field := range f.fields(&l) {
		*field = c.bounds[d]
	}
	if l.MinMenuSize == 1 {
		l.MinMenuSize = 0
	}
	for _, b := range c.bans {
		if b.dish {
			l.BannedDishes = append(l.BannedDishes, b.name)
		} else {
			l.BannedIngredients = append(l.BannedIngredients, b.name)
		}
	}
	return l
}

func (f form) candidate(l game.Limits) (c candidate) {
	for d, field := range f.fields(&l) {
		c.bounds[d] = *field
	}
	for _, name := range l.BannedDishes {
		c.bans = append(c.bans, ban{name, true})
	}
	for _, name := range l.BannedIngredients {
		c.bans = append(c.bans, ban{name, false})
	}
	return c
}

// allows reports whether a probe may be made with this value of a bound.
func (f form) allows(d dimension, value int) bool {
	return value > 0 && (d != minPrice && d != maxPrice || value >= f.least && value <= f.most)
}

// largestStep is 0 if the limits leave room for none.
func (f form) largestStep() int { return slices.Max(append([]int{0}, f.steps...)) }

func (f form) banOf(r row) ban { return ban{r.name, f.menu} }

func (f form) banned(r row, b ban) bool {
	if b.dish == f.menu {
		return b.name == r.name
	}
	recipe, _ := f.catalogue.Recipe(r.name)
	return f.menu && recipe.Ingredients[b.name] > 0
}

// fit is the call as a candidate would have it, and within the budget.
func (f form) fit(c candidate) []row {
	bound := func(d dimension) int { return cmp.Or(c.bounds[d], math.MaxInt) }
	unit := max(c.bounds[step], f.knownStep, 1)
	// inSteps goes down to a multiple, or up if that would be under the least.
	inSteps := func(value, least int) int { return max(value/unit, (max(least, 1)+unit-1)/unit) * unit }
	var rows []row
	for i, r := range slices.Concat(rotated(f.rows, c.first), rotated(f.others, c.first)) {
		wanted := len(rows) < max(c.bounds[minRows], f.leastRows) || i < len(f.rows) && len(rows) < bound(maxRows)
		if wanted && !slices.ContainsFunc(c.bans, func(b ban) bool { return f.banned(r, b) }) {
			r.price, r.quantity = min(max(r.price, c.bounds[minPrice]), bound(maxPrice)), min(r.quantity, bound(maxQuantity))
			if f.menu {
				r.price = min(inSteps(r.price, max(c.bounds[minPrice], f.least)), f.most)
			} else {
				r.quantity = inSteps(r.quantity, 1)
			}
			rows = append(rows, r)
		}
	}
	if f.menu {
		return rows
	}
	// Lots come off the last rows first, and whole rows only when each is down to one.
	excess := cost(rows) - min(f.budget, bound(maxSpend))
	for i := len(rows) - 1; i >= 0 && excess > 0; i-- {
		lotCost := unit * rows[i].price
		off := min((excess+lotCost-1)/lotCost*unit, rows[i].quantity-unit)
		rows[i].quantity, excess = rows[i].quantity-off, excess-off*rows[i].price
	}
	for excess > 0 {
		excess, rows = excess-unit*rows[len(rows)-1].price, rows[:len(rows)-1]
	}
	return rows
}

func rotated(rows []row, first int) []row {
	first %= max(len(rows), 1)
	return slices.Concat(rows[first:], rows[:first])
}

// affordable caps the largest quantities where dearer bids would pass the budget,
// so that every ingredient is still bought if the server takes no other call.
func (f form) affordable(c candidate) candidate {
	unlimited := f
	unlimited.budget = math.MaxInt
	for most := f.extent(c, maxQuantity) - 1; most > 0 && cost(unlimited.fit(c)) > f.budget; most = most * 7 / 8 {
		c = c.with(maxQuantity, most)
	}
	return c
}

// offStep is the rows with one amount a unit off its step. It moves in the
// direction that no other limit is likely to mind.
func (f form) offStep(rows []row) []row {
	if f.menu {
		cheapest := slices.MinFunc(rows, byPrice)
		rows[slices.Index(rows, cheapest)].price = min(cheapest.price+1, f.most)
	} else {
		rows[slices.Index(rows, slices.MinFunc(rows, byQuantity))].quantity--
	}
	return rows
}

func byPrice(a, b row) int    { return a.price - b.price }
func byQuantity(a, b row) int { return a.quantity - b.quantity }

func (f form) same(a, b candidate) bool { return slices.Equal(f.fit(a), f.fit(b)) }

// extent is the value at which a bound stops changing the call.
func (f form) extent(c candidate, d dimension) int {
	rows := f.fit(c.with(d, 0))
	if d == minRows {
		return len(rows)
	}
	if len(rows) == 0 { // the budget pays for no row without it
		return c.bounds[d]
	}
	return [...]int{
		minPrice:    slices.MinFunc(rows, byPrice).price,
		maxPrice:    slices.MaxFunc(rows, byPrice).price,
		maxQuantity: slices.MaxFunc(rows, byQuantity).quantity,
		maxRows:     len(rows),
		maxSpend:    cost(rows),
	}[d]
}

func cost(rows []row) (total int) {
	for _, r := range rows {
		total += r.price * r.quantity
	}
	return total
}

// bansNamed finds the game's names in a refusal. The longest go first, since a
// dish's name often holds an ingredient's.
func (f form) bansNamed(refusal string) []ban {
	var known, named []ban
	for _, r := range f.rows {
		known = append(known, f.banOf(r))
	}
	for _, name := range f.catalogue.Ingredients() {
		known = append(known, ban{name, false})
	}
	slices.SortStableFunc(known, func(a, b ban) int { return len(b.name) - len(a.name) })
	text := game.Fold(refusal)
	for _, b := range known {
		if name := game.Fold(b.name); strings.Contains(text, name) {
			named, text = append(named, b), strings.ReplaceAll(text, name, "\x00")
		}
	}
	return named
}

var number = regexp.MustCompile(`\d+`)

// numbersIn gives the first few positive numbers of a text.
func numbersIn(text string) (numbers []int) {
	for _, digits := range number.FindAllString(text, 6) {
		if n, err := strconv.ParseInt(digits, 10, 32); err == nil && n > 0 {
			numbers = append(numbers, int(n))
		}
	}
	return numbers
}
