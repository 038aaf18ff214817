package console_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/console"
	"github.com/brigata-di-cucina/cucina/internal/operator/console/metrics"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// kitchen is a console on loopback, with the real parts that it shows.
type kitchen struct {
	console.Options
	Board   *state.State
	t       testing.TB
	console *console.Console
	url     string
	token   string // that a change needs
	logs    *observer.ObservedLogs

	scrapeAge atomic.Int64

	mu     sync.Mutex
	agents []actor.Health
	calls  []game.Call // those that reached the game
}

// newKitchen has a database that is down, unless it is given one.
func newKitchen(t testing.TB, s *store.Store, edits ...func(*config.Settings)) *kitchen {
	settings := config.Defaults()
	settings.HTTPAddr, settings.Game.TeamID = "127.0.0.1:0", sample.TeamID
	for _, edit := range edits {
		edit(&settings)
	}
	if s == nil {
		s = storetest.Open(t, store.Options{Dir: t.TempDir(), ReadOnly: true})
	}
	core, logs := observer.New(zap.InfoLevel)
	k := &kitchen{t: t, logs: logs, agents: []actor.Health{{Name: "chef", Running: true}}}
	k.Settings, k.Board, k.Store, k.Metrics = config.NewLive(settings), state.New(sample.TeamID), s, metrics.New()
	k.Options.Board = k.Board.Board
	k.Log = zap.New(core, zap.Hooks(k.Metrics.CountLog))
	k.Journal = store.NewJournal(s, k.Log)
	k.Scraped = func() time.Time { return time.Now().Add(-time.Duration(k.scrapeAge.Load())) }
	k.Guard = guard.New(guard.Options{Board: k.Board.Board, Calls: k.Board.Calls, Settings: k.Settings, Game: k, Journal: k.Journal, Log: k.Log})
	k.Health = func() []actor.Health {
		k.mu.Lock()
		defer k.mu.Unlock()
		return k.agents
	}
	k.Faults = map[string]func() error{}
	k.Proposals = proposals.New(proposals.Options{Settings: k.Settings, Board: k.Board.Board, Journal: k.Journal})
	k.console = console.New(k.Options)
	return k
}

func (k *kitchen) Call(_ context.Context, call game.Call) (string, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.calls = append(k.calls, call)
	return "ok", nil
}

func (k *kitchen) callsMade() []game.Call {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.calls
}

func (k *kitchen) setAgents(agents ...actor.Health) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.agents = agents
}

// start serves until the test ends or stop is called.
func (k *kitchen) start() (stop func()) {
	ctx, cancel := context.WithCancel(k.t.Context())
	done := make(chan error, 1)
	go func() { done <- k.console.Serve(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			k.t.Errorf("Serve: %v", err)
		}
	})
	k.t.Cleanup(stop)
	return stop
}

func (k *kitchen) open() *kitchen {
	k.start()
	return k.awaitListener()
}

func (k *kitchen) awaitListener() *kitchen {
	url, err := k.console.URL(k.t.Context())
	check(k.t, err)
	url, k.token, _ = strings.Cut(url, "#token=")
	k.url = strings.TrimSuffix(url, "/")
	return k
}

// serve puts on the board the service of the turn after a match's last.
func (k *kitchen) serve(match sample.Match) *kitchen {
	turn := match.Turns + 1
	restaurants, summary := match.Standings(turn), match.Summary(turn)
	k.Board.Load(func(v *state.View) { v.Round = turn })
	k.Board.Load(func(v *state.View) {
		v.Moment = game.Moment{Match: match.ID, Turn: turn, Phase: game.Serving}
		v.Connected, v.LastHeartbeat = true, time.Now()
		v.Me, v.Restaurants, v.LastSummary = restaurants[0], restaurants, new(match.Summary(match.Turns))
		v.Plan = &strategy.Plan{Policy: "adaptive", MaxAuctionBudget: 900, Forecast: summary.Forecast}
		v.Restaurants[1].Balance += 800 // the leader has sold as much as our tickets will
		v.Menu, v.MenuFinal, v.Opened, v.Me.Open, v.Won = v.Me.Menu, true, true, true, game.Stock{}
		for _, line := range summary.Auction {
			v.Bids = append(v.Bids, game.Bid{Ingredient: line.Ingredient, Price: line.Bid, Quantity: line.Wanted})
			v.Won[line.Ingredient] = line.Won
		}
	})
	for _, ticket := range match.Tickets(turn) {
		ticket.ReadyAt = time.Now().Add(time.Second) // after the balance was read
		k.Board.Service.Put(turn, ticket)
	}
	return k
}

// propose has the PR write to a rival, and returns once that waits for approval.
func (k *kitchen) propose(ctx context.Context, text string) (id int, outcome <-chan error) {
	result, before := make(chan error, 1), len(k.Guard.Pending())
	go func() {
		_, err := k.Guard.Do(ctx, guard.Request{
			Agent: game.PR, Source: game.FromModel, Purpose: guard.Reply, Call: game.SendMessage{RecipientID: 2, Text: text},
		})
		result <- err
	}()
	eventually(k.t, "a call waits for approval", func() bool { return len(k.Guard.Pending()) > before })
	return k.Guard.Pending()[before].ID, result
}

func withApprovals(s *config.Settings) { s.Approvals = true }

type reply struct {
	code   int
	header http.Header
	body   string
}

// request takes headers as pairs of name and value.
func (k *kitchen) request(method, path string, headers ...string) reply {
	k.t.Helper()
	request, err := http.NewRequestWithContext(k.t.Context(), method, k.url+path, nil)
	check(k.t, err)
	request.Header.Set("Cucina-Token", k.token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	check(k.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(k.t, err)
	return reply{code: response.StatusCode, header: response.Header, body: string(body)}
}

func fetch[T any](k *kitchen, path string, code int) (decoded T) {
	k.t.Helper()
	r := k.request(http.MethodGet, path)
	if r.code != code {
		k.t.Fatalf("%s answered %d, want %d: %s", path, r.code, code, r.body)
	}
	check(k.t, json.Unmarshal([]byte(r.body), &decoded))
	return decoded
}

func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never: %s", what)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, have, want T) {
	t.Helper()
	if diff := cmp.Diff(want, have); diff != "" {
		t.Errorf("(-want +have)\n%s", diff)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
