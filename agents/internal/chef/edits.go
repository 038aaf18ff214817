package chef

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
)

// edit is the model's call of closed_bid or save_menu. It applies to the engine's
// own choice, and package money judges the result.
type edit struct {
	tool      game.Tool
	arguments json.RawMessage
}

// expand turns the edit into the real call, which is nil if it changes nothing.
func (e edit) expand(rules money.Rules) (game.Call, game.Edit, error) {
	var asked struct {
		bidEdit
		game.MenuEdit
	}
	if err := json.Unmarshal(e.arguments, &asked); err != nil {
		return nil, game.Edit{}, err
	}
	if e.tool == game.ToolClosedBid {
		return editBids(asked.bidEdit, rules)
	}
	view, engine := rules.View, rules.EngineMenu()
	menu, err := asked.Apply(engine, view.Catalogue, view.Limits, view.Me.Inventory.Clone())
	if err != nil || slices.Equal(menu, engine) {
		return nil, game.Edit{}, err
	}
	judged, err := rules.JudgeMenuEdit(menu)
	judged.Description = describeMenuEdit(engine, menu)
	return game.SaveMenu{Items: menu}, judged, err
}

// bidEdit asks for more or less stock. Bid prices stay the engine's.
type bidEdit struct {
	StockPercent float64 `json:"stock_percent"`
	Ingredients  []struct {
		Name    string  `json:"name"`
		Percent float64 `json:"percent"`
	} `json:"ingredients"`
}

func editBids(e bidEdit, rules money.Rules) (game.Call, game.Edit, error) {
	engine := rules.EngineBids()
	planned, percents := game.BidStock(engine), map[string]float64{}
	for _, exception := range e.Ingredients {
		name, _ := rules.View.Catalogue.Ingredient(exception.Name)
		if planned[name] == 0 {
			return nil, game.Edit{}, fmt.Errorf("the plan has no bid for %.80q", exception.Name)
		}
		percents[name] = exception.Percent
	}
	bids := slices.Clone(engine)
	for i, bid := range engine {
		percent, own := percents[bid.Ingredient]
		if !own {
			percent = e.StockPercent
		}
		bids[i].Quantity += int(float64(bid.Quantity) * percent / 100)
	}
	// Lots and caps on quantity are kept here, and the budget is left to the judge, whose refusal names it.
	switch bids = rules.View.Limits.FitBids(bids, math.MaxInt32); {
	case len(bids) == 0:
		return nil, game.Edit{}, errors.New("bids cannot be withdrawn altogether")
	case slices.Equal(bids, engine):
		return nil, game.Edit{}, nil
	}
	judged, err := rules.JudgeBidEdit(bids)
	judged.Description = fmt.Sprintf("stock changed: %d units for %d, instead of %d for %d",
		game.BidStock(bids).Units(), game.BidCost(bids), planned.Units(), game.BidCost(engine))
	return game.PlaceBids{Bids: bids}, judged, err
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
