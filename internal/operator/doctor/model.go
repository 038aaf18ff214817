package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

const asker game.Agent = "doctor"

// askModel puts a check to each model that an agent uses. The fix named is for a
// server that answers but cannot do what was asked.
func askModel(settings config.Settings, agents []game.Agent, ability, fix string, ask func(*llm.Client) error) Check {
	var results []string
	for _, name := range modelsOf(settings.LLM, agents) {
		settings.LLM.Model, settings.LLM.Models = name, config.Models{}
		began, model := time.Now(), llm.New(llm.Options{Settings: config.NewLive(settings)})
		if err := ask(model); err != nil {
			return failed(fmt.Errorf("%s: %w", name, err), modelFix(err, fix))
		}
		changes := cmp.Or(strings.Join(model.Adaptations(), "; "), "the server takes requests as they are")
		results = append(results, fmt.Sprintf("%s %s in %s; %s", name, ability, time.Since(began).Round(time.Millisecond), changes))
	}
	if len(results) == 0 {
		return skipped("no model is in use for this, so the agents play by their rules")
	}
	return passed("%s", strings.Join(results, ". "))
}

func modelsOf(settings config.LLM, agents []game.Agent) (names []string) {
	for _, agent := range agents {
		if name, on := settings.ModelFor(agent); on && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func modelFix(err error, forInability string) string {
	status, ok := errors.AsType[*llm.StatusError](err)
	if !ok {
		status = &llm.StatusError{}
	}
	switch code := status.Code; {
	case status.BadKey():
		return "correct LLM_API_KEY"
	case code == http.StatusNotFound:
		return "correct LLM_MODEL or the agent's own model, or LLM_BASE_URL, which usually ends in /v1"
	case code == http.StatusTooManyRequests || code == http.StatusPaymentRequired:
		return "the key's quota is spent: wait, or use another LLM_API_KEY"
	case errors.Is(err, llm.ErrCutOff):
		return "raise LLM_MAX_TOKENS, or lower LLM_REASONING_EFFORT"
	case errors.Is(err, llm.ErrBudget):
		return "raise LLM_TURN_TOKENS or LLM_MATCH_TOKENS"
	case code/100 == 4:
		// The client has already tried the request without JSON mode and tools.
		return "mend what the server's message names, in LLM_MODEL, LLM_BASE_URL or the key's account"
	case errors.Is(err, llm.ErrBadReply) || errors.Is(err, llm.ErrRounds):
		return forInability
	}
	return "check that the server is running at LLM_BASE_URL; raise LLM_TIMEOUT if it is slow; or set LLM_MODE=off"
}

func checkModelJSON(ctx context.Context, settings config.Settings) Check {
	agents := []game.Agent{game.Maitre, game.PR, game.Magazzini, game.Evaluator, game.Stagista}
	return askModel(settings, agents, "answered in JSON", "set LLM_MODEL to one that has a JSON mode", func(model *llm.Client) error {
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
	return askModel(settings, []game.Agent{game.Chef, "chat"}, "called a tool", fix, func(model *llm.Client) error {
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
