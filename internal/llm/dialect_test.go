package llm_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

func refuse(status int, message string) llmtest.Reply {
	return llmtest.Reply{Status: status, Body: fmt.Sprintf(`{"error":{"message":%q}}`, message)}
}

// sent is the parts of a request that servers differ on.
type sent struct {
	MaxTokens int `json:"max_tokens"`
	Messages  []map[string]json.RawMessage
}

func read(r llmtest.Request) (s sent) {
	_ = json.Unmarshal([]byte(r.Body), &s)
	return s
}

// bake has the model call a final tool, and returns what was baked.
func (f *fixture) bake(conversation *llm.Conversation) (baked []int, err error) {
	tool := oven(&baked)
	tool.Final = true
	_, err = f.Converse(f.t.Context(), game.Chef, conversation, tool)
	return baked, err
}

func TestTheSamplingSettingsAreSent(t *testing.T) {
	withModel(t, llmtest.Sequence(soup), func(t *testing.T, f *fixture) {
		f.set(func(s *config.LLM) { s.ReasoningEffort, s.MaxTokens, s.Temperature = "low", 300, new(0.6) })
		_, _ = f.ask(game.Chef)
		f.set(func(s *config.LLM) { s.Model, s.ReasoningEffort, s.Temperature = "llama", "", nil })
		_, _ = f.ask(game.Chef)
		for _, field := range []string{`"reasoning_effort":"low"`, `"temperature":0.6`} {
			if r := f.server.Requests(); !strings.Contains(r[0].Body, field) || strings.Contains(r[1].Body, field[:12]) || read(r[0]).MaxTokens != 300 {
				t.Errorf("%s in %s, then %s", field, r[0].Body, r[1].Body)
			}
		}
	})
}

func TestARefusedParameterIsChangedAndRemembered(t *testing.T) {
	for _, test := range []struct {
		refused string
		with    llmtest.Reply
	}{
		{`"max_tokens"`, refuse(400, "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")},
		{`tokens"`, refuse(422, "unknown field: max_tokens or max_completion_tokens")},
		{`"max_tokens":4096`, refuse(400, "max_tokens is too large: 4096. This model supports at most 2048 completion tokens")},
		{`"max_tokens":4096`, refuse(402, "This request requires more credits, or fewer max_tokens. You can only afford 3919.")},
		{`"temperature"`, refuse(400, "Unsupported value: 'temperature' does not support 0 with this model.")},
		{`"reasoning_effort"`, llmtest.Reply{Status: 422, Body: `{"detail":[{"loc":["body","reasoning_effort"],"msg":"Extra inputs are not permitted"}]}`}},
		{`"reasoning_effort"`, refuse(400, `"llama3" does not support thinking`)},
		{`"response_format"`, llmtest.Reply{Status: 400, Body: `{"error":"'response_format.type' must be 'json_schema' or 'text'"}`}},
		{`"response_format"`, refuse(500, "The model produced output that does not match the expected peg-native format")},
		{`"system"`, refuse(500, "System role not supported at row 1, column 42")},
		{`"system"`, refuse(400, "Unsupported value: 'messages[0].role' does not support 'system' with this model.")},
		{`"temperature"`, refuse(200, "temperature must be positive")},
	} {
		script := func(r llmtest.Request) llmtest.Reply {
			if strings.Contains(r.Body, test.refused) {
				return test.with
			}
			return soup
		}
		withModel(t, script, func(t *testing.T, f *fixture) {
			f.set(func(s *config.LLM) { s.ReasoningEffort = "low" })
			dish, err := f.ask(game.Maitre)
			_, _ = f.ask(game.Maitre) // the fault repeats
			learning := len(f.server.Requests())
			_, _ = f.ask(game.PR)
			last := f.server.Requests()[learning]
			if dish != "soup" || len(f.server.Requests()) != learning+1 || len(f.Adaptations()) != 1 || !strings.Contains(last.Text(), "Answer in JSON.") {
				t.Errorf("%s: %v, with %q, after %d requests", test.with.Body, err, f.Adaptations(), len(f.server.Requests()))
			}
			f.set(func(s *config.LLM) { s.Models.PR = "another-gpt-oss" })
			if _, _ = f.ask(game.PR); !strings.Contains(f.server.Requests()[learning+1].Body, test.refused) {
				t.Error("what was learnt of one model was kept for the next")
			}
		})
	}
}

