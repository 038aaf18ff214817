package server

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// object is JSON on its way out. The real server's shapes are written here apart from
// the daemon's types, so that a mistake in one cannot hide behind the same mistake in the other.
type object = map[string]any

type eventJSON struct {
	Type string     `json:"type"`
	Data game.Event `json:"data"`
}

func (s *Server) restaurantOnWire(r game.Restaurant) object {
	return object{
		"id": strconv.Itoa(r.ID), "name": r.Name, "balance": r.Balance, "inventory": r.Inventory, "reputation": r.Reputation,
		"isOpen": r.Open, "kitchen": each(s.game.Kitchen(r.ID), preparationOnWire), "menu": menuOnWire(r.Menu),
		"receivedMessages": []object{}, // empty in every recording
	}
}

func menuOnWire(menu game.Menu) object { return object{"items": append(game.Menu{}, menu...)} }

func preparationOnWire(p rules.Preparation) object {
	status := "cooking"
	if p.Ready {
		status = "ready"
	}
	return object{
		"preparationId": strconv.Itoa(p.ID), "dish": p.Dish, "status": status,
		"startTime": p.Start.UnixMilli(), "completionTime": p.Complete.UnixMilli(),
	}
}

func mealOnWire(m game.Meal) object {
	row := object{
		"id": m.ID, "turnId": m.Turn, "customerId": m.CustomerID, "restaurantId": m.RestaurantID, "request": m.Request,
		"startTime": m.StartedAt.UTC().Format(rules.Timestamp), "status": m.Status, "customer": object{"name": m.Customer},
		"servedDishId": nil, "executed": false,
	}
	if m.Status == game.MealServed {
		row["servedDishId"], row["executed"] = m.ServedDishID, true
	}
	return row
}

func (s *Server) bidOnWire(b game.BidRecord) object {
	return s.withIngredient(b.Ingredient, object{
		"id": b.ID, "turnId": b.Turn, "restaurantId": b.RestaurantID, "quantity": b.Quantity, "priceForEach": b.Price,
		"status": b.Status, "restaurant": object{"name": s.game.Name(b.RestaurantID)},
	})
}

func (s *Server) entryOnWire(e game.MarketEntry) object {
	if e.Status == game.EntryOpen {
		e.Status = "active"
	}
	return s.withIngredient(e.Ingredient, object{
		"id": e.ID, "createdByRestaurantId": e.RestaurantID, "side": e.Side, "insertedAt": e.InsertedAt.UTC().Format(rules.Timestamp),
		"quantity": e.Quantity, "totalPrice": e.Price, "status": e.Status,
	})
}

func (s *Server) withIngredient(name string, row object) object {
	position, _ := slices.BinarySearch(s.Catalogue().Ingredients(), name)
	row["ingredientId"], row["ingredient"] = position+1, object{"id": position + 1, "name": name}
	return row
}

// each converts a list. The result is never nil, so it is never "null".
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// encode gives one line of JSON. Like the real server, it leaves < and > alone.
func encode(value any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only plain data comes here
	return line.Bytes()
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// problem is an HTTP error.
type problem struct {
	Status  int    `json:"statusCode"`
	Message string `json:"message"`
}

func (p *problem) write(w http.ResponseWriter) { writeJSON(w, p.Status, encode(p)) }
