package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Limit is a rule that nobody announced. The built-in players are not held to it.
type Limit struct {
	game.Limits
	Wording Wording
	// ReadyCounts makes a dish that waits to be served count towards MaxCooking.
	ReadyCounts bool
}

// Wording is how a refusal puts a limit.
type Wording string

// The wordings. The zero value is Explained.
const (
	Explained   Wording = ""            // "Minimum bid is 5"
	Italian     Wording = "italian"     // "L'offerta minima è 5"
	Unexplained Wording = "unexplained" // "Request refused"
	// Listed puts the limit in tools/list, and leaves the refusal unexplained. It
	// leaves out MaxSpend, MaxCooking, PriceStep and LotSize.
	Listed Wording = "listed"
)

// check refuses a call that breaks the limit.
func (l Limit) check(call game.Call, kitchen []rules.Preparation) error {
	switch call := call.(type) {
	case game.PlaceBids:
		return l.checkBids(call.Bids)
	case game.SaveMenu:
		return l.checkMenu(call.Items)
	case game.PrepareDish:
		kitchen = slices.DeleteFunc(kitchen, func(p rules.Preparation) bool { return p.Ready && !l.ReadyCounts })
		if over(len(kitchen)+1, l.MaxCooking) {
			return l.refuse("Kitchen is full", "La cucina è piena")
		}
	}
	return nil
}

func (l Limit) checkBids(bids []game.Bid) error {
	if over(len(bids), l.MaxBidRows) {
		return l.refuse("You may bid for at most %d ingredients", "Puoi fare offerte per non più di %d ingredienti", l.MaxBidRows)
	}
	for _, bid := range bids {
		switch {
		case slices.Contains(l.BannedIngredients, bid.Ingredient):
			return l.refuse("%s cannot be bought", "%s non è in vendita", bid.Ingredient)
		case bid.Price < l.MinBid:
			return l.refuse("Minimum bid is %d", "L'offerta minima è %d", l.MinBid)
		case over(bid.Price, l.MaxBid):
			return l.refuse("Bid of %d exceeds the maximum of %d", "L'offerta di %d supera il massimo di %d", bid.Price, l.MaxBid)
		case over(bid.Quantity, l.MaxQuantity):
			return l.refuse("Quantity must not exceed %d", "La quantità massima è %d", l.MaxQuantity)
		case bid.Quantity%max(l.LotSize, 1) != 0:
			return l.refuse("Ingredients are sold in lots of %d", "Si vende a lotti di %d", l.LotSize)
		}
	}
	if cost := game.BidCost(bids); over(cost, l.MaxSpend) {
		return l.refuse("Bids total %d, above the cap of %d", "Le offerte valgono %d, oltre il tetto di %d", cost, l.MaxSpend)
	}
	return nil
}

func (l Limit) checkMenu(menu game.Menu) error {
	if over(len(menu), l.MaxMenuSize) {
		return l.refuse("Menu may have at most %d items", "Il menù può avere al massimo %d piatti", l.MaxMenuSize)
	}
	if len(menu) < l.MinMenuSize {
		return l.refuse("Menu must have at least %d items", "Il menù deve avere almeno %d piatti", l.MinMenuSize)
	}
	for _, item := range menu {
		switch {
		case slices.Contains(l.BannedDishes, item.Name):
			return l.refuse("%s is banned by the Federation", "%s è vietato dalla Federazione", item.Name)
		case item.Price < l.MinPrice:
			return l.refuse("Price must be at least %d", "Il prezzo minimo è %d", l.MinPrice)
		case over(item.Price, l.MaxPrice):
			return l.refuse("Price must be between 1 and %d", "Il prezzo deve essere tra 1 e %d", l.MaxPrice)
		case item.Price%max(l.PriceStep, 1) != 0:
			return l.refuse("Price must be a multiple of %d", "Il prezzo deve essere un multiplo di %d", l.PriceStep)
		}
	}
	return nil
}

func over(amount, bound int) bool { return bound > 0 && amount > bound }

func (l Limit) refuse(english, italian string, details ...any) error {
	switch l.Wording {
	case Unexplained:
		return errors.New("Request refused") //nolint:staticcheck // the server's words
	case Listed:
		return errors.New("MCP error -32602: Input validation error")
	case Italian:
		return fmt.Errorf(italian, details...)
	}
	return fmt.Errorf(english, details...)
}

// list writes the limit into a tool's schema.
func (l Limit) list(tool game.Tool, schema game.Schema) game.Schema {
	switch {
	case l.Wording != Listed:
	case tool == game.ToolClosedBid:
		return narrow(schema, "bids", 0, l.MaxBidRows, map[string]column{
			"bid": {least: l.MinBid, most: l.MaxBid}, "quantity": {most: l.MaxQuantity}, "ingredient": {banned: l.BannedIngredients},
		})
	case tool == game.ToolSaveMenu:
		return narrow(schema, "items", l.MinMenuSize, l.MaxMenuSize, map[string]column{
			"price": {least: l.MinPrice, most: l.MaxPrice}, "name": {banned: l.BannedDishes},
		})
	}
	return schema
}

type column struct {
	least, most int
	banned      []string
}

// narrow returns a copy of a schema, with bounds on its list of rows.
func narrow(schema game.Schema, name string, minRows, maxRows int, columns map[string]column) game.Schema {
	list := schema.Properties[name]
	row := *list.Items
	row.Properties = maps.Clone(row.Properties)
	for key, bounds := range columns {
		field := row.Properties[key]
		if bounds.least > 0 {
			field.Minimum = new(float64(bounds.least))
		}
		if bounds.most > 0 {
			field.Maximum = new(float64(bounds.most))
		}
		if len(bounds.banned) > 0 {
			field.Not = &game.Schema{Type: "string", Enum: bounds.banned}
		}
		row.Properties[key] = field
	}
	list.Items, list.MinItems, list.MaxItems = &row, max(list.MinItems, minRows), cmp.Or(maxRows, list.MaxItems)
	schema.Properties = map[string]game.Schema{name: list}
	return schema
}
