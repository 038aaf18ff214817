package gameapi

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/testkit/memnet"
)

const testKey = "k3y-of-the-team"

func serve(t *testing.T, rateLimit float64, handler http.HandlerFunc) *Client {
	network := memnet.New(t)
	settings := config.Game{BaseURL: network.Serve("game", handler), TeamID: 4, APIKey: testKey, RateLimit: rateLimit, Speed: 1}
	return New(Options{Game: settings, Transport: network.Transport()})
}

func reply(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, body)
	}
}

func toolReply(isError bool, text string) http.HandlerFunc {
	return reply(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"result":{"isError":%t,"content":[{"type":"text","text":%q}]}}`, isError, text))
}

func TestUnknownWordsAndBothMenuShapesAreRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		me, err := serve(t, 0, reply(`{"id":"4","balance":12.0,"inventory":{"Brodo":2,"Sale":0},"menu":[{"name":"Ragù","price":9}],
			"kitchen":[{"preparationId":7,"dish":"Ragù","status":"in_progress"},{"preparationId":"8","dish":"Ragù","status":"READY"}]}`)).Me(t.Context())
		want := game.Restaurant{
			ID: 4, Balance: 12, Inventory: game.Stock{"Brodo": 2}, Menu: game.Menu{{Name: "Ragù", Price: 9}},
			Kitchen: []game.Preparation{{ID: "7", Dish: "Ragù"}, {ID: "8", Dish: "Ragù", Ready: true}},
		}
		if diff := cmp.Diff(want, me); diff != "" || err != nil {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
		meals, err := serve(t, 0, reply(`[{"id":2,"status":"served"},{"id":1,"status":"hungry","servedDishId":null}]`)).Meals(t.Context(), 1, 4)
		if diff := cmp.Diff([]game.Meal{{ID: 1, Turn: 1, RestaurantID: 4, Status: game.MealWaiting}, {ID: 2, Turn: 1, RestaurantID: 4, Status: game.MealServed}}, meals); diff != "" || err != nil {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
	})
}

func TestServiceReadsGoBeforeTheScrapersWithinOneRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, start := serve(t, 4, reply("[]")), time.Now()
		var scraper sync.WaitGroup
		for range 20 {
			scraper.Go(func() { _, _ = client.BidHistory(Background(t.Context()), 1) })
		}
		synctest.Wait()
		for range 2 {
			if _, err := client.Meals(t.Context(), 1, 4); err != nil {
				t.Fatal(err)
			}
		}
		if waited := time.Since(start); waited > 500*time.Millisecond {
			t.Errorf("two service reads took %s behind the scraper", waited)
		}
		if scraper.Wait(); time.Since(start) < 21*time.Second/4 {
			t.Errorf("22 reads in %s is more than 4 a second", time.Since(start))
		}
	})
}

func TestA429PausesOnlyItsKindAndNotForLong(t *testing.T) {
	for retryAfter, want := range map[string]time.Duration{
		"": 250 * time.Millisecond, "soon": 250 * time.Millisecond, "-3": 250 * time.Millisecond,
		"2": 2 * time.Second, "0.5": 500 * time.Millisecond, "Sat, 01 Jan 2000 00:00:03 GMT": 3 * time.Second,
		"3600": longestPause, "1e300": longestPause,
	} {
		synctest.Test(t, func(t *testing.T) {
			var calls atomic.Int64
			client := serve(t, 0, func(w http.ResponseWriter, r *http.Request) {
				if calls.Add(1) == 1 {
					w.Header().Set("Retry-After", retryAfter)
					http.Error(w, "<h1>slow down</h1>", http.StatusTooManyRequests)
					return
				}
				toolReply(false, "ok")(w, r)
			})
			start := time.Now()
			var bid sync.WaitGroup
			bid.Go(func() {
				if _, err := client.Call(t.Context(), game.PlaceBids{}); err != nil || time.Since(start) != want {
					t.Errorf("Retry-After %q: %v after %s, want %s", retryAfter, err, time.Since(start), want)
				}
			})
			synctest.Wait()
			if _, err := client.Call(t.Context(), game.SetOpen{}); err != nil || time.Since(start) > 0 {
				t.Errorf("another tool: %v after %s", err, time.Since(start))
			}
			bid.Wait()
		})
	}
}

func TestShortPhasesShortenThePause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int64
		client := serve(t, 0, func(w http.ResponseWriter, _ *http.Request) {
			if calls.Add(1) == 1 {
				w.Header().Set("Retry-After", "60")
				w.WriteHeader(http.StatusTooManyRequests)
			}
			fmt.Fprint(w, "[]")
		})
		client.PhasesLast(1500 * time.Millisecond)
		start := time.Now()
		if _, err := client.Meals(t.Context(), 1, 4); err != nil || time.Since(start) != 500*time.Millisecond {
			t.Errorf("%v after %s", err, time.Since(start))
		}
	})
}

func TestASlowRouteGetsLongerUntilItIsQuickAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var takes atomic.Int64
		client := serve(t, 0, func(w http.ResponseWriter, r *http.Request) {
			_ = wait.Sleep(r.Context(), time.Duration(takes.Load())*time.Second)
			fmt.Fprint(w, "[]")
		})
		var answered []bool
		for _, seconds := range []int64{12, 12, 12, 12, 21, 1, 6} {
			takes.Store(seconds)
			_, err := client.Meals(t.Context(), 1, 4)
			answered = append(answered, err == nil)
		}
		if want := []bool{false, false, true, true, false, true, false}; !cmp.Equal(answered, want) {
			t.Errorf("answered %v, want %v", answered, want)
		}
	})
}

func TestAFailedCallSaysWhetherItMayHaveHappened(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	hang := func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}
	for name, c := range map[string]struct {
		handler       http.HandlerFunc
		refused, lost bool
	}{
		"a refusal":       {toolReply(true, "Missing ingredients: Brodo"), true, false},
		"bad arguments":   {reply(`{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"no"}}`), true, false},
		"401":             {status(http.StatusUnauthorized), false, false},
		"429 for ever":    {status(http.StatusTooManyRequests), false, false},
		"502":             {status(http.StatusBadGateway), false, true},
		"no reply":        {hang, false, true},
		"half of a reply": {reply(`{"jsonrpc":"2.0","id":1,"res`), false, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			_, err := serve(t, 0, c.handler).Call(t.Context(), game.PrepareDish{Dish: "Ragù"})
			if _, refused := errors.AsType[*Refusal](err); err == nil || refused != c.refused || MayHaveHappened(err) != c.lost {
				t.Errorf("%s: %v: refused %t, may have happened %t", name, err, refused, MayHaveHappened(err))
			}
		})
	}
}

