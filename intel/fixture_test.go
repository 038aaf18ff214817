package intel_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/memnet"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
	"github.com/brigata-di-cucina/cucina/strategy"
)

const (
	ownID    = 5
	anyTurn  = 1 << 30
	matchOne = "m1"
)

var seatIDs = []int{3, 4, ownID, 6}

// routes is a game server whose replies say which moment they were given in.
type routes struct {
	mu       sync.Mutex
	turn     int
	phase    game.Phase
	played   map[int]bool
	entries  []string // each market entry's status
	requests []string
	// override, if set, may answer a request in the server's place.
	override func(http.ResponseWriter, *http.Request) (answered bool)
}

func (g *routes) edit(edit func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	edit()
}

// balanceAt is everyone's balance at a moment.
func balanceAt(turn int, phase game.Phase) int {
	if phase == game.Stopped {
		return turn*1000 + 500
	}
	return turn * 1000
}

type object = map[string]any

func (g *routes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var override func(http.ResponseWriter, *http.Request) bool
	g.edit(func() { g.requests, override = append(g.requests, r.URL.RequestURI()), g.override })
	if override != nil && override(w, r) {
		return
	}
	turn, _ := strconv.Atoi(r.FormValue("turn_id"))
	restaurant, _ := strconv.Atoi(r.FormValue("restaurant_id"))
	var rows []object
	tooOld := false
	g.edit(func() {
		rows, tooOld = g.rows(r.URL.Path, turn, restaurant), turn > 0 && turn < g.turn-game.HistoryWindow
	})
	if tooOld {
		http.Error(w, "turn_id too old; only current and previous 2 turns are accessible", http.StatusBadRequest)
		return
	}
	_ = json.NewEncoder(w).Encode(rows)
}

func (g *routes) rows(path string, turn, restaurant int) []object {
	rows, salt := []object{}, object{"name": "Sale Lunare"}
	switch {
	case path == "/restaurants":
		for _, id := range seatIDs {
			rows = append(rows, object{"id": fmt.Sprint(id), "name": "Da \x00 Nulla", "balance": balanceAt(g.turn, g.phase), "isOpen": true,
				"menu": object{"items": []object{{"name": "Pane di Cometa", "price": 10 * id}}}})
		}
	case path == "/market/entries":
		for i, status := range g.entries {
			rows = append(rows, object{"id": i + 1, "side": "SELL", "quantity": 1, "totalPrice": 9, "status": status, "ingredient": salt})
		}
	case !g.played[turn]:
	case path == "/bid_history":
		for _, id := range []int{2, 1} {
			rows = append(rows, object{"id": turn*10 + id, "turnId": turn, "restaurantId": 3, "quantity": 4, "priceForEach": id, "status": "COMPLETED", "ingredient": salt})
		}
	case path == "/meals" && restaurant != 6: // nobody ever goes there
		status := "served"
		if turn == g.turn && g.phase != game.Stopped {
			status = "pending"
		}
		rows = append(rows, object{"id": turn*10 + restaurant, "turnId": turn, "restaurantId": restaurant, "customerId": 7, "status": status,
			"request": "Pane\x00", "startTime": "2026-03-01T08:24:11.123456789+01:00", "customer": object{"name": "Ada Quill"}})
	}
	return rows
}

// scraping is a scraper with all that is around it.
type scraping struct {
	t       testing.TB
	game    *routes
	board   *state.State
	archive *intel.Archive
	opts    store.Options
	store   *store.Store
	journal *store.Journal
	scraper *intel.Scraper
	logs    *observer.ObservedLogs
}