func TestAChangeThatDidNotHelpIsNotRemembered(t *testing.T) {
	withModel(t, llmtest.Sequence(refuse(400, "flagged: 'raise the temperature, system role'")), func(t *testing.T, f *fixture) {
		if _, err := f.ask(game.PR); err == nil || f.Adaptations() != nil {
			t.Errorf("%v, %q", err, f.Adaptations())
		}
	})
}

func TestAServerThatGivesNoReasonGetsThePlainestRequest(t *testing.T) {
	script := func(r llmtest.Request) llmtest.Reply {
		if r.JSON {
			return llmtest.Fail(400)
		}
		return soup
	}
	withModel(t, script, func(t *testing.T, f *fixture) {
		for range 3 {
			if dish, err := f.ask(game.Maitre); dish != "soup" {
				t.Error(err)
			}
		}
	})
}

func TestASmallContextIsFitted(t *testing.T) {
	for name, server := range map[string]struct {
		countsReply bool
		refusal     llmtest.Reply
	}{
		"vLLM":      {true, refuse(400, "This model's maximum context length is 2048 tokens. However, you requested 6616 tokens.")},
		"TGI":       {true, refuse(422, "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 2048.")},
		"llama.cpp": {false, refuse(500, "the request exceeds the available context size, try increasing it")},
		"a proxy":   {false, llmtest.Reply{Status: 413, Body: "<html>"}},
	} {
		script := func(r llmtest.Request) llmtest.Reply {
			if r.PromptTokens > 2048 || server.countsReply && r.PromptTokens+read(r).MaxTokens > 2048 {
				return server.refusal
			}
			return llmtest.Call("bake", `{"count":2}`)
		}
		withModel(t, script, func(t *testing.T, f *fixture) {
			for range 6 { // more than the breaker allows
				if _, err := f.bake(question(strings.Repeat("Too long. ", 900))); err == nil || errors.Is(err, llm.ErrUnavailable) {
					t.Fatalf("%s: %v", name, err)
				}
			}
			conversation := question(strings.Repeat("Earlier. ", 1000))
			conversation.Say("Bake.")
			baked, err := f.bake(conversation)
			conversation.Say("Twice.")
			_, _ = f.bake(conversation)
			learning := len(f.server.Requests())
			conversation.Say("Again.")
			if _, _ = f.bake(conversation); !slices.Equal(baked, []int{2}) || len(f.server.Requests()) != learning+1 {
				t.Errorf("%s: %v, baked %v with %q", name, err, baked, f.Adaptations())
			}
		})
	}
}

func TestAnAssistantsTurnGoesBackAsItCame(t *testing.T) {
	const turn = `{"role":"assistant","content":null,"refusal":null,"reasoning_content":"two","reasoning_details":[{"data":"abc"}],
		"tool_calls":[{"id":"c1","type":"function","function":{"name":"bake","arguments":{"count":2}},"extra_content":{"thought_signature":"sig"}}]}`
	withModel(t, llmtest.Sequence(choice(turn, "tool_calls")), func(t *testing.T, f *fixture) {
		conversation := question("Bake.")
		_, _ = f.bake(conversation)
		saved, _ := json.Marshal(conversation) // as the checkpoint does
		conversation = llm.NewConversation("You bake.")
		_ = json.Unmarshal(saved, conversation)
		conversation.Say("Again.")
		_, _ = f.bake(conversation)

		messages := read(f.server.Requests()[1]).Messages
		got, _ := json.Marshal(messages[2])
		want := `{"content":"","reasoning_content":"two","reasoning_details":[{"data":"abc"}],"role":"assistant","tool_calls":[` +
			`{"extra_content":{"thought_signature":"sig"},"function":{"name":"bake","arguments":"{\"count\":2}"},"id":"c1","type":"function"}]}`
		if string(got) != want || messages[4]["reasoning_content"] == nil {
			t.Errorf("sent %s", f.server.Requests()[1].Body)
		}
	})
}

