package tracing_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	openai "github.com/sashabaranov/go-openai"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
	"github.com/brigata-di-cucina/cucina/internal/testkit/otlptest"
)

const (
	endpoint = "OTEL_EXPORTER_OTLP_ENDPOINT="
	content  = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT="
	key      = "sk-the-model-key"
)

// start starts tracing with no OTEL_ variables but those given.
func start(t *testing.T, variables ...string) (stop func(), logs *observer.ObservedLogs) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OTEL_") {
			t.Setenv(name, "")
		}
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	core, logs := observer.New(zap.InfoLevel)
	stop = tracing.Start(tracing.Options{Version: "1.2", TeamID: 5, Redact: strings.NewReplacer(key, "***").Replace, Log: zap.New(core)})
	t.Cleanup(stop)
	return stop, logs
}

var (
	question = []openai.ChatCompletionMessage{{Role: "user", Content: "the secret sauce \xff " + key}}
	answer   = openai.ChatCompletionMessage{Role: "assistant", ToolCalls: []openai.ToolCall{{ID: "c1", Function: openai.FunctionCall{Name: "save_menu", Arguments: `{"dish":"Zuppa"}`}}}}
	menu     = []byte(`{"dish":"Zuppa"}`)
	errEcho  = errors.New("400: cannot read the secret sauce")
	errKey   = errors.New("refused: bad key " + key)
)

// playTurn makes one of each kind of span, and returns its log field.
func playTurn() zap.Field {
	at := game.Moment{Match: "m1", Turn: 3, Phase: game.Speaking}
	_, turn := tracing.Agent(context.Background(), game.Chef, at)
	defer turn.End(nil)
	ctx, phase := tracing.Stage(turn.Within(context.Background()), "speaking")
	defer phase.End(nil)

	request := tracing.ChatRequest{Agent: game.Chef, At: at, BaseURL: "https://me:pw@llm.test/v1?key=hunter2"}
	request.Request.Model, request.Request.Messages = "qwen", question
	_, chat := tracing.Chat(ctx, request)
	chat.EndChat(tracing.ChatReply{FinishReason: "tool_calls", Message: answer, InputTokens: 90, OutputTokens: 7}, nil)
	request.Request.Model = "broken"
	_, chat = tracing.Chat(ctx, request)
	chat.EndChat(tracing.ChatReply{}, errEcho)
	_, tool := tracing.Tool(ctx, game.Chef, game.FromModel, "save_menu", menu)
	tool.EndTool("", errKey)
	_, order := tracing.Order(ctx, at)
	order.Set("customer", "Ada \xff")
	order.End(nil)
	return tracing.Field(ctx)
}

func exportTurn(t *testing.T, variables ...string) (spans map[string]otlptest.Span, everything string, field zap.Field) {
	collector := otlptest.New(t)
	stop, _ := start(t, append(variables, endpoint+collector.URL)...)
	field = playTurn()
	stop()
	spans = map[string]otlptest.Span{}
	for _, span := range collector.Spans() {
		spans[span.Name] = span
	}
	if len(spans) != 6 {
		t.Fatalf("exported: %v", spans)
	}
	return spans, collector.Everything(), field
}

func wantAttributes(t *testing.T, span otlptest.Span, want map[string]string) {
	t.Helper()
	for name, value := range want {
		if span.Attributes[name] != value {
			t.Errorf("%s has %s = %q, want %q", span.Name, name, span.Attributes[name], value)
		}
	}
}

func wantAbsent(t *testing.T, text string, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		if strings.Contains(text, secret) {
			t.Errorf("%q got out", secret)
		}
	}
}

func TestATurnIsOneTraceInTheGenAIConventions(t *testing.T) {
	spans, everything, field := exportTurn(t, "OTEL_SERVICE_NAME=trattoria")

	turn := spans["invoke_agent chef"]
	for child, parent := range map[string]string{"speaking": turn.Name, "chat qwen": "speaking", "execute_tool save_menu": "speaking"} {
		if spans[child].Parent != spans[parent].ID || spans[child].Trace != turn.Trace {
			t.Errorf("%s is not within %s", child, parent)
		}
	}
	if field.Key != "trace_id" || field.String != turn.Trace || spans["order"].Trace == turn.Trace {
		t.Errorf("the log has %v, the turn is %s and the order %s", field, turn.Trace, spans["order"].Trace)
	}
	wantAttributes(t, spans["chat qwen"], map[string]string{
		"service.name": "trattoria", "service.version": "1.2", "cucina.team_id": "5", "cucina.turn": "3",
		"gen_ai.operation.name": "chat", "gen_ai.request.model": "qwen", "gen_ai.agent.name": "chef",
		"gen_ai.usage.input_tokens": "90", "gen_ai.usage.output_tokens": "7", "server.address": "llm.test", "server.port": "443",
	})
	wantAttributes(t, spans["chat broken"], map[string]string{"error.type": "_OTHER"})
	if got := spans["execute_tool save_menu"].Error; got != "refused: bad key ***" {
		t.Errorf("the tool's error is %q", got)
	}
	wantAbsent(t, everything, "secret sauce", "Zuppa", key, "hunter2", "me:pw")
}

