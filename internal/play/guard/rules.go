package guard

import (
	"errors"
	"fmt"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
)

// checks run in this order, and each relies on those before it.
var checks = []func(proposal) error{
	proposal.checkSecrets,
	proposal.checkAgent,
	proposal.checkPhase,
	proposal.checkSchema,
	proposal.checkNames,
	proposal.checkPurpose,
	proposal.checkMoney,
}

// check returns the reason why the call must not be made, or nil.
func (p proposal) check() error {
	for _, check := range checks {
		if err := check(p); err != nil {
			return err
		}
	}
	return nil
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

func (p proposal) checkAgent() error {
	if !slices.Contains(toolsOf[p.Agent], p.Call.Tool()) {
		return fmt.Errorf("it is not a tool of the %s", p.Agent)
	}
	if door, ok := p.Call.(game.SetOpen); ok && door.Open && p.Agent != game.Patron {
		return errors.New("only the patron opens the restaurant")
	} else if door.Open && p.settings.Paused {
		return errors.New("PAUSED keeps the door closed")
	}
	return nil
}

func (p proposal) checkPhase() error {
	switch phase := p.view.Phase; {
	case phase.Allows(p.Call), p.probesPhase():
		return nil
	case phase.Known():
		return fmt.Errorf("the game does not take it in the %s phase", phase)
	}
	return errors.New("the phase is not known yet")
}

// probesPhase reports whether the call is the Patron trying the door, which is how
// it learns the phase when that is in doubt.
func (p proposal) probesPhase() bool {
	return p.Agent == game.Patron && (p.Probe || p.view.Unsure || !p.view.Phase.Known())
}

func (p proposal) checkSchema() error { return loose.CheckArguments(p.Call.Tool(), p.arguments) }

// checkMoney applies the rules of package money.
func (p proposal) checkMoney() error {
	rules := money.Rules{View: p.view, Settings: p.settings}
	if p.Probe { // what the server wants now may contradict the operator, or what it wanted before
		rules.Settings.Bounds, rules.View.Learnt.Limits = game.Limits{}, game.Limits{}
	}
	switch call := p.Call.(type) {
	case game.PlaceBids:
		return rules.CheckBids(call.Bids, p.Source)
	case game.SaveMenu:
		return rules.CheckMenu(call.Items, p.Source)
	case game.CreateEntry, game.TakeEntry:
		trade, _ := p.trade()
		return rules.CheckTrade(trade, p.Purpose == Scalping)
	}
	return nil
}

func (p proposal) checkNames() error {
	switch call := p.Call.(type) {
	case game.PlaceBids:
		for _, bid := range call.Bids {
			if err := p.checkIngredient(bid.Ingredient); err != nil {
				return err
			}
		}
	case game.SaveMenu:
		return p.checkDishes(call.Items)
	case game.PrepareDish:
		return p.checkDish(call.Dish)
	case game.ServeDish:
		if !p.hasCustomer(call.CustomerID) {
			return fmt.Errorf("the game has not shown us customer %d this turn", call.CustomerID)
		}
		return p.checkDish(call.Dish)
	case game.CreateEntry:
		return p.checkIngredient(call.Ingredient)
	case game.TakeEntry:
		if entry, ok := p.entry(call.EntryID); !ok || entry.RestaurantID == p.view.Me.ID {
			return fmt.Errorf("%d is not a rival's open entry", call.EntryID)
		}
	case game.DeleteEntry:
		if entry, ok := p.entry(call.EntryID); !ok || entry.RestaurantID != p.view.Me.ID {
			return fmt.Errorf("%d is not an open entry of ours", call.EntryID)
		}
	case game.SendMessage:
		listed := slices.ContainsFunc(p.view.Restaurants, func(r game.Restaurant) bool { return r.ID == call.RecipientID })
		if !listed || call.RecipientID == p.view.Me.ID {
			return fmt.Errorf("%d is not a rival's id", call.RecipientID)
		}
	}
	return nil
}

func (p proposal) checkIngredient(name string) error {
	if !p.view.Catalogue.HasIngredient(name) {
		return fmt.Errorf("no ingredient is called %.80q", name)
	}
	return nil
}

func (p proposal) checkDish(name string) error {
	if _, ok := p.view.Catalogue.Recipe(name); !ok {
		return fmt.Errorf("no dish is called %.80q", name)
	}
	return nil
}

func (p proposal) checkDishes(menu game.Menu) error {
	listed := make(map[string]bool, len(menu))
	for _, item := range menu {
		if err := p.checkDish(item.Name); err != nil {
			return err
		}
		if listed[item.Name] {
			return fmt.Errorf("%q is on the menu twice", item.Name)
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
