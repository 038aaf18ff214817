package rules_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

func script(t *testing.T, file string) []world.Step {
	t.Helper()
	book, err := world.Decode[world.Rulebook](strings.NewReader(file), "the rulebook")
	if err != nil {
		t.Fatal(err)
	}
	return book.Steps()
}

func (tb *table) notices(id int) (texts []string) {
	for _, delivery := range tb.Events() {
		if notice, ok := delivery.Event.(game.Notice); ok && delivery.Reaches(id) && !strings.Contains(notice.Text, "Bought") && !strings.HasPrefix(notice.Text, "Bid phase") {
			texts = append(texts, notice.Text)
		}
	}
	return texts
}

func TestARuleWithNoFineIsRefusedFromItsTurnUntilItIsLifted(t *testing.T) {
	tb := newTable(t, "recorded", 1, 1, script(t, "script: [{turn: 3, rules: {max_price: 0}}, {turn: 2, announce: Basta, rules: {max_price: 50}}]")...)
	tb.open(1, 1)
	equal(t, "notices in turn 1", len(tb.notices(1)), 0)
	tb.until(game.Speaking)
	equal(t, "notices in turn 2", strings.Join(tb.notices(1), "|"), "Basta")
	equal(t, "the price kept from turn 1", tb.seat(1).Menu.Price("Stew"), 50)
	tb.refused(1, game.SaveMenu{Items: menu}, "Price must be between 1 and 50")
	tb.until(game.Speaking)
	tb.must(1, game.SaveMenu{Items: menu})
}

func TestARuleWithAFineCostsItOnceATurnForWhatStoodInTheEnd(t *testing.T) {
	tb := newTable(t, "recorded", 1, 1, script(t, "rules: {max_price: 50, min_bid: 2, fine: 300, stipend: 100}")...)
	tb.until(game.ClosedBid)
	for id := 1; id <= 2; id++ {
		tb.must(id, bids(1, 1, "Salt"), game.SaveMenu{Items: menu}, game.SaveMenu{Items: menu}, game.SetOpen{Open: true})
	}
	tb.must(2, bids(2, 1, "Salt"), game.SaveMenu{Items: menu[:1]})
	tb.until(game.Stopped)
	equal(t, "fines", tb.tally(1).Fines, 600)
	equal(t, "balance", tb.tally(1).Balance, 1000+100-1-600)
	equal(t, "fines of one who thought better of it", tb.tally(2).Fines, 0)
	want := []string{"You were fined 300 in turn 1: Price must be between 1 and 50", "You were fined 300 in turn 1: Minimum bid is 2"}
	if diff := cmp.Diff(want, tb.notices(1)); diff != "" {
		t.Error(diff)
	}

	tb.until(game.Stopped)
	equal(t, "fines behind a shut door", tb.tally(1).Fines, 0)
	for range 3 {
		tb.until(game.Speaking)
		tb.must(1, game.SetOpen{Open: true})
		tb.until(game.Stopped)
	}
	equal(t, "balance after three turns with the old menu", tb.tally(1).Balance, 0)
}

func TestASkippedTurnsStepsStillComeAndAResetStartsTheScriptAgain(t *testing.T) {
	tb := newTable(t, "recorded", 1, 1, script(t, "script: [{turn: 2, announce: Due, rules: {banned_ingredients: [beef], phases: {speaking: 5s}}}]")...)
	for range 2 {
		tb.until(game.Stopped)
		equal(t, "speaking in turn 1", tb.Length(game.Speaking), time.Minute)
		tb.SkipTurnID()
		tb.until(game.Speaking)
		equal(t, "notices in turn 3", strings.Join(tb.notices(2), "|"), "Due")
		equal(t, "speaking in turn 3", tb.Length(game.Speaking), 5*time.Second)
		tb.refused(1, game.SaveMenu{Items: menu}, "Stew is banned by the Federation")
		tb.until(game.Stopped)
		tb.Reset()
	}
}

func TestAScriptThatCannotBePlayedIsNamedWithItsLine(t *testing.T) {
	for file, want := range map[string]string{
		"script:\n- {turn: 2}": "line 2: the step at turn 2 needs the key announce or rules",
		"rules: {fine: 5}":     "line 1: a fine of 5 needs a bound or a ban beside it",
		"script:\n- turn: 2\n  rules: {banned_dishes: [Pie]}":                    `line 3: this match has no dish named "Pie"`,
		"rules: {banned_ingredients: [Soup]}":                                    `line 1: this match has no ingredient named "Soup"`,
		"rules: {min_price: 300}\nscript:\n- {turn: 4, rules: {max_price: 200}}": "line 3: max_price 200 cannot hold beside this rule: A dish costs at least 300",
	} {
		if err := rules.CheckScript(script(t, file), game.NewCatalogue([]game.Recipe{soup, stew})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestAFileCanSetEveryBound(t *testing.T) {
	for _, bound := range game.Bounds {
		tb := newTable(t, "recorded", 1, 1, script(t, "rules: {"+bound.Name+": 7}")...)
		limits, _ := tb.Limits()
		equal(t, bound.Name, *bound.Of(&limits), 7)
	}
}
