package world

import (
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Spec describes a world. It is also the format of a world's file.
type Spec struct {
	About     string  `yaml:"about,omitempty"`
	Customers float64 `yaml:"customers" range:"1 to 10000"` // expected in a turn, over all restaurants
	// Supply is the units of all ingredients that an auction has, or 0 for no limit.
	Supply float64 `yaml:"supply" range:"0 to 1000000"`
	// MealsHidden is whether /meals refuses to show a rival's meals.
	MealsHidden bool `yaml:"meals_hidden"`
	// Shifting is whether conditions change in mid-match, with news of it.
	Shifting bool `yaml:"shifting"`
	// Words is whether the organisers bring in rules with fines, which they announce
	// in Italian. The news is then Italian too, and players must read it themselves.
	Words bool `yaml:"words,omitempty"`
	// Careless customers may order a dish that they cannot tolerate.
	Careless bool `yaml:"careless"`
	// FalseProfiles is the share of biographies that give a wrong archetype.
	FalseProfiles float64 `yaml:"false_profiles" range:"0 to 1"`
	// Rivals is the field, as --rivals takes it. Empty means the usual one.
	Rivals []string `yaml:"rivals,omitempty,flow"`
	Tastes []Taste  `yaml:"tastes"`

	Rulebook `yaml:",inline"`
}

// Taste is how one segment of the customers chooses. A customer reads the
// menus, screens some out, scores the others by Rule, picks one by Picks or
// stays at home, and then orders a dish by Orders.
type Taste struct {
	// Archetype is what the segment's biographies say. If it is empty they name
	// all four in turn, and so tell nothing.
	Archetype game.Archetype `yaml:"archetype,omitempty"`
	Share     float64        `yaml:"share" range:"0.001 to 1000"` // of all customers, in proportion to the other segments'
	Patience  time.Duration  `yaml:"patience" range:"1s to 1h"`   // at the real game's speed
	// They eat out only from FirstTurn to LastTurn of a match. Zero is no bound.
	FirstTurn int `yaml:"first_turn,omitempty" range:"0 to 100000"`
	LastTurn  int `yaml:"last_turn,omitempty" range:"0 to 100000"`

	// Budget is the most that they pay for a dish, or 0 for no limit.
	Budget float64 `yaml:"budget,omitempty" range:"0 to 100000"`
	// Spread is how far one customer's Budget, MaxPrice, IdealPrice and Markup
	// may lie from the segment's, as a share of it, uniformly either way.
	Spread float64 `yaml:"spread,omitempty" range:"0 to 0.99"`

	// Reads is how many dishes they read from the top of a menu, or 0 for all.
	Reads           int     `yaml:"reads,omitempty" range:"0 to 10000"`
	PriceSummary    Summary `yaml:"price_summary,omitempty"`
	PrestigeSummary Summary `yaml:"prestige_summary,omitempty"`
	// PriceFloor is the price below which a dish seems no cheaper.
	PriceFloor int `yaml:"price_floor,omitempty" range:"0 to 1000"`
	// SizeCap is the number of dishes above which a menu seems no longer, or 0 for none.
	SizeCap int `yaml:"size_cap,omitempty" range:"0 to 10000"`

	// A menu that fails one of these screens is not considered.
	MinDishes   int     `yaml:"min_dishes,omitempty" range:"0 to 10000"`
	MinPrestige float64 `yaml:"min_prestige,omitempty" range:"0 to 100"`
	MaxPrice    float64 `yaml:"max_price,omitempty" range:"0 to 100000"`

	// The weights are exponents, but under the rule logit they are coefficients.
	Rule       Rule    `yaml:"rule"`
	Size       float64 `yaml:"size,omitempty" range:"-10 to 10"`
	Price      float64 `yaml:"price,omitempty" range:"-10 to 10"`
	Prestige   float64 `yaml:"prestige,omitempty" range:"-10 to 10"`
	Haste      float64 `yaml:"haste,omitempty" range:"-10 to 10"`
	Reputation float64 `yaml:"reputation,omitempty" range:"-10 to 10"`
	// Markup is what a point of prestige is worth to them, in credits.
	Markup float64 `yaml:"markup,omitempty" range:"0 to 20"`

	// Each of these multiplies a menu's score, under any rule. See adjustment.
	IdealPrice   float64 `yaml:"ideal_price,omitempty" range:"0 to 1000"`
	Overload     float64 `yaml:"overload,omitempty" range:"0 to 10"`
	LossAversion float64 `yaml:"loss_aversion,omitempty" range:"0 to 10"`
	Herding      float64 `yaml:"herding,omitempty" range:"-2 to 2"`

	Picks Picks `yaml:"picks,omitempty"`
	// Considers is how many restaurants a customer who picks the best compares, or 0 for all.
	Considers int `yaml:"considers,omitempty" range:"0 to 1000"`
	// StayHome is the score of not eating out.
	StayHome float64 `yaml:"stay_home,omitempty" range:"0 to 1000000"`
	// Loyalty is the chance of going back to the last restaurant without looking
	// at the others, unless it has put up its prices.
	Loyalty float64 `yaml:"loyalty,omitempty" range:"0 to 1"`

	Orders Orders `yaml:"orders,omitempty"`
	// Thrift is the price exponent of the choice of dish, when they order any.
	Thrift float64 `yaml:"thrift,omitempty" range:"-10 to 10"`
}

// Summary is how a customer sums up a menu's prices or prestige in one number.
type Summary string

// The summaries. The zero value is Mean.
const (
	Mean    Summary = "mean"
	Median  Summary = "median"
	Lowest  Summary = "lowest"
	Highest Summary = "highest"
)

// Rule is how a customer scores a menu. The formulas are in rules.go.
type Rule string

// The rules.
const (
	Curve       Rule = "curve"
	Power       Rule = "power"
	Logit       Rule = "logit"
	Surplus     Rule = "surplus"
	Craving     Rule = "craving"
	Bargains    Rule = "bargains"
	Elimination Rule = "elimination"
)

// Picks is how the restaurants' scores become a choice.
type Picks string

// The ways to pick. The zero value is InProportion.
const (
	InProportion Picks = "proportional" // Luce's choice rule
	Best         Picks = "best"         // the best of a random consideration set
	ByRank       Picks = "rank"         // Zipf's law: the second gets half of what the first does
)

// Orders is how a customer chooses among the dishes that they can afford.
type Orders string

// The ways to order. The zero value is Any.
const (
	Any      Orders = "any"
	ByAppeal Orders = "appeal" // in proportion to the appeal that the rule gives a dish
	Finest   Orders = "finest" // the most prestigious
)
