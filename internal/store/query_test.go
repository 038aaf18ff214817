package store_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func TestOperatorQueries(t *testing.T) {
	t.Parallel()
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		sample.Small("asked").Write(t, s)
		other := sample.Small("other") // whose rows must never show
		other.Turns = 4
		other.Write(t, s)
		q := s.Query(got(s.FindMatch(t.Context(), "asked")).ok(t))

		for name, check := range map[string]func(*testing.T, store.Query){
			"the overview sums the turns":               checkOverview,
			"turns come sorted and in pages":            checkTurns,
			"a report counts the model's tokens":        checkReport,
			"standings tell unseen meals from none":     checkStandings,
			"prices are by turn or by ingredient":       checkPrices,
			"a menu comes dearest first":                checkMenu,
			"a name fits one restaurant or gets a list": checkNames,
			"the logs can be narrowed":                  checkLogs,
		} {
			t.Run(name, func(t *testing.T) { check(t, q) })
		}
		t.Run("an empty match gives empty lists", func(t *testing.T) { checkEmptyMatch(t, s.Query(store.Match{ID: "new"})) })
		t.Run("a long match's balances are thinned", func(t *testing.T) { checkBalances(t, s) })
	})
}

func each[T, U any](items []T, of func(T) U) []U {
	var all []U
	for _, item := range items {
		all = append(all, of(item))
	}
	return all
}

func alike[T any](t *testing.T, have, want T) {
	t.Helper()
	if diff := cmp.Diff(want, have); diff != "" {
		t.Errorf("(-want +have)\n%s", diff)
	}
}

func checkOverview(t *testing.T, q store.Query) {
	got(q.Overview(t.Context())).is(t, store.Overview{
		Match: "asked", TeamID: 1, StartedAt: sample.Start, Turns: 3, LastTurn: 3, Balance: 4450, Rank: 2,
		Takings: store.Takings{Orders: 9, Served: 6, Failed: 3, Revenue: 1200, Costs: 750, Profit: 450},
		Turn:    3, Phase: game.Serving, LastStepAt: sample.Start.Add(35 * time.Minute),
	})
}

func checkTurns(t *testing.T, q store.Query) {
	read := func(order store.TurnOrder, paging store.Paging) ([]int, int) {
		page := got(q.Turns(t.Context(), order, paging)).ok(t)
		alike(t, page.Total, 3)
		return each(page.Items, func(line store.TurnLine) int { return line.Turn }), page.NextOffset
	}
	turns, next := read("", store.Paging{Limit: 2})
	alike(t, turns, []int{3, 2})
	turns, next = read("", store.Paging{Limit: 2, Offset: next})
	alike(t, turns, []int{1})
	alike(t, next, 0)
	turns, _ = read(store.WorstFirst, store.Paging{Offset: -5})
	alike(t, turns, []int{1, 2, 3})
	turns, _ = read(store.BestFirst, store.Paging{Offset: 99})
	alike(t, turns, nil)
}

func checkReport(t *testing.T, q store.Query) {
	got(q.Report(t.Context(), 0)).is(t, store.Report{
		Match: "asked", Summary: sample.Small("").Summary(3), ModelUse: store.ModelUse{ModelCalls: 1, Tokens: 750, PromptTokens: 700},
	})
	if _, err := q.Report(t.Context(), 4); !errors.Is(err, store.ErrNotFound) || !strings.Contains(err.Error(), "from turn 1 to 3") {
		t.Errorf("a turn that was not played: %v", err)
	}
}

func checkStandings(t *testing.T, q store.Query) {
	got(q.Standings(t.Context(), 1, store.Paging{Limit: 2})).is(t, store.Page[store.Standing]{Turn: 1, Total: 4, NextOffset: 2, Items: []store.Standing{
		{Rank: 1, ID: 2, Name: "Luna Rossa", Balance: 2450, Reputation: 100, Dishes: 1, MedianPrice: 100, Customers: new(2), Served: new(1)},
		{Rank: 2, ID: 1, Name: "Da Noi", Us: true, Balance: 1950, Reputation: 100, Dishes: 3, MedianPrice: 110},
	}})
	alike(t, got(q.Standings(t.Context(), 0, store.Paging{})).ok(t).Turn, 3)
}

func checkPrices(t *testing.T, q store.Query) {
	alike(t, got(q.Prices(t.Context(), store.PriceFilter{}, store.Paging{})).ok(t).Items, []store.Price{
		{Turn: 3, Ingredient: "Pepe di Cometa 1", Buyers: 2, Units: 3, Lowest: 3, Highest: 6, Mean: 4},
		{Turn: 3, Ingredient: "Pepe di Cometa 2", Buyers: 2, Units: 3, Lowest: 3, Highest: 6, Mean: 4},
	})
	history := got(q.Prices(t.Context(), store.PriceFilter{Ingredient: "COMETA 2"}, store.Paging{})).ok(t)
	alike(t, each(history.Items, func(p store.Price) float64 { return p.Mean }), []float64{4, 3, 2})

	_, err := q.Prices(t.Context(), store.PriceFilter{Ingredient: "pepe"}, store.Paging{})
	alike(t, err, error(&store.NameError{
		Kind: "ingredient", Given: "pepe", Ambiguous: true, Choices: []store.Named{{Name: "Pepe di Cometa 1"}, {Name: "Pepe di Cometa 2"}},
	}))
}

