// Package backtest asks a policy what it would have done in each turn of a
// stored match, and scores its forecasts for the menus that were really played.
// It says nothing of what the policy's own menus would have earned, because no
// customer saw them.
package backtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/strategy"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// Config describes a backtest.
type Config struct {
	Store  *store.Store
	Match  store.Match
	Runner *policy.Runner
	Policy string
	// Recipes is the catalogue, until a turn of the match stores another.
	Recipes []game.Recipe
	// AuctionShare gives the budget of a turn whose plan was not stored.
	AuctionShare float64
}

// Result is a whole backtest.
type Result struct {
	Match  string `json:"match"`
	Policy string `json:"policy"`
	Turns  []Turn `json:"turns"`
	// Scores has an entry for each of customers, served and revenue that could be checked.
	Scores map[string]Score `json:"scores"`
}

// Turn sets the policy's decisions beside ours.
type Turn struct {
	Turn   int      `json:"turn"`
	Budget int      `json:"budget"`
	Would  Decision `json:"would"`
	Played Decision `json:"played"`
	// Forecast is for the played menu and the stock won. It is nil if the door stayed shut.
	Forecast   *Outcome `json:"forecast"`
	ForecastBy string   `json:"forecast_by"`
	Actual     Outcome  `json:"actual"`
	// ClosedEarly means that more customers might have come, so that their forecast is not scored.
	ClosedEarly bool     `json:"closed_early"`
	Warnings    []string `json:"warnings"`
}

// Decision is a turn's bids and menu.
type Decision struct {
	Bids []game.Bid `json:"bids"`
	Menu game.Menu  `json:"menu"`
}

func newDecision(bids []game.Bid, menu game.Menu) Decision {
	return Decision{append([]game.Bid{}, bids...), append(game.Menu{}, menu...)} // so that JSON has no null
}

// Outcome is what a service brought, or was expected to.
type Outcome struct {
	Customers float64 `json:"customers"`
	Served    float64 `json:"served"`
	Revenue   float64 `json:"revenue"` // from dishes
}

// Score says how far one figure's forecasts were from what happened.
type Score struct {
	Turns        int     `json:"turns"`
	MeanActual   float64 `json:"mean_actual"`
	MeanForecast float64 `json:"mean_forecast"`
	// MeanError is the mean absolute error of a turn.
	MeanError float64 `json:"mean_absolute_error"`
}

func (s Score) with(forecast, actual float64) Score {
	s.Turns++
	n := float64(s.Turns)
	s.MeanActual += (actual - s.MeanActual) / n
	s.MeanForecast += (forecast - s.MeanForecast) / n
	s.MeanError += (math.Abs(forecast-actual) - s.MeanError) / n
	return s
}

// Run goes through the turns that we finished. A fault of the policy is an error.
func Run(ctx context.Context, c Config) (Result, error) {
	result := Result{Match: c.Match.ID, Policy: c.Policy, Scores: map[string]Score{}}
	past, err := newPast(ctx, c)
	if err != nil {
		return result, err
	}
	err = c.Store.EachTurn(ctx, c.Match.ID, func(intel strategy.TurnRecord) error {
		defer past.add(intel)
		played, err := readPlayed(ctx, c, intel)
		if errors.Is(err, store.ErrNotFound) {
			return nil // it was not ours, or is not over
		} else if err != nil {
			return err
		}
		turn, err := compare(ctx, c, past.snapshot(played), played)
		if err != nil {
			return fmt.Errorf("turn %d: %w", intel.Turn, err)
		}
		result.add(turn)
		return nil
	})
	if err == nil && len(result.Turns) == 0 {
		err = fmt.Errorf("the match %s has no finished turn", c.Match.ID)
	}
	return result, err
}

func (r *Result) add(turn Turn) {
	r.Turns = append(r.Turns, turn)
	if turn.Forecast == nil {
		return
	}
	if !turn.ClosedEarly {
		r.Scores["customers"] = r.Scores["customers"].with(turn.Forecast.Customers, turn.Actual.Customers)
	}
	r.Scores["served"] = r.Scores["served"].with(turn.Forecast.Served, turn.Actual.Served)
	r.Scores["revenue"] = r.Scores["revenue"].with(turn.Forecast.Revenue, turn.Actual.Revenue)
}

func compare(ctx context.Context, c Config, s strategy.Snapshot, played playedTurn) (Turn, error) {
	known := func(item game.MenuItem) bool { return s.Catalogue.DishID(item.Name) > 0 }
	if len(played.Menu) > 0 && played.opened && !slices.ContainsFunc(played.Menu, known) {
		return Turn{}, fmt.Errorf("these are not the match's recipes: they lack %q and the rest of its menu", played.Menu[0].Name)
	}
	fitted, err := c.Runner.FitStrict(ctx, c.Policy, s, policy.Deadline)
	if err != nil {
		return Turn{}, err
	}
	plan, summary := fitted.Plan(), played.summary
	menu := fitted.Menu(plan.IngredientNeeds)
	turn := Turn{
		Turn: s.Turn, Budget: s.Budget(), Would: newDecision(plan.Bids(), menu), Played: newDecision(played.Bids, played.Menu),
		ForecastBy: cmp.Or(plan.ForecastBy, plan.Policy), ClosedEarly: played.closedEarly, Warnings: append([]string{}, fitted.Warnings()...),
		Actual: Outcome{float64(summary.Orders), float64(summary.Served), float64(summary.Accounts.DishRevenue)},
	}
	if played.opened && len(played.Menu) > 0 {
		forecast := fitted.Forecast(played.Menu, played.stock)
		turn.Forecast = &Outcome{forecast.Customers, forecast.Served, forecast.Revenue}
	}
	return turn, fitted.Err()
}
