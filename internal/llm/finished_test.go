package llm_test

import (
	"fmt"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

// endings are the ways in which a server says that a reply broke off.
var endings = []string{
	`"finish_reason":"error"`,
	`"finish_reason":"abort"`,
	`"finish_reason":"insufficient_system_resource"`,
	`"finish_reason":"stop","native_finish_reason":"error"`,
	`"finish_reason":null,"error":{"code":502,"message":"upstream closed"}`,
	`"finish_reason":"stop","provider_specific_fields":{"error":{"message":"upstream closed"}}`,
	`"finish_reason":"stop","provider_specific_fields":{"native_finish_reason":"MALFORMED_FUNCTION_CALL"}`,
}

func ended(message, ending string) llmtest.Reply {
	return llmtest.Reply{Body: fmt.Sprintf(`{"choices":[{"message":%s,%s}]}`, message, ending)}
}

func TestAReplyThatBrokeOffIsAskedForAgain(t *testing.T) {
	const stew = `"{\"dish\":\"stew\"}"`
	for _, ending := range endings {
		for _, draft := range []string{`{"content":"","reasoning_content":` + stew + `}`, `{"content":` + stew + `}`} {
			withModel(t, llmtest.Sequence(ended(draft, ending), soup), func(t *testing.T, f *fixture) {
				dish, err := f.ask(game.Maitre)
				if first := recorded[record.ModelCall](f)[0]; dish != "soup" || first.Error == "" || first.PromptTokens == 0 {
					t.Errorf("%s, %s: %q, %v, recorded as %+v", draft, ending, dish, err, first)
				}
			})
		}
	}
}

func TestACallThatBrokeOffIsNotRun(t *testing.T) {
	const call = `{"tool_calls":[{"function":{"name":"bake","arguments":"{\"count\":2}"}}]}`
	for _, ending := range append([]string{`"finish_reason":"length"`, `"finish_reason":"content_filter"`}, endings...) {
		withModel(t, llmtest.Sequence(ended(call, ending)), func(t *testing.T, f *fixture) {
			if baked, err := f.bake(question("Bake.")); baked != nil || err == nil || len(f.server.Requests()) > 3 {
				t.Errorf("%s: baked %v in %d requests, %v", ending, baked, len(f.server.Requests()), err)
			}
		})
	}
}

func TestADraftBesideAnErrorAmongReasoningOrInABrokenStreamIsNoAnswer(t *testing.T) {
	for _, draft := range []llmtest.Reply{
		choice(`{"content":"{\"dish\":\"stew\"}","provider_specific_fields":{"error":{"code":502}}}`, "stop"),
		{Body: `{"error":{"code":502},"choices":[{"message":{"content":"{\"dish\":\"stew\"}"},"finish_reason":"stop"}]}`},
		choice(`{"content":"","reasoning":"Perhaps {\"dish\":\"stew\"}, but"}`, "stop"),
		{Body: `data: {"choices":[{"delta":{"content":"{\"dish\":\"stew\"}"}}]}` + "\n\n"},
	} {
		withModel(t, llmtest.Sequence(draft), func(t *testing.T, f *fixture) {
			if dish, err := f.ask(game.Maitre); dish != "" || err == nil {
				t.Errorf("%s gave %q, %v", draft.Body, dish, err)
			}
		})
	}
}

func TestAGatewaysOwnWordForAGoodEndingIsAccepted(t *testing.T) {
	for _, reason := range []string{"end_turn", "STOP", "COMPLETE", "completed", "eos"} {
		reply := ended(`{"content":"{\"dish\":\"soup\"}"}`, `"finish_reason":"stop","error":null,"provider_specific_fields":{"native_finish_reason":"`+reason+`"}`)
		withModel(t, llmtest.Sequence(reply), func(t *testing.T, f *fixture) {
			if dish, err := f.ask(game.Maitre); dish != "soup" {
				t.Errorf("%s: %v", reason, err)
			}
		})
	}
}
