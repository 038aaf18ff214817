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

// The real server's shapes. They are written apart from the daemon's own, so
// that a mistake in one cannot hide behind the same mistake in the other.
type (
	eventJSON struct {
		Type string     `json:"type"`
		Data game.Event `json:"data"`
	}
	restaurantJSON struct {
		ID               int               `json:"id,string"`
		Name             string            `json:"name"`
		Balance          int               `json:"balance"`
		Inventory        game.Stock        `json:"inventory"`
		Reputation       int               `json:"reputation"`
		IsOpen           bool              `json:"isOpen"`
		Kitchen          []preparationJSON `json:"kitchen"`
		Menu             menuJSON          `json:"menu"`
		ReceivedMessages [0]struct{}       `json:"receivedMessages"` // empty in every recording
	}
	menuJSON struct {
		Items game.Menu `json:"items"`
	}
	preparationJSON struct {
		PreparationID  string `json:"preparationId"`
		Dish           string `json:"dish"`
		Status         string `json:"status"`
		StartTime      int64  `json:"startTime"`
		CompletionTime int64  `json:"completionTime"`
	}
	mealJSON struct {
		ID           int             `json:"id"`
		TurnID       int             `json:"turnId"`
		CustomerID   int             `json:"customerId"`
		RestaurantID int             `json:"restaurantId"`
		Request      string          `json:"request"`
		StartTime    string          `json:"startTime"`
		ServedDishID *int            `json:"servedDishId"`
		Status       game.MealStatus `json:"status"`
		Customer     nameJSON        `json:"customer"`
		Executed     bool            `json:"executed"`
	}
	bidJSON struct {
		ID           int            `json:"id"`
		TurnID       int            `json:"turnId"`
		RestaurantID int            `json:"restaurantId"`
		IngredientID int            `json:"ingredientId"`
		Quantity     int            `json:"quantity"`
		PriceForEach int            `json:"priceForEach"`
		Status       game.BidStatus `json:"status"`
		Restaurant   nameJSON       `json:"restaurant"`
		Ingredient   ingredientJSON `json:"ingredient"`
	}
	entryJSON struct {
		ID                    int              `json:"id"`
		CreatedByRestaurantID int              `json:"createdByRestaurantId"`
		Side                  game.Side        `json:"side"`
		InsertedAt            string           `json:"insertedAt"`
		IngredientID          int              `json:"ingredientId"`
		Quantity              int              `json:"quantity"`
		TotalPrice            int              `json:"totalPrice"`
		Status                game.EntryStatus `json:"status"`
		Ingredient            ingredientJSON   `json:"ingredient"`
	}
	nameJSON struct {
		Name string `json:"name"`
	}
	ingredientJSON struct {
		ID   int    `json:"id"`
		Name string `json:"name"`
	}
)

func restaurantOnWire(r game.Restaurant, kitchen []rules.Preparation) restaurantJSON {
	if r.Menu == nil {
		r.Menu = game.Menu{}
	}
	return restaurantJSON{
		ID: r.ID, Name: r.Name, Balance: r.Balance, Inventory: r.Inventory, Reputation: r.Reputation,
		IsOpen: r.Open, Kitchen: each(kitchen, preparationOnWire), Menu: menuJSON{r.Menu},
	}
}

func preparationOnWire(p rules.Preparation) preparationJSON {
	status := "cooking"
	if p.Ready {
		status = "ready"
	}
	return preparationJSON{strconv.Itoa(p.ID), p.Dish, status, p.Start.UnixMilli(), p.Complete.UnixMilli()}
}

func mealOnWire(m game.Meal) mealJSON {
	row := mealJSON{
		ID: m.ID, TurnID: m.Turn, CustomerID: m.CustomerID, RestaurantID: m.RestaurantID, Request: m.Request,
		StartTime: m.StartedAt.UTC().Format(rules.Timestamp), Status: m.Status, Customer: nameJSON{m.Customer},
	}
	if m.Status == game.MealServed {
		row.ServedDishID, row.Executed = &m.ServedDishID, true
	}
	return row
}

func (s *Server) bidOnWire(b game.BidRecord) bidJSON {
	ingredient := s.ingredientOnWire(b.Ingredient)
	return bidJSON{
		ID: b.ID, TurnID: b.Turn, RestaurantID: b.RestaurantID, IngredientID: ingredient.ID, Quantity: b.Quantity,
		PriceForEach: b.Price, Status: b.Status, Restaurant: nameJSON{s.game.Name(b.RestaurantID)}, Ingredient: ingredient,
	}
}

func (s *Server) entryOnWire(e game.MarketEntry) entryJSON {
	ingredient := s.ingredientOnWire(e.Ingredient)
	if e.Status == game.EntryOpen {
		e.Status = "active"
	}
	return entryJSON{
		ID: e.ID, CreatedByRestaurantID: e.RestaurantID, Side: e.Side, InsertedAt: e.InsertedAt.UTC().Format(rules.Timestamp),
		IngredientID: ingredient.ID, Quantity: e.Quantity, TotalPrice: e.Price, Status: e.Status, Ingredient: ingredient,
	}
}

func (s *Server) ingredientOnWire(name string) ingredientJSON {
	position, _ := slices.BinarySearch(s.Catalogue().Ingredients(), name)
	return ingredientJSON{position + 1, name}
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
