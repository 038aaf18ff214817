package report_test

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
)

func write(t *testing.T, r report.Report, format report.Format) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, r, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func withRival(name string) report.Match {
	return report.Match{Standings: []store.Standing{{Rank: 1, ID: 4, Name: name, Balance: 12345}}}
}

func TestNoFormatLetsAControlThrough(t *testing.T) {
	t.Parallel()
	turn := report.Turn{Match: sample.Hostile, Summary: sample.Small("").Summary(1)}
	turn.Caveats = []string{sample.Hostile}
	for _, r := range []report.Report{turn, withRival(sample.Hostile), report.List{Matches: []store.Match{{ID: sample.Hostile}}}} {
		for _, format := range []report.Format{report.Table, report.Markdown, report.JSON, report.CSV} {
			if text := write(t, r, format); strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
				t.Errorf("%T as %s: %q", r, format, text)
			}
		}
	}
}

func TestJSONKeepsTextExactly(t *testing.T) {
	t.Parallel()
	written := withRival(sample.Hostile + "\U000e0041\x7f")
	var read report.Match
	if err := json.Unmarshal([]byte(write(t, written, report.JSON)), &read); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(written, read); diff != "" {
		t.Error(diff)
	}
}

func TestMarkdownShowsMarkupAsText(t *testing.T) {
	t.Parallel()
	text := write(t, withRival("<b>|![a](http://b) `c` www.d\n# e"), report.Markdown)
	if want := "| \\<b\\>\\|!\\[a\\](http\\://b) \\`c\\` www\\.d\\\\u000a\\# e |  12,345 |"; !strings.Contains(text, want) {
		t.Errorf("no %s in:\n%s", want, text)
	}
}

func TestCSVKeepsFormulasAsTextAndNumbersAsNumbers(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "＝1": "'＝1",
		"\t=1": `\u0009=1`, "a;=1": "a;'=1", `"a", b`: `"a", b`, "Anna-Maria": "Anna-Maria",
	} {
		turn := report.Turn{Summary: game.Summary{Turn: 7, Profit: -50, Dishes: []game.DishLine{{Dish: name, Price: 1200}}}}
		rows, err := csv.NewReader(strings.NewReader(write(t, turn, report.CSV))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range [][]string{{"7", "Dishes", want, "price", "1200"}, {"7", "Result", "profit", "value", "-50"}} {
			if !slices.ContainsFunc(rows, func(have []string) bool { return slices.Equal(have, row) }) {
				t.Errorf("no %q in %q", row, rows)
			}
		}
	}
}

func TestTheTerminalCutsLongListsAndLinesUpWideNames(t *testing.T) {
	t.Parallel()
	turn := report.Turn{Summary: game.Summary{Dishes: make([]game.DishLine, 25)}}
	turn.Dishes[0], turn.Dishes[1] = game.DishLine{Dish: "拉麺", Price: 1000}, game.DishLine{Dish: "Ragù", Price: 5}
	text := write(t, turn, report.Table)
	for _, want := range []string{"\n  拉麺  1,000  ", "\n  Ragù      5  ", "\n  and 15 more"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}