func TestPromptsAreExportedOnRequestAndKeysNever(t *testing.T) {
	spans, everything, _ := exportTurn(t, content+"True")

	wantAttributes(t, spans["chat qwen"], map[string]string{
		"service.name":           "cucina",
		"gen_ai.input.messages":  `[{"role":"user","parts":[{"type":"text","content":"the secret sauce ` + "\uFFFD" + ` ***"}]}]`,
		"gen_ai.output.messages": `[{"role":"assistant","parts":[{"type":"tool_call","id":"c1","name":"save_menu","arguments":"{\"dish\":\"Zuppa\"}"}],"finish_reason":"tool_call"}]`,
	})
	wantAttributes(t, spans["execute_tool save_menu"], map[string]string{"gen_ai.tool.call.arguments": string(menu)})
	wantAbsent(t, everything, key, "hunter2")
}

func TestTracingIsOffAndFreeUnlessAskedFor(t *testing.T) {
	url := otlptest.New(t).URL
	for _, c := range []struct{ variables, warning string }{
		{"", ""},
		{endpoint + url + " OTEL_SDK_DISABLED=TRUE", ""},
		{endpoint + url + " OTEL_TRACES_EXPORTER=none", ""},
		{endpoint + url + " OTEL_TRACES_EXPORTER=zipkin", "only otlp"},
		{endpoint + url + " OTEL_EXPORTER_OTLP_PROTOCOL=grpc", "http/protobuf"},
		{endpoint + "localhost:4318", "such as http://localhost:4318"},
	} {
		_, logs := start(t, strings.Fields(c.variables)...)
		if allocations := testing.AllocsPerRun(10, func() { playTurn() }); allocations != 0 || playTurn() != zap.Skip() {
			t.Errorf("%s: %v allocations, and the log field %v", c.variables, allocations, playTurn())
		}
		if said := fmt.Sprint(logs.All()); (logs.Len() > 0) != (c.warning != "") || !strings.Contains(said, c.warning) {
			t.Errorf("%s: the log has %s", c.variables, said)
		}
	}
}

func TestACollectorThatHangsHoldsUpNeitherPlayNorTheExit(t *testing.T) {
	asked, done := make(chan struct{}, 1), make(chan struct{})
	collector := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		asked <- struct{}{}
		<-done
	}))
	defer collector.Close()
	defer close(done)
	stop, _ := start(t, endpoint+collector.URL, "OTEL_BSP_SCHEDULE_DELAY=1", "OTEL_BSP_MAX_QUEUE_SIZE=8",
		"OTEL_EXPORTER_OTLP_TIMEOUT=3600000", "OTEL_BSP_EXPORT_TIMEOUT=3600000")

	// The export has an hour to hang for, so any wait for it would never end.
	playTurn()
	<-asked
	for range 20 {
		playTurn()
	}
	stop()
}

func TestAnOutageIsLoggedOnceWithoutTheCollectorsKey(t *testing.T) {
	refusals := make(chan struct{}, 1000)
	collector := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		http.Error(w, "unknown key "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		refusals <- struct{}{}
	}))
	defer collector.Close()
	stop, logs := start(t, endpoint+collector.URL, "OTEL_BSP_SCHEDULE_DELAY=1", "OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer%20collector-key")

	for range 3 {
		playTurn()
		select {
		case <-refusals:
		case <-time.After(time.Minute):
			t.Fatal("nothing was exported")
		}
	}
	stop()

	said := fmt.Sprint(logs.FilterMessage("traces_not_exported").All())
	if strings.Count(said, "unknown key Bearer ***") != 1 {
		t.Errorf("the log has %s", said)
	}
}
