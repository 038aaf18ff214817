package llm_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

// oven is a tool that bakes at most three of anything.
func oven(baked *[]int) llm.Tool {
	return llm.Tool{
		Name: "bake",
		Schema: game.Schema{
			Type: "object", Required: []string{"count"}, AdditionalProperties: new(false),
			Properties: map[string]game.Schema{"count": {Type: "integer", Minimum: new(1.0)}},
		},
		Run: func(_ context.Context, args json.RawMessage) (string, error) {
			var order struct{ Count int }
			if err := json.Unmarshal(args, &order); err != nil || order.Count > 3 {
				return "", errors.New("the oven holds 3")
			}
			*baked = append(*baked, order.Count)
			return "baked", nil
		},
	}
}

func question(text string) *llm.Conversation {
	conversation := llm.NewConversation("You bake.")
	conversation.Say(text)
	return conversation
}

func TestARefusalReturnsToTheModelAndIsLogged(t *testing.T) {
	for reason, wrong := range map[string]llmtest.Reply{
		"the oven holds 3":     llmtest.Call("bake", `{"count":9}`),
		`no tool named "sell"`: llmtest.Call("sell", `{}`),
		"one JSON object":      llmtest.Call("bake", `{"count":`),
		"want integer":         llmtest.Call("bake", `{"count":"two"}`),
		"missing property":     llmtest.Call("bake", ``),
		"'burn' not allowed":   llmtest.Call("bake", `{"count":1,"burn":true}`),
		"whose keys are count": llmtest.Call("bake", `{"loaves":[1,2]}`),
		"cannot unmarshal":     llmtest.Call("bake", `{"count":1e999999}`),
	} {
		t.Run(reason, func(t *testing.T) {
			script := llmtest.Sequence(wrong, llmtest.Call("bake", `{"count":2}`), llmtest.Say("Two."))
			withModel(t, script, func(t *testing.T, f *fixture) {
				var baked []int
				answer, err := f.Converse(t.Context(), game.Chef, question("Bake."), oven(&baked))
				if answer != "Two." || err != nil || !slices.Equal(baked, []int{2}) {
					t.Fatalf("%q, %v, baked %v", answer, err, baked)
				}
				if result := f.server.Requests()[1].Last(); !strings.HasPrefix(result, "refused: ") || !strings.Contains(result, reason) {
					t.Errorf("the model was told %q", result)
				}
				if f.logs.FilterMessage("tool_refused").Len() != 1 || recorded[record.ModelCall](f)[0].ToolCalls == nil {
					t.Error("the refused call left no trace")
				}
			})
		})
	}
}

func TestTheLoopIsBounded(t *testing.T) {
	flood := llmtest.Reply{Calls: slices.Repeat(llmtest.Call("bake", `{"count":1}`).Calls, 100)}
	withModel(t, llmtest.Sequence(flood), func(t *testing.T, f *fixture) {
		var baked []int
		_, err := f.Converse(t.Context(), game.Chef, question("Bake."), oven(&baked))
		if !errors.Is(err, llm.ErrRounds) || len(f.server.Requests()) != 3 || len(baked) != 3*8 {
			t.Errorf("%v after %d requests and %d calls", err, len(f.server.Requests()), len(baked))
		}
	})
}

func TestAFinalToolRunsOnceAndSavesARequest(t *testing.T) {
	// No ids, a leaked channel marker and a fence: all seen from local servers.
	call := `{"function":{"name":"bake<|channel|>commentary","arguments":"` + "```{\\\"count\\\":1}```" + `"}}`
	twice := choice(`{"tool_calls":[`+call+`,`+call+`]}`, "tool_calls")
	withModel(t, llmtest.Sequence(twice, llmtest.Say("Yes.")), func(t *testing.T, f *fixture) {
		var baked []int
		tool, conversation := oven(&baked), question("Bake.")
		tool.Final = true
		if _, err := f.Converse(t.Context(), game.Chef, conversation, tool); err != nil || len(baked) != 1 || len(f.server.Requests()) != 1 {
			t.Fatalf("%v, baked %v", err, baked)
		}

		saved, _ := json.Marshal(conversation)
		restored := llm.NewConversation("You bake.")
		if err := json.Unmarshal(saved, restored); err != nil {
			t.Fatal(err)
		}
		restored.Say("Done?")
		if answer, err := f.Converse(t.Context(), game.Chef, restored); answer != "Yes." || !strings.Contains(f.server.Requests()[1].Text(), "baked") {
			t.Errorf("the restored conversation got %q, %v", answer, err)
		}
	})
}

func TestALongConversationIsCompactedToItsLimit(t *testing.T) {
	script := func(r llmtest.Request) llmtest.Reply {
		if r.AfterTool() {
			return llmtest.Say(strings.Repeat("Lovely. ", 200))
		}
		return llmtest.Call("bake", `{"count":1}`)
	}
	withModel(t, script, func(t *testing.T, f *fixture) {
		conversation := llm.NewConversation("You bake.")
		conversation.TokenLimit = 1000
		for i := range 20 {
			asked := fmt.Sprintf("Question %d. %s", i, strings.Repeat("Please. ", 100))
			f.turn.Add(1)
			conversation.Say(asked)
			if _, err := f.Converse(t.Context(), game.Chef, conversation, oven(new([]int))); err != nil {
				t.Fatal(err)
			}
			text := f.server.Requests()[2*i+1].Text()
			if len(text) > 3000 || !strings.HasPrefix(text, "You bake.") || !strings.Contains(text, asked) ||
				i > 0 && !strings.Contains(text, fmt.Sprintf("Question %d.", i-1)) {
				t.Fatalf("prompt %d has %d bytes:\n%s", i, len(text), text)
			}
		}
	})
}