func setUpScraping(t testing.TB, server *routes, opts store.Options, pace config.Game) *scraping {
	network := memnet.New(t)
	settings := config.Defaults()
	settings.Game = pace
	settings.Game.BaseURL, settings.Game.TeamID = network.Serve("game", server), ownID
	core, logs := observer.New(zap.DebugLevel)
	log := zap.New(core)
	s := &scraping{t: t, game: server, board: state.New(ownID), archive: intel.NewArchive(ownID), opts: opts, store: storetest.Open(t, opts), logs: logs}
	s.journal = store.NewJournal(s.store, log)
	s.archive.StartMatch(matchOne)
	s.board.Load(func(v *state.View) { v.Match, v.Connected = matchOne, true })
	client := gameapi.New(gameapi.Options{Game: settings.Game, Transport: network.Transport(), Log: log})
	s.scraper = intel.NewScraper(intel.ScraperOptions{
		Game: state.NewReader(client, s.board), Board: s.board.Board, Archive: s.archive, Store: s.store,
		Journal: s.journal, Settings: config.NewLive(settings), Log: log,
	})
	return s
}

func startScraping(t testing.TB, server *routes, opts store.Options) *scraping {
	s := setUpScraping(t, server, opts, config.Defaults().Game)
	var running sync.WaitGroup
	running.Go(func() { _ = s.scraper.Serve(t.Context()) })
	t.Cleanup(running.Wait)
	time.Sleep(5 * time.Second)
	return s
}

func newScraping(t testing.TB) *scraping {
	return startScraping(t, &routes{played: map[int]bool{}}, store.Options{Dir: storetest.Dir(t)})
}

// moveGame moves the server on, as happens before we hear of it.
func (s *scraping) moveGame(turn int, phase game.Phase) {
	s.game.edit(func() { s.game.turn, s.game.phase, s.game.played[turn] = turn, phase, true })
}

// hear does what the router does with a phase's event.
func (s *scraping) hear(turn int, phase game.Phase) {
	s.board.Load(func(v *state.View) { v.Round, v.Turn, v.Phase = turn, turn, phase })
	if phase == game.Waiting || phase == game.Stopped {
		s.scraper.Nudge()
	}
}

func (s *scraping) phase(turn int, phase game.Phase, length time.Duration) {
	s.moveGame(turn, phase)
	s.hear(turn, phase)
	time.Sleep(length)
}

func offerAt(turn int) []game.Bid {
	return []game.Bid{{Ingredient: "Pepe Nano", Price: 1, Quantity: turn}}
}

func (s *scraping) play(phaseLength time.Duration, turns ...int) {
	for _, turn := range turns {
		for _, phase := range game.Phases {
			s.phase(turn, phase, phaseLength)
			s.board.Load(func(v *state.View) { v.Bids = offerAt(turn) })
		}
	}
}

// answer has the server give a status to the requests that match.
func (s *scraping) answer(status int, matches func(*http.Request) bool) {
	s.game.edit(func() {
		s.game.override = func(w http.ResponseWriter, r *http.Request) bool {
			if !matches(r) {
				return false
			}
			w.WriteHeader(status)
			return true
		}
	})
}

func (s *scraping) takeRequests() (requests []string) {
	s.game.edit(func() { requests, s.game.requests = s.game.requests, nil })
	return requests
}

// outline gives a line for each turn of the history, and checks on the way
// that the tables hold the very same.
func (s *scraping) outline() []string {
	s.t.Helper()
	history := s.archive.History(anyTurn)
	fresh := intel.NewArchive(ownID)
	require(s.t, s.journal.Flush(s.t.Context()))
	require(s.t, fresh.Load(s.t.Context(), s.store, s.board.Moment().Match, ""))
	same(s.t, history, fresh.History(anyTurn))
	return outline(history)
}

func outline(history []strategy.TurnRecord) []string {
	var lines []string
	for _, turn := range history {
		balance := "unknown"
		if len(turn.Restaurants) > 0 {
			balance = fmt.Sprint(turn.Restaurants[0].Balance)
		}
		lines = append(lines, fmt.Sprintf("turn %d: balance %s, %d bids, meals of %d", turn.Turn, balance, len(turn.Bids), len(turn.Meals)))
	}
	return lines
}

func (s *scraping) wantHistory(lines ...string) {
	s.t.Helper()
	same(s.t, lines, s.outline())
}

func same[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func require(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
