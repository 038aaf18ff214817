package chef

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

// menuEdits drops dishes, adds dishes and scales prices.
type menuEdits struct {
	Items  game.Menu   `json:"items,omitempty"` // what to start from, if not the engine's menu
	Drop   []string    `json:"drop"`
	Add    []string    `json:"add"`
	Prices []priceEdit `json:"prices"`
}

// priceEdit scales one dish, or else every dish in a band of prestige.
type priceEdit struct {
	Dish        string  `json:"dish"`
	MinPrestige float64 `json:"min_prestige"`
	MaxPrestige float64 `json:"max_prestige"`
	Percent     float64 `json:"percent"`
}

func (e menuEdits) expand(rules money.Rules) (game.Call, game.Edit, error) {
	engine := rules.EngineMenu()
	menu, err := writtenMenu(rules.View, e.Items)
	if len(e.Items) == 0 {
		menu = engine
	}
	if err == nil {
		menu, err = e.chooseDishes(rules.View, menu)
	}
	if err == nil {
		menu, err = e.scalePrices(rules.View, menu)
	}
	if err != nil || slices.Equal(menu, engine) {
		return nil, game.Edit{}, err
	}
	edit, err := rules.JudgeMenuEdit(menu)
	edit.Description = describeMenuEdit(engine, menu)
	return game.SaveMenu{Items: menu}, edit, err
}

func (e menuEdits) chooseDishes(view state.View, engine game.Menu) (game.Menu, error) {
	menu := slices.Clone(engine)
	for _, name := range e.Drop {
		recipe, err := onMenu(view.Catalogue, engine, name)
		if err != nil {
			return nil, err
		}
		menu = slices.DeleteFunc(menu, func(item game.MenuItem) bool { return item.Name == recipe.Name })
	}
	for _, name := range e.Add {
		recipe, err := cookable(view, name)
		if err != nil {
			return nil, err
		}
		if menu.Price(recipe.Name) == 0 && len(engine) > 0 {
			menu = append(menu, game.MenuItem{Name: recipe.Name, Price: cmp.Or(engine.Price(recipe.Name), priceLike(view.Catalogue, engine, recipe))})
		}
	}
	if len(menu) == 0 {
		return nil, errors.New("the menu must keep at least one dish")
	}
	return menu, nil
}

func cookable(view state.View, name string) (game.Recipe, error) {
	recipe, known := view.Catalogue.Dish(name)
	switch {
	case !known:
		return recipe, fmt.Errorf("there is no recipe named %q", llm.Clip(name, 120))
	case !view.Me.Inventory.Covers(recipe.Ingredients):
		return recipe, fmt.Errorf("%q needs %s, which we lack", recipe.Name, strings.Join(view.Me.Inventory.Missing(recipe.Ingredients).Names(), ", "))
	}
	return recipe, nil
}

// scalePrices lets a later edit of a dish replace an earlier one, not compound it.
func (e menuEdits) scalePrices(view state.View, menu game.Menu) (game.Menu, error) {
	scaled := slices.Clone(menu)
	least, most := view.Limits.PriceRange()
	for _, edit := range e.Prices {
		covers, err := edit.covers(view.Catalogue, menu)
		if err != nil {
			return nil, err
		}
		for i, item := range menu {
			if recipe, _ := view.Catalogue.Recipe(item.Name); covers(recipe) {
				scaled[i].Price = min(max(item.Price+int(float64(item.Price)*edit.Percent/100), least), most)
			}
		}
	}
	return scaled, nil
}

func (e priceEdit) covers(catalogue *game.Catalogue, menu game.Menu) (func(game.Recipe) bool, error) {
	if e.Dish == "" {
		return func(r game.Recipe) bool {
			return float64(r.Prestige) >= e.MinPrestige && float64(r.Prestige) <= cmp.Or(e.MaxPrestige, math.Inf(1))
		}, nil
	}
	dish, err := onMenu(catalogue, menu, e.Dish)
	return func(r game.Recipe) bool { return r.Name == dish.Name }, err
}

func onMenu(catalogue *game.Catalogue, menu game.Menu, name string) (game.Recipe, error) {
	recipe, _ := catalogue.Dish(name)
	if menu.Price(recipe.Name) == 0 {
		return recipe, fmt.Errorf("%q is not on the menu", llm.Clip(name, 120))
	}
	return recipe, nil
}

// priceLike prices a dish as the menu does the one nearest to it in prestige.
func priceLike(catalogue *game.Catalogue, menu game.Menu, recipe game.Recipe) int {
	distance := func(item game.MenuItem) int {
		other, _ := catalogue.Recipe(item.Name)
		return max(other.Prestige-recipe.Prestige, recipe.Prestige-other.Prestige)
	}
	return slices.MinFunc(menu, func(a, b game.MenuItem) int { return distance(a) - distance(b) }).Price
}

func describeMenuEdit(engine, menu game.Menu) string {
	var added, raised, lowered int
	for _, item := range menu {
		switch was := engine.Price(item.Name); {
		case was == 0:
			added++
		case item.Price > was:
			raised++
		case item.Price < was:
			lowered++
		}
	}
	var parts []string
	note := func(n int, one, many string) {
		if n > 0 {
			parts = append(parts, english.Plural(n, one, many))
		}
	}
	note(len(engine)+added-len(menu), "dish dropped", "dishes dropped")
	note(added, "dish added", "dishes added")
	note(raised, "price raised", "prices raised")
	note(lowered, "price lowered", "prices lowered")
	return cmp.Or(strings.Join(parts, ", "), "dishes reordered")
}
