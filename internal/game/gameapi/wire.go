package gameapi

import (
	"cmp"
	"errors"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

// The words that servers use for how something ended, as loose.Keyword gives them.
var (
	doneWords = []string{
		"served", "completed", "complete", "done", "finished", "success", "delivered", "fulfilled", "filled", "executed",
		"paid", "won", "bought", "sold", "traded", "servito", "completato",
	}
	abandonedWords = []string{
		"cancelled", "canceled", "expired", "left", "timeout", "timedout", "failed", "abandoned", "deleted", "annullato", "scaduto",
	}
	readyWords   = []string{"ready", "cooked", "prepared", "completed", "complete", "done", "finished", "pronto"}
	cookingWords = []string{"cooking", "preparing", "inprogress", "pending", "queued"}
)

func oneOf(word string, words ...string) bool { return slices.Contains(words, loose.Keyword(word)) }

// field is loose.Field for a caller that takes absent and empty alike.
func field(value any, names ...string) any {
	found, _ := loose.Field(value, names...)
	return found
}

// amount is a name with a number, which is nil if none was stated.
type amount struct {
	Name   string
	Number *int
}

var numberKeys = []string{"quantity", "price", "qty", "amount", "count"}

// numberIn reads an amount's number, which may be a field of an object.
func numberIn(value any) *int {
	if stated, ok := loose.Field(value, numberKeys...); ok {
		value = stated
	}
	return loose.As[*int](value)
}

// readAmounts reads a stock or a menu from an object, or from a list of objects,
// of pairs or of bare names, which may be one text with commas.
func readAmounts(value any) (amounts []amount) {
	var items []any
	switch value := loose.Unwrap(value).(type) {
	case []any:
		items = value
	case string:
		for name := range strings.SplitSeq(value, ",") {
			items = append(items, strings.TrimSpace(name))
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			items = append(items, []any{name, value[name]})
		}
	}
	repeats := map[string]int{}
	for _, item := range items {
		switch item := item.(type) {
		case map[string]any:
			name := loose.As[string](field(item, "name", "ingredient", "ingredientName", "dish", "dishName"))
			amounts = append(amounts, amount{name, loose.As[*int](field(item, numberKeys...))})
		case string: // a bare name stands for one unit
			repeats[item]++
			amounts = append(amounts, amount{item, new(repeats[item])})
		case []any:
			if len(item) != 2 {
				continue
			}
			if number := numberIn(item[1]); number != nil || loose.Empty(item[1]) {
				amounts = append(amounts, amount{loose.As[string](item[0]), number})
			}
		}
	}
	return slices.DeleteFunc(amounts, func(a amount) bool { return a.Name == "" })
}

// readStock takes a name that is listed twice for a repeated row.
func readStock(value any, unstated int) game.Stock {
	stock := game.Stock{}
	for _, a := range readAmounts(value) {
		if quantity := *cmp.Or(a.Number, &unstated); quantity > 0 {
			stock[a.Name] = quantity
		}
	}
	return stock
}

func (c *Client) readMenu(value any) (menu game.Menu) {
	listed := map[string]bool{}
	for _, a := range readAmounts(value) {
		if a.Number != nil && *a.Number > 0 && !listed[a.Name] {
			menu, listed[a.Name] = append(menu, game.MenuItem{Name: c.learnt.dish(a.Name), Price: *a.Number}), true
		}
	}
	return menu
}

type wireRestaurant struct {
	ID         int `also:"restaurantId"`
	Name       string
	Balance    *int
	Reputation int
	IsOpen     bool `also:"open"`
	Inventory  any  `also:"stock"`
	Menu       any
	Kitchen    []struct {
		ID             string `json:"preparationId" also:"id"`
		Dish           string `also:"dishName,name"`
		Status         string `also:"state"`
		Ready          bool   `also:"isReady"`
		CompletionTime time.Time
	}
}

func (c *Client) readRestaurant(row wireRestaurant) (game.Restaurant, error) {
	if row.ID == 0 || row.Balance == nil {
		return game.Restaurant{}, errors.New("a restaurant needs an id and a balance")
	}
	r := game.Restaurant{
		ID: row.ID, Name: row.Name, Balance: *row.Balance, Reputation: row.Reputation, Open: row.IsOpen,
		Inventory: game.Stock{}, Menu: c.readMenu(row.Menu),
	}
	for name, quantity := range readStock(row.Inventory, 0) {
		r.Inventory[c.learnt.ingredient(name)] += quantity
	}
	for _, dish := range row.Kitchen {
		due := !dish.CompletionTime.IsZero() && !dish.CompletionTime.After(time.Now()) && !oneOf(dish.Status, cookingWords...)
		p := game.Preparation{ID: dish.ID, Dish: c.learnt.dish(dish.Dish), Ready: dish.Ready || due || oneOf(dish.Status, readyWords...)}
		gone := oneOf(dish.Status, "served", "delivered") || oneOf(dish.Status, abandonedWords...)
		if p.Dish != "" && !gone && (p.ID == "" || !slices.Contains(r.Kitchen, p)) {
			r.Kitchen = append(r.Kitchen, p)
		}
	}
	return r, nil
}

// firstTextID is where the numbers that stand for ids in words begin. They fit
// a 32-bit column, and are the same after a restart.
const firstTextID = 1 << 30

// numberFor gives a number to an id, which may be text such as a UUID. No id is 0.
func numberFor(id string) int {
	if number, err := strconv.ParseFloat(id, 64); id == "" || err == nil && number > -1<<53 && number < 1<<53 {
		return int(number)
	}
	return firstTextID | int(crc32.ChecksumIEEE([]byte(id))>>2)
}

type wireMeal struct {
	ID           string    `also:"mealId"`
	TurnID       int       `also:"turn"`
	RestaurantID int       `also:"restaurant"`
	CustomerID   string    `also:"clientId"`
	Customer     any       `also:"client,customerName,clientName"`
	Request      string    `also:"orderText,order"`
	StartTime    time.Time `also:"createdAt"`
	Status       string    `also:"state"`
	ServedDishID int
	Executed     bool
}

func (c *Client) readMeal(row wireMeal) (game.Meal, error) {
	if row.CustomerID == "" {
		row.CustomerID = loose.As[string](field(row.Customer, "id"))
	}
	meal := game.Meal{
		ID: numberFor(row.ID), Turn: row.TurnID, RestaurantID: row.RestaurantID,
		CustomerID: numberFor(row.CustomerID), Customer: loose.As[string](row.Customer), Request: row.Request,
		StartedAt: row.StartTime, Status: game.MealWaiting, ServedDishID: c.learnt.dishID(row.ServedDishID),
	}
	switch {
	case oneOf(row.Status, abandonedWords...):
		meal.Status = game.MealCancelled
	case oneOf(row.Status, doneWords...), !oneOf(row.Status, "waiting") && (row.ServedDishID > 0 || row.Executed):
		meal.Status = game.MealServed
	}
	if meal.ID == 0 && meal.CustomerID == 0 {
		return meal, errors.New("a meal needs an id or a customer")
	}
	if row.CustomerID == "0" && meal.Request != "" { // ids that count from 0, which to us means none
		meal.CustomerID = firstTextID
	}
	if meal.ID == 0 {
		meal.ID = numberFor(row.CustomerID + " " + row.Request + row.StartTime.String())
	}
	if meal.CustomerID >= firstTextID && cmp.Or(meal.RestaurantID, c.game.TeamID) == c.game.TeamID {
		c.learnt.textIDs.Store(meal.CustomerID, row.CustomerID)
	}
	return meal, nil
}

// byArrival orders meals by id, or by time where ids say nothing of order.
func byArrival(a, b game.Meal) int {
	if a.ID >= firstTextID && b.ID >= firstTextID {
		return a.StartedAt.Compare(b.StartedAt)
	}
	return cmp.Compare(a.ID, b.ID)
}

type wireBid struct {
	ID           string
	TurnID       int    `also:"turn"`
	RestaurantID int    `also:"restaurant"`
	Ingredient   string `also:"ingredientName"`
	PriceForEach int    `also:"price,bid"`
	Quantity     int
	Status       string `also:"state"`
}

func (c *Client) readBid(row wireBid) (game.BidRecord, error) {
	bid := game.BidRecord{
		ID: numberFor(row.ID), Turn: row.TurnID, RestaurantID: row.RestaurantID, Ingredient: c.learnt.ingredient(row.Ingredient),
		Price: row.PriceForEach, Quantity: row.Quantity, Status: game.BidSuperseded,
	}
	if row.Status == "" || oneOf(row.Status, doneWords...) {
		bid.Status = game.BidBought
	}
	// A row with only its turn still shows that an auction was held.
	if bid.Turn == 0 && bid.Ingredient == "" {
		return bid, errors.New("a bid needs a turn or an ingredient")
	}
	return bid, nil
}

type wireEntry struct {
	ID           int
	RestaurantID int `json:"createdByRestaurantId" also:"restaurantId"`
	Side         string
	Ingredient   string `also:"ingredientName"`
	Quantity     int
	TotalPrice   *int      `also:"price"`
	Status       string    `also:"state"`
	InsertedAt   time.Time `also:"createdAt"`
}

func (c *Client) readEntry(row wireEntry) (game.MarketEntry, error) {
	side := map[string]game.Side{"buy": game.Buy, "sell": game.Sell}[loose.Keyword(row.Side)]
	// An entry whose price cannot be read must not pass for a gift.
	if row.ID == 0 || side == "" || row.Ingredient == "" || row.Quantity <= 0 || row.TotalPrice == nil {
		return game.MarketEntry{}, errors.New("an entry needs an id, a side, an ingredient, a quantity and a price")
	}
	return game.MarketEntry{
		ID: row.ID, RestaurantID: row.RestaurantID, Side: side, Ingredient: c.learnt.ingredient(row.Ingredient),
		Quantity: row.Quantity, Price: *row.TotalPrice, Status: entryStatus(row.Status), InsertedAt: row.InsertedAt,
	}, nil
}

func entryStatus(word string) game.EntryStatus {
	switch {
	case oneOf(word, abandonedWords...):
		return game.EntryExpired
	case oneOf(word, "closed"), oneOf(word, doneWords...):
		return game.EntryTraded
	}
	return game.EntryOpen
}
