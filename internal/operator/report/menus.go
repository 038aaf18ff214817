package report

import (
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// dishesCompared is how many of the two menus' dishes a terminal shows.
const dishesCompared = 20

// menuChoice is nil unless the menu that stood at the end was one that the model decided.
func (p played) menuChoice() *record.MenuChoice {
	step, _ := p.lastStep(record.MenuChoiceAction, record.Done)
	if choice, ok := decode[record.MenuChoice](step); ok && slices.Equal(choice.Model.Menu, p.menu) {
		return &choice
	}
	return nil
}

func menusTable(choice record.MenuChoice) table.Table {
	engine, model := choice.Engine, choice.Model
	t := table.Table{Title: "The engine's menu, and the model's that replaced it", Columns: []string{"", "engine", "model"}}
	t.Add("dishes", len(engine.Menu), len(model.Menu))
	t.Add("forecast customers", round(engine.Forecast.Customers), round(model.Forecast.Customers))
	t.Add("forecast revenue", round(engine.Forecast.Revenue), round(model.Forecast.Revenue))
	t.Add("forecast profit", round(engine.Forecast.Profit()), round(model.Forecast.Profit()))

	dropped := slices.DeleteFunc(slices.Clone(engine.Menu), func(item game.MenuItem) bool { return model.Menu.Price(item.Name) > 0 })
	dishes := slices.Concat(model.Menu, dropped)
	for _, dish := range dishes[:min(len(dishes), dishesCompared)] {
		advised, chosen := engine.Menu.Price(dish.Name), model.Menu.Price(dish.Name)
		t.Add(dish.Name, cell(float64(advised), advised > 0), cell(float64(chosen), chosen > 0))
	}
	if more := len(dishes) - dishesCompared; more > 0 {
		t.Add(sprintf("and %d more, in --json", more), "", "")
	}
	return t
}
