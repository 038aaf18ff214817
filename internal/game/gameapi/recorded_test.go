package gameapi_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/memnet"
	"github.com/brigata-di-cucina/cucina/internal/testkit/recorded"
)

func count[Row any](rows []Row, err error) (int, error) { return len(rows), err }

func TestEveryRowOfEveryRecordedReplyIsRead(t *testing.T) {
	files, _ := filepath.Glob(recorded.Path(t, "*/*.json"))
	for _, file := range append(files, recorded.Path(t, "recipes.json")) {
		body, _ := os.ReadFile(file)
		var rows []struct{ RestaurantID int }
		_ = json.Unmarshal(body, &rows)
		synctest.Test(t, func(t *testing.T) {
			network := memnet.New(t)
			address := network.Serve("game", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }))
			core, warnings := observer.New(zap.WarnLevel)
			client := gameapi.New(gameapi.Options{Game: config.Game{BaseURL: address, TeamID: 1, Speed: 1}, Transport: network.Transport(), Log: zap.New(core)})
			var got int
			var err error
			switch ctx := t.Context(); filepath.Base(file) {
			case "recipes.json":
				got, err = count(client.Recipes(ctx))
			case "restaurants.json":
				got, err = count(client.Restaurants(ctx))
			case "restaurant.json":
				_, err = client.Me(ctx)
			case "meals.json":
				got, err = count(client.Meals(ctx, 1, rows[0].RestaurantID))
			case "bid_history.json":
				got, err = count(client.BidHistory(ctx, 1))
			case "market_entries.json":
				got, err = count(client.MarketEntriesExcept(ctx, func(game.MarketEntry) bool { return false }))
			default:
				return // not a reply
			}
			if got != len(rows) || err != nil || warnings.Len() > 0 {
				t.Errorf("%s: read %d of %d rows: %v, %v", file, got, len(rows), err, warnings.All())
			}
		})
	}
}
