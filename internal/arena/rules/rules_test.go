package rules_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

func TestEachPhaseRefusesInTheRealGamesWords(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "recorded", 1, 0)
	tb.until(game.Waiting)
	tb.refused(1, bids(1, 1, "Salt"), "Cannot place bid in this phase")
	tb.refused(1, game.PrepareDish{Dish: "Soup"}, "Cannot prepare dishes outside of serving phase")
	tb.refused(1, game.ServeDish{Dish: "Soup", CustomerID: 1}, "Cannot serve dishes outside of serving phase")
	tb.until(game.Serving)
	tb.refused(1, game.SetOpen{Open: true}, "Cannot open restaurant during serving phase, you can only close it")
	tb.refused(1, game.SaveMenu{Items: menu}, "Cannot save menu in this phase")
	tb.refused(1, game.PrepareDish{Dish: "Soup"}, "Missing ingredients: Leek, Salt")
	tb.must(1, game.SetOpen{}, game.SendMessage{RecipientID: 2, Text: "hello"})
	tb.until(game.Stopped)
	tb.refused(1, game.SetOpen{}, "Cannot open/close restaurant in this phase")
	tb.refused(1, game.CreateEntry{}, "Cannot create market entry in this phase")
	tb.refused(1, game.TakeEntry{}, "Cannot execute transaction in this phase")
	tb.refused(1, game.DeleteEntry{}, "Cannot delete market entry in this phase")
	tb.refused(1, game.SendMessage{}, "Cannot send message in this phase")
	equal(t, "refusals", tb.tally(1).Refused, 11)
}

func TestANewTurnPaysClosesTheDoorAndKeepsOnlyTheMenu(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "recorded", 1, 0)
	tb.open(1, 10)
	tb.SkipTurnID()
	tb.until(game.Speaking)
	r := tb.seat(1)
	equal(t, "turn, balance, open, stock, menu", fmt.Sprint(tb.Turn(), r.Balance, r.Open, r.Inventory.Units(), len(r.Menu)), "3 2970 false 0 2")
	equal(t, "bids of two turns ago", len(tb.BidHistory(1)), 3)
	tb.until(game.Speaking)
	equal(t, "turn 1 is too old", tb.TooOld(1), true)
}

func TestAMenuHoldsEachKnownDishOnce(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "recorded", 1, 0)
	tb.until(game.Speaking)
	tb.must(1, game.SaveMenu{Items: game.Menu{{Name: "Soup", Price: 5}, {Name: "Soup", Price: 9}}})
	tb.refused(1, game.SaveMenu{Items: game.Menu{{Name: "soup", Price: 5}}}, "Recipe not found: soup")
	equal(t, "the menu", fmt.Sprint(tb.seat(1).Menu), "[{Soup 5}]")
}

func TestALaterBidReplacesAnEarlierAndNeitherShowsUntilSettled(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "recorded", 1, 0)
	tb.until(game.ClosedBid)
	tb.must(1, bids(9, 9, "Beef"), bids(2, 5, "Salt"))
	tb.refused(1, bids(1, 1, "Gold"), "ingredient not found")
	tb.refused(1, bids(math.MaxInt, 2, "Salt"), "Price or quantity out of range")
	equal(t, "rows during the auction", len(tb.BidHistory(1)), 0)
	tb.until(game.Waiting)
	equal(t, "rows", fmt.Sprint(tb.BidHistory(1)), "[{1 1 1 Beef 9 9 CANCELLED} {2 1 1 Salt 2 5 COMPLETED}]")
	equal(t, "balance", tb.seat(1).Balance, 1990)
}

