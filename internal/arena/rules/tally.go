package rules

import "slices"

// Tally is how one restaurant's turn went, as the rules saw it.
type Tally struct {
	Turn       int    `json:"turn"`
	ID         int    `json:"id"`
	Name       string `json:"name"`
	Reputation int    `json:"reputation"`

	// Once the turn has stopped,
	// Balance = Opening + Revenue + Traded − Spend − Fees − Fines.
	Opening int `json:"opening"` // with the stipend
	Revenue int `json:"revenue"` // from dishes
	Traded  int `json:"traded"`  // market sales less market buys
	Spend   int `json:"spend"`   // at the auction
	Fees    int `json:"fees"`
	Fines   int `json:"fines"`
	Balance int `json:"balance"`

	Offered  int  `json:"offered"`   // what the last bids would cost if all filled; 0 for no bid
	Bought   int  `json:"bought"`    // units won at the auction
	Waste    int  `json:"waste"`     // units destroyed at the end
	MenuSize int  `json:"menu_size"` // as serving began
	NewMenu  bool `json:"new_menu"`  // a menu was saved in this turn
	Opened   bool `json:"opened"`    // as serving began

	Orders int `json:"orders"`
	// Coverable is the orders that were safe and that the stock at the start of
	// serving covered, first come first served, whether or not anyone cooked.
	Coverable  int `json:"coverable"`
	Served     int `json:"served"`      // the right dish, safely, and paid for
	Wrong      int `json:"wrong"`       // another dish than the one ordered
	Harmful    int `json:"harmful"`     // a dish that the customer does not tolerate
	Cooked     int `json:"cooked"`      // dishes
	Unordered  int `json:"unordered"`   // dishes cooked beyond those ordered by then
	TurnedAway int `json:"turned_away"` // customers who found the door shut, and so never ordered
	Refused    int `json:"refused"`     // tool calls
}

// Profit is the turn's gain beyond the stipend.
func (t Tally) Profit() int { return t.Balance - t.Opening }

// Tallies is the current turn so far, for every restaurant, by id.
func (g *Game) Tallies() []Tally {
	tallies := make([]Tally, len(g.restaurants))
	for i, r := range g.restaurants {
		t := r.tally
		t.Turn, t.ID, t.Name, t.Reputation, t.Balance = g.turn, r.ID, r.Name, r.reputation, r.balance
		tallies[i] = t
	}
	return tallies
}

// TurnBalances is every restaurant's balance as a turn stopped.
type TurnBalances struct {
	Turn     int         `json:"turn"`
	Balances map[int]int `json:"balances"` // by id
}

func (g *Game) noteBalances() {
	balances := make(map[int]int, len(g.restaurants))
	for _, r := range g.restaurants {
		balances[r.ID] = r.balance
	}
	g.balances = append(g.balances, TurnBalances{g.turn, balances})
}

// Balances is the match's finished turns, oldest first. Do not modify it.
func (g *Game) Balances() []TurnBalances { return slices.Clip(g.balances) }
