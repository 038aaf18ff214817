package tournament

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Standing is one player's record over all the matches.
type Standing struct {
	Name string `json:"name"`
	Ours bool   `json:"ours"` // it had our seat
	// MeanProfit is the final balance less the opening balance and the stipends.
	MeanProfit float64 `json:"mean_profit"`
	// Interval is half the width of the mean's 95% interval, and 0 after a single match.
	Interval float64 `json:"interval"`
	// Wins is the matches that it ended richer than everyone else.
	Wins        int       `json:"wins"`
	ServedShare float64   `json:"served_share"` // of its orders
	WasteShare  float64   `json:"waste_share"`  // of the units that it bought
	Balances    []float64 `json:"balances"`     // the mean after each turn
	// ForecastError is how far its forecasts of its own customers were off from
	// turn 7 on, as a share of those who came. It is nil if it made none.
	ForecastError *float64 `json:"forecast_error,omitempty"`
	// Tokens and Cost are what its language model used in a match, on average.
	Tokens float64 `json:"tokens,omitempty"`
	Cost   float64 `json:"cost,omitempty"`
	// Rule is the fixed rule that best-fixed picked.
	Rule string `json:"rule,omitempty"`
	// Comparison is nil but for a baseline.
	*Comparison

	idle bool // it never bought or earned anything
}

// Spender is a player that uses a language model.
type Spender interface {
	// Spent is the match's tokens, and their cost if the prices are known.
	Spent() (tokens int, cost float64)
}

// score is one seat's match.
type score struct {
	name                                  string
	profit, orders, served, bought, waste int
	balances                              []int
	// Over the turns whose forecast was checked: how many, by how many customers they missed, and how many came.
	forecasts, missed, came float64
	warnings                []string
	won                     bool
	tokens                  int
	cost                    float64
	turns                   []turnScore // only if they are kept
}

type turnScore struct {
	rules.Tally
	prices [3]int // the menu's lowest, median and highest
}

// matches is one entrant's: the scores by seed, then by seat.
type matches [][]score

func (m matches) ours() []score {
	ours := make([]score, len(m))
	for i, scores := range m {
		ours[i] = scores[seat-1]
	}
	return ours
}

// rivals lists the names in the other seats, which in some worlds vary with the seed.
func (m matches) rivals() (names []string) {
	for _, scores := range m {
		for _, rival := range scores[seat:] {
			if !slices.Contains(names, rival.name) {
				names = append(names, rival.name)
			}
		}
	}
	return names
}

// rival is a rival's score in each match. It is zero in one that it did not play.
func (m matches) rival(name string) []score {
	own := make([]score, len(m))
	for i, scores := range m {
		if at := slices.IndexFunc(scores[seat:], func(s score) bool { return s.name == name }); at >= 0 {
			own[i] = scores[seat+at]
		}
	}
	return own
}

func profits(scores []score) []float64 {
	profits := make([]float64, len(scores))
	for i, s := range scores {
		profits[i] = float64(s.profit)
	}
	return profits
}

// forecaster is a player that plans with a policy.
type forecaster interface {
	Warnings() []string
	ExpectedCustomers() (customers float64, ok bool)
}

// audit keeps a policy's warnings, and sets its forecast against those who came.
func (s *score) audit(policy forecaster, t rules.Tally, turn int) {
	s.warnings = addWarnings(s.warnings, policy.Warnings())
	if turn < firstCheckedTurn {
		return
	}
	if forecast, ok := policy.ExpectedCustomers(); ok {
		came := float64(t.Orders + t.TurnedAway)
		s.forecasts, s.missed, s.came = s.forecasts+1, s.missed+math.Abs(forecast-came), s.came+came
	}
}

func (s *score) add(t rules.Tally) {
	s.name, s.balances = t.Name, append(s.balances, t.Balance)
	s.profit += t.Profit()
	s.orders += t.Orders
	s.served += t.Served
	s.bought += t.Bought
	s.waste += t.Waste
}

func (s *score) keep(t rules.Tally, menu game.Menu) {
	turn := turnScore{Tally: t}
	if prices := menu.Prices(); len(prices) > 0 {
		turn.prices = [3]int{slices.Min(prices), game.Median(prices), slices.Max(prices)}
	}
	s.turns = append(s.turns, turn)
}

// markWinner marks the seat that ended richer than every other, if one did.
func markWinner(scores []score) {
	for i, own := range scores {
		asRich := func(other score) bool { return other.profit >= own.profit }
		scores[i].won = !slices.ContainsFunc(scores[:i], asRich) && !slices.ContainsFunc(scores[i+1:], asRich)
	}
}

// standing sums up one player's matches.
func standing(scores []score) Standing {
	n := float64(len(scores))
	s := Standing{Name: scores[0].name, Balances: make([]float64, len(scores[0].balances))}
	var errors []float64
	var orders, served, bought, waste int
	for _, own := range scores {
		orders, served, bought, waste = orders+own.orders, served+own.served, bought+own.bought, waste+own.waste
		s.Tokens, s.Cost = s.Tokens+float64(own.tokens)/n, s.Cost+own.cost/n
		for turn, balance := range own.balances {
			s.Balances[turn] += float64(balance) / n
		}
		if own.forecasts > 0 {
			errors = append(errors, own.missed/max(own.came, own.forecasts))
		}
		if own.won {
			s.Wins++
		}
	}
	s.MeanProfit, s.Interval = meanInterval(profits(scores))
	if len(errors) > 0 {
		s.ForecastError = new(stat.Mean(errors, nil))
	}
	s.ServedShare, s.WasteShare = float64(served)/float64(max(orders, 1)), float64(waste)/float64(max(bought, 1))
	s.idle = bought == 0 && s.MeanProfit == 0
	return s
}
