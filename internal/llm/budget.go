package llm

import (
	"context"
	"fmt"
	"sync"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Usage counts tokens. An answer from the cache counts as it did at first, so
// that a second run gives the same figures.
type Usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Cached     int `json:"cached_tokens"` // the part of both that came from the cache, and was free
}

// Tokens is the total.
func (u Usage) Tokens() int { return u.Prompt + u.Completion }

// Add returns the sum of two usages.
func (u Usage) Add(other Usage) Usage {
	return Usage{u.Prompt + other.Prompt, u.Completion + other.Completion, u.Cached + other.Cached}
}

// Usage is all that the client has used.
func (c *Client) Usage() Usage {
	c.budget.mu.Lock()
	defer c.budget.mu.Unlock()
	return c.budget.total
}

// Cost is what tokens cost in money, if LLM_INPUT_PRICE or LLM_OUTPUT_PRICE is set.
func Cost(settings config.LLM, promptTokens, completionTokens int) (money float64, priced bool) {
	money = (float64(promptTokens)*settings.InputPrice + float64(completionTokens)*settings.OutputPrice) / 1e6
	return money, settings.InputPrice > 0 || settings.OutputPrice > 0
}

// turnShare names the account that an agent draws on, and its share of a turn's
// tokens. Strangers decide the workload of two agents, so those cannot touch the others' share.
func turnShare(agent game.Agent) (account game.Agent, share float64) {
	switch agent {
	case game.Stagista:
		return agent, 0.3
	case game.PR:
		return agent, 0.2
	default:
		return game.Patron, 0.5
	}
}

// budget counts the tokens of the current turn and match.
type budget struct {
	stored func(ctx context.Context, match string) (int, error)
	log    *zap.Logger

	mu    sync.Mutex
	total Usage
	match *matchSpending
}

type matchSpending struct {
	id       string
	tokens   int
	restored bool // the stored tokens have been counted
	warning  sync.Once
	turn     int
	accounts map[game.Agent]int // of that turn
}

// reserve sets aside a request's estimated tokens, until settle replaces them
// with the true count.
func (b *budget) reserve(ctx context.Context, call record.ModelCall, settings config.LLM) (settle func(Usage), err error) {
	match := b.spending(call.Moment)
	if settings.MatchTokens > 0 {
		if err := b.restore(ctx, match); err != nil {
			return nil, fmt.Errorf("%w: LLM_MATCH_TOKENS is set, and what the match has used cannot be read: %w", ErrUnavailable, err)
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	estimate := estimateTokens(call.Prompt)
	account, share := turnShare(call.Agent)
	accounts := match.accounts // a reply that comes after its turn settles with that turn
	switch {
	case settings.MatchTokens > 0 && match.tokens+estimate > settings.MatchTokens:
		match.warning.Do(func() { b.log.Warn("model_budget_spent", zap.Int("tokens", match.tokens)) })
		return nil, fmt.Errorf("%w for this match (LLM_MATCH_TOKENS)", ErrBudget)
	case float64(accounts[account]+estimate) > share*float64(settings.TurnTokens):
		return nil, fmt.Errorf("%w for this turn (LLM_TURN_TOKENS)", ErrBudget)
	}
	accounts[account] += estimate
	match.tokens += estimate
	return func(used Usage) {
		b.mu.Lock()
		defer b.mu.Unlock()
		accounts[account] += used.Tokens() - estimate
		match.tokens += used.Tokens() - estimate
		b.total = b.total.Add(used)
	}, nil
}

// spending returns the counts for a moment, which start afresh with a new match or turn.
func (b *budget) spending(now game.Moment) *matchSpending {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.match == nil || b.match.id != now.Match {
		b.match = &matchSpending{id: now.Match, restored: b.stored == nil}
	}
	if b.match.accounts == nil || b.match.turn != now.Turn {
		b.match.turn, b.match.accounts = now.Turn, map[game.Agent]int{}
	}
	return b.match
}

// restore counts what earlier processes spent in a match, once.
func (b *budget) restore(ctx context.Context, match *matchSpending) error {
	b.mu.Lock()
	restored := match.restored
	b.mu.Unlock()
	if restored {
		return nil
	}
	stored, err := b.stored(ctx, match.id)
	if err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	match.tokens, match.restored = max(match.tokens, stored), true // what is stored includes this process's requests
	return nil
}
