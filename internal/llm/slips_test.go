package llm_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

func TestSlipsOfFormInAToolCallCostNoRequest(t *testing.T) {
	for name, reply := range map[string]llmtest.Reply{
		"a quoted number": llmtest.Call("bake", `{"count":"+2"}`),
		"a null":          llmtest.Call("bake", `{"count":2,"burn":null}`),
		"encoded twice":   llmtest.Call("bake", `"{\"count\":2}"`),
		"an object":       choice(`{"tool_calls":[{"function":{"name":"bake","arguments":{"count":2}}}]}`, "tool_calls"),
	} {
		t.Run(name, func(t *testing.T) {
			withModel(t, llmtest.Sequence(reply), func(t *testing.T, f *fixture) {
				var baked []int
				tool := oven(&baked)
				tool.Final = true
				if _, err := f.Converse(t.Context(), game.Chef, question("Bake."), tool); err != nil || !slices.Equal(baked, []int{2}) {
					t.Errorf("%v, baked %v", err, baked)
				}
			})
		})
	}
}

func TestSlipsOfFormInAnAnswerAreMended(t *testing.T) {
	type lot struct {
		Name    string
		Percent float64
		PerUnit bool `json:"per_unit"`
	}
	type answer struct {
		Lots         []lot
		Decline      []int
		Avoid, Other []string
	}
	reply := llmtest.Say(`{"lots":{"name":"7","percent":"2.5%","per_unit":"true"},"decline":"[1, \"2\"]","avoid":"Sale","other":""}`)
	withModel(t, llmtest.Sequence(reply), func(t *testing.T, f *fixture) {
		var got answer
		err := f.JSON(t.Context(), game.PR, "JSON.", "Well?", &got)
		want := answer{Lots: []lot{{"7", 2.5, true}}, Decline: []int{1, 2}, Avoid: []string{"Sale"}, Other: []string{}}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	})
}
