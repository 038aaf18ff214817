package store

import (
	"context"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// History returns the intel of so many turns from each end of a match, oldest first.
func (s *Store) History(ctx context.Context, match string, turns int) (history []strategy.TurnRecord, err error) {
	err = s.eachTurn(ctx, match, turns, func(turn strategy.TurnRecord) error {
		history = append(history, turn)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return history, nil
}

// EachTurn gives visit the intel of every turn of a match, oldest first. It
// reads one turn at a time, and stops at an error.
func (s *Store) EachTurn(ctx context.Context, match string, visit func(strategy.TurnRecord) error) error {
	return s.eachTurn(ctx, match, math.MaxInt32, visit)
}

func (s *Store) eachTurn(ctx context.Context, match string, limit int, visit func(strategy.TurnRecord) error) error {
	ids, err := s.turnsAtEachEnd(ctx, match, limit)
	for i := 0; err == nil && i < len(ids); i++ {
		var turn strategy.TurnRecord
		if turn, err = s.turnRecord(ctx, match, ids[i]); err == nil {
			err = visit(turn)
		}
	}
	return err
}

func (s *Store) turnsAtEachEnd(ctx context.Context, match string, limit int) ([]int, error) {
	var all []int
	for _, sel := range []*selection{
		s.rowsOf(snapshots.name, match).and("phase = 'stopped'"), s.rowsOf(allBids.name, match), s.rowsOf(ownBids.name, match), s.rowsOf(traffic.name, match),
	} {
		turns, err := selectAll(ctx, sel, only[int]("DISTINCT turn_id"))
		if err != nil {
			return nil, err
		}
		all = append(all, turns...)
	}
	slices.Sort(all)
	all = slices.Compact(all)
	if len(all)/2 < limit {
		return all, nil
	}
	return slices.Delete(all, limit, len(all)-limit), nil
}

func (s *Store) turnRecord(ctx context.Context, match string, turn int) (r strategy.TurnRecord, err error) {
	of := func(table string) *selection { return s.rowsOf(table, match).where("turn_id =", turn) }
	r.Turn = turn
	closing := of(snapshots.name + " JOIN " + menus.name + " USING (match_id, turn_id, restaurant_id)").and("phase = 'stopped'")
	r.Restaurants, err = selectEach(ctx, closing.then("ORDER BY restaurant_id"),
		func(row *standingRow) columns {
			return append(snapshots.columns(row), menus.columns(row)[menus.keys:]...)
		},
		func(row standingRow) game.Restaurant { return row.Restaurant })
	if err != nil {
		return r, err
	}
	if r.Bids, err = selectEach(ctx, of(allBids.name).then("ORDER BY bid_id"), allBids.columns, itemOf); err != nil {
		return r, err
	}
	if r.Meals, err = mealsByRestaurant(ctx, of(traffic.name), of(meals.name)); err != nil {
		return r, err
	}
	offers, err := selectEach(ctx, of(ownBids.name), ownBids.columns, func(offer record.Offer) []game.Bid { return offer.Bids })
	r.Offered = slices.Concat(offers...)
	return r, err
}

func itemOf[T any](row inMatch[T]) T { return row.item }

// mealsByRestaurant has an entry for each restaurant whose meals were read, even if nobody came.
func mealsByRestaurant(ctx context.Context, read, visits *selection) (map[int][]game.Meal, error) {
	seen, err := selectAll(ctx, read, only[int]("restaurant_id"))
	if err != nil || len(seen) == 0 {
		return nil, err
	}
	all, err := selectEach(ctx, visits.then("ORDER BY restaurant_id, meal_id"), meals.columns, itemOf)
	byRestaurant := make(map[int][]game.Meal, len(seen))
	for _, id := range seen {
		byRestaurant[id] = []game.Meal{}
	}
	for _, meal := range all {
		byRestaurant[meal.RestaurantID] = append(byRestaurant[meal.RestaurantID], meal)
	}
	return byRestaurant, err
}

// EntryIDs lists a match's market entries that are stored with a status.
func (s *Store) EntryIDs(ctx context.Context, match string, status game.EntryStatus) ([]int, error) {
	return selectAll(ctx, s.rowsOf(entries.name, match).where("status =", status), only[int]("entry_id"))
}

// Facts returns what the blog claimed during a match, oldest first.
func (s *Store) Facts(ctx context.Context, match string) ([]record.Fact, error) {
	return selectAll(ctx, s.rowsOf(facts.name, match).then("ORDER BY turn_id, slug, number"), facts.columns)
}

// Profiles returns the customers' profiles that a match read.
func (s *Store) Profiles(ctx context.Context, match string) ([]record.Profile, error) {
	return selectAll(ctx, s.rowsOf(profiles.name, match).then("ORDER BY customer_key"), profiles.columns)
}

// BlogPages returns the posts that a match knows.
func (s *Store) BlogPages(ctx context.Context, match string) ([]record.BlogPage, error) {
	return selectAll(ctx, s.rowsOf(blogPages.name, match).then("ORDER BY fetched_at, slug"), blogPages.columns)
}

// NewsOfOtherMatches returns each piece of news that another match has read, with
// only its kind, title and text, and one such match.
func (s *Store) NewsOfOtherMatches(ctx context.Context, match string) ([]record.BlogPage, error) {
	sel := s.from(blogPages.name).where("match_id <>", match).where("kind =", record.BlogNews).then("GROUP BY kind, title, text")
	return selectAll(ctx, sel, func(p *record.BlogPage) columns {
		return columns{{"MIN(match_id)", &p.Match}, {"kind", &p.Kind}, {"title", &p.Title}, {"text", &p.Text}}
	})
}
