package chef

import (
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
)

// edits is the arguments of one of the model's two tools. They apply to the
// engine's own choice, and package money judges the result.
type edits interface {
	// expand turns the edits into the real call, which is nil if they change nothing.
	expand(money.Rules) (game.Call, game.Edit, error)
}

// bidEdits asks for more or less stock. Bid prices stay the engine's.
type bidEdits struct {
	StockPercent float64 `json:"stock_percent"`
	Ingredients  []struct {
		Name    string  `json:"name"`
		Percent float64 `json:"percent"`
	} `json:"ingredients"`
}

func (e bidEdits) expand(rules money.Rules) (game.Call, game.Edit, error) {
	engine := rules.EngineBids()
	planned, percents := game.BidStock(engine), map[string]float64{}
	for _, edit := range e.Ingredients {
		name, _ := rules.View.Catalogue.Ingredient(edit.Name)
		if planned[name] == 0 {
			return nil, game.Edit{}, fmt.Errorf("the plan has no bid for %q", llm.Clip(edit.Name, 80))
		}
		percents[name] = edit.Percent
	}
	stock, changed := game.Stock{}, 0
	for _, bid := range engine {
		percent, own := percents[bid.Ingredient]
		if !own {
			percent = e.StockPercent
		}
		if change := int(float64(bid.Quantity) * percent / 100); change != 0 {
			bid.Quantity, changed = bid.Quantity+change, changed+1
		}
		stock[bid.Ingredient] = bid.Quantity
	}
	if changed == 0 {
		return nil, game.Edit{}, nil
	}
	bids := bidsFor(*rules.View.Plan, stock)
	edit, err := rules.JudgeBidEdit(bids)
	edit.Description = fmt.Sprintf("stock changed for %s: %d units for %d, instead of %d for %d",
		english.Plural(changed, "ingredient", ""), stock.Units(), game.BidCost(bids), planned.Units(), game.BidCost(engine))
	return game.PlaceBids{Bids: bids}, edit, err
}
