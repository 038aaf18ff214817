package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

const asker game.Agent = "doctor"

// askModel gives a check a client, and explains a failure. The fix named is
// for a server that answers but cannot do what was asked.
func askModel(settings config.Settings, ability, fix string, ask func(*llm.Client) error) Check {
	if !settings.LLM.Live {
		return skipped("no model is in use, so the agents play by their rules")
	}
	began := time.Now()
	model := llm.New(llm.Options{Settings: config.NewLive(settings)})
	err := ask(model)
	if err == nil {
		changes := cmp.Or(strings.Join(model.Adaptations(), "; "), "the server takes requests as they are")
		return passed("%s %s in %s; %s", settings.LLM.Model, ability, time.Since(began).Round(time.Millisecond), changes)
	}
	var code int
	if status, ok := errors.AsType[*llm.StatusError](err); ok {
		code = status.Code
	}
	switch {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		fix = "correct LLM_API_KEY"
	case code == http.StatusNotFound:
		fix = "correct LLM_MODEL, or LLM_BASE_URL, which usually ends in /v1"
	case code == http.StatusTooManyRequests || code == http.StatusPaymentRequired:
		fix = "the key's quota is spent: wait, or use another LLM_API_KEY"
	case errors.Is(err, llm.ErrCutOff):
		fix = "raise LLM_MAX_TOKENS, or lower LLM_REASONING_EFFORT"
	case errors.Is(err, llm.ErrBudget):
		fix = "raise LLM_TURN_TOKENS"
	case code/100 != 4 && !errors.Is(err, llm.ErrBadReply) && !errors.Is(err, llm.ErrRounds):
		fix = "check that the server is running at LLM_BASE_URL; raise LLM_TIMEOUT if it is slow; or set LLM_MODE=off"
	}
	return failed(err, fix)
}

func checkModelJSON(ctx context.Context, settings config.Settings) Check {
	return askModel(settings, "answered in JSON", "set LLM_MODEL to one that has a JSON mode", func(model *llm.Client) error {
		var reply struct{ Ready bool }
		err := model.JSON(ctx, asker, "You answer in JSON.", `Reply with this JSON object: {"ready": true}`, &reply)
		if err == nil && !reply.Ready {
			return fmt.Errorf("%w: it is not the object asked for", llm.ErrBadReply)
		}
		return err
	})
}

func checkModelTools(ctx context.Context, settings config.Settings) Check {
	const fix = "set LLM_MODEL to one that calls tools, and turn tool calls on in its server"
	return askModel(settings, "called a tool", fix, func(model *llm.Client) error {
		rung := false
		bell := llm.Tool{
			Name: "ring_bell", Description: "Rings the kitchen's bell.", Final: true,
			Schema: game.Schema{Type: "object", Properties: map[string]game.Schema{"times": {Type: "integer"}}, Required: []string{"times"}},
			Run:    func(context.Context, json.RawMessage) (string, error) { rung = true; return "", nil },
		}
		conversation := llm.NewConversation("You act by calling tools.")
		// The second request shows whether the server takes a call back in its
		// history, or else whether the model can call a tool in plain JSON.
		for range 2 {
			conversation.Say("Call ring_bell to ring the bell 2 times.")
			if _, err := model.Converse(ctx, asker, conversation, bell); err != nil {
				return err
			}
		}
		if !rung {
			return fmt.Errorf("%w: it has words where a tool call was asked for", llm.ErrBadReply)
		}
		return nil
	})
}
