package game

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// MenuEdit turns one menu into another. It is how a model words any menu that it
// asks about, proposes or saves. The fields apply in this order.
type MenuEdit struct {
	Items  Menu        `json:"items,omitempty"` // replaces the menu whole
	Drop   []string    `json:"drop,omitempty"`
	Dishes int         `json:"dishes,omitempty"` // keeps the first dishes, or adds the most prestigious others
	Add    []string    `json:"add,omitempty"`
	Prices []PriceEdit `json:"prices,omitempty"`
}

// PriceEdit prices the dishes that fit all of its first four fields. A later
// edit of a dish replaces an earlier one, and does not compound it.
type PriceEdit struct {
	Dish        string  `json:"dish,omitempty"`
	First       int     `json:"first,omitempty"` // only this many dishes, from the top of the menu
	MinPrestige float64 `json:"min_prestige,omitempty"`
	MaxPrestige float64 `json:"max_prestige,omitempty"`

	Price       float64 `json:"price,omitempty"`
	PerPrestige float64 `json:"per_prestige,omitempty"`
	Percent     float64 `json:"percent,omitempty"`
}

// MenuEditSchema describes a MenuEdit to a model.
func MenuEditSchema() Schema {
	number, count, names := Schema{Type: "number"}, Schema{Type: "integer"}, Schema{Type: "array", Items: &anyText}
	return Schema{Type: "object", AdditionalProperties: new(false), Properties: fields{
		"items": {Type: "array", Items: &Schema{Type: "object", Properties: fields{"name": anyText, "price": count}, Required: []string{"name", "price"}}},
		"drop":  names, "dishes": count, "add": names,
		"prices": {Type: "array", Items: &Schema{Type: "object", AdditionalProperties: new(false), Properties: fields{
			"dish": anyText, "first": count, "min_prestige": number, "max_prestige": number,
			"price": number, "per_prestige": number, "percent": number,
		}}},
	}}
}

// Apply returns the edited menu, with its prices inside the limits. It lists only
// dishes that the limits allow and, unless the stock is nil, that the stock covers.
func (e MenuEdit) Apply(menu Menu, catalogue *Catalogue, limits Limits, stock Stock) (Menu, error) {
	editor := menuEditor{catalogue: catalogue, limits: limits, stock: stock, menu: slices.Clone(menu)}
	if err := editor.replace(e.Items); err != nil {
		return nil, err
	}
	editor.model = slices.Clone(editor.menu)
	if err := errors.Join(editor.drop(e.Drop), editor.resize(e.Dishes), editor.add(e.Add)); err != nil {
		return nil, err
	}
	if len(editor.menu) == 0 {
		return nil, errors.New("the menu must keep at least one dish")
	}
	if err := editor.reprice(e.Prices); err != nil {
		return nil, err
	}
	limits.MaxMenuSize = 0 // a menu that is too long is refused later, and not cut without a word
	return limits.FitMenu(editor.menu, catalogue), nil
}

type menuEditor struct {
	catalogue *Catalogue
	limits    Limits
	stock     Stock
	menu      Menu
	model     Menu // added dishes take their prices from it
}

func (m *menuEditor) replace(items Menu) error {
	if len(items) > 0 {
		m.menu = nil
	}
	for _, item := range items {
		recipe, err := m.listable(item.Name)
		if err != nil {
			return err
		}
		if m.menu.Price(recipe.Name) == 0 {
			m.menu = append(m.menu, MenuItem{Name: recipe.Name, Price: max(item.Price, 1)})
		}
	}
	return nil
}

func (m *menuEditor) drop(names []string) error {
	for _, name := range names {
		recipe, err := m.listed(m.model, name)
		if err != nil {
			return err
		}
		m.menu = slices.DeleteFunc(m.menu, func(item MenuItem) bool { return item.Name == recipe.Name })
	}
	return nil
}

func (m *menuEditor) resize(dishes int) error {
	if dishes < 0 {
		return fmt.Errorf("a menu cannot have %d dishes", dishes)
	}
	for _, recipe := range slices.SortedStableFunc(slices.Values(m.catalogue.Recipes()), func(a, b Recipe) int { return b.Prestige - a.Prestige }) {
		if len(m.menu) < dishes && m.model.Price(recipe.Name) == 0 {
			_ = m.add([]string{recipe.Name}) // a dish that cannot be listed is passed over
		}
	}
	m.menu = m.menu[:atMost(len(m.menu), dishes)]
	return nil
}

// add prices each new dish like the listed one that is nearest to it in prestige.
func (m *menuEditor) add(names []string) error {
	for _, name := range names {
		recipe, err := m.listable(name)
		if err != nil {
			return err
		}
		distance := func(item MenuItem) int {
			other, _ := m.catalogue.Recipe(item.Name)
			return max(other.Prestige-recipe.Prestige, recipe.Prestige-other.Prestige)
		}
		if m.menu.Price(recipe.Name) == 0 && len(m.model) > 0 {
			nearest := slices.MinFunc(m.model, func(a, b MenuItem) int { return distance(a) - distance(b) })
			m.menu = append(m.menu, MenuItem{Name: recipe.Name, Price: cmp.Or(m.model.Price(recipe.Name), nearest.Price)})
		}
	}
	return nil
}

func (m *menuEditor) reprice(edits []PriceEdit) error {
	before := slices.Clone(m.menu)
	for _, edit := range edits {
		only, err := m.listed(before, edit.Dish)
		if edit.Dish != "" && err != nil {
			return err
		}
		for i, item := range before[:atMost(len(before), edit.First)] {
			recipe, _ := m.catalogue.Recipe(item.Name)
			prestige := float64(recipe.Prestige)
			if (edit.Dish == "" || item.Name == only.Name) && prestige >= edit.MinPrestige && prestige <= cmp.Or(edit.MaxPrestige, prestige) {
				price := cmp.Or(edit.Price, edit.PerPrestige*prestige, float64(item.Price))
				// Cutting off the change, and not the price, keeps a small edit within its percentage.
				m.menu[i].Price = int(min(max(price+math.Trunc(price*edit.Percent/100), 1), MaxPrice))
			}
		}
	}
	return nil
}

func (m *menuEditor) listable(name string) (Recipe, error) {
	recipe, known := m.catalogue.Dish(name)
	switch {
	case !known:
		return recipe, fmt.Errorf("there is no recipe named %.120q", name)
	case !m.limits.AllowsRecipe(recipe):
		return recipe, fmt.Errorf("%q, or something in it, is banned", recipe.Name)
	case m.stock != nil && !m.stock.Covers(recipe.Ingredients):
		return recipe, fmt.Errorf("%q needs %s, which we lack", recipe.Name, strings.Join(m.stock.Missing(recipe.Ingredients).Names(), ", "))
	}
	return recipe, nil
}

func (m *menuEditor) listed(menu Menu, name string) (Recipe, error) {
	recipe, _ := m.catalogue.Dish(name)
	if menu.Price(recipe.Name) == 0 {
		return recipe, fmt.Errorf("%.120q is not on the menu", name)
	}
	return recipe, nil
}

// Shape describes a menu by its size and its prices.
func (m Menu) Shape() string {
	prices, dishes := m.Prices(), english.Plural(len(m), "dish", "dishes")
	switch {
	case len(m) == 0:
		return "no dishes"
	case slices.Min(prices) == slices.Max(prices):
		return fmt.Sprintf("%s at %d", dishes, prices[0])
	}
	return fmt.Sprintf("%s at %d to %d (median %d)", dishes, slices.Min(prices), slices.Max(prices), Median(prices))
}