func TestTheKeyAppearsInNoReplyOrError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := serve(t, 0, func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, "not now, dear "+r.Header.Get("X-Api-Key"), http.StatusUnauthorized)
		})
		if said, _ := serve(t, 0, toolReply(false, "Opened by "+testKey)).Call(t.Context(), game.SetOpen{}); said != "Opened by ***" {
			t.Errorf("a success said %q", said)
		}
		_, readErr := client.Me(t.Context())
		_, callErr := client.Call(t.Context(), game.SetOpen{})
		for _, err := range []error{readErr, callErr} {
			if StatusCode(err) != http.StatusUnauthorized || !strings.HasSuffix(err.Error(), "dear ***") {
				t.Errorf("got %v", err)
			}
		}
	})
}

func TestARowOfCountlessValuesIsDroppedUnread(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		body := `[{"id":1,"extra":[` + strings.Repeat(`{"a":0},`, 400_000) + `{}]},{"id":2}]`
		if meals, err := serve(t, 0, reply(body)).Meals(t.Context(), 1, 4); err != nil || len(meals) != 1 || meals[0].ID != 2 {
			t.Errorf("got %v, %v", meals, err)
		}
	})
}

func TestAMealThatChangesIsReadAfresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var status atomic.Value
		client := serve(t, 0, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `[{"id":1,"status":%q}]`, status.Load()) })
		for _, want := range []game.MealStatus{game.MealWaiting, game.MealWaiting, game.MealCancelled} {
			status.Store(want)
			if meals, err := client.Meals(t.Context(), 1, 4); err != nil || meals[0].Status != want {
				t.Errorf("got %v, %v, want %s", meals, err, want)
			}
		}
	})
}

// BenchmarkMeals reads a busy turn's meals, as service does before it serves a customer who came twice.
// A rival's are decoded in full each time.
func BenchmarkMeals(b *testing.B) {
	var rows []string
	for i := range 110 {
		rows = append(rows, fmt.Sprintf(`{"id":%d,"turnId":1,"customerId":%[1]d,"request":"I want to eat Ragù",`+
			`"startTime":"2026-03-01T07:00:00.000Z","servedDishId":3,"status":"served","customer":{"name":"Ada"},"executed":true}`, i+1))
	}
	body := "[" + strings.Join(rows, ",") + "]"
	client := New(Options{Game: config.Game{BaseURL: "http://game", TeamID: 4, Speed: 1}, Transport: roundTripper(func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
	})})
	for name, restaurant := range map[string]int{"ours": 4, "a rival's": 5} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if meals, err := client.Meals(b.Context(), 1, restaurant); len(meals) != len(rows) {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAReplyWithoutEndIsRefused(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]struct {
		filler string
		chunks int
	}{
		"reply is longer than 32 MiB": {" ", 129},
		"row is longer than 4 MiB":    {"[", 120},
		"more than 200000 rows":       {"0,", 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			client := serve(t, 0, func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprint(w, "[")
				chunk := []byte(strings.Repeat(c.filler, 1<<18) + ",")
				for range c.chunks {
					_, _ = w.Write(chunk)
				}
			})
			if _, err := client.MarketEntriesExcept(t.Context(), func(game.MarketEntry) bool { return false }); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}
