package gameapi

import (
	"cmp"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
	"time"
	"unique"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// What a recipe is taken to have when the server does not say: the middle of the real ones.
const (
	usualCookingMs = 9000
	usualPrestige  = 60
)

// The words that servers use for how something ended, as plain gives them.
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

func (v value) oneOf(words ...string) bool { return slices.Contains(words, v.keyword()) }

// name reads a name that replies repeat thousands of times, and keeps one copy of it.
func (v value) name() string { return unique.Make(v.text()).Value() }

// unpriced is what amounts gives for a menu's dish that has no price.
const unpriced = -1

// amounts reads names with a number each, from an object, a list of objects or
// pairs, or a list with a bare name for each unit, which may be one text with commas.
// A name with no number gets unstated.
func (v value) amounts(unstated int, each func(name string, amount int)) {
	numberKeys := []string{"quantity", "price", "qty", "amount", "count"}
	nameKeys := []string{"name", "ingredient", "ingredientName", "dish", "dishName"}
	add := func(name, amount value) {
		if amount.has(numberKeys...) {
			amount = amount.field(numberKeys...)
		}
		if amount = amount.amount(); name.text() != "" && amount.isNumber() {
			each(name.name(), amount.integer())
		} else if name.text() != "" && len(amount.members()) == 0 {
			each(name.name(), unstated)
		}
	}
	if _, isList := v.opened().raw.([]any); !isList && v.has(wrappers...) {
		v.field(wrappers...).amounts(unstated, each)
		return
	}
	if object := v.object(); object != nil {
		for _, name := range sortedKeys(object) {
			add(value{name}, value{object[name]})
		}
		return
	}
	items := v.members()
	if text, isText := v.opened().raw.(string); isText && unstated > 0 {
		for name := range strings.SplitSeq(text, ",") {
			items = append(items, value{strings.TrimSpace(name)})
		}
	}
	counts := map[string]int{}
	for _, item := range items {
		switch pair, _ := item.raw.([]any); {
		case len(pair) == 2:
			add(value{pair[0]}, value{pair[1]})
		case item.object() != nil:
			add(item.field(nameKeys...), item.field(numberKeys...))
		case unstated != unpriced:
			counts[item.text()]++
			add(item, value{counts[item.text()]})
		}
	}
}

// stock takes a name that is listed twice with a quantity for a repeated row.
func (v value) stock(unstated int) game.Stock {
	stock := game.Stock{}
	v.amounts(unstated, func(name string, quantity int) {
		if quantity > 0 {
			stock[name] = quantity
		}
	})
	return stock
}

// milliseconds reads a cooking time. It may name its unit.
func (v value) milliseconds() int {
	if length, err := time.ParseDuration(strings.ReplaceAll(v.text(), " ", "")); err == nil {
		return int(length.Milliseconds())
	}
	return v.amount().integer()
}

func readRecipe(row value) (game.Recipe, error) {
	recipe := game.Recipe{
		Name:              row.field("name", "dishName", "dish").text(),
		PreparationTimeMs: row.field("preparationTimeMs", "prepTimeMs", "cookingTimeMs").milliseconds(),
		Ingredients:       row.field("ingredients").stock(1),
		Prestige:          usualPrestige,
	}
	if recipe.PreparationTimeMs <= 0 {
		recipe.PreparationTimeMs = usualCookingMs
	}
	if prestige := row.field("prestige"); prestige.isNumber() {
		recipe.Prestige = max(prestige.integer(), 1)
	}
	if (value{recipe.Name}).blank() || len(recipe.Ingredients) == 0 {
		return recipe, errors.New("a recipe needs a name and ingredients")
	}
	return recipe, nil
}

func readRestaurant(row value) (game.Restaurant, error) {
	r := restaurantIn(row)
	if r.ID == 0 || !row.field("balance").amount().isNumber() {
		return r, errors.New("a restaurant needs an id and a balance")
	}
	return r, nil
}

func restaurantIn(row value) game.Restaurant {
	r := game.Restaurant{
		ID:         row.field("id", "restaurantId").integer(),
		Name:       row.field("name").text(),
		Balance:    row.field("balance").amount().integer(),
		Reputation: row.field("reputation").integer(),
		Open:       row.field("isOpen", "open").truth(),
		Inventory:  row.field("inventory", "stock").stock(0),
		Kitchen:    kitchenIn(row.field("kitchen")),
	}
	listed := map[string]bool{}
	row.field("menu").amounts(unpriced, func(name string, price int) {
		if price > 0 && !listed[name] {
			r.Menu, listed[name] = append(r.Menu, game.MenuItem{Name: name, Price: price}), true
		}
	})
	return r
}

func kitchenIn(kitchen value) (preparations []game.Preparation) {
	dishKeys := []string{"dish", "dishName", "name"}
	rows, _ := kitchen.rows(dishKeys...)
	for _, row := range rows {
		status, due := row.field("status", "state"), row.field("completionTime").time()
		p := game.Preparation{
			ID:    row.field("preparationId", "id").text(),
			Dish:  row.field(dishKeys...).text(),
			Ready: status.oneOf(readyWords...) || row.field("ready", "isReady").truth(),
		}
		if !status.oneOf(cookingWords...) && !due.IsZero() && !due.After(time.Now()) {
			p.Ready = true
		}
		gone := status.oneOf("served", "delivered") || status.oneOf(abandonedWords...)
		if p.Dish != "" && !gone && (p.ID == "" || !slices.Contains(preparations, p)) {
			preparations = append(preparations, p)
		}
	}
	return preparations
}

// firstTextID is where the numbers that stand for ids in words begin. They fit
// a 32-bit column, and are the same after a restart.
const firstTextID = 1 << 30

// id reads an id, which may be text such as a UUID.
func (v value) id() int {
	if v.object() != nil {
		v = v.field("id")
	}
	if v.isNumber() || v.text() == "" {
		return v.integer()
	}
	return firstTextID | int(crc32.ChecksumIEEE([]byte(v.text()))>>2)
}

func (c *Client) readMeal(row value) (game.Meal, error) {
	customer := row.field("customer", "client")
	customerID := row.field("customerId", "clientId").or(customer.field("id"))
	meal := game.Meal{
		ID:           row.field("id", "mealId").id(),
		Turn:         row.field("turnId", "turn").integer(),
		RestaurantID: row.field("restaurantId", "restaurant").integer(),
		CustomerID:   customerID.id(),
		Customer:     customer.or(row.field("customerName", "clientName")).text(),
		Request:      row.field("request", "orderText", "order").text(),
		StartedAt:    row.field("startTime", "createdAt").time(),
		Status:       game.MealWaiting,
		ServedDishID: row.field("servedDishId").integer(),
	}
	switch status := row.field("status", "state"); {
	case status.oneOf(abandonedWords...):
		meal.Status = game.MealCancelled
	case status.oneOf(doneWords...), !status.oneOf("waiting") && (meal.ServedDishID > 0 || row.field("executed").truth()):
		meal.Status = game.MealServed
	}
	if meal.ID == 0 && meal.CustomerID == 0 {
		return meal, errors.New("a meal needs an id or a customer")
	}
	if customerID.text() == "0" && meal.Request != "" { // ids that count from 0, which to us means none
		meal.CustomerID = firstTextID
	}
	if meal.ID == 0 {
		meal.ID = value{customerID.text() + " " + meal.Request + row.field("startTime", "createdAt").text()}.id()
	}
	if meal.CustomerID != customerID.integer() && customerID.object() == nil {
		c.learnt.keepTextID(meal.CustomerID, customerID.text())
	}
	meal.ServedDishID = c.learnt.dishID(meal.ServedDishID)
	return meal, nil
}

// byArrival orders meals by id, or by time where ids say nothing of order.
func byArrival(a, b game.Meal) int {
	if a.ID >= firstTextID && b.ID >= firstTextID {
		return a.StartedAt.Compare(b.StartedAt)
	}
	return cmp.Compare(a.ID, b.ID)
}

func readBid(row value) (game.BidRecord, error) {
	bid := game.BidRecord{
		ID:           row.field("id").id(),
		Turn:         row.field("turnId", "turn").integer(),
		RestaurantID: row.field("restaurantId", "restaurant").integer(),
		Ingredient:   row.field("ingredient", "ingredientName").name(),
		Price:        row.field("priceForEach", "price", "bid").amount().integer(),
		Quantity:     row.field("quantity").integer(),
		Status:       game.BidSuperseded,
	}
	if status := row.field("status", "state"); status.blank() || status.oneOf(doneWords...) {
		bid.Status = game.BidBought
	}
	// A row with only its turn still shows that an auction was held.
	if bid.Turn == 0 && bid.Ingredient == "" {
		return bid, errors.New("a bid needs a turn or an ingredient")
	}
	return bid, nil
}

func readEntry(row value) (game.MarketEntry, error) {
	price := row.field("totalPrice", "price").amount()
	entry := game.MarketEntry{
		ID:           row.field("id").integer(),
		RestaurantID: row.field("createdByRestaurantId", "restaurantId").integer(),
		Side:         map[string]game.Side{"buy": game.Buy, "sell": game.Sell}[row.field("side").keyword()],
		Ingredient:   row.field("ingredient", "ingredientName").name(),
		Quantity:     row.field("quantity").integer(),
		Price:        price.integer(),
		Status:       game.EntryOpen,
		InsertedAt:   row.field("insertedAt", "createdAt").time(),
	}
	switch status := row.field("status", "state"); {
	case status.oneOf(abandonedWords...):
		entry.Status = game.EntryExpired
	case status.oneOf("closed"), status.oneOf(doneWords...):
		entry.Status = game.EntryTraded
	}
	// An entry whose price cannot be read must not pass for a gift.
	if entry.ID == 0 || entry.Side == "" || entry.Ingredient == "" || entry.Quantity <= 0 || !price.isNumber() {
		return entry, errors.New("an entry needs an id, a side, an ingredient, a quantity and a price")
	}
	return entry, nil
}
