package strategy

import (
	"fmt"
	"math"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// The name and the description of the tool by which a model asks a Question.
const (
	QuestionTool = "what_if"
	QuestionHelp = `The engine's forecast as planned and with a change, such as {"prices":[{"percent":100}]}, ` +
		`{"dishes":10,"prices":[{"price":300}]} or {"limits":{"max_price":200}}. It changes nothing.`
)

// Question is WhatIf as a model asks it.
type Question struct {
	game.MenuEdit
	// Limits has the bounds to replace, and the bans to add.
	Limits game.Limits `json:"limits"`
}

// QuestionSchema describes a Question to a model.
func QuestionSchema() game.Schema {
	schema, bound := game.MenuEditSchema(), game.Schema{Type: "integer"}
	schema.Properties["limits"] = game.Schema{Type: "object", AdditionalProperties: new(false), Properties: map[string]game.Schema{
		"min_price": bound, "max_price": bound, "max_menu_size": bound, "min_bid": bound, "max_bid": bound,
		game.IngredientBan: {Type: "array", Items: &game.Schema{Type: "string"}},
	}}
	return schema
}

// Answer is a Comparison in few words and whole numbers.
type Answer struct {
	Turn    int     `json:"turn"`
	Planned Outline `json:"as_planned"`
	Changed Outline `json:"with_change"`
	Gain    int     `json:"gain"`
}

// Outline is an Estimate in few words and whole numbers.
type Outline struct {
	Menu      string `json:"menu"`
	Customers int    `json:"customers"`
	Profit    int    `json:"profit"`
	Range     [2]int `json:"likely_profit"` // an 80% interval
}

// Ask answers the question for the turn that s describes.
func (q Question) Ask(s Snapshot) (Answer, error) {
	change := Change{Menu: q.MenuEdit}
	if !q.Limits.IsZero() {
		limits := q.Limits
		for _, bound := range game.Bounds {
			if *bound.Of(&limits) < 0 {
				return Answer{}, fmt.Errorf("%s cannot be negative", bound.Name)
			}
		}
		for _, name := range limits.BannedIngredients {
			if _, known := s.Catalogue.Ingredient(name); !known {
				return Answer{}, fmt.Errorf("there is no ingredient named %.80q", name)
			}
		}
		others := s.Limits
		for _, bound := range game.Bounds {
			if *bound.Of(&limits) > 0 {
				*bound.Of(&others) = 0
			}
		}
		change.Limits = new(limits.Merge(others))
	}
	c, err := WhatIf(s, change)
	before, after := c.Before.outline(), c.After.outline()
	return Answer{Turn: s.Turn, Planned: before, Changed: after, Gain: after.Profit - before.Profit}, err
}

func (e Estimate) outline() Outline {
	whole := func(x float64) int { return int(math.Round(x)) }
	return Outline{e.Menu.Shape(), whole(e.Forecast.Customers), whole(e.Forecast.Profit()), [2]int{whole(e.Range[0]), whole(e.Range[1])}}
}
