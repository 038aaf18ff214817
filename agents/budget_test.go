package agents_test

import (
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func TestKillingTheDaemonDoesNotRefillAMatchsTokens(t *testing.T) {
	t.Parallel()
	// The first answer spends the whole budget.
	model := llmtest.New(llmtest.Sequence(llmtest.Reply{Body: `{"usage":{"prompt_tokens":20000},"choices":[{"message":{"content":"Fine."}}]}`}))
	capped := func(s *config.Settings) { s.LLM.MatchTokens = 20_000 }
	atTheBazaar(t, onlyBuying, rig.Config{Model: model, Database: true, Settings: capped, Arena: server.Config{Turns: 2}}, func(t *testing.T, b bazaar) {
		b.Until(1, game.Serving)
		b.Kill()
		b.Start().AwaitStream()
		b.Until(2, game.Serving)
		warnings, bids := b.Logs.FilterMessage("model_budget_spent").Len(), len(b.Calls(game.ToolClosedBid))
		if len(model.Requests()) != 1 || warnings != 1 || bids != 2 {
			t.Errorf("%d requests, %d warnings and %d bids", len(model.Requests()), warnings, bids)
		}
	})
}
