package gameapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

func result(json string) string { return `{"jsonrpc":"2.0","id":1,"result":` + json + "}" }

func answer(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestARefusalIsKnownInEveryShape(t *testing.T) {
	const text = "Minimum bid is 5"
	for name, handler := range map[string]http.HandlerFunc{
		"flag as text":      reply(result(`{"is_error":"true","content":"` + text + `"}`)),
		"no flag":           reply(result(`{"content":[{"type":"text","text":"` + text + `"}]}`)),
		"false flag":        toolReply(false, text),
		"JSON in the text":  toolReply(false, `{"success":false,"message":"`+text+`"}`),
		"structured":        reply(result(`{"content":[],"structuredContent":{"ok":0,"reason":"` + text + `"}}`)),
		"after a picture":   reply(result(`{"isError":1,"content":[{"type":"image"},{"text":"` + text + `"}]}`)),
		"JSON-RPC error":    reply(`{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"` + text + `"}}`),
		"error as text":     reply(`{"result":null,"error":"` + text + `"}`),
		"error in a stream": answer(200, "text/event-stream", `data: {"jsonrpc":"2.0","id":1,"error":{"code":1,"message":"`+text+`"}}`+"\n\n"),
		"400":               answer(400, "application/json", `{"statusCode":400,"message":"`+text+`"}`),
		"403":               answer(403, "text/plain", text),
		"422":               answer(422, "application/json", result(`{"isError":true,"content":[{"text":"`+text+`"}]}`)),
	} {
		synctest.Test(t, func(t *testing.T) {
			_, err := serve(t, 0, handler).Call(t.Context(), game.PlaceBids{})
			if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Text != text || MayHaveHappened(err) {
				t.Errorf("%s: got %v", name, err)
			}
		})
	}
}

func TestASuccessIsKnownInEveryShape(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"flag as text":       reply(result(`{"isError":"false","content":{"text":"Bid placed"}}`)),
		"bare text":          reply(result(`"Bid placed"`)),
		"no content":         reply(result(`{"isError":null}`)),
		"null":               reply(`{"id":"1","result":null,"error":null}`),
		"JSON in the text":   toolReply(false, `{"success":true,"error":null,"errors":[],"note":"not found twice"}`),
		"a dish's name":      toolReply(false, "Preparing Errore Cosmico"),
		"a warning after it": toolReply(false, "Menu saved (at most 500 items)"),
		"no body":            answer(204, "", ""),
		"no envelope":        answer(201, "text/plain", `{"ok":true}`),
		"in a stream":        answer(200, "text/event-stream", "event: message\ndata: "+result(`{"content":[]}`)+"\n\n"),
	} {
		synctest.Test(t, func(t *testing.T) {
			if _, err := serve(t, 0, handler).Call(t.Context(), game.PlaceBids{}); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
}

func TestALimitThatSpeaksOfThePhaseIsNotAWrongPhase(t *testing.T) {
	for text, want := range map[string]bool{
		"Cannot place bid in this phase": true, "Too late for this phase": true,
		"Bids in this phase start at 5": false, "Bid too low for this phase": false, "Troppi piatti in questa fase": false,
	} {
		if got := (&Refusal{Text: text}).WrongPhase(); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func TestAnInternalErrorHasItsWordsAndMayHaveHappened(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := serve(t, 0, reply(`{"id":1,"error":{"code":-32603,"message":"no, `+testKey+`"}}`)).Call(t.Context(), game.PlaceBids{})
		if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Text != "no, ***" || !MayHaveHappened(err) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAServerThatWantsASessionGetsAHandshake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		client := serve(t, 0, func(w http.ResponseWriter, r *http.Request) {
			switch body, _ := io.ReadAll(r.Body); {
			case strings.Contains(string(body), `"initialize"`):
				w.Header().Set("Mcp-Session-Id", "s1")
				reply(result(`{}`))(w, r)
			case r.Header.Get("Mcp-Session-Id") != "s1":
				http.Error(w, "Bad Request: No valid session ID provided", http.StatusBadRequest)
			case strings.Contains(string(body), "tools/call"):
				calls++
				toolReply(false, "ok")(w, r)
			}
		})
		if _, err := client.Call(t.Context(), game.SetOpen{}); err != nil || calls != 1 {
			t.Errorf("%v after %d calls", err, calls)
		}
	})
}

func TestLimitsAreReadFromAnySchema(t *testing.T) {
	const tools = `{"tools":[
		{"name":"odd","inputSchema":{"$ref":"#","type":7,"items":[true],"properties":{"self":{"$ref":"#"}}}}, {"inputSchema":true}, null,
		{"name":"closed_bid","inputSchema":{
			"$defs":{"Bid":{"properties":{
				"ingredient":{"enum":["Sale"]},
				"bid":{"type":["integer","null"],"minimum":4,"exclusiveMinimum":true,"maximum":9007199254740991},
				"quantity":{"anyOf":[{"type":"null"},{"type":"string"},{"type":"integer","exclusiveMaximum":21}]}}}},
			"properties":{"bids":{"items":{"$ref":"#/$defs/Bid"},"maxItems":"30"}}}},
		{"name":"save_menu","input_schema":{"properties":{"items":{"maxItems":10,"items":{"allOf":[
			{"properties":{"price":{"maximum":1000,"exclusiveMinimum":0}}},
			{"properties":{"price":{"maximum":150.5},"name":{"not":{"const":"Ragù"}}}}]}}}}}]}`
	want := game.Limits{
		MaxPrice: 150, MaxMenuSize: 10, MinBid: 5, MaxQuantity: 20, MaxBidRows: 30,
		BannedDishes: []string{"Ragù"}, BannedIngredients: []string{"Brodo"}, Sources: map[string]game.LimitSource{},
	}
	for _, name := range []string{"max_price", "max_menu_size", "min_bid", "max_quantity", "max_bid_rows", "Ragù", "Brodo"} {
		want.Sources[name] = game.FromSchema
	}
	readsAlike(t, func(c *Client) (game.Limits, error) {
		c.learnt.recipes.Store(game.NewCatalogue([]game.Recipe{{Name: "Ragù", Ingredients: game.Stock{"Brodo": 1, "Sale": 1}}}))
		return c.Limits(context.Background())
	}, want, result(tools))
}

func TestArgumentsFollowTheListedKeysAndTypes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent []byte
		client := serve(t, 0, func(w http.ResponseWriter, r *http.Request) {
			sent, _ = io.ReadAll(r.Body)
			reply(result(`{"tools":[{"name":"serve_dish","inputSchema":{"properties":{"dishName":{},"clientId":{"type":"integer"}}}}]}`))(w, r)
		})
		_, _ = client.ListTools(t.Context())
		_, err := client.Call(t.Context(), game.ServeDish{Dish: "Ragù", CustomerID: 5})
		if err != nil || !strings.Contains(string(sent), `{"clientId":5,"dishName":"Ragù"}`) {
			t.Errorf("sent %s: %v", sent, err)
		}
	})
}
