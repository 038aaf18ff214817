package gameapi

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

// readsAlike checks that every body gives the same result.
func readsAlike[T any](t *testing.T, read func(*Client) (T, error), want T, bodies ...string) {
	t.Helper()
	for _, body := range bodies {
		synctest.Test(t, func(t *testing.T) {
			got, err := read(serve(t, 0, reply(body)))
			if diff := cmp.Diff(want, got); diff != "" || err != nil {
				t.Errorf("%s: %v (-want +got):\n%s", body, err, diff)
			}
		})
	}
}

func TestARecipeReadsAlikeHoweverItIsWritten(t *testing.T) {
	const row = `{"name":"Ragù","preparationTimeMs":5000,"ingredients":{"Brodo":2,"Sale":1},"prestige":40}`
	readsAlike(t, func(c *Client) ([]game.Recipe, error) { return c.Recipes(context.Background()) },
		[]game.Recipe{{Name: "Ragù", PreparationTimeMs: 5000, Ingredients: game.Stock{"Brodo": 2, "Sale": 1}, Prestige: 40}},
		"["+row+"]", "\ufeff ["+row+"]", row, `{"recipes":[`+row+`],"errors":[],"count":1}`, `{"data":{"items":[`+row+`]}}`, `{"7":`+row+`}`,
		fmt.Sprintf("%q", "["+row+"]"), "["+row+","+row+"]", `[null,7,"x",[],{},{"name":"Aria","ingredients":[]},`+row+"]",
		`[{"name":"Ragù","preparationTimeMs":5000.0,"ingredients":{"Brodo":"2","Sale":1.0,"Pepe":0},"prestige":"40","calories":NaN,"mass":1e999}]`,
		`[{"NAME":"Ragù","preparation_time_ms":"5e3","Ingredients":[{"name":"Brodo","qty":2},{"ingredient":{"name":"Sale"}}],"prestige":39.6}]`,
		`[{"name":"Ragù","preparationTimeMs":"5 s","ingredients":{"Brodo":"2 pz","Sale":1},"prestige":40}]`,
		`[{"name":"Ragù","preparationTimeMs":"5,000","ingredients":{"Brodo":2,"Sale":1},"prestige":40}]`,
		`[{"name":"Ragù","preparationTimeMs":5000,"ingredients":"Brodo, Sale,Brodo","prestige":40}]`,
		"["+row+","+strings.Replace(row, "Ragù", "RAGÙ ", 1)+"]",
		`[{"name":"Ragù","preparationTimeMs":5000,"ingredients":["Brodo","Sale","Brodo"],"prestige":40}]`,
		`[{"name":"Ragù","preparationTimeMs":5000,"ingredients":"{\"Brodo\":2,\"Sale\":null}","prestige":40}]`,
	)
}

func TestOurRestaurantReadsAlikeHoweverItIsWritten(t *testing.T) {
	me := func(c *Client) (game.Restaurant, error) { return c.Me(context.Background()) }
	var empty []string
	for _, nothing := range []string{`[]`, `{}`, `null`, `""`} {
		empty = append(empty, strings.ReplaceAll(`{"balance":9,"inventory":?,"kitchen":?,"menu":?,"reputation":?,"isOpen":?,"name":?}`, "?", nothing))
	}
	readsAlike(t, me, game.Restaurant{ID: 4, Balance: 9, Inventory: game.Stock{}}, empty...)
	readsAlike(t, me, game.Restaurant{
		ID: 4, Name: "42", Balance: 9, Open: true, Inventory: game.Stock{"Sale": 2}, Menu: game.Menu{{Name: "Ragù", Price: 5}},
		Kitchen: []game.Preparation{{ID: "1", Dish: "Ragù", Ready: true}},
	},
		`{"data":{"name":42,"balance":"9.00","is_open":1,"inventory":[{"ingredient":"Sale","quantity":"2"}],"menu":{"Ragù":5},
			"kitchen":{"1":{"id":1,"dish":{"name":"Ragù"},"status":"Done"}}}}`,
		`[{"name":"42","balance":9,"isOpen":"True","inventory":[["Sale",2]],"menu":[{"name":"Ragù","price":5},{"name":"Ragù","price":5},null],
			"kitchen":[{"id":1,"dish":"Ragù","status":"impiattato","completionTime":"1999-12-31 23:59:59"},{"id":2,"dish":"Ragù","status":"served"}]}]`,
	)
}

func TestASumReadsAlikeHoweverItIsWritten(t *testing.T) {
	var bodies []string
	for _, sum := range []string{"1,250", "1,250.00", "1 250,40", "€ 1250", "1250 credits", "1_250 $"} {
		bodies = append(bodies, fmt.Sprintf(`{"balance":%q}`, sum))
	}
	readsAlike(t, func(c *Client) (int, error) { me, err := c.Me(context.Background()); return me.Balance, err }, 1250, bodies...)
	for _, unclear := range []string{"2k", "1,2,3", "12 or 13"} {
		if loose.As[*int](unclear) != nil {
			t.Errorf("%q was read as a sum", unclear)
		}
	}
}