func TestAHistoryThatIsRefusedIsMadePlainer(t *testing.T) {
	for refused, message := range map[string]string{
		`"reasoning_content"`: "property 'messages.2.assistant.reasoning_content' is unsupported",
		`"content":""`:        "messages: text content blocks must be non-empty",
		`"hm"`:                "Cannot pass both content and thinking in an assistant message with tool calls!",
		`"role":"tool"`:       "Conversation roles must alternate user/assistant/user/assistant/...",
	} {
		script := func(r llmtest.Request) llmtest.Reply {
			switch {
			case strings.Contains(r.Body, refused):
				return refuse(400, message)
			case strings.Contains(r.Text(), "baked"):
				return llmtest.Say("Two.")
			}
			return choice(`{"reasoning_content":"hm","tool_calls":[{"function":{"name":"bake","arguments":"{\"count\":2}"}}]}`, "tool_calls")
		}
		withModel(t, script, func(t *testing.T, f *fixture) {
			if answer, err := f.Converse(t.Context(), game.Chef, question("Bake."), oven(new([]int))); answer != "Two." {
				t.Errorf("%s: %v", message, err)
			}
		})
	}
}

func TestBrokenToolCallingGivesWayToPlainJSON(t *testing.T) {
	for _, broken := range []llmtest.Reply{
		{Status: 500, Body: `{"error":"error parsing tool call: raw='{\"count\":2}]', err=invalid character ']'"}`},
		refuse(400, "registry.ollama.ai/library/gemma3:4b does not support tools"),
		refuse(400, `"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`),
		refuse(500, "tools param requires --jinja flag"),
		refuse(404, "No endpoints found that support tool use"),
		refuse(500, "unexpected tokens remaining in message header"),
		refuse(500, "The model produced output that does not match the expected peg-native format"),
		llmtest.Fail(500),
	} {
		script := func(r llmtest.Request) llmtest.Reply {
			if len(r.Tools) > 0 || strings.Contains(r.Body, "tool_call") || !strings.Contains(r.Last(), `"count"`) {
				return broken
			}
			return llmtest.Say(`Here: {"count": 2}`)
		}
		withModel(t, script, func(t *testing.T, f *fixture) {
			conversation := llm.NewConversation("You bake.")
			for range 6 {
				conversation.Say("Bake.")
				if baked, err := f.bake(conversation); !slices.Equal(baked, []int{2}) {
					t.Fatalf("%v: %v", broken, err)
				}
			}
			// Two questions meet the fault, and twice each if the server gives no reason.
			if requests, want := len(f.server.Requests()), map[bool]int{false: 8, true: 10}[broken.Body == llmtest.Fail(500).Body]; requests != want {
				t.Errorf("%v: %d requests", broken, requests)
			}
		})
	}
}

func TestAPlainCallIsHeldToItsSchemaAsFarAsTheServerAllows(t *testing.T) {
	script := func(r llmtest.Request) llmtest.Reply {
		switch {
		case len(r.Tools) > 0:
			return refuse(400, "tools are not supported")
		case strings.Contains(r.Body, `"json_schema":{"name":"bake"`):
			return refuse(400, "This response_format type is unavailable now")
		}
		return llmtest.Say(`{"count": 2}`)
	}
	withModel(t, script, func(t *testing.T, f *fixture) {
		if baked, err := f.bake(question("Bake.")); baked == nil || len(f.server.Requests()) != 3 || !f.server.Requests()[2].JSON {
			t.Errorf("%v, with %q", err, f.Adaptations())
		}
	})
}

func TestToolsThatAreIgnoredAreAskedForAsPlainJSON(t *testing.T) {
	script := func(r llmtest.Request) llmtest.Reply {
		if r.JSON {
			return llmtest.Say(`{"count": 2}`)
		}
		return llmtest.Say("I would love to bake.")
	}
	withModel(t, script, func(t *testing.T, f *fixture) {
		var all []int
		for range 3 {
			baked, _ := f.bake(question("Bake."))
			all = append(all, baked...)
		}
		if !slices.Equal(all, []int{2, 2, 2}) || len(f.server.Requests()) != 5 {
			t.Errorf("baked %v in %d requests", all, len(f.server.Requests()))
		}
	})
}

func TestAModelThatRamblesIsHeldToASchema(t *testing.T) {
	script := func(r llmtest.Request) llmtest.Reply {
		if strings.Contains(r.Body, `"json_schema"`) {
			return llmtest.Say(`{"count":2}`)
		}
		return choice(`{"content":"Well, well, well, well"}`, "stop")
	}
	withModel(t, script, func(t *testing.T, f *fixture) {
		for range 2 {
			_, _ = f.ask(game.Maitre)
			_, _ = f.bake(question("Bake."))
		}
		_, asked := f.ask(game.Maitre)
		if baked, err := f.bake(question("Bake.")); asked != nil || !slices.Equal(baked, []int{2}) || len(f.Adaptations()) != 2 {
			t.Errorf("%v, %v, baked %v with %q", asked, err, baked, f.Adaptations())
		}
	})
}

