package server_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/memnet"
)

const us, ourKey = 7, "our-key"

// table is a seat at a served match on a virtual clock. It speaks raw HTTP, and
// owes nothing to the daemon's client.
type table struct {
	t      *testing.T
	server *server.Server
	http   *http.Client
	url    string
	phases chan game.Phase
}

// small is a quick match: we and the champion, with 20 recipes.
func small() server.Config {
	return server.Config{Setup: arena.Setup{Seed: 1, Seats: 2, Customers: 40, Recipes: world.Recipes(1, 20)}, NoRateLimit: true}
}

// sit runs a test with a stream-less seat. The first turn starts a second in.
func sit(t *testing.T, config server.Config, test func(*table)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		network := memnet.New(t)
		tb := &table{t: t, http: &http.Client{Transport: network.Transport()}, phases: make(chan game.Phase, 1000)}
		config.Clients = append(config.Clients, server.Client{ID: us, Key: ourKey})
		config.Audit = true
		config.OnPhase = func(_ int, phase game.Phase) { tb.phases <- phase }
		var err error
		if tb.server, err = server.New(config); err != nil {
			t.Fatal(err)
		}
		tb.url = network.Serve("game", tb.server)
		played := make(chan struct{})
		go func() {
			defer close(played)
			time.Sleep(time.Second)
			_ = tb.server.Play(t.Context()) // cancelled as the test ends
		}()
		t.Cleanup(func() { <-played })
		test(tb)
	})
}

// until returns as the phase next begins.
func (tb *table) until(phase game.Phase) {
	for <-tb.phases != phase {
	}
	synctest.Wait()
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (tb *table) request(ctx context.Context, method, path, body string, headers ...string) *http.Response {
	tb.t.Helper()
	request, _ := http.NewRequestWithContext(ctx, method, tb.url+path, strings.NewReader(body))
	request.Header.Set("x-api-key", ourKey)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := tb.http.Do(request)
	if err != nil {
		tb.t.Fatal(err)
	}
	return response
}

func (tb *table) send(method, path, body string, headers ...string) reply {
	tb.t.Helper()
	response := tb.request(tb.t.Context(), method, path, body, headers...)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(text)}
}

func (tb *table) get(path string, headers ...string) reply {
	tb.t.Helper()
	return tb.send(http.MethodGet, path, "", headers...)
}

func read[T any](tb *table, path string, args ...any) (value T) {
	tb.t.Helper()
	got := tb.get(fmt.Sprintf(path, args...))
	if err := json.Unmarshal([]byte(got.body), &value); err != nil || got.status != http.StatusOK {
		tb.t.Fatalf("GET %s: %d %s: %v", path, got.status, got.body, err)
	}
	return value
}

func callBody(tool game.Tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
}

func (tb *table) callRaw(tool game.Tool, arguments string) (text string, refused bool) {
	tb.t.Helper()
	got := tb.send(http.MethodPost, "/mcp", callBody(tool, arguments))
	var answer struct {
		Result struct {
			IsError bool
			Content []struct{ Text string }
		}
	}
	if err := json.Unmarshal([]byte(got.body), &answer); err != nil || len(answer.Result.Content) != 1 {
		tb.t.Fatalf("%s: %d %s", tool, got.status, got.body)
	}
	return answer.Result.Content[0].Text, answer.Result.IsError
}

func (tb *table) call(call game.Call) (text string, refused bool) {
	tb.t.Helper()
	arguments, _ := json.Marshal(call)
	return tb.callRaw(call.Tool(), string(arguments))
}

func (tb *table) must(call game.Call) {
	tb.t.Helper()
	if text, refused := tb.call(call); refused {
		tb.t.Fatalf("%s refused: %s", call.Tool(), text)
	}
}

// openShop plays up to serving, with stock for 20 portions of one cheap dish.
func (tb *table) openShop() game.Recipe {
	tb.t.Helper()
	dish := tb.server.Catalogue().Recipes()[0]
	var bids []game.Bid
	for _, name := range dish.Ingredients.Names() {
		bids = append(bids, game.Bid{Ingredient: name, Price: 3, Quantity: 20})
	}
	tb.until(game.ClosedBid)
	tb.must(game.PlaceBids{Bids: bids})
	tb.must(game.SaveMenu{Items: game.Menu{{Name: dish.Name, Price: 5}}})
	tb.must(game.SetOpen{Open: true})
	tb.until(game.Serving)
	return dish
}

type mealRow struct {
	CustomerID int
	Request    string
	Status     string
	Customer   struct{ Name string }
}

func (tb *table) meals(turn int) []mealRow {
	tb.t.Helper()
	return read[[]mealRow](tb, "/meals?turn_id=%d&restaurant_id=%d", turn, us)
}

func (tb *table) lastTally() rules.Tally {
	turns := tb.server.Audit(us).Turns
	return turns[len(turns)-1]
}

// ear gathers a stream's lines, but for the blank ones.
type ear struct {
	hangUp func()

	mu    sync.Mutex
	lines []string
	ended bool
}

func (tb *table) listen() *ear {
	tb.t.Helper()
	ctx, cancel := context.WithCancel(tb.t.Context())
	response := tb.request(ctx, http.MethodGet, fmt.Sprint("/events/", us), "") //nolint:bodyclose // the reader closes it
	if response.StatusCode != http.StatusOK {
		tb.t.Fatalf("the stream was refused: %s", response.Status)
	}
	e := &ear{hangUp: func() { cancel(); synctest.Wait() }}
	go func() {
		defer response.Body.Close()
		for reader := bufio.NewReader(response.Body); ; {
			line, err := reader.ReadString('\n')
			e.mu.Lock()
			if line = strings.TrimSuffix(line, "\n"); line != "" {
				e.lines = append(e.lines, line)
			}
			e.ended = err != nil
			e.mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
	return e
}

// take returns the lines since the last call that hold the text.
func (e *ear) take(text string) []string {
	synctest.Wait()
	e.mu.Lock()
	defer e.mu.Unlock()
	lines := slices.DeleteFunc(e.lines, func(line string) bool { return !strings.Contains(line, text) })
	e.lines = nil
	return lines
}

func (e *ear) over() bool {
	synctest.Wait()
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.ended
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
