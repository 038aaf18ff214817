package rules

import (
	"fmt"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Refusal is why the game refused a call, in the words that a client reads.
type Refusal string

func (r Refusal) Error() string { return string(r) }

const (
	errUnknownID   Refusal = "Invalid restaurant or client ID"
	errIngredient  Refusal = "ingredient not found"
	errNoEntry     Refusal = "Entry not found"
	errNotReady    Refusal = "Dish not found in kitchen or not ready"
	errNotWaiting  Refusal = "Client is not waiting in your restaurant"
	errOnlyClosing Refusal = "Cannot open restaurant during serving phase, you can only close it"

	// The real game's words for these were never recorded.
	errOutOfRange Refusal = "Price or quantity out of range"
	errNoMoney    Refusal = "Insufficient balance"
	errNoStock    Refusal = "Insufficient ingredients"
	errOwnEntry   Refusal = "Cannot execute your own market entry"
)

var outOfPhase = map[game.Tool]Refusal{
	game.ToolClosedBid:   "Cannot place bid in this phase",
	game.ToolSaveMenu:    "Cannot save menu in this phase",
	game.ToolCreateEntry: "Cannot create market entry in this phase",
	game.ToolTakeEntry:   "Cannot execute transaction in this phase",
	game.ToolDeleteEntry: "Cannot delete market entry in this phase",
	game.ToolPrepareDish: "Cannot prepare dishes outside of serving phase",
	game.ToolServeDish:   "Cannot serve dishes outside of serving phase",
	game.ToolSetOpen:     "Cannot open/close restaurant in this phase",
	game.ToolSendMessage: "Cannot send message in this phase",
}

// Timestamp is the layout of times in the game's replies and events, in UTC.
const Timestamp = "2006-01-02T15:04:05.000Z"

// Do makes a tool call for a restaurant and returns the game's reply. An error
// is always a Refusal, and means that the call changed nothing, unless it
// served a wrong dish.
func (g *Game) Do(id int, call game.Call, now time.Time) (string, error) {
	g.Advance(now)
	r := g.restaurant(id)
	if r == nil {
		return "", errUnknownID
	}
	reply, err := g.do(r, call)
	if err != nil {
		r.tally.Refused++
		return "", err
	}
	return reply, nil
}

// CountRefusal notes a call that was refused before it reached the rules.
func (g *Game) CountRefusal(id int) { g.restaurant(id).tally.Refused++ }

func (g *Game) do(r *restaurant, call game.Call) (string, error) {
	if !g.phase.Allows(call) {
		if call.Tool() == game.ToolSetOpen && g.phase == game.Serving {
			return "", errOnlyClosing
		}
		return "", outOfPhase[call.Tool()]
	}
	if err := g.refusal(r, call); err != nil {
		return "", err
	}
	switch call := call.(type) {
	case game.PlaceBids:
		return "Bid placed", g.placeBids(r, call.Bids)
	case game.SaveMenu:
		return "Menu saved", g.saveMenu(r, call.Items)
	case game.CreateEntry:
		return "Market entry created", g.createEntry(r, call)
	case game.TakeEntry:
		return "Transaction executed", g.takeEntry(r, call.EntryID)
	case game.DeleteEntry:
		return "Market entry deleted", g.deleteEntry(r, call.EntryID)
	case game.PrepareDish:
		return "Preparation started", g.prepare(r, call.Dish)
	case game.ServeDish:
		return "Dish served", g.serve(r, call.Dish, call.CustomerID)
	case game.SendMessage:
		return "Message sent", g.sendMessage(r, call)
	case game.SetOpen:
		if r.open = call.Open; r.open {
			return "Restaurant opened", nil
		}
		return "Restaurant closed", nil
	}
	return "", Refusal(fmt.Sprintf("Unknown call %T", call))
}

// saveMenu keeps a dish's first line only, or repeating it would draw customers.
func (g *Game) saveMenu(r *restaurant, items game.Menu) error {
	menu, listed := make(game.Menu, 0, len(items)), make(map[string]bool, len(items))
	for _, item := range items {
		if _, err := g.recipe(item.Name); err != nil {
			return err
		}
		if item.Price < 1 || item.Price > game.MaxPrice {
			return errOutOfRange
		}
		if !listed[item.Name] {
			listed[item.Name] = true
			menu = append(menu, item)
		}
	}
	r.menu, r.tally.NewMenu = menu, true
	return nil
}

func (g *Game) recipe(name string) (game.Recipe, error) {
	recipe, ok := g.catalogue.Recipe(name)
	if !ok {
		return recipe, Refusal("Recipe not found: " + name)
	}
	return recipe, nil
}

func (g *Game) sendMessage(r *restaurant, call game.SendMessage) error {
	if g.restaurant(call.RecipientID) == nil {
		return errUnknownID
	}
	g.deliver(call.RecipientID, game.DirectMessage{
		ID: next(&g.lastID.Message), SenderID: r.ID, SenderName: r.Name,
		Text: call.Text, SentAt: g.now.UTC().Format(Timestamp),
	})
	return nil
}
