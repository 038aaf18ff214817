package planner

import (
	"fmt"
	"math"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

func TestItLearnsThePriceResponse(t *testing.T) {
	t.Parallel()
	for _, hidden := range []bool{false, true} {
		for _, elasticity := range []float64{0, 1.2} {
			t.Run(fmt.Sprint("hidden ", hidden, " elasticity ", elasticity), func(t *testing.T) {
				town := newTown()
				town.hidden, town.elasticity = hidden, elasticity
				for range 5 {
					town.serve(town.flatMenu(400))
				}
				pull := func(price float64) float64 { return math.Pow(price, -elasticity) }
				want := 120 * pull(150) / (pull(150) + pull(100) + pull(250) + pull(600)) // at a price that nobody has tried

				if got := town.planner().Forecast(town.flatMenu(150), town.plenty()).Customers; !near(got, want, 0.2) {
					t.Errorf("expects %.0f customers, want about %.0f", got, want)
				}
			})
		}
	}
}

func TestItRecoversWithinTwoTurnsFromAPriceAtWhichNobodyComes(t *testing.T) {
	t.Parallel()
	for _, hidden := range []bool{false, true} {
		for _, budget := range []int{120, 300, 500} {
			t.Run(fmt.Sprint("hidden ", hidden, " budget ", budget), func(t *testing.T) {
				town := newTown()
				town.hidden = hidden
				for range 5 {
					town.serve(town.flatMenu(game.MaxPrice))
				}
				town.budget = budget
				if revenue := town.serve(town.flatMenu(game.MaxPrice)); revenue != 0 {
					t.Fatalf("the price is not dead: it took %d", revenue)
				}

				revenue := max(town.play(), town.play())

				if best := town.serve(town.flatMenu(budget)); revenue < best/2 {
					t.Errorf("took at most %d in two turns, where asking just the budget takes %d", revenue, best)
				}
			})
		}
	}
}

func TestItFindsCustomersWhenNobodyInTownHasAny(t *testing.T) {
	t.Parallel()
	town := newTown()
	town.budget, town.rivals = 90, nil
	town.serve(town.flatMenu(600))

	if revenue := town.play() + town.play(); revenue == 0 {
		t.Error("nobody came in two more turns")
	}
}

func TestItForgetsWhenTheWorldShiftsAndNotBefore(t *testing.T) {
	t.Parallel()
	town := newTown()
	expects := func() float64 { return town.planner().Forecast(town.flatMenu(250), town.plenty()).Customers }
	for range 6 {
		town.serve(town.flatMenu(250))
	}
	town.customers = 110 // within a turn's noise
	town.serve(town.flatMenu(250))
	if got := expects(); !near(got, 30, 0.1) {
		t.Errorf("after a quiet turn it expects %.0f customers, want still about 30", got)
	}

	town.customers = 48
	town.serve(town.flatMenu(250))
	if got := expects(); !near(got, 12, 0.3) {
		t.Errorf("after a slump it expects %.0f customers, want about 12", got)
	}
}

func TestNewsOfACrowdCountsByTheBlogsRecord(t *testing.T) {
	t.Parallel()
	// lift is the effect of a promise of twice the customers, after four earlier stories.
	lift := func(newsFactor, honest bool) float64 {
		town := newTown()
		announce := func(factor float64) {
			town.Facts = append(town.Facts, game.Fact{Turn: town.Turn - 1, Subject: game.AboutCustomers, Factor: factor, Confidence: 0.6})
		}
		town.serve(town.flatMenu(250))
		town.serve(town.flatMenu(250))
		for _, factor := range []float64{2, 2, 1.5, 0.5} {
			if newsFactor {
				announce(factor)
			}
			if honest {
				town.customers = int(float64(town.customers) * factor)
			}
			town.serve(town.flatMenu(250))
		}
		town.serve(town.flatMenu(250))
		without := town.planner().Forecast(town.flatMenu(250), town.plenty()).Customers
		announce(2)
		return town.planner().Forecast(town.flatMenu(250), town.plenty()).Customers / without
	}

	liar, stranger, honest := lift(true, false), lift(false, false), lift(true, true)

	if liar != 1 || stranger <= 1 || stranger > 1.5 || honest < 1.5 || honest >= 2 {
		t.Errorf("the same story lifts the forecast by %.2f from a liar, %.2f from a stranger and %.2f from an honest blog", liar, stranger, honest)
	}
}

func TestOneRumourWeakensTheNextStoryButDoesNotSilenceIt(t *testing.T) {
	t.Parallel()
	lift := func(rumour bool) float64 {
		town := settledTown()
		crowd := func(turn int) game.Fact {
			return game.Fact{Turn: turn, Subject: game.AboutCustomers, Factor: 3, Confidence: 0.6}
		}
		if rumour {
			town.Facts = append(town.Facts, crowd(2))
		}
		without := town.expects(town.flatMenu(400))
		town.Facts = append(town.Facts, crowd(town.Turn-1))
		return town.expects(town.flatMenu(400)) / without
	}

	if after, first := lift(true), lift(false); after <= 1 || after >= first {
		t.Errorf("a story lifts the forecast by %.2f after a rumour, and by %.2f as the first", after, first)
	}
}

func TestAWarmStartKnowsTheMarketOnTheFirstTurn(t *testing.T) {
	t.Parallel()
	town := newTown()
	town.budget = 150
	for range 3 {
		town.serve(town.flatMenu(130))
	}
	town.Turn = 1
	for i := range town.History {
		town.History[i].Earlier = true
	}

	p := town.planner()

	within, beyond := p.Forecast(town.flatMenu(130), town.plenty()), p.Forecast(town.flatMenu(300), town.plenty())
	if !near(within.Customers, 60, 0.2) || beyond.Customers > 5 {
		t.Errorf("expects %.0f customers at 130 and %.0f at 300, want about 60 and none", within.Customers, beyond.Customers)
	}
}

func TestAnAbsurdClaimOnlyNudgesTheBids(t *testing.T) {
	t.Parallel()
	town := newTown()
	town.serve(town.flatMenu(250))
	town.Facts = []game.Fact{{Turn: 1, Subject: game.AboutBids, Factor: 5000, Confidence: 1}}

	for _, bid := range town.planner().Plan().Bids() {
		if bid.Price > 2 {
			t.Errorf("bids %+v where 1 has always won", bid)
		}
	}
}

func TestReliableNewsOfOtherTastesShortensItsMemory(t *testing.T) {
	t.Parallel()
	expects := func(reported bool) float64 {
		town := newTown()
		town.serve(town.flatMenu(100))
		for _, factor := range []float64{2, 0.5} { // two true stories
			town.Facts = append(town.Facts, game.Fact{Turn: town.Turn - 1, Subject: game.AboutCustomers, Factor: factor, Confidence: 0.6})
			town.customers = int(float64(town.customers) * factor)
			town.serve(town.flatMenu(100))
		}
		if reported {
			town.Facts = append(town.Facts, game.Fact{Turn: town.Turn - 1, Subject: game.AboutBudgets, Factor: 0.7, Confidence: 0.6})
		}
		town.elasticity = 0.5 // too small a change to be sure of in a turn or two
		town.serve(town.flatMenu(100))
		town.serve(town.flatMenu(100))
		return town.expects(town.flatMenu(100))
	}

	if with, without := expects(true), expects(false); with < 1.03*without {
		t.Errorf("expects %.1f at a low price with the news that thrift has grown, and %.1f without", with, without)
	}
}
