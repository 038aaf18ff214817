// Package scoreboard is the arena's read-only page: the turn, the standings,
// the balances over time, and each client's latest refused calls.
package scoreboard

import (
	"embed"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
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
	World         string               `json:"world"`
	Seed          *uint64              `json:"seed,omitempty"`
	Turn          int                  `json:"turn"`
	Phase         game.Phase           `json:"phase"`
	Paused        bool                 `json:"paused"`
	Over          bool                 `json:"over"`
	Missing       []string             `json:"missing,omitempty"`
	Announcements []rules.Announcement `json:"announcements,omitempty"`
	Turns         []int                `json:"turns"` // those charted, from the one before the first
	Standings     []standing           `json:"standings"`
	Callers       []caller             `json:"callers"`
}

type standing struct {
	ID         int    `json:"id"`
	Name       string `json:"name"`
	Client     bool   `json:"client"`
	Balance    int    `json:"balance"`
	Reputation int    `json:"reputation"`
	Balances   []int  `json:"balances"`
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
	s := state{
		World: b.world, Seed: b.seed, Turn: o.Turn, Paused: o.Paused, Over: o.Over,
		Missing: o.Missing, Announcements: o.Announcements, Turns: []int{},
	}
	if o.Turn > 0 {
		s.Phase = o.Phase
	}
	charted := chartedTurns(o)
	for _, turn := range charted {
		s.Turns = append(s.Turns, turn.Turn)
	}
	for _, t := range o.Standings {
		row := standing{ID: t.ID, Name: t.Name, Balance: t.Balance, Reputation: t.Reputation, Balances: []int{}}
		row.Client = slices.ContainsFunc(b.clients, func(c server.Client) bool { return c.ID == t.ID })
		for _, turn := range charted {
			row.Balances = append(row.Balances, turn.Balances[t.ID])
		}
		s.Standings = append(s.Standings, row)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	s.Callers = slices.Clone(b.callers)
	return s
}

// chartedTurns is the latest turns, with the opening balances before the first.
func chartedTurns(o server.Overview) []rules.TurnBalances {
	if len(o.Balances) == 0 {
		return nil
	}
	opening := rules.TurnBalances{Turn: o.Balances[0].Turn - 1, Balances: map[int]int{}}
	for _, t := range o.Standings {
		opening.Balances[t.ID] = game.OpeningBalance
	}
	all := append([]rules.TurnBalances{opening}, o.Balances...)
	return all[max(0, len(all)-1-turnsCharted):]
}
