package gameapi

import (
	"context"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

// Limits reads the bounds in tools/list, and returns those that are tighter than
// the recorded game's. Where a schema lists the names that it allows, the others
// are banned: that needs Recipes to have been read.
func (c *Client) Limits(ctx context.Context) (game.Limits, error) {
	schemas, err := c.ListTools(ctx)
	if err != nil {
		return game.Limits{}, err
	}
	bids, items := property(schemas[game.ToolClosedBid], "bids"), property(schemas[game.ToolSaveMenu], "items")
	bid, price := column(bids, "bid"), column(items, "price")
	catalogue := c.learnt.catalogue()
	var dishes []string
	for _, recipe := range catalogue.Recipes() {
		dishes = append(dishes, recipe.Name)
	}
	limits := game.Limits{
		MinPrice: least(price), MaxPrice: most(price), MinMenuSize: items.MinItems, MaxMenuSize: items.MaxItems,
		MinBid: least(bid), MaxBid: most(bid), MaxQuantity: most(column(bids, "quantity")), MaxBidRows: bids.MaxItems,
		BannedDishes:      banned(column(items, "name"), dishes),
		BannedIngredients: banned(column(bids, "ingredient"), catalogue.Ingredients()),
	}
	if limits.MaxPrice >= game.MaxPrice {
		limits.MaxPrice = 0
	}
	for _, bound := range game.Bounds {
		if value := bound.Of(&limits); *value < 0 || bound.Lower && *value == 1 {
			*value = 0
		}
	}
	return limits.From(game.FromSchema), nil
}

func property(object game.Schema, name string) game.Schema {
	for key, schema := range object.Properties {
		if loose.Keyword(key) == name {
			return schema
		}
	}
	return game.Schema{}
}

// column is the schema of one field in a list's rows.
func column(list game.Schema, name string) game.Schema {
	if list.Items == nil {
		return game.Schema{}
	}
	return property(*list.Items, name)
}

func banned(schema game.Schema, all []string) (banned []string) {
	if schema.Not != nil {
		banned = slices.Clone(schema.Not.Enum)
	}
	for _, name := range all {
		if len(schema.Enum) > 0 && !slices.Contains(schema.Enum, name) && !slices.Contains(banned, name) {
			banned = append(banned, name)
		}
	}
	return banned
}