func TestNamesTakeTheSpellingOfTheRecipes(t *testing.T) {
	readsAlike(t, func(c *Client) (game.Restaurant, error) {
		c.learnt.recipes.Store(game.NewCatalogue([]game.Recipe{{Name: "Ragù d'Oro", Ingredients: game.Stock{"Sale": 1}}}))
		return c.Me(context.Background())
	}, game.Restaurant{
		ID: 4, Inventory: game.Stock{"Sale": 2, "Other": 1}, Menu: game.Menu{{Name: "Ragù d'Oro", Price: 5}}, Kitchen: []game.Preparation{{Dish: "Ragù d'Oro"}},
	}, `{"balance":0,"inventory":{"SALE ":2,"Other":1},"menu":{"ragu d’oro":5},"kitchen":[{"dish":" Ragù d'Oro"}]}`)
}

func TestAMealReadsAlikeHoweverItIsWritten(t *testing.T) {
	meals := func(c *Client) ([]game.Meal, error) { return c.Meals(context.Background(), 3, 4) }
	meal := game.Meal{
		ID: 8, Turn: 3, RestaurantID: 4, CustomerID: 5, Customer: "Ada", Request: "Ragù", Status: game.MealWaiting,
		StartedAt: time.Date(2026, 3, 1, 7, 0, 0, 0, time.UTC),
	}
	readsAlike(t, meals, []game.Meal{meal},
		`[{"id":8,"customerId":5,"customer":{"name":"Ada"},"request":"Ragù","startTime":1772348400000,"servedDishId":"","status":"WAITING"}]`,
		`[{"id":"8","customer":{"id":"5","name":"Ada"},"request":"Ragù","start_time":1772348400,"servedDishId":"none","executed":"false"}]`,
		`{"meals":[{"id":8,"client_id":5.0,"customer":"Ada","orderText":"Ragù","startTime":"2026-03-01T08:00:00+01:00"},{"id":9,"restaurantId":6}]}`,
	)
	meal.Status = game.MealServed
	const start = `{"id":8,"customerId":5,"customer":"Ada","request":"Ragù","startTime":"2026-03-01 07:00:00",`
	readsAlike(t, meals, []game.Meal{meal},
		"["+start+`"status":"Completed"}]`, "["+start+`"executed":1}]`, "["+start+`"status":"waiting"},`+start+`"status":"served"}]`)
	readsAlike(t, meals, []game.Meal{}, `[]`, `{}`, `null`, `""`, ``, `{"meals":[]}`, `{"meals":null}`)
}

func TestAnEmptyListReadsAlikeHoweverItIsWritten(t *testing.T) {
	readsAlike(t, func(c *Client) ([]game.BidRecord, error) { return c.BidHistory(context.Background(), 1) }, []game.BidRecord{},
		`[]`, `{}`, `null`, ``, `{"bids":[],"status":"ok"}`, `{"count":0,"debug":{"took":0.25}}`)
}

func TestAnErrorSentAsASuccessIsNotAnEmptyList(t *testing.T) {
	for _, body := range []string{`{"error":"database is locked","data":[]}`, `{"message":"busy"}`, `<html>`, `[{"id":1},{"id"`} {
		synctest.Test(t, func(t *testing.T) {
			if meals, err := serve(t, 0, reply(body)).Meals(t.Context(), 1, 4); err == nil {
				t.Errorf("%s was read as %v", body, meals)
			}
		})
	}
}

func TestAnUnusableRowCostsThatRowAndOneWarning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const start = `{"side":"sell","ingredient":"Sale","quantity":1,`
		client := serve(t, 0, reply("["+start+`"id":1,"totalPrice":"ask"},`+start+`"id":2,"totalPrice":0,"status":"active"},`+start+`"id":3}]`))
		core, logs := observer.New(zap.WarnLevel)
		client.log = zap.New(core)
		for range 3 {
			entries, err := client.MarketEntriesExcept(t.Context(), func(game.MarketEntry) bool { return false })
			want := []game.MarketEntry{{ID: 2, Side: game.Sell, Ingredient: "Sale", Quantity: 1, Status: game.EntryOpen}}
			if diff := cmp.Diff(want, entries); diff != "" || err != nil {
				t.Errorf("%v (-want +got):\n%s", err, diff)
			}
		}
		if logs.Len() != 1 || logs.All()[0].ContextMap()["route"] != "/market/entries" {
			t.Errorf("logged %v", logs.All())
		}
	})
}

func TestADishIdPastADroppedRecipeIsNotBelieved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := serve(t, 0, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/recipes" {
				fmt.Fprint(w, `[{"name":"A","ingredients":["x"]},{"name":"B"},{"name":"C","ingredients":["y"]}]`)
			} else {
				fmt.Fprint(w, `[{"id":1,"servedDishId":1},{"id":2,"servedDishId":2}]`)
			}
		})
		_, _ = client.Recipes(t.Context())
		meals, err := client.Meals(t.Context(), 1, 4)
		if err != nil || meals[0].ServedDishID != 1 || meals[1].ServedDishID != 0 || meals[1].Status != game.MealServed {
			t.Errorf("got %+v, %v", meals, err)
		}
	})
}

