package console_test

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/browser"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// liveMatch is the real daemon in the real arena, with its page open. Each phase
// lasts until the test ends it, however busy the machine is.
type liveMatch struct {
	*rig.Rig
	t     *testing.T
	page  browser.Tab
	begun chan game.Phase
	ended chan struct{}
	phase game.Phase
	token string // that a change needs

	decides atomic.Bool // the model is to write the menu

	mu   sync.Mutex
	link context.Context // to the game; it is done while the game is away
	cut  context.CancelFunc
}

func newLiveMatch(t *testing.T, chromium context.Context, settings func(*config.Settings)) *liveMatch {
	m := &liveMatch{t: t, begun: make(chan game.Phase, 1), ended: make(chan struct{})}
	m.restoreGame()
	const brief = time.Millisecond
	m.Rig = rig.Loopback(t, rig.Config{
		Database: true, Wrap: m.overLink, Model: llmtest.New(m.answer),
		Arena: server.Config{
			Setup: arena.Setup{Seed: 3, Seats: 4, Rivals: []string{"champion", "trader", "trickster"}, Customers: 24, Recipes: world.Recipes(1, 20)},
			Turns: 9, Speed: 20, NoRateLimit: true, OnPhase: m.hold,
			Phases: arena.Lengths{game.Speaking: brief, game.ClosedBid: brief, game.Waiting: brief, game.Serving: time.Second, game.Stopped: brief},
		},
		Settings: func(s *config.Settings) {
			// At the real game's speed, the daemon takes no held phase for one that has ended unannounced.
			s.HTTPAddr, s.Strategy, s.Game.Speed, s.Game.RateLimit = "127.0.0.1:0", "classic", 1, 1000
			s.IntelInterval = time.Second // a trade moves a rival's balance, which shows at the next scrape
			s.Flags.MarketBuying, s.Flags.MarketSelling = true, true
			settings(s)
		},
	})
	m.Start().AwaitStream()
	address, err := m.Daemon.DashboardURL(t.Context())
	check(t, err)
	parsed, err := url.Parse(address)
	check(t, err)
	m.Settings.HTTPAddr = parsed.Host // for the next daemon
	m.token = strings.TrimPrefix(parsed.Fragment, "token=")
	m.page = browser.Open(t, chromium, address)
	return m
}

func (m *liveMatch) hold(_ int, phase game.Phase) {
	m.begun <- phase
	for {
		select {
		case <-m.ended:
			return
		case <-m.t.Context().Done():
			return
		case <-time.After(10 * time.Millisecond):
			m.Arena.Standings() // any call lets customers come, and dishes cook
		}
	}
}

// next ends the phase, and waits until the daemon has done its part in the next.
func (m *liveMatch) next() {
	m.t.Helper()
	if m.Begin(); m.phase != "" {
		m.ended <- struct{}{}
	}
	m.phase = <-m.begun
	eventually(m.t, "the daemon does its part in "+string(m.phase), func() bool {
		view, tally := m.Board.View(), m.Tally()
		return view.Turn == tally.Turn && m.agreesWith(view.Phase) && map[game.Phase]bool{
			game.Speaking: view.Plan != nil, game.ClosedBid: len(view.Bids) > 0, game.Waiting: view.MenuFinal && view.Opened,
			game.Serving: tally.Served > 0, game.Stopped: view.LastSummary != nil && view.LastSummary.Turn == tally.Turn,
		}[m.phase]
	})
}

// agreesWith reports whether the daemon may believe in a phase. Nothing tells speaking from
// closed_bid, so when speaking is held for longer than in the last turn, it tries its bid.
func (m *liveMatch) agreesWith(believed game.Phase) bool {
	return believed == m.phase || believed == game.ClosedBid && m.phase == game.Speaking && m.Tally().Turn > 1
}

func (m *liveMatch) playTo(phase game.Phase) {
	m.t.Helper()
	for m.next(); m.phase != phase; {
		m.next()
	}
}

func (m *liveMatch) overLink(arena http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		link := m.link
		m.mu.Unlock()
		if link.Err() != nil {
			http.Error(w, "away", http.StatusBadGateway)
			return
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(link, cancel)()
		arena.ServeHTTP(w, r.WithContext(ctx))
	})
}

func (m *liveMatch) restoreGame() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.link, m.cut = context.WithCancel(context.Background())
}

// greeting starts the messages that the model reads as one.
const greeting = "Onore ai fornelli"

// answer is a model that proposes what the chat asks for, and prices one dish at 777 when it may write the menu.
func (m *liveMatch) answer(r llmtest.Request) llmtest.Reply {
	switch {
	case r.AfterTool():
		return llmtest.Say("That is all.")
	case strings.Contains(r.Last(), `in JSON: <data>"`+greeting):
		return llmtest.Say(`{"intent":"greeting"}`)
	case strings.HasSuffix(r.Last(), "just guess"):
		return llmtest.Say("All is well.")
	case strings.HasSuffix(r.Last(), "compare tr"):
		return llmtest.Call("rivals", `{"restaurant":"tr"}`)
	case r.Offers("propose_unset") && strings.HasSuffix(r.Last(), "lift the cap"):
		return llmtest.Call("propose_unset", `{"name":"MAX_PRICE"}`)
	case r.Offers("propose_set"):
		return llmtest.Call("propose_set", `{"name":"MAX_PRICE","value":"9"}`)
	case r.Offers(string(game.ToolSaveMenu)) && m.decides.Load():
		return llmtest.Call(string(game.ToolSaveMenu), game.SaveMenu{Items: game.Menu{{Name: m.restaurant().Menu[0].Name, Price: 777}}})
	}
	return llmtest.Say("Nothing to add.")
}

func (m *liveMatch) seat(name string) rules.Tally {
	seats := m.Arena.Standings()
	return seats[slices.IndexFunc(seats, func(seat rules.Tally) bool { return seat.Name == name })]
}

// restaurant is ours, as the arena has it.
func (m *liveMatch) restaurant() game.Restaurant {
	me, _ := m.ClientFor(rig.Team).Me(m.t.Context()) // an empty one fails the test that asked
	return me
}

// awaitDearest waits until the highest price on the arena's copy of our menu is as wanted.
func (m *liveMatch) awaitDearest(what string, wanted func(price int) bool) {
	m.t.Helper()
	eventually(m.t, what, func() bool {
		dearest := 0
		for _, item := range m.restaurant().Menu {
			dearest = max(dearest, item.Price)
		}
		return wanted(dearest)
	})
}
