package loose_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

type lot struct {
	Name    string  `also:"ingredient"`
	Price   *int    `json:"price"`
	Share   float64 `json:"share,omitempty"`
	PerUnit bool    `json:"per_unit"`
}

func unmarshal(data []byte, into any) error {
	value, err := loose.Parse(data)
	if err != nil {
		return err
	}
	return loose.Decode(value, into)
}

type stamp struct{ At time.Time }

type offer struct {
	stamp
	Lots  []lot
	IDs   []int
	Extra json.RawMessage
}

func TestEverySpellingReadsAlike(t *testing.T) {
	t.Parallel()
	want := offer{
		stamp: stamp{time.Date(2026, 3, 1, 7, 0, 0, 0, time.UTC)},
		Lots:  []lot{{"7", new(1250), 2.5, true}}, IDs: []int{1}, Extra: json.RawMessage(`{"a":1}`),
	}
	for _, text := range []string{
		`{"at":"2026-03-01T07:00:00Z","lots":[{"name":"7","price":1250,"share":2.5,"per_unit":true}],"ids":[1],"extra":{"a":1}}`,
		"\ufeff" + `{"AT":1772348400,"Lots":{"name":7,"price":"1,250 credits","share":"2.5%","perUnit":"yes"},"ids":"1","extra":{"a":1},"x":NaN}`,
		`{"data":[{"at":1772348400000,"lots":{"data":[{"name":"","ingredient":{"name":"7"},"price":1249.6,"share":"+2.5","PER-UNIT":1}]},"ids":"[\"1\"]","extra":{"a":1}}]}`,
		`{"at":"2026-03-01 07:00:00","lots":{"9":{"name":"7","ingredient":"8","price":"€ 1250","share":"2,5","per_unit":"True"}},"ids":[{"id":1.0}],"extra":{"a":1}}`,
	} {
		var got offer
		err := unmarshal([]byte(text), &got)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(offer{})); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", text, err, diff)
		}
	}
}

func TestEveryKindOfNothingLeavesAFieldOut(t *testing.T) {
	t.Parallel()
	for _, nothing := range []string{`null`, `""`, `[]`, `{}`} {
		var got lot
		err := unmarshal([]byte(strings.ReplaceAll(`{"name":?,"price":?,"share":?,"per_unit":?}`, "?", nothing)), &got)
		if err != nil || got != (lot{}) {
			t.Errorf("%s: got %+v, %v", nothing, got, err)
		}
	}
}

func TestAnUnreadableFieldIsNamedAndCostsOnlyItself(t *testing.T) {
	t.Parallel()
	for _, price := range []string{`NaN`, `-Infinity`, `1e999`, `1e30`, `"2k"`, `"1,2,3"`, `"12 or 13"`, `"0,125"`, `true`, `[1]`} {
		var got offer
		err := unmarshal([]byte(`{"lots":[{"name":"Sale","price":`+price+`}],"ids":[3]}`), &got)
		if err == nil || !strings.HasPrefix(err.Error(), "Lots[0].price: ") || !strings.Contains(err.Error(), price) {
			t.Errorf("%s: got %v", price, err)
		}
		if !cmp.Equal(got.Lots, []lot{{Name: "Sale"}}) || !cmp.Equal(got.IDs, []int{3}) {
			t.Errorf("%s: got %+v", price, got)
		}
	}
}

func TestWhatIsNotOneDocumentIsRefused(t *testing.T) {
	t.Parallel()
	for _, text := range []string{``, `{"ids":[1]`, `{} {}`, `{}]`, `<html>`, `7`, `"words"`} {
		if err := unmarshal([]byte(text), new(offer)); err == nil {
			t.Errorf("%q was read", text)
		}
	}
}

func TestArgumentsAreMendedAndThenChecked(t *testing.T) {
	t.Parallel()
	schema := game.ToolSaveMenu.Schema()
	got, err := loose.Fit([]byte(`{"Items":{"name":7,"price":"+20","note":null}}`), schema)
	if want := `{"items":[{"name":"7","price":20}]}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	for arguments, want := range map[string]string{
		`{"items":[{"name":"Ragù","price":2.5}]}`:      "/items/0/price",
		`{"items":[{"name":"Ragù","price":1e999999}]}`: "1e999999",
		`{"items":"","dishes":[]}`:                     "dishes",
	} {
		if _, err := loose.Fit([]byte(arguments), schema); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", arguments, err)
		}
	}
}
