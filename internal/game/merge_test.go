package game_test

import (
	"slices"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

func TestMergedLimitsKeepTheTighterBoundAndItsSource(t *testing.T) {
	server := game.Limits{
		MaxPrice: 150, MinBid: 5, MaxMenuSize: 40, BannedDishes: []string{"Zuppa"},
		Sources: map[string]game.LimitSource{"max_price": game.FromSchema, "min_bid": game.FromRefusal, "Zuppa": game.FromRefusal},
	}
	operator := game.Limits{
		MaxPrice: 300, MaxBid: 3, MaxMenuSize: 10, BannedDishes: []string{" zuppa", "Torta"},
		Sources: map[string]game.LimitSource{"max_bid": game.FromOperator, "max_menu_size": game.FromOperator, "Torta": game.FromOperator},
	}
	want := []string{
		"A dish costs at most 150, by the server's list of tools.",
		"The menu has at most 10 dishes, by the operator's settings.",
		"A bid is at least 5 a unit, as the server's refusals showed.",
		"A bid is at most 5 a unit, by the operator's settings.",
		"Zuppa is banned, as the server's refusals showed.",
		"Torta is banned, by the operator's settings.",
	}
	if got := server.Merge(operator).Describe(); !slices.Equal(got, want) || len(server.Sources) != 3 {
		t.Errorf("%q", got)
	}
}