func TestAnUnaffordableRowFailsWholeAndLaterRowsFill(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "recorded", 1, 0)
	tb.until(game.ClosedBid)
	tb.must(1, game.PlaceBids{Bids: []game.Bid{
		{Ingredient: "Beef", Price: 100, Quantity: 15}, {Ingredient: "Leek", Price: 100, Quantity: 6}, {Ingredient: "Salt", Price: 1, Quantity: 500},
	}})
	tb.until(game.Waiting)
	equal(t, "stock and balance", fmt.Sprint(tb.seat(1).Inventory, tb.seat(1).Balance), "map[Beef:15 Salt:500] 0")
}

func TestScarceSupplyGoesToTheHighestBidAndFillsTheNextInPart(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "rulebook", 1, 0)
	for range 3 { // save up
		tb.until(game.ClosedBid)
	}
	supply := tb.world.Conditions(tb.Round()).Supply["Leek"]
	tb.must(1, bids(1, 50, "Leek"))
	tb.must(2, bids(2, supply, "Leek"))
	tb.must(3, bids(3, 100, "Leek"))
	tb.until(game.Waiting)
	equal(t, "units won", [3]int{tb.tally(1).Bought, tb.tally(2).Bought, tb.tally(3).Bought}, [3]int{0, supply - 100, 100})
	equal(t, "paid", [3]int{tb.tally(1).Spend, tb.tally(2).Spend, tb.tally(3).Spend}, [3]int{0, 2 * (supply - 100), 300})
	equal(t, "rows, with none for the loser", len(tb.BidHistory(tb.Turn())), 2)
}

func TestTiesGoByLotAndNotByWhoCalledFirst(t *testing.T) {
	t.Parallel()
	winners := map[int]bool{}
	for seed := range uint64(8) {
		winner := func(order ...int) int {
			tb := newTable(t, "rulebook", seed, 0)
			tb.until(game.ClosedBid)
			tb.until(game.ClosedBid)
			for _, id := range order {
				tb.must(id, bids(1, 3000, "Leek"))
			}
			tb.until(game.Waiting)
			return tb.BidHistory(2)[0].RestaurantID
		}
		equal(t, "the winner when the calls swap", winner(2, 1), winner(1, 2))
		winners[winner(1, 2)] = true
	}
	equal(t, "seats that won a tie", len(winners), 2)
}

func TestTheMarketChargesAFeeAndHoldsWhatIsOffered(t *testing.T) {
	t.Parallel()
	tb := newTable(t, "recorded", 1, 0)
	tb.open(1, 10)
	state := func() string {
		return fmt.Sprint(tb.seat(1).Balance, tb.seat(1).Inventory["Salt"], tb.seat(2).Balance, tb.seat(2).Inventory["Salt"])
	}
	tb.must(1, game.CreateEntry{Side: game.Sell, Ingredient: "Salt", Quantity: 4, Price: 100})
	tb.must(2, game.CreateEntry{Side: game.Buy, Ingredient: "Salt", Quantity: 5, Price: 30}, game.CreateEntry{Side: game.Buy, Ingredient: "Salt", Quantity: 2, Price: 500})
	equal(t, "once posted", state(), "1968 6 1466 0")

	tb.refused(1, game.TakeEntry{EntryID: 1}, "Cannot execute your own market entry")
	tb.refused(1, game.DeleteEntry{EntryID: 2}, "Entry not found")
	tb.must(2, game.TakeEntry{EntryID: 1})
	tb.must(1, game.TakeEntry{EntryID: 2})
	equal(t, "once traded", state(), "2098 1 1366 9")

	tb.refused(2, game.TakeEntry{EntryID: 1}, "Entry not found")
	tb.refused(1, game.TakeEntry{EntryID: 3}, "Insufficient ingredients")
	tb.refused(2, game.CreateEntry{Side: game.Buy, Ingredient: "Salt", Quantity: 1, Price: 1365}, "Insufficient balance")
	tb.until(game.Stopped)
	equal(t, "once stopped", state(), "2098 0 1866 0")
	equal(t, "statuses", fmt.Sprint([]game.EntryStatus{tb.Market()[0].Status, tb.Market()[2].Status}), "[closed cancelled]")
}
