package llm

import (
	"context"
	"sync"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// budgetShares caps the agents whose workload strangers decide. Each draws
// only on its own share of a turn's tokens, and the others share the rest.
var budgetShares = map[game.Agent]float64{game.Stagista: 0.3, game.PR: 0.2}

// backlogShare is how much of its agent's share a backlog may use.
const backlogShare = 2.0 / 3

type backlogKey struct{}

// Backlog marks requests that can wait for a later turn. They leave a part of
// their agent's tokens for those that cannot.
func Backlog(ctx context.Context) context.Context { return context.WithValue(ctx, backlogKey{}, true) }

func tokenLimit(ctx context.Context, turnTokens int) float64 {
	if ctx.Value(backlogKey{}) != nil {
		return backlogShare * float64(turnTokens)
	}
	return float64(turnTokens)
}

// budget counts the tokens of the current turn.
type budget struct {
	mu    sync.Mutex
	match string
	turn  int
	spent map[game.Agent]int // by purse
}

// purse names the account that an agent draws on, and its share of the budget.
func purse(agent game.Agent) (game.Agent, float64) {
	if share, ok := budgetShares[agent]; ok {
		return agent, share
	}
	rest := 1.0
	for _, share := range budgetShares {
		rest -= share
	}
	return game.Patron, rest
}

// reserve sets aside a request's estimated tokens, until settle replaces them
// with the true count.
func (b *budget) reserve(now game.Moment, agent game.Agent, estimate int, limit float64) (settle func(used int), err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.spent == nil || now.Match != b.match || now.Turn != b.turn {
		b.match, b.turn, b.spent = now.Match, now.Turn, map[game.Agent]int{}
	}
	account, share := purse(agent)
	spent := b.spent // a reply that comes after its turn settles with that turn
	if float64(spent[account]+estimate) > share*limit {
		return nil, ErrBudget
	}
	spent[account] += estimate
	return func(used int) {
		b.mu.Lock()
		defer b.mu.Unlock()
		spent[account] += used - estimate
	}, nil
}
