// Package scoreboard is the arena's read-only page: the turn, the standings,
// the balances over time, and each client's latest refused calls.
package scoreboard

import (
	"embed"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/web"
)

// Path is where the page is, on the game's address.
const Path = "/scoreboard/"

// turnsCharted bounds the chart of a match that has no end.
const turnsCharted = 200

//go:embed static
var page embed.FS

// board serves the page, and notes the refusals of the match behind it.
type board struct {
	match   *server.Server
	clients []server.Client
	world   string
	seed    *uint64

	mu      sync.Mutex
	callers []caller // the clients, and then whoever called with no valid key
}

// state is the page's JSON. It holds nothing that the game hides from a player,
// but for the reasons of refusals.
type state struct {
	World string  `json:"world"`
	Seed  *uint64 `json:"seed,omitempty"`
	server.Overview
	Callers []caller `json:"callers"`
}

// Handler serves the page at Path, and the match everywhere else. The seed
// foretells every customer and rule, so a contest hides it from its teams.
func Handler(match *server.Server, config server.Config, hideSeed bool) http.Handler {
	b := &board{match: match, clients: config.Clients, world: config.World}
	if !hideSeed {
		b.seed = &config.Seed
	}
	for _, c := range config.Clients {
		b.callers = append(b.callers, caller{ID: c.ID, Name: c.Title(), Latest: []refusal{}})
	}
	b.callers = append(b.callers, caller{Name: "No valid key", Latest: []refusal{}})

	files := http.StripPrefix(Path[:len(Path)-1], web.Handler(page))
	routes := http.NewServeMux()
	routes.HandleFunc("/", b.watch)
	routes.Handle("GET /{$}", http.RedirectHandler(Path, http.StatusFound))
	routes.HandleFunc("GET "+Path, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
		files.ServeHTTP(w, r)
	})
	routes.HandleFunc("GET "+Path+"state", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		_ = json.NewEncoder(w).Encode(b.state()) // fails only when the reader has gone
	})
	return routes
}

func (b *board) state() state {
	o := b.match.Overview()
	if len(o.Turns) > 0 { // the chart starts from the opening balances, or shows the latest turns
		from := max(0, len(o.Turns)-turnsCharted)
		o.Turns = slices.Insert(o.Turns, 0, o.Turns[0]-1)[from:]
		for i, s := range o.Standings {
			o.Standings[i].Balances = slices.Insert(s.Balances, 0, game.OpeningBalance)[from:]
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return state{b.world, b.seed, o, slices.Clone(b.callers)}
}
