package daemon_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func TestCustomersWhoShareOneNameAreAllServed(t *testing.T) {
	t.Parallel()
	wantPlayedInFullBehind(t, rewritten(replace(`("clientName":|"customer":\{"name":)"[^"]*"`, `$1"Ada"`)))
}

func TestAnOrderInOtherTypographyIsServed(t *testing.T) {
	t.Parallel()
	config := quietGame(1, 1)
	for i := range config.Arena.Recipes {
		config.Arena.Recipes[i].Name += " all'Ultra-Violetto"
	}
	typeset := strings.NewReplacer("-", "\u2011", " ", "\u00a0", "'", "’", "tt", "t\u00adt").Replace
	config.Wrap = rewritten(change(`"(?:orderText|request|dish)":"([^"]*)"`, typeset))
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) { wantFlawless(t, r.Play()[0]) })
}

// regular is a customer whom the arena does not know. She gives up her first order
// a second after it is ready, and orders another dish.
type regular struct {
	mu       sync.Mutex
	stream   http.ResponseWriter
	meals    []map[string]any
	given    []string
	held     []byte // of the stream
	lateTill time.Time

	// What goes wrong while lateTill is ahead.
	eventsWait, requestsWait, servingIsThrottled bool
}

const regularID = 9999

func (g *regular) order(dish string) {
	g.mu.Lock()
	for _, meal := range g.meals {
		meal["status"] = "cancelled"
	}
	g.meals = append(g.meals, map[string]any{"id": regularID + len(g.meals), "customerId": regularID, "customer": "Ada", "request": dish, "status": "waiting"})
	g.mu.Unlock()
	g.send(fmt.Sprintf(`{"type":"client_spawned","data":{"clientName":"Ada","orderText":%q}}`+"\n", dish))
}

func (g *regular) send(events string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.held = append(g.held, events...); !g.eventsWait || !time.Now().Before(g.lateTill) {
		_, _ = g.stream.Write(g.held)
		_ = http.NewResponseController(g.stream).Flush()
		g.held = nil
	}
}

// sharedStream passes the arena's events through the regular, who alone writes and flushes.
type sharedStream struct {
	http.ResponseWriter
	guest *regular
}

func (s sharedStream) Write(events []byte) (int, error) {
	s.guest.send(string(events))
	return len(events), nil
}

func (s sharedStream) FlushError() error           { return nil }
func (s sharedStream) Unwrap() http.ResponseWriter { return s.ResponseWriter }

func (g *regular) answer(w http.ResponseWriter, r *http.Request, arena http.Handler) bool {
	if strings.HasPrefix(r.URL.Path, "/events/") {
		g.mu.Lock()
		g.stream = w
		g.mu.Unlock()
		arena.ServeHTTP(sharedStream{w, g}, r)
		return true
	}
	g.mu.Lock()
	late := time.Until(g.lateTill)
	g.mu.Unlock()
	if g.requestsWait {
		time.Sleep(late)
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	var call struct {
		Params struct{ Arguments game.ServeDish }
	}
	_ = json.Unmarshal(body, &call)
	var meals []map[string]any
	if r.URL.Path == "/meals" {
		reply := httptest.NewRecorder()
		arena.ServeHTTP(reply, r)
		_ = json.Unmarshal(reply.Body.Bytes(), &meals)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case meals != nil:
		_ = json.NewEncoder(w).Encode(append(meals, g.meals...))
	case call.Params.Arguments.CustomerID != regularID:
		return false
	case g.servingIsThrottled && late > 0:
		w.Header().Set("Retry-After", "8")
		w.WriteHeader(http.StatusTooManyRequests)
	default:
		g.given, g.meals[len(g.meals)-1]["status"] = append(g.given, call.Params.Arguments.Dish), "served"
		w.WriteHeader(http.StatusNoContent)
	}
	return true
}

func TestACustomerWhoOrdersAgainDuringAGapGetsTheNewDishOnly(t *testing.T) {
	t.Parallel()
	for name, guest := range map[string]*regular{
		"nothing gets through": {eventsWait: true, requestsWait: true},
		"the events are late":  {eventsWait: true},
		"serving is throttled": {servingIsThrottled: true},
	} {
		t.Run(name, func(t *testing.T) {
			config := plainGame(1)
			config.Arena.Customers, config.Arena.NoRateLimit, config.Wrap = 1, true, quirk(guest.answer).wrap
			rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
				r.Until(1, game.Serving)
				time.Sleep(100 * time.Second) // the arena's own customers have come and gone
				view := r.Board.View()
				dishes := view.Catalogue.RecipesOn(view.Menu)
				guest.order(dishes[0].Name)
				time.Sleep(dishes[0].CookingTime() - time.Second)
				guest.mu.Lock()
				guest.lateTill = time.Now().Add(8 * time.Second)
				guest.mu.Unlock()
				time.Sleep(2 * time.Second)
				guest.order(dishes[1].Name)
				time.Sleep(6 * time.Second)
				guest.send("")
				if r.Play(); len(guest.given) != 1 || guest.given[0] != dishes[1].Name {
					t.Errorf("she was given %q, and wanted %q", guest.given, dishes[1].Name)
				}
			})
		})
	}
}
