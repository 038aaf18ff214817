package game

// Forecast is what the strategy expects of a turn.
type Forecast struct {
	Customers float64 `json:"customers"`
	Served    float64 `json:"served"`
	Revenue   float64 `json:"revenue"`
	Spend     float64 `json:"spend"` // at the auction
	Waste     float64 `json:"waste"` // units of stock left over
}

// Profit is the expected revenue less the expected spend.
func (f Forecast) Profit() float64 { return f.Revenue - f.Spend }

// Edit is a change that the Chef's model made to the plan.
type Edit struct {
	Tool        Tool     `json:"tool"`
	Description string   `json:"description"` // written by code, never by the model
	Before      Forecast `json:"before"`
	After       Forecast `json:"after"`
}

// Summary is the Evaluator's account of a finished turn.
type Summary struct {
	Turn    int `json:"turn"`
	Orders  int `json:"orders"`
	Served  int `json:"served"`
	Failed  int `json:"failed"`
	Revenue int `json:"revenue"` // dishes and market sales
	Costs   int `json:"costs"`   // the auction, market buys and fees
	Profit  int `json:"profit"`
	Balance int `json:"balance"` // at the turn's end
	Rank    int `json:"rank"`

	Accounts     Accounts           `json:"accounts"`
	Dishes       []DishLine         `json:"dishes"`
	NeverOrdered []string           `json:"never_ordered"`
	Customers    []CustomerLine     `json:"customers"`
	Auction      []AuctionLine      `json:"auction"`
	Waste        Stock              `json:"waste"`
	Intolerances []IntoleranceEvent `json:"intolerances"`
	Failures     map[Failure]int    `json:"failures,omitempty"` // why orders failed
	Caveats      []string           `json:"caveats,omitempty"`  // what could not be read, and what stood in for it

	Forecast Forecast `json:"forecast"`
	Edits    []Edit   `json:"edits"`

	Markdown string `json:"markdown"`
	Source   Source `json:"source"` // who worded the Markdown
}

// Accounts sets a turn's money against the balance.
type Accounts struct {
	Opening       int `json:"opening"` // with the turn's stipend
	DishRevenue   int `json:"dish_revenue"`
	MarketRevenue int `json:"market_revenue"`
	AuctionCost   int `json:"auction_cost"`
	MarketCost    int `json:"market_cost"`
	Fees          int `json:"fees"`
	// Unexplained is the closing balance less the one that these figures give.
	Unexplained int `json:"unexplained"`
	// Checked is false when a balance could not be read at the right time, so
	// that Unexplained says nothing.
	Checked bool `json:"checked"`
}

// DishLine is how one dish sold.
type DishLine struct {
	Dish    string `json:"dish"`
	Price   int    `json:"price"`
	Orders  int    `json:"orders"`
	Served  int    `json:"served"`
	Failed  int    `json:"failed"`
	Revenue int    `json:"revenue"`
}

// CustomerLine is how one archetype was served.
type CustomerLine struct {
	Archetype Archetype `json:"archetype"` // empty for customers with no profile
	Arrived   int       `json:"arrived"`
	Served    int       `json:"served"`
	Failed    int       `json:"failed"`
}

// AuctionLine is how our bid for one ingredient went.
type AuctionLine struct {
	Ingredient string `json:"ingredient"`
	Bid        int    `json:"bid"`
	Wanted     int    `json:"wanted"`
	Won        int    `json:"won"`
	Paid       int    `json:"paid"`
}

// IntoleranceEvent is an order that came with an intolerance.
type IntoleranceEvent struct {
	Customer   string `json:"customer"`
	Ingredient string `json:"ingredient"`
	Dish       string `json:"dish"`
	Declined   bool   `json:"declined"` // the dish held the ingredient
}
