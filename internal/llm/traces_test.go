package llm_test

import (
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/otlptest"
)

func TestASpanSaysOnlyWhatTheServerSaid(t *testing.T) {
	collector := otlptest.New(t)
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL)
	stop := tracing.Start(tracing.Options{Redact: strings.TrimSpace, Log: zap.NewNop()})
	cases := map[game.Agent]struct {
		reply llmtest.Reply
		want  string // error.type, finish reasons, model and input tokens
	}{
		game.Chef:      {llmtest.Reply{Body: `{"model":"other","usage":{"prompt_tokens":9},"choices":[{"message":{"content":"{}"},"finish_reason":"eos"}]}`}, `|eos|other|9`},
		game.Maitre:    {choice(`{"content":"{"}`, "length"), `bad_reply|length||`},
		game.PR:        {llmtest.Fail(401), `401|||`},
		game.Evaluator: {llmtest.Hang(), `timeout|||`},
	}
	for agent, test := range cases {
		settings := config.Defaults()
		settings.LLM = llmtest.New(llmtest.Sequence(test.reply)).Start(t)
		if test.reply.Delay > 0 {
			settings.LLM.Timeout = 100 * time.Millisecond
		}
		_ = llm.New(llm.Options{Settings: config.NewLive(settings)}).JSON(t.Context(), agent, "JSON", "?", new(struct{}))
	}
	stop()

	for _, span := range collector.Spans() {
		has := span.Attributes
		got := strings.Join([]string{has["error.type"], has["gen_ai.response.finish_reasons"], has["gen_ai.response.model"], has["gen_ai.usage.input_tokens"]}, "|")
		if agent := game.Agent(has["gen_ai.agent.name"]); got != cases[agent].want || has["gen_ai.request.temperature"] != "1" {
			t.Errorf("%s has %s in %v", agent, got, has)
		}
	}
	if len(collector.Spans()) != len(cases) {
		t.Errorf("%d spans", len(collector.Spans()))
	}
}