func TestACustomerWhoseIdIsTextOrZeroIsServedUnderIt(t *testing.T) {
	for _, id := range []string{"c-1", "0"} {
		synctest.Test(t, func(t *testing.T) {
			var sent []byte
			client := serve(t, 0, func(w http.ResponseWriter, r *http.Request) {
				if sent, _ = io.ReadAll(r.Body); r.URL.Path == "/mcp" {
					toolReply(false, "ok")(w, r)
				} else {
					fmt.Fprintf(w, `[{"id":"z9","customerId":"c-2","startTime":20},{"id":"a1","customerId":%q,"request":"Ragù","startTime":10}]`, id)
				}
			})
			meals, _ := client.Meals(t.Context(), 1, 4)
			_, err := client.Call(t.Context(), game.ServeDish{Dish: "Ragù", CustomerID: meals[0].CustomerID})
			if err != nil || meals[0].CustomerID == 0 || !strings.Contains(string(sent), `"client_id":"`+id+`"`) {
				t.Errorf("sent %s: %v", sent, err)
			}
		})
	}
}

func TestAnotherRestaurantsOrdersAndDishesAreLeftOut(t *testing.T) {
	const stream = `{"type":"client_spawned","data":{"restaurantId":7,"clientName":"Bo","orderText":"Ragù"}}
		{"type":"preparation_complete","data":{"restaurant_id":"7","dish":"Brodo"}}
		{"type":"preparation_complete","data":{"restaurant_id":"4","dish":"Ragù"}}`
	var got []game.Event
	err := Replay(t.Context(), strings.NewReader(stream), Listener{team: 4, Event: func(event game.Event) { got = append(got, event) }})
	if err != nil || !cmp.Equal(got, []game.Event{game.DishReady{Dish: "Ragù"}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAnEventReadsAlikeHoweverItIsWritten(t *testing.T) {
	t.Parallel()
	for want, lines := range map[game.Event][]string{
		game.GameStarted{Turn: 7}: {
			`{"type":"GAME_STARTED","data":{"turnId":"7"}}`, `{"event":"gameStarted","turn_id":7.0}`, `{"type":"game_started","data":{"turn":{"id":7}}}`,
		},
		game.GameStarted{}: {`{"type":"game_started","data":[]}`, `{"type":"game_started","data":null}`, `{"type":"game_started","data":{"turn_id":""}}`},
		game.PhaseChanged{Phase: game.ClosedBid}: {
			`{"type":"game_phase_changed","data":{"phase":"Closed Bid"}}`, `{"type":"game_phase_changed","data":"closedBid"}`,
			`{"type":"game-phase-changed","payload":"{\"phase\":\"CLOSED_BID\"}"}`,
		},
		game.UnknownPhase{Name: "bidding"}:       {`{"type":"game_phase_changed","data":{"phase":"bidding"}}`},
		game.UnknownPhase{Name: "phase serving"}: {`{"type":"phase","data":{"phase":"serving"}}`},
		game.ClientSpawned{Customer: "3", Order: "Ragù"}: {
			`{"type":"client_spawned","data":{"client_name":3,"order_text":"Ragù","text":[],"ts":"now"}}`,
			`{"type":"client_spawned","data":[{"customer":{"name":"3"},"request":"Ragù"}]}`,
		},
		game.DishReady{Dish: "Ragù"}:                 {`{"type":"preparation_complete","data":{"dish":{"id":1,"name":"Ragù"}}}`},
		game.DirectMessage{SenderID: 2, Text: "100"}: {`{"type":"new_message","data":{"messageId":"m-1","senderId":"2","text":100}}`},
		game.Heartbeat{}:                             {`{"type":"heartbeat","data":{"ts":"2026-03-01T07:00:00Z"}}`},
	} {
		for _, line := range lines {
			if got, skipped := replayAll(t, strings.NewReader(line)); skipped > 0 || !cmp.Equal(got, []game.Event{want}) {
				t.Errorf("%s: got %#v, want %#v", line, got, want)
			}
		}
	}
}

// FuzzReplies checks that no JSON makes a reader panic.
func FuzzReplies(f *testing.F) {
	f.Add([]byte(`{"data":[{"id":"1","menu":{"items":[["a",1]]},"kitchen":"[{}]","ingredients":["x"],"$ref":"#","anyOf":[{}]}]}`))
	f.Fuzz(func(_ *testing.T, body []byte) {
		_ = eachRow(bytes.NewReader(body), []string{"id"}, func(row []byte) error {
			c := new(Client)
			value, _ := loose.Parse(row)
			_, _ = readRecipe(loose.As[wireRecipe](value), true)
			_, _ = c.readRestaurant(loose.As[wireRestaurant](value))
			_, _ = c.readBid(loose.As[wireBid](value))
			_, _ = c.readEntry(loose.As[wireEntry](value))
			_, _ = c.readMeal(loose.As[wireMeal](value))
			readResult(value)
			(&schemaReader{root: value}).read(value)
			return nil
		})
	})
}
