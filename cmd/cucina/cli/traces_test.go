package cli_test

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/otlptest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func TestTheChefsTurnAndEachOrderAreOneTrace(t *testing.T) {
	t.Parallel()
	const modelKey = "sk-not-for-the-collector"
	model := llmtest.New(func(r llmtest.Request) llmtest.Reply {
		if len(r.Tools) > 0 {
			return llmtest.Call(r.Tools[0], "{}")
		}
		return llmtest.Say("Nothing to add.")
	})
	collector := otlptest.New(t)
	e := newEvening(t, "LLM_BASE_URL="+model.Start(t).BaseURL, "LLM_MODEL=scripted", "LLM_API_KEY="+modelKey, "LOG_LEVEL=debug")
	e.holdWaiting.Store(true)
	daemon := startProcess(t, []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL, "OTEL_BSP_SCHEDULE_DELAY=10"}, "--env-file", e.envFile)
	// traces lists the spans of each trace whose root has this name.
	traces := func(root string) map[string][]string {
		found, spans := map[string][]string{}, collector.Spans()
		for _, span := range spans {
			if slices.ContainsFunc(spans, func(s otlptest.Span) bool { return s.Trace == span.Trace && s.Name == root && s.Parent == "" }) {
				found[span.Trace] = append(found[span.Trace], strings.TrimSpace(span.Name+" "+span.Attributes["cucina.source"]))
			}
		}
		return found
	}

	e.Begin()
	eventually(t, "the model has reviewed the menu", func() bool {
		return slices.ContainsFunc(collector.Spans(), func(s otlptest.Span) bool {
			return s.Name == "execute_tool save_menu" && s.Attributes["cucina.source"] == "model"
		})
	})
	e.holdWaiting.Store(false)
	e.openDoors()
	e.order(2)
	eventually(t, "the traces have ended", func() bool { return len(traces("order")) == 2 && len(traces("invoke_agent chef")) == 1 })
	daemon.signal(syscall.SIGTERM)
	daemon.wantExit(0)

	for _, want := range []struct {
		root, logged string
		spans        []string
	}{
		{"order", "order_served", []string{"execute_tool prepare_dish rules", "execute_tool serve_dish rules"}},
		{"invoke_agent chef", "menu_saved", []string{
			"speaking", "closed_bid", "waiting", "chat scripted", "execute_tool closed_bid rules", "execute_tool save_menu rules", "execute_tool save_menu model",
		}},
	} {
		for id, spans := range traces(want.root) {
			if slices.ContainsFunc(want.spans, func(name string) bool { return !slices.Contains(spans, name) }) {
				t.Errorf("the trace of %s has %q", want.root, spans)
			}
			if !slices.ContainsFunc(daemon.logged(want.logged), func(line logLine) bool { return line.Trace == id }) {
				t.Errorf("no %s line has the trace %s", want.logged, id)
			}
		}
	}
	for _, private := range []string{modelKey, rig.Team.Key, "You are the Chef", "Nothing to add"} {
		if strings.Contains(collector.Everything(), private) {
			t.Errorf("%q was exported", private)
		}
	}
}
