package report_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// talkativeTurn stores a turn in which two orders are read at the same time.
func talkativeTurn(t *testing.T) store.Query {
	at := func(second float64) time.Time {
		return time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC).Add(time.Duration(second * float64(time.Second)))
	}
	moment := game.Moment{Match: "m1", Turn: 4, Phase: game.Serving}
	call := func(agent game.Agent, from, to float64, asked, reply, tools, failure string) record.Record {
		return record.ModelCall{Moment: moment, At: at(from), Took: at(to).Sub(at(from)), Agent: agent, Prompt: "[system]\nsoul\n[user]\n" + asked + "\n",
			Reply: reply, ToolCalls: []byte(tools), Error: failure, PromptTokens: 100, CompletionTokens: 10}
	}
	step := func(agent game.Agent, second float64, action string, source game.Source) record.Record {
		return record.Step{Moment: moment, At: at(second), Agent: agent, Action: action, Source: source, Outcome: record.Done}
	}
	s := storetest.New(t)
	err := s.Write(t.Context(),
		call(game.Chef, 0, 1, "analyse", "fine\x1b[2J\nREQUEST 9", "", ""), step(game.Chef, 1.1, "analysis", game.FromModel),
		call(game.Chef, 10, 12, "analyse\n[user]\nreview", "", `[{"function":{"name":"save_menu","arguments":"{\"drop\":[]}"}}]`, ""),
		step(game.Chef, 12.1, "menu_review", game.FromFallback),
		call(game.Maitre, 20, 24, "soup?", "?", "", ""),
		call(game.Maitre, 21, 22, "bread?", "", "", "500"), call(game.Maitre, 22.5, 23, "bread?", "Pane", "", ""),
		step(game.Maitre, 23.1, "read_order", game.FromModel), step(game.Maitre, 24.1, "read_order", game.FromFallback),
		call(game.Stagista, 30, 31, "a biography", "{}", "", ""), step(game.Stagista, 60, "read_news", game.FromFallback))
	if err != nil {
		t.Fatal(err)
	}
	return s.Query(store.Match{ID: "m1"})
}

func TestATraceGroupsRequestsAndSaysWhatWasUsed(t *testing.T) {
	t.Parallel()
	q := talkativeTurn(t)
	trace, err := report.ReadTrace(t.Context(), q, report.TraceFilter{})
	var got []string
	for _, c := range trace.Conversations {
		got = append(got, fmt.Sprint(c.Number, " ", c.Agent, " ", len(c.Requests), c.Tokens, c.TookMs, " ", c.Used))
	}
	want := []string{"1 chef 2 220 3000 partly", "2 maitre 1 110 4000 no", "3 maitre 2 220 1500 yes", "4 stagista 1 110 1000 unknown"}
	if diff := cmp.Diff(want, got); diff != "" || err != nil || trace.Turn != 4 {
		t.Fatal(diff, err, trace.Turn)
	}
	text := trace.Text()
	for _, part := range []string{
		"  | fine\\u001b[2J\n  | REQUEST 9\n", "after what the last one had\n  | [user]\n  | review\n",
		`  | save_menu {"drop":[]}`, "Then menu_review, from the fallback", "100 tokens in, 10 out, 2,000 ms",
	} {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}

	one, err := report.ReadTrace(t.Context(), q, report.TraceFilter{Agent: game.Maitre, Number: 3})
	if err != nil || len(one.Conversations) != 1 || !strings.Contains(one.Text(), "Error\n  | 500") {
		t.Errorf("%v:\n%s", err, one.Text())
	}
	if _, err := report.ReadTrace(t.Context(), q, report.TraceFilter{Number: 5}); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("got %v, want ErrNotFound", err)
	}
	if none, err := report.ReadTrace(t.Context(), q, report.TraceFilter{Agent: game.PR}); err != nil || !strings.Contains(none.Text(), "no such conversation") {
		t.Errorf("%v: %s", err, none.Text())
	}
}

func TestStepsAreFiledUnderTheRivalThatTheyAreAbout(t *testing.T) {
	t.Parallel()
	start, moment := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC), game.Moment{Match: "m1", Turn: 4}
	call := func(text string) record.Record {
		return record.ModelCall{Moment: moment, At: start, Took: time.Second, Agent: game.PR, Prompt: "[user]\nClassify: " + llm.Quote(text)}
	}
	step := func(from, to time.Duration, action, arguments string) record.Record {
		return record.Step{Moment: moment, At: start.Add(from * time.Second), Took: (to - from) * time.Second, Agent: game.PR, Source: game.FromModel,
			Action: action, IsCall: action == "send_message", Arguments: []byte(arguments), Outcome: record.Done}
	}
	const toTwo, toSeven = `{"recipient_id":2,"text":"Salve"}`, `{"recipient_id":7,"text":"Salve"}`
	s := storetest.New(t)
	if err := s.Write(t.Context(), call("Ciao <3"), call("Buonasera"),
		step(1, 1, "message_read", `{"read":"Buonasera","recipient_id":7}`), step(1, 1, "message_read", `{"read":"Ciao <3","recipient_id":2}`),
		step(2, 2, "approval_requested", toTwo), step(2, 2, "approval_requested", toSeven),
		step(2, 41, "send_message", toSeven), step(40, 40, "approval_confirmed", toSeven), step(90, 90, "approval_rejected", toTwo)); err != nil {
		t.Fatal(err)
	}
	trace, err := report.ReadTrace(t.Context(), s.Query(store.Match{ID: "m1"}), report.TraceFilter{})
	var got []string
	for _, c := range trace.Conversations {
		for _, step := range c.Requests[0].Steps {
			got = append(got, fmt.Sprint(c.Number, " ", step.Action))
		}
	}
	want := []string{"1 message_read", "1 approval_requested", "1 approval_rejected", "2 message_read", "2 approval_requested", "2 approval_confirmed", "2 send_message"}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}
