package llm_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

func TestTheFinalAnswerIsTakenHoweverReasoningIsMarked(t *testing.T) {
	for _, form := range []string{
		"DRAFT</think>\nFINAL",
		"<thinking>DRAFT</thinking><answer>FINAL</answer>",
		"<think>DRAFT</think><think>DRAFT</think>FINAL",
		"FINAL\n<reasoning>DRAFT</reasoning>",
		"[THINK]DRAFT[/THINK]FINAL",
		"◁think▷DRAFT◁/think▷FINAL",
		"<seed:think>DRAFT</seed:think>FINAL",
		"<|begin_of_thought|>DRAFT<|end_of_thought|><|begin_of_solution|>FINAL<|end_of_solution|>",
		"<|channel|>analysis<|message|>DRAFT<|end|><|start|>assistant<|channel|>final<|message|>FINAL<|return|>",
		"analysisDRAFTassistantfinalFINAL",
		"<|channel>thought\nDRAFT<channel|>FINAL",
		"```thinking\nDRAFT\n```\nFINAL",
	} {
		reply := llmtest.Say(strings.NewReplacer("DRAFT", `maybe {"dish":"stew"} `, "FINAL", `{"dish":"soup"}`).Replace(form))
		withModel(t, llmtest.Sequence(reply), func(t *testing.T, f *fixture) {
			dish, err := f.ask(game.Maitre)
			if words, _ := f.Converse(t.Context(), game.Chef, question("Well?")); dish != "soup" || words != soup.Text {
				t.Errorf("%q gave %q and %q, %v", form, dish, words, err)
			}
		})
	}
}

func TestADraftIsNoAnswer(t *testing.T) {
	for _, text := range []string{`<think>maybe {"dish":"stew"}`, `maybe {"dish":"stew"}</think>I cannot tell.`} {
		withModel(t, llmtest.Sequence(llmtest.Say(text)), func(t *testing.T, f *fixture) {
			if dish, err := f.ask(game.Maitre); !errors.Is(err, llm.ErrBadReply) {
				t.Errorf("%q gave %q, %v", text, dish, err)
			}
		})
	}
}

func TestAnAnswerIsReadFromAnyShapeOfReply(t *testing.T) {
	const answer = `"{\"dish\":\"soup\"}"`
	for _, reply := range []llmtest.Reply{
		llmtest.Say(`First {"dish":"stew"}. No: {"dish":"soup"}, as in {"note":1}`),
		{Body: `{"id":7,"created":1750000000.25,"model":null,"system_fingerprint":{},"usage":{"prompt_tokens":"9","completion_tokens":2.0},
			"choices":[{"index":"0","logprobs":[],"finish_reason":null,"message":{"role":null,"tool_calls":null,"refusal":null,"content":` + answer + `}}]}`},
		{Body: "\ufeff \n\n" + `{"choices":[{"message":{"content":` + answer + "}}]}\ndata: [DONE]\n"},
		llmtest.Say(`{"why":"the order says <think> or [analysis]","dish":"soup"}`),
		choice(`{"content":[{"type":"text","text":"{\"dish\":"},{"type":"text","text":"\"soup\"}"},{"type":"thinking","text":"{\"dish\":\"stew\"}"}]}`, "stop"),
		choice(`{"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":`+answer+`}]}`, "stop"),
		choice(`{"content":{"dish":"soup"},"reasoning":{"steps":[]}}`, "stop"),
		choice(`{"content":"{\"dish\":\"soup\"}\n \n \n "}`, "length"),
	} {
		withModel(t, llmtest.Sequence(reply), func(t *testing.T, f *fixture) {
			if dish, err := f.ask(game.Maitre); dish != "soup" || len(f.server.Requests()) != 1 {
				t.Errorf("%v gave %q, %v", reply, dish, err)
			}
		})
	}
}

func TestACallIsReadFromAnyShapeOfReply(t *testing.T) {
	for _, reply := range []llmtest.Reply{
		choice(`{"function_call":{"name":"bake","arguments":"{\"count\":2}"}}`, "function_call"),
		choice(`{"tool_calls":[{"id":0,"function":{"name":"functions.bake","arguments":{"count":2}}}]}`, "eos_token"),
		llmtest.Say(`<think>{"name":"bake","arguments":{"count":1}}</think><tool_call>[{"name":"bake","arguments":{"count":2}}]</tool_call>`),
		llmtest.Say(`{"tool_calls":[{"function":{"name":"bake","arguments":"{\"count\":2}"}}]}`),
		llmtest.Say(`[TOOL_CALLS]bake[ARGS]{"count":2}`),
		llmtest.Say(`<|channel|>analysis<|message|>Two.<|end|><|start|>assistant<|channel|>commentary to=functions.bake <|constrain|>json<|message|>{"count":2}`),
		choice(`{"tool_calls":[{"function":{"name":"bake","arguments":"{}{\"count\":2}"}}]}`, "tool_calls"),
		{Body: `{"choices":[{"message":{"content":"Here."}},{"message":{"tool_calls":[{"function":{"name":"bake","arguments":"{\"count\":2}"}}]}}]}`},
		llmtest.Say(`bake({"count":2})`),
		llmtest.Say(`{"bake":{"count":2}}`),
		llmtest.Say("```json\n{\"count\":2}\n```"),
	} {
		withModel(t, llmtest.Sequence(reply, llmtest.Say("Yes.")), func(t *testing.T, f *fixture) {
			conversation := question("Bake.")
			baked, err := f.bake(conversation)
			conversation.Say("Done?")
			if answer, _ := f.Converse(t.Context(), game.Chef, conversation); !slices.Equal(baked, []int{2}) || answer != "Yes." || len(f.server.Requests()) != 2 {
				t.Errorf("%v: %v, baked %v, then %q", reply, err, baked, answer)
			}
		})
	}
}
