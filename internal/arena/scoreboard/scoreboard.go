// Package scoreboard is the arena's read-only page: the turn, the standings,
// the balances over time, and each client's latest refused calls.
package scoreboard

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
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

// Board keeps what the page shows. It is safe for concurrent use.
type Board struct {
	clients []server.Client

	mu       sync.Mutex
	state    state
	balances map[int][]int // by restaurant id, after each of state.Turns
}

// state is the page's JSON. It holds nothing that the game hides from a player,
// but for the reasons of refusals.
type state struct {
	World     string     `json:"world"`
	Seed      uint64     `json:"seed"`
	Turn      int        `json:"turn"`
	Phase     game.Phase `json:"phase"`
	Turns     []int      `json:"turns"` // those charted; 0 is the start
	Standings []standing `json:"standings"`
	// Callers is the clients, and then whoever called with no valid key.
	Callers []caller `json:"callers"`
}

type standing struct {
	ID         int    `json:"id"`
	Name       string `json:"name"`
	Client     bool   `json:"client"`
	Balance    int    `json:"balance"`
	Reputation int    `json:"reputation"`
	Balances   []int  `json:"balances"`
}

// New returns the board of the match that config describes, and hooks it into config.
func New(config *server.Config) *Board {
	b := &Board{clients: config.Clients, state: state{World: config.World, Seed: config.Seed, Turns: []int{}}, balances: map[int][]int{}}
	for _, c := range config.Clients {
		b.state.Callers = append(b.state.Callers, caller{ID: c.ID, Name: cmp.Or(c.Name, fmt.Sprintf("Restaurant %d", c.ID)), Latest: []refusal{}})
	}
	b.state.Callers = append(b.state.Callers, caller{Name: "No valid key", Latest: []refusal{}})

	onPhase, onTurn := config.OnPhase, config.OnTurn
	config.OnPhase = func(turn int, phase game.Phase) {
		if b.enter(turn, phase); onPhase != nil {
			onPhase(turn, phase)
		}
	}
	config.OnTurn = func(standings []rules.Tally) {
		if b.chart(standings); onTurn != nil {
			onTurn(standings)
		}
	}
	return b
}

func (b *Board) enter(turn int, phase game.Phase) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if phase == game.Speaking && turn <= b.state.Turn { // the game was reset
		b.state.Turns, b.balances = []int{}, map[int][]int{}
	}
	b.state.Turn, b.state.Phase = turn, phase
}

func (b *Board) chart(standings []rules.Tally) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.state.Turns) == 0 {
		b.state.Turns = []int{b.state.Turn - 1}
		for _, t := range standings {
			b.balances[t.ID] = []int{game.OpeningBalance}
		}
	}
	dropped := max(0, len(b.state.Turns)-turnsCharted)
	b.state.Turns = append(b.state.Turns[dropped:], b.state.Turn)
	for _, t := range standings {
		b.balances[t.ID] = append(b.balances[t.ID][dropped:], t.Balance)
	}
}

// Handler serves the page at Path and the game everywhere else, where it notes the refusals.
func (b *Board) Handler(match *server.Server) http.Handler {
	files := http.StripPrefix(Path[:len(Path)-1], web.Handler(page))
	routes := http.NewServeMux()
	routes.Handle("/", b.watch(match))
	routes.Handle("GET /{$}", http.RedirectHandler(Path, http.StatusFound))
	routes.HandleFunc("GET "+Path, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
		files.ServeHTTP(w, r)
	})
	routes.HandleFunc("GET "+Path+"state", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write(b.encode(match.Standings()))
	})
	return routes
}

func (b *Board) encode(tallies []rules.Tally) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	shown := b.state
	for _, t := range tallies {
		isClient := slices.ContainsFunc(b.clients, func(c server.Client) bool { return c.ID == t.ID })
		shown.Standings = append(shown.Standings, standing{t.ID, t.Name, isClient, t.Balance, t.Reputation, append([]int{}, b.balances[t.ID]...)})
	}
	encoded, _ := json.Marshal(shown) // it holds only numbers and text
	return encoded
}
