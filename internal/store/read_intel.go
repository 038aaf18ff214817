package store

import (
	"context"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// History returns the intel of a match's last turns, oldest first.
func (s *Store) History(ctx context.Context, match string, turns int) ([]strategy.TurnRecord, error) {
	ids, err := s.lastTurns(ctx, match, turns)
	if err != nil {
		return nil, err
	}
	history := make([]strategy.TurnRecord, len(ids))
	for i, id := range ids {
		if history[i], err = s.turnRecord(ctx, match, id); err != nil {
			return nil, err
		}
	}
	return history, nil
}

// lastTurns asks each table apart, so that each reads only the end of its index.
func (s *Store) lastTurns(ctx context.Context, match string, limit int) ([]int, error) {
	var all []int
	for _, source := range []string{
		`intel_restaurant_snapshots WHERE phase = 'stopped' AND`,
		`intel_all_bids WHERE`, `intel_own_bids WHERE`, `intel_competitor_traffic WHERE`,
	} {
		turns, err := selectAll(ctx, s, itself[int], `SELECT DISTINCT turn_id FROM `+source+` match_id = $1 ORDER BY turn_id DESC LIMIT $2`, match, limit)
		if err != nil {
			return nil, err
		}
		all = append(all, turns...)
	}
	slices.Sort(all)
	all = slices.Compact(all)
	return all[max(0, len(all)-limit):], nil
}

func (s *Store) turnRecord(ctx context.Context, match string, turn int) (r strategy.TurnRecord, err error) {
	r.Turn = turn
	if r.Restaurants, err = s.closingStandings(ctx, match, turn); err != nil {
		return r, err
	}
	if r.Bids, err = s.auctionRows(ctx, match, turn); err != nil {
		return r, err
	}
	if r.Meals, err = s.mealsByRestaurant(ctx, match, turn); err != nil {
		return r, err
	}
	offers, err := selectAll(ctx, s, func(bids *[]game.Bid) []any { return []any{asJSON(bids)} },
		`SELECT bids FROM intel_own_bids WHERE match_id = $1 AND turn_id = $2`, match, turn)
	r.Offered = slices.Concat(offers...)
	return r, err
}

func (s *Store) closingStandings(ctx context.Context, match string, turn int) ([]game.Restaurant, error) {
	return selectAll(ctx, s, func(r *game.Restaurant) []any {
		return []any{&r.ID, &r.Name, &r.Balance, &r.Reputation, &r.Open, asJSON(&r.Inventory), asJSON(&r.Kitchen), asJSON(&r.Menu)}
	}, `SELECT restaurant_id, name, balance, reputation, is_open, inventory, kitchen, items
		FROM intel_restaurant_snapshots JOIN intel_competitor_menus USING (match_id, turn_id, restaurant_id)
		WHERE match_id = $1 AND turn_id = $2 AND phase = 'stopped' ORDER BY restaurant_id`, match, turn)
}

func (s *Store) auctionRows(ctx context.Context, match string, turn int) ([]game.BidRecord, error) {
	return selectAll(ctx, s, func(b *game.BidRecord) []any {
		return []any{&b.ID, &b.Turn, &b.RestaurantID, &b.Ingredient, &b.Price, &b.Quantity, &b.Status}
	}, `SELECT bid_id, turn_id, restaurant_id, ingredient, price, quantity, status
		FROM intel_all_bids WHERE match_id = $1 AND turn_id = $2 ORDER BY bid_id`, match, turn)
}

func (s *Store) mealsByRestaurant(ctx context.Context, match string, turn int) (map[int][]game.Meal, error) {
	seen, err := selectAll(ctx, s, itself[int], `SELECT restaurant_id FROM intel_competitor_traffic WHERE match_id = $1 AND turn_id = $2`, match, turn)
	if err != nil || len(seen) == 0 {
		return nil, err
	}
	meals, err := selectAll(ctx, s, func(m *game.Meal) []any {
		return []any{&m.ID, &m.Turn, &m.RestaurantID, &m.CustomerID, &m.Customer, &m.Request, asTime(&m.StartedAt), &m.Status, &m.ServedDishID}
	}, `SELECT meal_id, turn_id, restaurant_id, customer_id, customer, request, started_at, status, served_dish_id
		FROM intel_competitor_meals WHERE match_id = $1 AND turn_id = $2 ORDER BY restaurant_id, meal_id`, match, turn)
	byRestaurant := make(map[int][]game.Meal, len(seen))
	for _, id := range seen {
		byRestaurant[id] = []game.Meal{}
	}
	for _, meal := range meals {
		byRestaurant[meal.RestaurantID] = append(byRestaurant[meal.RestaurantID], meal)
	}
	return byRestaurant, err
}

// EntryIDs lists a match's market entries that are stored with a status.
func (s *Store) EntryIDs(ctx context.Context, match string, status game.EntryStatus) ([]int, error) {
	return selectAll(ctx, s, itself[int], `SELECT entry_id FROM intel_market_entries WHERE match_id = $1 AND status = $2`, match, string(status))
}

// Facts returns what the blog claimed during a match, oldest first.
func (s *Store) Facts(ctx context.Context, match string) ([]record.Fact, error) {
	return selectAll(ctx, s, func(r *record.Fact) []any {
		f := &r.Fact
		return []any{&r.Match, &r.Slug, &r.Number, &f.Turn, &f.Kind, &f.Subject, &f.Ingredient, &f.Factor, &f.Confidence, &r.Summary, &r.Source}
	}, `SELECT match_id, slug, number, turn_id, kind, subject, ingredient, factor, confidence, summary, source
		FROM intel_blog_facts WHERE match_id = $1 ORDER BY turn_id, slug, number`, match)
}

// Profiles returns every customer's profile, whichever match it was read in.
func (s *Store) Profiles(ctx context.Context) ([]record.Profile, error) {
	return selectAll(ctx, s, func(r *record.Profile) []any {
		p := &r.Profile
		return []any{&r.Match, &r.Slug, &r.Customer, &p.Archetype, &p.SpeedPreference, &p.PriceSensitivity,
			&p.QualityExpectation, &p.RarityPreference, &p.CulturalDepth, &r.Summary, &r.Source}
	}, `SELECT match_id, slug, customer, archetype, speed_preference, price_sensitivity,
			quality_expectation, rarity_preference, cultural_depth, summary, source
		FROM intel_blog_client_profiles ORDER BY customer_key`)
}
