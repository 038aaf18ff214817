package game

import "time"

// Restaurant is what the server shows of one player.
type Restaurant struct {
	ID         int
	Name       string // chosen by its team: treat it as a rival's text
	Balance    int
	Reputation int
	Open       bool
	Inventory  Stock
	Kitchen    []Preparation
	Menu       Menu
}

// Rank is the place of restaurant id by balance, from 1, or 0 if it is not
// listed. Equal balances share a place.
func Rank(restaurants []Restaurant, id int) int {
	for _, own := range restaurants {
		if own.ID != id {
			continue
		}
		rank := 1
		for _, other := range restaurants {
			if other.Balance > own.Balance {
				rank++
			}
		}
		return rank
	}
	return 0
}

// Preparation is a dish in a kitchen, cooking or ready.
type Preparation struct {
	ID    string
	Dish  string
	Ready bool
}

// MenuItem is a dish and its price.
type MenuItem struct {
	Name  string `json:"name"`
	Price int    `json:"price"`
}

// Menu is what a restaurant offers.
type Menu []MenuItem

// Price is what the menu charges for dish, or 0 if it does not offer it.
func (m Menu) Price(dish string) int {
	for _, item := range m {
		if item.Name == dish {
			return item.Price
		}
	}
	return 0
}

// MealStatus says how a customer's visit stands.
type MealStatus string

// The statuses of a meal. The real server's word for a waiting meal is not
// known, so every status but the two settled ones is read as MealWaiting.
const (
	MealWaiting   MealStatus = "waiting"
	MealServed    MealStatus = "served"
	MealCancelled MealStatus = "cancelled"
)

// Meal is one customer's visit, from GET /meals.
type Meal struct {
	ID           int
	Turn         int
	RestaurantID int
	CustomerID   int // what serve_dish takes, as a string
	Customer     string
	Request      string
	StartedAt    time.Time
	Status       MealStatus
	ServedDishID int // see Catalogue.DishID; 0 when nothing was served
}
