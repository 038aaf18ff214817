package llm_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

func TestAzuresAddressesAreUsedAsItsReferenceGivesThem(t *testing.T) {
	const version = "?api-version=2024-10-21"
	for given, want := range map[string]string{
		"":                          "api-key /openai/deployments/gpt-oss-120b",
		"/openai/deployments/night": "api-key /openai/deployments/night",
		"/openai/v1":                "Authorization /openai/v1",
	} {
		withModel(t, llmtest.Sequence(soup), func(t *testing.T, f *fixture) {
			var got []string
			base := f.network.Serve("azure", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				for _, header := range []string{"api-key", "Authorization"} {
					if strings.HasSuffix(r.Header.Get(header), "sk-scripted-model") {
						got = append(got, header, r.URL.RequestURI())
					}
				}
				f.server.ServeHTTP(w, r)
			}))
			f.set(func(s *config.LLM) { s.BaseURL = base + given + version })
			if _, err := f.ask(game.Chef); err != nil || strings.Join(got, " ") != want+"/chat/completions"+version {
				t.Errorf("%q: %v, asked with %q", given, err, got)
			}
		})
	}
}

func TestARedirectWithinTheOriginIsFollowed(t *testing.T) {
	withModel(t, llmtest.Sequence(soup), func(t *testing.T, f *fixture) {
		routes := http.NewServeMux()
		routes.Handle("/v1/", http.RedirectHandler("/v2/chat/completions", http.StatusPermanentRedirect))
		routes.Handle("/v2/", f.server)
		f.serve("moved", routes)
		if dish, err := f.ask(game.Chef); dish != "soup" || f.server.Requests()[0].Header.Get("Authorization") == "" {
			t.Error(err)
		}
	})
}

func TestAKeyEchoedInAnAnswerIsMasked(t *testing.T) {
	for _, echo := range []string{`sk-a/b+cdef`, `sk-a\/b+cdef`, `sk-a/b\u002Bcdef`, `\u0073k-a\\/b+cdef`} {
		reply := llmtest.Reply{Body: strings.ReplaceAll(
			`{"model":"KEY","choices":[{"message":{"content":"{\"dish\":\"KEY\"}","reasoning":"KEY","tool_calls":[{"id":"KEY","function":{"name":"bake","arguments":"KEY"}}]}}]}`,
			"KEY", echo)}
		withModel(t, llmtest.Sequence(reply), func(t *testing.T, f *fixture) {
			f.set(func(s *config.LLM) { s.APIKey = "sk-a/b+cdef" })
			dish, err := f.ask(game.Maitre)
			_, _ = f.bake(question("Bake."))
			said := fmt.Sprintf("%s %s", recorded[record.ModelCall](f)[0].ToolCalls, f.server.Requests()[2].Body) + fmt.Sprint(recorded[record.ModelCall](f))
			if dish != "***" || strings.Contains(said, "cdef") {
				t.Errorf("%s: %q, %v in %s", echo, dish, err, said)
			}
		})
	}
}

func TestAPlaceholderKeyDoesNotSpoilAnAnswer(t *testing.T) {
	withModel(t, llmtest.Sequence(llmtest.Say(`{"dish":"none"}`)), func(t *testing.T, f *fixture) {
		f.set(func(s *config.LLM) { s.APIKey = "none" })
		if dish, err := f.ask(game.Maitre); dish != "none" {
			t.Errorf("%q, %v", dish, err)
		}
	})
}
