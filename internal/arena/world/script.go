package world

import "time"

// Rulebook is what the organisers decide, as a world's or a contest's file has
// it. Package rules enforces it.
type Rulebook struct {
	Rules  Rules  `yaml:"rules,omitempty"` // from the first turn on
	Script []Step `yaml:"script,omitempty"`
}

// Step is what the organisers say and change as a turn starts.
type Step struct {
	Line     int    `yaml:"-" json:"-"`
	Turn     int    `yaml:"turn" range:"1 to 1000000"`
	Announce string `yaml:"announce,omitempty"`
	Rules    Rules  `yaml:"rules,omitempty"`
}

// Rules changes the rules of the game. What is nil stays as it was, and a bound
// of 0 or an empty list of bans lifts that rule. The bounds are game.Limits'.
type Rules struct {
	Line    int    `yaml:"-" json:"-"`
	Stipend *int   `yaml:"stipend,omitempty" range:"0 to 1000000"`
	Phases  Phases `yaml:"phases,omitempty"`

	MinPrice    *int `yaml:"min_price,omitempty" range:"0 to 1000"`
	MaxPrice    *int `yaml:"max_price,omitempty" range:"0 to 1000"`
	PriceStep   *int `yaml:"price_step,omitempty" range:"0 to 1000"`
	MinMenuSize *int `yaml:"min_menu_size,omitempty" range:"0 to 10000"`
	MaxMenuSize *int `yaml:"max_menu_size,omitempty" range:"0 to 10000"`
	MinBid      *int `yaml:"min_bid,omitempty" range:"0 to 1000000"`
	MaxBid      *int `yaml:"max_bid,omitempty" range:"0 to 1000000"`
	MaxQuantity *int `yaml:"max_quantity,omitempty" range:"0 to 1000000"`
	LotSize     *int `yaml:"lot_size,omitempty" range:"0 to 1000000"`
	MaxBidRows  *int `yaml:"max_bid_rows,omitempty" range:"0 to 10000"`
	MaxSpend    *int `yaml:"max_spend,omitempty" range:"0 to 100000000"`
	MaxCooking  *int `yaml:"max_cooking,omitempty" range:"0 to 10000"`

	BannedDishes      *[]string `yaml:"banned_dishes,omitempty,flow"`
	BannedIngredients *[]string `yaml:"banned_ingredients,omitempty,flow"`

	// Fine is what it costs to break one of the bounds and bans given here, for
	// each turn in which it is broken. With no fine, a breach is refused.
	Fine int `yaml:"fine,omitempty" range:"0 to 100000000"`
}

// Bounds returns the bounds by their names in game.Bounds.
func (r Rules) Bounds() map[string]*int {
	return map[string]*int{
		"min_price": r.MinPrice, "max_price": r.MaxPrice, "price_step": r.PriceStep,
		"min_menu_size": r.MinMenuSize, "max_menu_size": r.MaxMenuSize,
		"min_bid": r.MinBid, "max_bid": r.MaxBid, "max_quantity": r.MaxQuantity, "lot_size": r.LotSize,
		"max_bid_rows": r.MaxBidRows, "max_spend": r.MaxSpend, "max_cooking": r.MaxCooking,
	}
}

// Phases is the lengths of phases at the real game's speed. Zero stays as it was.
type Phases struct {
	Speaking  time.Duration `yaml:"speaking,omitempty" range:"1ms to 24h"`
	ClosedBid time.Duration `yaml:"closed_bid,omitempty" range:"1ms to 24h"`
	Waiting   time.Duration `yaml:"waiting,omitempty" range:"1ms to 24h"`
	Serving   time.Duration `yaml:"serving,omitempty" range:"1ms to 24h"`
	Stopped   time.Duration `yaml:"stopped,omitempty" range:"1ms to 24h"`
}

// Steps is the rulebook as one script, in which the rules are a step at turn 0.
func (b Rulebook) Steps() []Step {
	return append([]Step{{Line: b.Rules.Line, Rules: b.Rules}}, b.Script...)
}
