package chat_test

import (
	"context"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/operator/chat"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// The scripted server counts three bytes as a token, which is more than a real one does.
func TestAQuestionTakesAtMostEightThousandPromptTokensHoweverLongTheChat(t *testing.T) {
	t.Parallel()
	s, match := storetest.New(t), sample.Small("m1")
	match.Dishes = 287
	match.Write(t, s)
	server := llmtest.New(func(r llmtest.Request) llmtest.Reply {
		if r.AfterTool() {
			return llmtest.Say(strings.Repeat("The turn went much as it was planned. ", 10))
		}
		return llmtest.Call(strings.TrimPrefix(r.Last(), "Please look into the matter with "), `{}`)
	})
	tools := append(toolbox.New(s, "m1"), toolbox.Now(func(context.Context) (live.Status, error) { return live.Status{}, nil }))
	session := chat.New(chat.Options{Settings: config.NewLive(config.Settings{LLM: server.Start(t)}), Tools: tools, Desk: proposals.Remote(nil)})

	for _, tool := range tools {
		asked, tokens := len(server.Requests()), 0
		exchange, err := session.Send(t.Context(), "Please look into the matter with "+tool.Name)
		if err != nil || exchange.Answer == nil || len(exchange.Answer.Queries) != 1 {
			t.Fatalf("%s: %+v, %v", tool.Name, exchange, err)
		}
		for _, request := range server.Requests()[asked:] {
			tokens += request.PromptTokens
		}
		if t.Log(tool.Name, tokens); tokens > 8000 {
			t.Errorf("a question that needs %s took %d prompt tokens", tool.Name, tokens)
		}
	}
}

func TestAnAnswerCarriesItsWarnings(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	sample.Small("m1").Write(t, s)
	for want, script := range map[string]llmtest.Script{
		"The model made no query": llmtest.Sequence(llmtest.Say("All is well.")),
		`Ask again with one of these: 2 for "Luna Rossa", 3 for "Luna Blù".`: llmtest.Sequence(llmtest.Call("menu", `{"restaurant":"luna"}`), llmtest.Say("Which?")),
		"worked out by the model: 7,777":                                     llmtest.Sequence(llmtest.Call("status", `{}`), llmtest.Say("We have 7,777.")),
	} {
		session := chat.New(chat.Options{Settings: config.NewLive(config.Settings{LLM: llmtest.New(script).Start(t)}), Tools: toolbox.New(s, "m1")})
		exchange, err := session.Send(t.Context(), "How are we doing?")
		if err != nil || exchange.Answer == nil || len(exchange.Answer.Warnings) != 1 || !strings.Contains(exchange.Answer.Warnings[0], want) {
			t.Errorf("want %q, got %+v, %v", want, exchange.Answer, err)
		}
	}
}
