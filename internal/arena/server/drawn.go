package server

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// The faults that put a Difference in force, drawn from the seed as a turn is
// about to begin. Each lasts for one to three turns.
const (
	OddValues       Fault = "odd-value"       // an OddValue
	PassingRefusals Fault = "passing-refusal" // a PassingRefusal or a RefusalShape
	HiddenLimits    Fault = "hidden-limit"    // a Limit
	OddEvents       Fault = "odd-event"       // an OddEvent
)

var differenceKinds = []faultKind{
	{name: OddValues, chance: 0.9, draw: drawOddValue},
	{name: PassingRefusals, chance: 0.6, draw: drawRefusal},
	{name: HiddenLimits, chance: 0.35, draw: drawLimit},
	{name: OddEvents, chance: 0.6, draw: drawOddEvent},
}

// drawDifferences lifts those that have run their course, and draws the next turn's.
func (s *Server) drawDifferences(now time.Time) {
	round := s.game.Round() + 1
	s.lift(func(d *inForce) bool { return d.lastRound > 0 && d.lastRound < round })
	for _, kind := range differenceKinds {
		for _, c := range s.clients {
			d := dice.For(s.config.Seed, "fault "+string(kind.name), round, c.ID)
			if !s.calm && slices.Contains(s.config.Faults, kind.name) && d.Chance(kind.chance) {
				s.differ(c, kind, d, now)
			}
		}
	}
}

func (s *Server) differ(c *client, kind faultKind, d dice.Dice, now time.Time) {
	drawn := &inForce{Difference: kind.draw(s, d), lastRound: s.game.Round() + d.Roll(1, 3)}
	if _, isLimit := drawn.Difference.(Limit); isLimit { // two limits at once might forbid everything
		c.differences = slices.DeleteFunc(c.differences, func(old *inForce) bool {
			_, isLimit := old.Difference.(Limit)
			return isLimit && old.lastRound > 0
		})
	}
	c.differences = append(c.differences, drawn)
	if s.config.Audit {
		c.audit.Faults = append(c.audit.Faults, AuditedFault{s.instant(now), kind.name, drawn.Difference, drawn.lastRound})
	}
}

const restaurantFields = "id name balance inventory reputation isOpen kitchen menu items price preparationId status completionTime"

// fieldsAt lists the fields of each route and event.
var fieldsAt = map[string]string{
	"/recipes":           "name preparationTimeMs ingredients prestige",
	"/restaurants":       restaurantFields,
	"/restaurant":        restaurantFields,
	"/meals":             "id turnId customerId restaurantId request startTime servedDishId status customer executed",
	"/bid_history":       "id turnId restaurantId quantity priceForEach status restaurant ingredient",
	"/market/entries":    "id createdByRestaurantId side insertedAt quantity totalPrice status ingredient",
	"/mcp":               "id result isError content",
	"game_started":       "type data turn_id",
	"game_phase_changed": "type data phase",
	"client_spawned":     "type clientName orderText",

	"preparation_complete": "type dish",
	"new_message":          "messageId senderId senderName datetime",
	"message":              "sender payload",
	"heartbeat":            "ts",
}

// drawOddValue often applies a form everywhere, since most forms would change nothing in one given field.
func drawOddValue(_ *Server, d dice.Dice) Difference {
	odd := OddValue{Form: dice.Pick(d, Forms)}
	if d.Chance(0.5) {
		odd.Where = dice.Pick(d, slices.Sorted(maps.Keys(fieldsAt)))
		if d.Chance(0.5) {
			odd.Field = dice.Pick(d, strings.Fields(fieldsAt[odd.Where]))
		}
	}
	return odd
}

func drawRefusal(_ *Server, d dice.Dice) Difference {
	if d.Chance(0.2) {
		return dice.Pick(d, RefusalShapes)
	}
	everyTurn := []game.Tool{game.ToolClosedBid, game.ToolSaveMenu, game.ToolSetOpen, game.ToolPrepareDish, game.ToolServeDish}
	return PassingRefusal{
		Tool: dice.Pick(d, slices.Concat(game.Tools, everyTurn, everyTurn)), Times: d.Roll(1, 4), Happens: d.Chance(0.25),
		Text: dice.Pick(d, []string{"", "Errore interno, riprova", "database is locked", "Too many requests, wait 2 seconds", "No"}),
	}
}

func drawLimit(s *Server, d dice.Dice) Difference {
	limit := Limit{Wording: dice.Pick(d, []Wording{Explained, Italian, Unexplained, Listed}), ReadyCounts: d.Chance(0.5)}
	ranges := map[string][2]int{
		"min_price": {200, 900}, "max_price": {60, 400}, "max_menu_size": {3, 15}, "min_bid": {3, 8}, "max_bid": {1, 3},
		"max_quantity": {3, 10}, "max_bid_rows": {15, 30}, "max_spend": {100, 300}, "max_cooking": {2, 5},
		"price_step": {5, 5}, "lot_size": {4, 5}, "min_menu_size": {5, 15},
	}
	switch i := d.IntN(len(game.Bounds) + 2); i {
	case len(game.Bounds):
		limit.BannedDishes = []string{dice.Pick(d, s.Catalogue().Recipes()).Name}
	case len(game.Bounds) + 1:
		limit.BannedIngredients = []string{dice.Pick(d, s.Catalogue().Ingredients())}
	default:
		bound := game.Bounds[i]
		*bound.Of(&limit.Limits) = d.Roll(ranges[bound.Name][0], ranges[bound.Name][1])
	}
	return limit
}

var otherNames = map[string][]string{
	"closed_bid": {"bidding", "auction", "asta"}, "waiting": {"preparation", "attesa"},
	"serving": {"service", "open", "servizio"}, "stopped": {"ended", "closed", "fine"},

	"game_started": {"turn_started", "new_turn"}, "game_phase_changed": {"phase_changed", "phase"},
	"client_spawned": {"customer_arrived", "new_order"}, "preparation_complete": {"dish_ready", "cooked"},
	"heartbeat": {"ping"}, "message": {"broadcast"}, "new_message": {"direct_message"},
}

func drawOddEvent(s *Server, d dice.Dice) Difference {
	odd := OddEvent{
		Type: dice.Pick(d, []string{
			"game_started", "game_phase_changed", "game_phase_changed", "game_phase_changed", "client_spawned", "client_spawned",
			"preparation_complete", "preparation_complete", "heartbeat", "message", "new_message",
		}),
		Change: dice.Pick(d, []Change{Doubled, Late, Early, Missing, Renamed}),
	}
	subject := odd.Type
	if odd.Type == (game.PhaseChanged{}).Type() && d.Chance(0.8) {
		odd.Phase = dice.Pick(d, game.Phases[1:])
		subject = string(odd.Phase)
	}
	switch odd.Change {
	case Renamed:
		odd.Name = dice.Pick(d, otherNames[subject])
	case Early:
		odd.By = s.pace.Scale(time.Duration(d.Factor(0.1, 3) * float64(time.Second)))
	case Late, Doubled:
		odd.By = s.pace.Scale(time.Duration(d.Factor(0.01, 25) * float64(time.Second)))
	}
	return odd
}
