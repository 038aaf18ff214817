package guard

import (
	"fmt"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Preview is what a call would do, were it made now.
type Preview struct {
	Description  string `json:"description"`
	Cost         int    `json:"cost"`              // the most that it takes from the balance
	Income       int    `json:"income"`            // for an entry that we post, only if someone takes it
	BalanceAfter int    `json:"balance_after"`     // once the call is made, and before anyone takes an entry that it posts
	Blocked      string `json:"blocked,omitempty"` // why the guard would stop it
}

// Preview judges a request without making, logging or recording it.
func (g *Guard) Preview(req Request) Preview {
	p := g.propose(req)
	preview := p.preview()
	if err := p.check(); err != nil {
		preview.Blocked = err.Error()
	}
	return preview
}

func (p proposal) preview() Preview {
	preview := Preview{Description: p.describe(), Cost: p.cost()}
	if trade, ok := p.trade(); ok && trade.Side == game.Sell {
		preview.Income = trade.Price
	}
	if preview.BalanceAfter = p.view.Me.Balance - preview.Cost; p.Call.Tool() == game.ToolTakeEntry {
		preview.BalanceAfter += preview.Income
	}
	return preview
}

func (p proposal) cost() int {
	if call, ok := p.Call.(game.PlaceBids); ok {
		return game.BidCost(call.Bids)
	}
	trade, _ := p.trade()
	return trade.Outlay()
}

func isTrade(call game.Call) bool {
	return call.Tool() == game.ToolCreateEntry || call.Tool() == game.ToolTakeEntry
}

// trade is the call as a trade, if it is one whose terms are known.
func (p proposal) trade() (game.Trade, bool) {
	switch call := p.Call.(type) {
	case game.CreateEntry:
		return game.Trade{Posted: true, Side: call.Side, Ingredient: call.Ingredient, Quantity: call.Quantity, Price: call.Price}, true
	case game.TakeEntry:
		if entry, ok := p.entry(call.EntryID); ok {
			return entry.Taking(), true
		}
	}
	return game.Trade{}, false
}

func (p proposal) describe() string {
	if trade, ok := p.trade(); ok {
		return trade.String()
	}
	switch call := p.Call.(type) {
	case game.PlaceBids:
		return fmt.Sprintf("bid up to %d on %d rows", game.BidCost(call.Bids), len(call.Bids))
	case game.SaveMenu:
		return fmt.Sprintf("save a menu of %d dishes", len(call.Items))
	case game.TakeEntry:
		return fmt.Sprintf("take entry %d", call.EntryID)
	case game.DeleteEntry:
		return fmt.Sprintf("withdraw entry %d", call.EntryID)
	case game.PrepareDish:
		return "cook " + call.Dish
	case game.ServeDish:
		return fmt.Sprintf("serve %s to customer %d", call.Dish, call.CustomerID)
	case game.SetOpen:
		if call.Open {
			return "open the restaurant"
		}
		return "close the restaurant"
	case game.SendMessage:
		if p.leaks() {
			call.Text = "(withheld)"
		}
		return fmt.Sprintf("write to restaurant %d: %.1000s", call.RecipientID, call.Text)
	}
	return string(p.Call.Tool())
}
