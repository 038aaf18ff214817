package guard

import (
	"errors"
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
)

// Rule names the check that blocked a call.
type Rule string

// The rules.
const (
	RuleAgent    Rule = "agent"    // not this agent's tool
	RulePhase    Rule = "phase"    // not now
	RuleSecret   Rule = "secret"   // a message holds a key or a password
	RuleSchema   Rule = "schema"   // the game would not take these arguments
	RuleUnknown  Rule = "unknown"  // a name or an id that the game did not supply
	RuleFlag     Rule = "flag"     // the feature is off
	RuleStock    Rule = "stock"    // stock that we do not hold, or that orders may need
	RulePrice    Rule = "price"    // a price out of bounds
	RuleMoney    Rule = "money"    // over a budget
	RuleLimit    Rule = "limit"    // outside the operator's or the server's limits
	RuleOperator Rule = "operator" // rejected, or never confirmed
	RuleStandby  Rule = "standby"  // this daemon is not the one that plays
)

// checks run in this order, and each relies on those before it.
var checks = []func(proposal) *Blocked{
	proposal.checkSecrets,
	proposal.checkAgent,
	proposal.checkPhase,
	proposal.checkSchema,
	proposal.checkNames,
	proposal.checkPurpose,
	proposal.checkMoney,
}

func (p proposal) check() *Blocked {
	for _, check := range checks {
		if blocked := check(p); blocked != nil {
			return blocked
		}
	}
	return nil
}

func (p proposal) block(rule Rule, format string, args ...any) *Blocked {
	return &Blocked{Tool: p.Call.Tool(), Rule: rule, Reason: fmt.Sprintf(format, args...)}
}

var toolsOf = map[game.Agent][]game.Tool{
	game.Patron:    {game.ToolSetOpen},
	game.Maitre:    {game.ToolSetOpen},
	game.Chef:      {game.ToolClosedBid, game.ToolSaveMenu},
	game.Brigata:   {game.ToolPrepareDish, game.ToolServeDish},
	game.Magazzini: {game.ToolCreateEntry, game.ToolTakeEntry, game.ToolDeleteEntry},
	game.PR:        {game.ToolSendMessage},
	game.Operator:  {game.ToolSendMessage},
}

func (p proposal) checkAgent() *Blocked {
	if !slices.Contains(toolsOf[p.Agent], p.Call.Tool()) {
		return p.block(RuleAgent, "it is not a tool of the %s", p.Agent)
	}
	if door, ok := p.Call.(game.SetOpen); ok && door.Open && p.Agent != game.Patron {
		return p.block(RuleAgent, "only the patron opens the restaurant")
	} else if door.Open && p.settings.Paused {
		return p.block(RuleOperator, "PAUSED keeps the door closed")
	}
	return nil
}

func (p proposal) checkPhase() *Blocked {
	switch phase := p.view.Phase; {
	case phase.Allows(p.Call):
		return nil
	case p.probesPhase():
		return nil
	case phase.Known():
		return p.block(RulePhase, "the game does not take it in the %s phase", phase)
	}
	return p.block(RulePhase, "the phase is not known yet")
}

// probesPhase reports whether the call is the Patron trying the door, which is how
// it learns the phase when that is in doubt.
func (p proposal) probesPhase() bool {
	return p.Agent == game.Patron && (p.Probe || p.view.Unsure || !p.view.Phase.Known())
}

// checkMoney applies the rules of package money.
func (p proposal) checkMoney() *Blocked {
	rules := money.Rules{View: p.view, Settings: p.settings}
	if p.Probe { // what the server wants now may contradict the operator, or what it wanted before
		rules.Settings.Bounds, rules.View.Learnt.Limits = game.Limits{}, game.Limits{}
	}
	var err error
	switch call := p.Call.(type) {
	case game.PlaceBids:
		err = rules.CheckBids(call.Bids, p.Source)
	case game.SaveMenu:
		err = rules.CheckMenu(call.Items, p.Source)
	case game.CreateEntry, game.TakeEntry:
		trade, _ := p.trade()
		err = rules.CheckTrade(trade, p.Purpose == Scalping)
	}
	if broken, ok := errors.AsType[*money.Violation](err); ok {
		return p.block(Rule(broken.Kind), "%s", broken.Reason)
	}
	return nil
}

func (p proposal) checkNames() *Blocked {
	switch call := p.Call.(type) {
	case game.PlaceBids:
		for _, bid := range call.Bids {
			if blocked := p.checkIngredient(bid.Ingredient); blocked != nil {
				return blocked
			}
		}
	case game.SaveMenu:
		return p.checkDishes(call.Items)
	case game.PrepareDish:
		return p.checkDish(call.Dish)
	case game.ServeDish:
		if !p.hasCustomer(call.CustomerID) {
			return p.block(RuleUnknown, "the game has not shown us customer %d this turn", call.CustomerID)
		}
		return p.checkDish(call.Dish)
	case game.CreateEntry:
		return p.checkIngredient(call.Ingredient)
	case game.TakeEntry:
		if entry, ok := p.entry(call.EntryID); !ok || entry.RestaurantID == p.view.Me.ID {
			return p.block(RuleUnknown, "%d is not a rival's open entry", call.EntryID)
		}
	case game.DeleteEntry:
		if entry, ok := p.entry(call.EntryID); !ok || entry.RestaurantID != p.view.Me.ID {
			return p.block(RuleUnknown, "%d is not an open entry of ours", call.EntryID)
		}
	case game.SendMessage:
		listed := slices.ContainsFunc(p.view.Restaurants, func(r game.Restaurant) bool { return r.ID == call.RecipientID })
		if !listed || call.RecipientID == p.view.Me.ID {
			return p.block(RuleUnknown, "%d is not a rival's id", call.RecipientID)
		}
	}
	return nil
}

func (p proposal) checkIngredient(name string) *Blocked {
	if !p.view.Catalogue.HasIngredient(name) {
		return p.block(RuleUnknown, "no ingredient is called %.80q", name)
	}
	return nil
}

func (p proposal) checkDish(name string) *Blocked {
	if _, ok := p.view.Catalogue.Recipe(name); !ok {
		return p.block(RuleUnknown, "no dish is called %.80q", name)
	}
	return nil
}

func (p proposal) checkDishes(menu game.Menu) *Blocked {
	listed := make(map[string]bool, len(menu))
	for _, item := range menu {
		if blocked := p.checkDish(item.Name); blocked != nil {
			return blocked
		}
		if listed[item.Name] {
			return p.block(RuleSchema, "%q is on the menu twice", item.Name)
		}
		listed[item.Name] = true
	}
	return nil
}

func (p proposal) entry(id int) (game.MarketEntry, bool) {
	i := slices.IndexFunc(p.view.Market, func(e game.MarketEntry) bool { return e.ID == id })
	if i < 0 {
		return game.MarketEntry{}, false
	}
	return p.view.Market[i], true
}
