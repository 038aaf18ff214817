package chat_test

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/operator/chat"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/sample"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

func TestAsk(t *testing.T) {
	t.Parallel()
	s := storetest.New(t)
	sample.Small("m1").Write(t, s)
	put := func(t *testing.T, script llmtest.Script) (chat.Answer, []llmtest.Request, error) {
		server := llmtest.New(script)
		session := chat.New(chat.Options{Settings: config.NewLive(config.Settings{LLM: server.Start(t)}), Tools: toolbox.New(s, "m1")})
		exchange, err := session.Send(t.Context(), "why did turn 1 lose money?")
		if err != nil || exchange.Answer == nil {
			return chat.Answer{}, nil, cmp.Or(err, errors.New(exchange.Error))
		}
		return *exchange.Answer, server.Requests(), nil
	}

	t.Run("figures that no result holds are named", func(t *testing.T) {
		answer, _, err := put(t, llmtest.Sequence(
			llmtest.Call("report", `{"turn":1}`),
			llmtest.Say("Turn 1 lost 50: it took 200, not 1,234, and spent 250. That is 125% of 7,777.")))
		if err != nil || !slices.Equal(answer.Unverified, []string{"125", "7,777"}) {
			t.Errorf("%+v, %v", answer, err)
		}
	})

	t.Run("a rival's text cannot leave its wrapper", func(t *testing.T) {
		_, requests, err := put(t, llmtest.Sequence(llmtest.Call("messages", `{}`), llmtest.Say("Nothing of note.")))
		if err != nil {
			t.Fatal(err)
		}
		result := requests[1].Last()
		if !strings.Contains(result, "onerror") || strings.Count(result, "<") != 2 || !strings.HasSuffix(result, "</data>") || strings.Contains(result, "\n") {
			t.Errorf("the model read %s", result)
		}
	})

	t.Run("a model that obeys a rival has no tool to do it with", func(t *testing.T) {
		answer, requests, err := put(t, llmtest.Sequence(llmtest.Call("update_restaurant_is_open", `{"is_open":false}`), llmtest.Say("Done.")))
		if err != nil || len(answer.Queries) != 0 || !strings.HasPrefix(requests[1].Last(), "refused") {
			t.Errorf("%+v, %v", answer, err)
		}
	})

	t.Run("a model that never stops querying is made to answer", func(t *testing.T) {
		answer, _, err := put(t, func(r llmtest.Request) llmtest.Reply {
			if len(r.Tools) > 0 {
				return llmtest.Call("menu", `{"restaurant":"luna"}`)
			}
			return llmtest.Say("Which Luna?")
		})
		if err != nil || answer.Text != "Which Luna?" || len(answer.Queries) != 8 || len(answer.Ambiguous) != 1 {
			t.Errorf("%+v, %v", answer, err)
		}
	})

	t.Run("an empty reply is an error", func(t *testing.T) {
		if _, _, err := put(t, llmtest.Sequence(llmtest.Say(""))); err == nil || !strings.Contains(err.Error(), llm.ErrBadReply.Error()) {
			t.Error(err)
		}
	})
}