func checkMenu(t *testing.T, q store.Query) {
	got(q.Menu(t.Context(), 1, 0, store.Paging{Limit: 1})).is(t, store.Page[game.MenuItem]{
		Turn: 3, Total: 3, NextOffset: 1, Items: []game.MenuItem{{Name: "Zuppa dell’Orbita 3", Price: 120}},
	})
	if _, err := q.Menu(t.Context(), 1, 4, store.Paging{}); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("a turn that was not played: %v", err)
	}
}

func checkNames(t *testing.T, q store.Query) {
	for given, id := range map[string]int{"3": 3, "luna blu": 3, "Rossa": 2, "';--": 4} {
		alike(t, got(q.Restaurant(t.Context(), given)).ok(t).ID, id)
	}
	_, err := q.Restaurant(t.Context(), "luna")
	alike(t, err, error(&store.NameError{
		Kind: "restaurant", Given: "luna", Ambiguous: true, Choices: []store.Named{{ID: 2, Name: "Luna Rossa"}, {ID: 3, Name: "Luna Blù"}},
	}))
	_, err = q.Restaurant(t.Context(), "%")
	if name, ok := errors.AsType[*store.NameError](err); !ok || name.Ambiguous || len(name.Choices) != 4 {
		t.Errorf("a name that nobody has: %#v", err)
	}
}

func checkLogs(t *testing.T, q store.Query) {
	decisions := func(filter store.DecisionFilter) []int {
		return each(got(q.Decisions(t.Context(), filter, store.Paging{})).ok(t).Items, func(d store.Decision) int { return d.Turn })
	}
	alike(t, decisions(store.DecisionFilter{}), []int{3, 3, 3, 3, 3})
	alike(t, decisions(store.DecisionFilter{Turn: 1, Agent: game.Brigata}), []int{1, 1, 1, 1})
	alike(t, decisions(store.DecisionFilter{Source: game.FromModel}), []int{3})
	alike(t, decisions(store.DecisionFilter{Problems: true}), []int{3, 2, 1})
	alike(t, decisions(store.DecisionFilter{Problems: true, Turn: 2}), []int{2})

	tickets := sample.Small("").Tickets(3)
	alike(t, got(q.Service(t.Context(), store.ServiceFilter{}, store.Paging{})).ok(t).Items, tickets)
	alike(t, got(q.Service(t.Context(), store.ServiceFilter{State: game.TicketFailed}, store.Paging{})).ok(t).Items, tickets[:1])

	letters := func(filter store.LetterFilter) []string {
		return each(got(q.Letters(t.Context(), filter, store.Paging{Limit: 2})).ok(t).Items, func(l store.Letter) string { return l.Text })
	}
	alike(t, letters(store.LetterFilter{}), []string{"No, thank you.", sample.Hostile})
	alike(t, letters(store.LetterFilter{Flagged: true}), []string{sample.Hostile, sample.Hostile})
	alike(t, letters(store.LetterFilter{RivalID: 2, Turn: 1}), []string{"No, thank you."})
}

func checkEmptyMatch(t *testing.T, q store.Query) {
	got(q.Overview(t.Context())).is(t, store.Overview{Match: "new"})
	got(q.Balances(t.Context())).is(t, store.Balances{Turns: []int{}, Series: []store.Series{}})
	got(q.Standings(t.Context(), 0, store.Paging{})).is(t, store.Page[store.Standing]{Items: []store.Standing{}})
	if _, err := q.Report(t.Context(), 0); !errors.Is(err, store.ErrNotFound) || !strings.Contains(err.Error(), "has finished yet") {
		t.Errorf("the report: %v", err)
	}
}

func checkBalances(t *testing.T, s *store.Store) {
	var records []record.Record
	for turn := 2; turn <= 250; turn += 2 {
		restaurants := []game.Restaurant{{ID: 1, Name: "Da Noi", Balance: 10 * turn}}
		if turn == 250 {
			restaurants = append(restaurants, game.Restaurant{ID: 2, Name: "Ritardo", Balance: 7})
		}
		records = append(records, record.Standings{Moment: game.Moment{Match: "long", Turn: turn}, Restaurants: restaurants})
	}
	must(t, s.Write(t.Context(), records...))

	balances := got(s.Query(store.Match{ID: "long"}).Balances(t.Context())).ok(t)
	alike(t, len(balances.Turns), 120)
	alike(t, []int{balances.Turns[0], balances.Turns[119]}, []int{2, 250})
	alike(t, balances.Series[0].Balances, each(balances.Turns, func(turn int) *int { return new(10 * turn) }))
	alike(t, balances.Series[1].Balances, append(make([]*int, 119), new(7)))
}

func TestAPageIsNeverLongerThanTheLimit(t *testing.T) {
	t.Parallel()
	page := store.PageOf(make([]int, 500), store.Paging{Limit: 400})
	alike(t, []int{len(page.Items), page.NextOffset, page.Total}, []int{store.MaxPageSize, store.MaxPageSize, 500})
}
