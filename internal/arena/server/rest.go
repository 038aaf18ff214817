package server

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

func (s *Server) route() *http.ServeMux {
	routes := http.NewServeMux()
	routes.Handle("GET /events/{id}", s.keyed(s.events))
	routes.Handle("POST /mcp", s.keyed(s.mcp()))
	routes.Handle("GET /recipes", s.rest("/recipes", s.recipes))
	routes.Handle("GET /restaurants", s.rest("/restaurants", s.restaurants))
	routes.Handle("GET /restaurant/{id}", s.rest("/restaurant", s.restaurant))
	routes.Handle("GET /restaurant/{id}/menu", s.rest("/restaurant", s.menu))
	routes.Handle("GET /meals", s.rest("/meals", s.meals))
	routes.Handle("GET /bid_history", s.rest("/bid_history", s.bidHistory))
	routes.Handle("GET /market/entries", s.rest("/market/entries", s.marketEntries))
	if s.config.Lockstep != nil {
		routes.Handle("GET /lockstep", s.keyed(s.lockstep))
		routes.Handle("POST /lockstep", s.keyed(s.lockstep))
	}
	return routes
}

type keyedHandler func(http.ResponseWriter, *http.Request, *client)

// keyed finds the client by its key.
func (s *Server) keyed(handle keyedHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		i := slices.IndexFunc(s.clients, func(c *client) bool { return c.Key == r.Header.Get("X-Api-Key") })
		if i < 0 {
			(&problem{http.StatusUnauthorized, "Invalid or missing API key"}).write(w)
			return
		}
		handle(w, r, s.clients[i])
	}
}

// rest serves what read returns, within the rate limit. The read runs under
// the lock, and the encoding outside it.
func (s *Server) rest(route string, read func(*http.Request, *client) (any, *problem)) http.HandlerFunc {
	return s.keyed(func(w http.ResponseWriter, r *http.Request, c *client) {
		var (
			fault    *cannedReply
			reply    any
			refusal  *problem
			oddities []OddValue
		)
		s.locked(func(now time.Time) {
			if fault = c.faults.onRead(now); fault != nil {
				return
			}
			if !c.limiter.AllowN(now, 1) {
				refusal = &problem{http.StatusTooManyRequests, "Too many requests"}
				return
			}
			reply, refusal = read(r, c)
			oddities = differences[OddValue](c)
		})
		switch {
		case fault != nil:
			fault.write(w)
		case refusal != nil:
			refusal.write(w)
		default:
			writeJSON(w, http.StatusOK, rewrite(encode(reply), route, oddities))
		}
	})
}

func (s *Server) recipes(*http.Request, *client) (any, *problem) { return s.Catalogue().Recipes(), nil }

func (s *Server) restaurants(*http.Request, *client) (any, *problem) {
	return each(s.game.Restaurants(), s.restaurantOnWire), nil
}

func (s *Server) restaurant(r *http.Request, c *client) (any, *problem) {
	own, refusal := s.ownRestaurant(r, c)
	if refusal != nil {
		return nil, refusal
	}
	return s.restaurantOnWire(own), nil
}

func (s *Server) menu(r *http.Request, _ *client) (any, *problem) {
	found, refusal := s.findRestaurant(r.PathValue("id"))
	return menuOnWire(found.Menu), refusal
}

func (s *Server) meals(r *http.Request, c *client) (any, *problem) {
	turn, refusal := s.askedTurn(r)
	if refusal != nil {
		return nil, refusal
	}
	owner, refusal := s.findRestaurant(r.URL.Query().Get("restaurant_id"))
	if refusal != nil {
		return nil, refusal
	}
	if s.game.MealsHidden(c.ID, owner.ID) {
		return nil, forbidden
	}
	horizon := time.Now().Add(-s.mealLag(c))
	meals := slices.DeleteFunc(s.game.Meals(turn, owner.ID), func(m game.Meal) bool { return m.StartedAt.After(horizon) })
	return each(meals, mealOnWire), nil
}

func (s *Server) mealLag(c *client) time.Duration {
	lag := max(s.config.MealLag, c.earlyBy(game.ClientSpawned{}))
	if c.faults.has(LateMeals, time.Now()) {
		return max(lag, s.pace.Scale(reportedMealLag))
	}
	return lag
}

func (s *Server) bidHistory(r *http.Request, _ *client) (any, *problem) {
	turn, refusal := s.askedTurn(r)
	if refusal != nil {
		return nil, refusal
	}
	return each(s.game.BidHistory(turn), s.bidOnWire), nil
}

func (s *Server) marketEntries(*http.Request, *client) (any, *problem) {
	return each(s.game.Market(), s.entryOnWire), nil
}

var forbidden = &problem{http.StatusForbidden, "You can only access your own restaurant"}

func (s *Server) findRestaurant(id string) (game.Restaurant, *problem) {
	number, err := strconv.Atoi(id)
	if err != nil {
		return game.Restaurant{}, &problem{http.StatusBadRequest, "The restaurant id must be an integer"}
	}
	found, ok := s.game.Restaurant(number)
	if !ok {
		return found, &problem{http.StatusNotFound, "Restaurant not found"}
	}
	return found, nil
}

func (s *Server) ownRestaurant(r *http.Request, c *client) (game.Restaurant, *problem) {
	found, refusal := s.findRestaurant(r.PathValue("id"))
	if refusal == nil && found.ID != c.ID {
		refusal = forbidden
	}
	return found, refusal
}

func (s *Server) askedTurn(r *http.Request) (int, *problem) {
	turn, err := strconv.Atoi(r.URL.Query().Get("turn_id"))
	switch {
	case err != nil:
		return 0, &problem{http.StatusBadRequest, "turn_id must be an integer"}
	case s.game.TooOld(turn):
		return 0, &problem{http.StatusBadRequest, "turn_id too old; only current and previous 2 turns are accessible"}
	}
	return turn, nil
}
