package store

import (
	"maps"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// The rows of intel that are only part of a record.
type (
	standingRow struct {
		game.Moment
		game.Restaurant
		at                        time.Time
		rank, dishes, medianPrice int
	}
	trafficRow struct {
		match                             string
		turn, restaurant, arrived, served int
	}
	entryRow struct {
		game.MarketEntry
		match  string
		turn   int
		seenAt time.Time
	}
	inMatch[T any] struct {
		match string
		item  T
	}
)

func (r *standingRow) after(others columns) columns {
	return append(columns{{"match_id", &r.Match}, {"turn_id", &r.Turn}, {"restaurant_id", &r.ID}}, others...)
}

// The tables of what the scraper and the blog reader gather.
var (
	snapshots = declare("intel_restaurant_snapshots", 3, forPlanning, func(r *standingRow) columns {
		return r.after(columns{
			{"phase", &r.Phase}, {"read_at", asTime(&r.at)}, {"name", &r.Name}, {"balance", &r.Balance}, {"reputation", &r.Reputation},
			{"is_open", &r.Open}, {"inventory", asJSON(&r.Inventory)}, {"kitchen", asJSON(&r.Kitchen)},
		})
	})
	rankings = declare("intel_rankings", 3, forPlanning, func(r *standingRow) columns {
		return r.after(columns{{"rank", &r.rank}, {"balance", &r.Balance}})
	})
	menus = declare("intel_competitor_menus", 3, forPlanning, func(r *standingRow) columns {
		return r.after(columns{{"dishes", &r.dishes}, {"median_price", &r.medianPrice}, {"items", asJSON(&r.Menu)}})
	})
	meals = declare("intel_competitor_meals", 4, forPlanning, func(r *inMatch[game.Meal]) columns {
		m := &r.item
		return columns{
			{"match_id", &r.match}, {"turn_id", &m.Turn}, {"restaurant_id", &m.RestaurantID}, {"meal_id", &m.ID}, {"customer_id", &m.CustomerID},
			{"customer", &m.Customer}, {"request", &m.Request}, {"started_at", asTime(&m.StartedAt)}, {"status", &m.Status}, {"served_dish_id", &m.ServedDishID},
		}
	})
	traffic = declare("intel_competitor_traffic", 3, forPlanning, func(r *trafficRow) columns {
		return columns{{"match_id", &r.match}, {"turn_id", &r.turn}, {"restaurant_id", &r.restaurant}, {"arrived", &r.arrived}, {"served", &r.served}}
	})
	allBids = declare("intel_all_bids", 3, forPlanning, func(r *inMatch[game.BidRecord]) columns {
		b := &r.item
		return columns{
			{"match_id", &r.match}, {"turn_id", &b.Turn}, {"bid_id", &b.ID},
			{"restaurant_id", &b.RestaurantID}, {"ingredient", &b.Ingredient}, {"price", &b.Price}, {"quantity", &b.Quantity}, {"status", &b.Status},
		}
	})
	ownBids = declare("intel_own_bids", 2, forPlanning, func(o *record.Offer) columns {
		return columns{{"match_id", &o.Match}, {"turn_id", &o.Turn}, {"bids", asJSON(&o.Bids)}}
	})
	prices = declare("intel_price_benchmarks", 3, forPlanning, func(r *inMatch[Price]) columns {
		p := &r.item
		return columns{
			{"match_id", &r.match}, {"turn_id", &p.Turn}, {"ingredient", &p.Ingredient},
			{"buyers", &p.Buyers}, {"units", &p.Units}, {"min_price", &p.Lowest}, {"max_price", &p.Highest}, {"avg_winning_price", &p.Mean},
		}
	})
	entries = declare("intel_market_entries", 2, forPlanning, func(e *entryRow) columns {
		return columns{
			{"match_id", &e.match}, {"entry_id", &e.ID}, {"restaurant_id", &e.RestaurantID}, {"side", &e.Side}, {"ingredient", &e.Ingredient},
			{"quantity", &e.Quantity}, {"price", &e.Price}, {"status", &e.Status}, {"inserted_at", asTime(&e.InsertedAt)},
		}
	})
	entryHistory = declare("market_history", 3, forPlanning, func(e *entryRow) columns {
		return columns{
			{"match_id", &e.match}, {"entry_id", &e.ID}, {"status", &e.Status}, {"turn_id", &e.turn}, {"seen_at", asTime(&e.seenAt)},
			{"side", &e.Side}, {"ingredient", &e.Ingredient}, {"quantity", &e.Quantity}, {"price", &e.Price},
		}
	})
	facts = declare("intel_blog_facts", 3, forMemory, func(r *record.Fact) columns {
		f := &r.Fact
		return columns{
			{"match_id", &r.Match}, {"slug", &r.Slug}, {"number", &r.Number}, {"turn_id", &f.Turn}, {"kind", &f.Kind}, {"subject", &f.Subject},
			{"ingredient", &f.Ingredient}, {"factor", &f.Factor}, {"confidence", &f.Confidence}, {"summary", &r.Summary}, {"source", &r.Source},
		}
	})
	profiles = declare("intel_blog_client_profiles", 2, forMemory, func(r *record.Profile) columns {
		p := &r.Profile
		return columns{
			{"customer_key", new(game.Fold(r.Customer))}, {"match_id", &r.Match}, {"customer", &r.Customer}, {"slug", &r.Slug},
			{"archetype", &p.Archetype}, {"speed_preference", &p.SpeedPreference}, {"price_sensitivity", &p.PriceSensitivity},
			{"quality_expectation", &p.QualityExpectation}, {"rarity_preference", &p.RarityPreference}, {"cultural_depth", &p.CulturalDepth},
			{"summary", &r.Summary}, {"source", &r.Source},
		}
	})
	blogPages = declare("intel_blog_pages", 2, forMemory, func(p *record.BlogPage) columns {
		return columns{
			{"slug", &p.Slug}, {"match_id", &p.Match}, {"turn_id", &p.Turn}, {"kind", &p.Kind}, {"title", &p.Title}, {"text", &p.Text},
			{"fetched_at", asTime(&p.FetchedAt)}, {"attempts", &p.Attempts}, {"next_attempt_at", asTime(&p.NextAttempt)},
			{"last_error", &p.LastError}, {"processed", &p.Processed}, {"site", &p.Site},
		}
	})
)

func (c *change) putStandings(r record.Standings) {
	for _, place := range r.Restaurants {
		row := standingRow{r.Moment, place, r.At, game.Rank(r.Restaurants, place.ID), len(place.Menu), game.Median(place.Menu.Prices())}
		snapshots.put(c, row)
		rankings.put(c, row)
		menus.put(c, row)
	}
}

func (c *change) putAuction(r record.Auction) {
	bought := map[string][]game.BidRecord{}
	for _, bid := range r.Bids {
		bid.Turn = r.Turn
		allBids.put(c, inMatch[game.BidRecord]{r.Match, bid})
		if bid.Status == game.BidBought && bid.Quantity > 0 {
			bought[bid.Ingredient] = append(bought[bid.Ingredient], bid)
		}
	}
	for _, ingredient := range slices.Sorted(maps.Keys(bought)) {
		prices.put(c, inMatch[Price]{r.Match, priceOf(bought[ingredient])})
	}
}

// priceOf sums up the winning bids for one ingredient at one auction.
func priceOf(bought []game.BidRecord) Price {
	first, buyers, paid := bought[0], map[int]bool{}, 0.0
	p := Price{Turn: first.Turn, Ingredient: first.Ingredient, Lowest: first.Price, Highest: first.Price}
	for _, bid := range bought {
		buyers[bid.RestaurantID] = true
		paid += float64(bid.Price) * float64(bid.Quantity)
		p.Units, p.Lowest, p.Highest = p.Units+bid.Quantity, min(p.Lowest, bid.Price), max(p.Highest, bid.Price)
	}
	p.Buyers, p.Mean = len(buyers), paid/float64(p.Units)
	return p
}

func (c *change) putMeals(r record.Meals) {
	served := 0
	for _, meal := range r.Meals {
		meal.Turn, meal.RestaurantID = r.Turn, r.RestaurantID
		meals.put(c, inMatch[game.Meal]{r.Match, meal})
		if meal.Status == game.MealServed {
			served++
		}
	}
	traffic.put(c, trafficRow{r.Match, r.Turn, r.RestaurantID, len(r.Meals), served})
}

func (c *change) putMarket(r record.Market) {
	for _, entry := range r.Entries {
		row := entryRow{entry, r.Match, r.Turn, r.At}
		entries.put(c, row)
		entryHistory.put(c, row)
	}
}

func (c *change) putBlogPost(r record.BlogPost) {
	if r.Kind == record.BlogNews && r.Records != nil {
		c.Rows = []statement{{facts.name, `DELETE FROM intel_blog_facts WHERE match_id = $1 AND slug = $2`, cleanAll([]any{r.Match, r.Slug})}}
		c.Key = []byte("read ")
	}
	blogPages.put(c, r.BlogPage)
	for _, reading := range r.Records {
		c.put(reading)
	}
}
