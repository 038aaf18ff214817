package intel

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// historyJob reads /bid_history and /meals for the turns that the server still
// remembers, asking only for what is missing.
type historyJob struct {
	*Scraper
	turns        map[turnKey]*turnProgress
	hiddenLogged bool
}

type turnKey struct {
	match string
	turn  int
}

// turnProgress is what has been tried for a turn. The Archive has the results.
type turnProgress struct {
	turnKey
	expired   bool
	bidsFinal bool
	refused   []int // the restaurants whose meals we may not read
}

func (j *historyJob) run(ctx context.Context) error {
	view := j.Board.View()
	if !placed(view) {
		return nil
	}
	var firstFailure error
	window := map[turnKey]*turnProgress{}
	// Latest first: that is the turn which the next plan needs most.
	for id := view.Turn; id >= max(1, view.Turn-game.HistoryWindow); id-- {
		key := turnKey{view.Match, id}
		window[key] = cmp.Or(j.turns[key], &turnProgress{turnKey: key})
		firstFailure = cmp.Or(firstFailure, j.readTurn(ctx, view, window[key]))
	}
	if j.turns = window; firstFailure == nil {
		j.historyReadIn.Store(view.Moment)
	}
	return firstFailure
}

func (j *historyJob) readTurn(ctx context.Context, view state.View, p *turnProgress) error {
	current := p.turn == view.Turn
	finished := !current || view.Phase == game.Stopped
	if p.expired || (current && view.Phase.Before(game.Waiting)) {
		return nil
	}
	var err error
	if !p.bidsFinal {
		err = j.readBids(ctx, p)
		p.bidsFinal = finished && err == nil
	}
	// Turn ids can skip. Reading the meals of a turn that left no trace would
	// record a turn in which nobody came to anyone.
	if _, played := j.Archive.turn(p.match, p.turn); finished && (played || current) {
		err = cmp.Or(err, j.readAllMeals(ctx, view, p))
	}
	return err
}

func (j *historyJob) readBids(ctx context.Context, p *turnProgress) error {
	bids, err := j.Game.BidHistory(ctx, p.turn)
	if usable, err := j.check(p, err); !usable {
		return err
	}
	bids = slices.DeleteFunc(bids, func(bid game.BidRecord) bool {
		return differs(bid.Turn, p.turn) || bid.Ingredient == "" || bid.Price <= 0 || bid.Quantity <= 0
	})
	slices.SortStableFunc(bids, func(a, b game.BidRecord) int { return cmp.Compare(a.ID, b.ID) })
	bids = slices.CompactFunc(bids, func(a, b game.BidRecord) bool { return a.ID == b.ID })
	for i := range bids {
		bids[i].Turn, bids[i].Ingredient = p.turn, store.CleanText(bids[i].Ingredient)
	}
	if known, _ := j.Archive.turn(p.match, p.turn); len(bids) == 0 || slices.Equal(bids, known.Bids) {
		return nil
	}
	bids = slices.Clone(bids) // sheds spare capacity, since the Archive keeps it
	j.Journal.Add(record.Auction{Match: p.match, Turn: p.turn, Bids: bids})
	j.Archive.editTurn(p.match, p.turn, func(turn *strategy.TurnRecord) { turn.Bids = bids })
	return nil
}

func (j *historyJob) readAllMeals(ctx context.Context, view state.View, p *turnProgress) (firstFailure error) {
	for _, id := range ownFirst(view) {
		known, _ := j.Archive.turn(p.match, p.turn)
		// One refusal may be about one rival. Two, and no rival read, is a rule.
		hidden := id != view.Me.ID && len(p.refused) >= 2 && len(known.Meals) <= 1
		if p.expired || hidden || ctx.Err() != nil {
			break
		}
		meals, seen := known.Meals[id]
		if (!seen || slices.ContainsFunc(meals, unsettled)) && !slices.Contains(p.refused, id) {
			firstFailure = cmp.Or(firstFailure, j.readMeals(ctx, p, id))
		}
	}
	return firstFailure
}

func ownFirst(view state.View) []int {
	ids := []int{view.Me.ID}
	for _, restaurant := range view.Restaurants {
		if restaurant.ID != view.Me.ID {
			ids = append(ids, restaurant.ID)
		}
	}
	return ids
}

func unsettled(meal game.Meal) bool { return meal.Status == game.MealWaiting }

func (j *historyJob) readMeals(ctx context.Context, p *turnProgress, restaurantID int) error {
	meals, err := j.Game.Meals(ctx, p.turn, restaurantID)
	if gameapi.StatusCode(err) == http.StatusForbidden {
		p.refused = append(p.refused, restaurantID)
		if !j.hiddenLogged {
			j.hiddenLogged = true
			j.Log.Info("meals_hidden", zap.Int("restaurant", restaurantID))
		}
		return nil
	}
	if usable, err := j.check(p, err); !usable {
		return err
	}
	meals = slices.DeleteFunc(meals, func(meal game.Meal) bool {
		return differs(meal.Turn, p.turn) || differs(meal.RestaurantID, restaurantID)
	})
	meals = slices.CompactFunc(meals, func(a, b game.Meal) bool { return a.ID == b.ID })
	for i := range meals {
		meal := &meals[i] // made as the tables will give it back
		meal.Turn, meal.RestaurantID = p.turn, restaurantID
		meal.Customer, meal.Request = store.CleanText(meal.Customer), store.CleanText(meal.Request)
		meal.StartedAt = meal.StartedAt.Truncate(time.Microsecond).UTC()
	}
	j.Journal.Add(record.Meals{Match: p.match, Turn: p.turn, RestaurantID: restaurantID, Meals: meals})
	j.Archive.editTurn(p.match, p.turn, func(turn *strategy.TurnRecord) {
		all := map[int][]game.Meal{}
		maps.Copy(all, turn.Meals)
		all[restaurantID] = meals
		turn.Meals = all
	})
	return nil
}

// differs reports whether a row names another id than the one asked for. What
// the server answers for an id that it does not know has never been seen.
func differs(given, asked int) bool { return given != 0 && given != asked }

// check says whether a reply about a turn may be filed, and if not, whether
// that is a failure to try again.
func (j *historyJob) check(p *turnProgress, err error) (usable bool, failure error) {
	// After a reset, the same id names another match's turn.
	if gameapi.IsTooOld(err) || j.Board.Moment().Match != p.match {
		p.expired = true
		return false, nil
	}
	if err == nil {
		j.noteSuccess()
	}
	return err == nil, err
}
