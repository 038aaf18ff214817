package gameapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unique"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// integer reads a number whether or not it is quoted: ids are strings on some
// routes and numbers on others.
type integer int

func (n *integer) UnmarshalJSON(data []byte) error {
	text := string(bytes.Trim(data, `"`))
	if text == "null" {
		return nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !(math.Abs(value) < 1<<53) {
		return fmt.Errorf("%.40s is not a usable number", data)
	}
	*n = integer(math.Round(value))
	return nil
}

// label reads an id as text whether or not it is quoted.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	*l = label(bytes.Trim(data, `"`))
	return nil
}

// instant reads a time, leaving it zero in any form but RFC 3339. No decision
// rests on one, so an odd time must not cost us the whole reply.
type instant time.Time

func (t *instant) UnmarshalJSON(data []byte) error {
	parsed, _ := time.Parse(time.RFC3339, string(bytes.Trim(data, `"`)))
	*t = instant(parsed)
	return nil
}

type named struct {
	Name string `json:"name"`
}

// shared returns one copy of a name that replies repeat thousands of times.
func shared(name string) string { return unique.Make(name).Value() }

type wireItem struct {
	Name  string  `json:"name"`
	Price integer `json:"price"`
}

// wireMenu is {"items": […]} as seen, or the bare array that the rules describe.
type wireMenu struct {
	Items []wireItem `json:"items"`
}

func (m *wireMenu) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, &m.Items)
	}
	type object wireMenu
	return json.Unmarshal(data, (*object)(m))
}

func (m wireMenu) menu() game.Menu {
	var menu game.Menu
	for _, item := range m.Items {
		menu = append(menu, game.MenuItem{Name: shared(item.Name), Price: int(item.Price)})
	}
	return menu
}

type wireRestaurant struct {
	ID         integer            `json:"id"`
	Name       string             `json:"name"`
	Balance    *integer           `json:"balance"`
	Reputation integer            `json:"reputation"`
	IsOpen     bool               `json:"isOpen"`
	Inventory  map[string]integer `json:"inventory"`
	Menu       wireMenu           `json:"menu"`
	Kitchen    []struct {
		ID     label  `json:"preparationId"`
		Dish   string `json:"dish"`
		Status string `json:"status"`
	} `json:"kitchen"`
}

func (w wireRestaurant) restaurant() game.Restaurant {
	r := game.Restaurant{
		ID: int(w.ID), Name: w.Name, Reputation: int(w.Reputation), Open: w.IsOpen,
		Inventory: game.Stock{}, Menu: w.Menu.menu(),
	}
	if w.Balance != nil {
		r.Balance = int(*w.Balance)
	}
	for name, quantity := range w.Inventory {
		if quantity > 0 {
			r.Inventory[name] = int(quantity)
		}
	}
	for _, entry := range w.Kitchen {
		ready := strings.EqualFold(entry.Status, "ready")
		r.Kitchen = append(r.Kitchen, game.Preparation{ID: string(entry.ID), Dish: entry.Dish, Ready: ready})
	}
	return r
}

type wireMeal struct {
	ID           integer `json:"id"`
	Turn         integer `json:"turnId"`
	RestaurantID integer `json:"restaurantId"`
	CustomerID   integer `json:"customerId"`
	Customer     named   `json:"customer"`
	Request      string  `json:"request"`
	StartTime    instant `json:"startTime"`
	Status       string  `json:"status"`
	ServedDishID integer `json:"servedDishId"`
}

func (w wireMeal) meal() game.Meal {
	status := game.MealStatus(strings.ToLower(w.Status))
	if status != game.MealServed && status != game.MealCancelled {
		status = game.MealWaiting
	}
	return game.Meal{
		ID: int(w.ID), Turn: int(w.Turn), RestaurantID: int(w.RestaurantID),
		CustomerID: int(w.CustomerID), Customer: w.Customer.Name, Request: w.Request,
		StartedAt: time.Time(w.StartTime), Status: status, ServedDishID: int(w.ServedDishID),
	}
}

type wireBid struct {
	ID           integer `json:"id"`
	Turn         integer `json:"turnId"`
	RestaurantID integer `json:"restaurantId"`
	Ingredient   named   `json:"ingredient"`
	Price        integer `json:"priceForEach"`
	Quantity     integer `json:"quantity"`
	Status       string  `json:"status"`
}

func (w wireBid) record() game.BidRecord {
	return game.BidRecord{
		ID: int(w.ID), Turn: int(w.Turn), RestaurantID: int(w.RestaurantID), Ingredient: shared(w.Ingredient.Name),
		Price: int(w.Price), Quantity: int(w.Quantity), Status: game.BidStatus(strings.ToUpper(w.Status)),
	}
}

type wireEntry struct {
	ID           integer `json:"id"`
	RestaurantID integer `json:"createdByRestaurantId"`
	Side         string  `json:"side"`
	Ingredient   named   `json:"ingredient"`
	Quantity     integer `json:"quantity"`
	Price        integer `json:"totalPrice"`
	Status       string  `json:"status"`
	InsertedAt   instant `json:"insertedAt"`
}

func (w wireEntry) entry() game.MarketEntry {
	status := game.EntryStatus(strings.ToLower(w.Status))
	if status != game.EntryTraded && status != game.EntryExpired {
		status = game.EntryOpen
	}
	return game.MarketEntry{
		ID: int(w.ID), RestaurantID: int(w.RestaurantID), Side: game.Side(strings.ToUpper(w.Side)),
		Ingredient: shared(w.Ingredient.Name), Quantity: int(w.Quantity), Price: int(w.Price),
		Status: status, InsertedAt: time.Time(w.InsertedAt),
	}
}
