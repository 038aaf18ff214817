package server

import (
	"cmp"
	"maps"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Limit is a rules.Limit that nobody announced, and that only clients are held to.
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

// refusal puts a breach in these words.
func (w Wording) refusal(breach *rules.Breach) error {
	switch w {
	case Unexplained:
		return rules.Refusal("Request refused")
	case Listed:
		return rules.Refusal("MCP error -32602: Input validation error")
	case Italian:
		return rules.Refusal(breach.Italian)
	}
	return rules.Refusal(breach.English)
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