func TestWordsAreAnAnswerFromAServerThatCallsTools(t *testing.T) {
	script := llmtest.Sequence(llmtest.Call("bake", `{"count":1}`), llmtest.Say(`I could send {"count":3}, but not today.`))
	withModel(t, script, func(t *testing.T, f *fixture) {
		_, _ = f.bake(question("Bake."))
		_, _ = f.bake(question("Bake."))
		if baked, err := f.bake(question("Bake.")); baked != nil || err != nil || len(f.server.Requests()) != 3 {
			t.Errorf("%v, baked %v", err, baked)
		}
	})
}

func TestAnAnswerThatTheServerLosesIsAskedForPlainly(t *testing.T) {
	for _, lost := range []llmtest.Reply{
		choice(`{"content":"","tool_calls":[]}`, "tool_calls"),
		choice(`{"content":null,"reasoning":"I should answer now."}`, "stop"),
		{Body: `{"choices":[{"index":0,"finish_reason":"MALFORMED_FUNCTION_CALL"}]}`},
		llmtest.Say("<tool_call>bake\n<arg_key>count</arg_key><arg_value>2</arg_value></tool_call>"),
		llmtest.Say(`<invoke name="bake"><parameter name="count">2</parameter></invoke>`),
		llmtest.Say(`[bake(count=2)]`),
		llmtest.Say("<tool_call><function=bake>\n<parameter=count>\n2\n</parameter>\n</function></tool_call>"),
		choice(`{"content":"","reasoning":"<tool_call>{\"name\":\"bake\",\"arguments\":{\"count\":1}}</tool_call>"}`, "stop"),
	} {
		script := func(r llmtest.Request) llmtest.Reply {
			switch {
			case len(r.Tools) > 0:
				return lost
			case strings.Contains(r.Body, `"json_object"`):
				return choice(`{"content":" "}`, "stop")
			}
			return llmtest.Say(`{"count":2}`)
		}
		withModel(t, script, func(t *testing.T, f *fixture) {
			for range 3 {
				baked, err := f.bake(question("Bake."))
				if _, asked := f.ask(game.Maitre); asked != nil || !slices.Equal(baked, []int{2}) {
					t.Fatalf("%v: %v, %v, baked %v", lost, err, asked, baked)
				}
			}
			if len(f.Adaptations()) != 2 {
				t.Errorf("%v: remembered %q", lost, f.Adaptations())
			}
		})
	}
}

func TestAServerThatOnlyStreamsIsReadWhole(t *testing.T) {
	stream := func(deltas ...string) (reply llmtest.Reply) {
		for _, delta := range deltas {
			reply.Body += `data: {"choices":[{"delta":` + delta + `,"finish_reason":null}]}` + "\n\n"
		}
		reply.Body += `data: {"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":3}}` + "\n\ndata: [DONE]\n\n"
		return reply
	}
	script := func(r llmtest.Request) llmtest.Reply {
		switch {
		case !strings.Contains(r.Body, `"stream":true`):
			return refuse(400, "parameter.enable_thinking must be set to false for non-streaming calls")
		case r.JSON:
			return stream(`{"role":"assistant","content":null,"reasoning_content":"hm"}`, `{"content":"{\"dish\":"}`, `{"content":"\"soup\"}"}`, `{}`)
		}
		return stream(`{"tool_calls":[{"index":0,"id":"c1","function":{"name":"bake","arguments":""}}]}`,
			`{"tool_calls":[{"index":0,"function":{"arguments":"{\"count\":"}}]}`, `{"tool_calls":[{"index":0,"function":{"name":null,"arguments":"2}"}}]}`)
	}
	withModel(t, script, func(t *testing.T, f *fixture) {
		dish, asked := f.ask(game.Maitre)
		if baked, err := f.bake(question("Bake.")); dish != "soup" || !slices.Equal(baked, []int{2}) || len(f.server.Requests()) != 4 {
			t.Errorf("%q, %v; baked %v, %v", dish, asked, baked, err)
		}
	})
}
