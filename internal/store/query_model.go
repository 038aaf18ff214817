package store

import (
	"context"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// LastModelTurn is the latest turn in which an agent, or any for "", asked the
// model. It is 0 if there is none.
func (q Query) LastModelTurn(ctx context.Context, agent game.Agent) (int, error) {
	sel := q.rowsOf("model_calls")
	if agent != "" {
		sel.where("agent =", string(agent))
	}
	return selectOne(ctx, q.s, itself[int], sel.selecting("COALESCE(MAX(turn_id), 0)"), sel.args...)
}

// ModelCalls returns a turn's requests to the model, in the order they were made.
func (q Query) ModelCalls(ctx context.Context, turn int) ([]record.ModelCall, error) {
	const columns = "match_id, turn_id, phase, created_at, agent, prompt, reply, tool_calls, prompt_tokens, completion_tokens, took_us * 1000, error"
	sel := q.rowsOf("model_calls").inTurn(turn)
	return selectAll(ctx, q.s, func(c *record.ModelCall) []any {
		return []any{&c.Match, &c.Turn, &c.Phase, asTime(&c.At), &c.Agent, &c.Prompt, &c.Reply, asJSON(&c.ToolCalls),
			&c.PromptTokens, &c.CompletionTokens, &c.Took, &c.Error}
	}, sel.selecting(columns)+" ORDER BY created_at, id", sel.args...)
}

// ModelSteps returns the steps that came from the model, or stood in for it, in
// a turn and its neighbours: an answer can come after its turn has ended.
func (q Query) ModelSteps(ctx context.Context, turn int) ([]record.Step, error) {
	return q.steps(ctx, q.rowsOf("steps").where("turn_id >=", turn-2).where("turn_id <=", turn+2).only("source IN ('model', 'fallback')"))
}
