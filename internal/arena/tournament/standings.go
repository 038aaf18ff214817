package tournament

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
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
	// Rule is the fixed rule that best-fixed picked.
	Rule string `json:"rule,omitempty"`
	// Comparison is nil but for a baseline.
	*Comparison
}

// score is one seat's match.
type score struct {
	name                                  string
	profit, orders, served, bought, waste int
	balances                              []int
	// Over the turns whose forecast was checked: how many, by how many customers they missed, and how many came.
	forecasts, missed, came float64
	warnings                []string
}

// audit keeps a policy's warnings, and sets its forecast against those who came.
func (s *score) audit(policy *players.Policy, t rules.Tally, turn int) {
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

// standing sums up the seat at position i of each match.
func standing(matches [][]score, i int) Standing {
	n := float64(len(matches))
	s := Standing{Name: matches[0][i].name, Ours: i == seat-1, Balances: make([]float64, len(matches[0][i].balances))}
	var profits, errors []float64
	var orders, served, bought, waste int
	for _, scores := range matches {
		own := scores[i]
		profits = append(profits, float64(own.profit))
		orders, served, bought, waste = orders+own.orders, served+own.served, bought+own.bought, waste+own.waste
		for turn, balance := range own.balances {
			s.Balances[turn] += float64(balance) / n
		}
		if own.forecasts > 0 {
			errors = append(errors, own.missed/max(own.came, own.forecasts))
		}
		if won(scores, i) {
			s.Wins++
		}
	}
	s.MeanProfit, s.Interval = meanInterval(profits)
	if len(errors) > 0 {
		s.ForecastError = new(stat.Mean(errors, nil))
	}
	s.ServedShare, s.WasteShare = float64(served)/float64(max(orders, 1)), float64(waste)/float64(max(bought, 1))
	return s
}

func won(scores []score, i int) bool {
	for other := range scores {
		if other != i && scores[other].profit >= scores[i].profit {
			return false
		}
	}
	return true
}
