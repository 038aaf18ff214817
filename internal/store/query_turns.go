package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Takings is what one turn, or many, served and earned.
type Takings struct {
	Orders  int `json:"orders"`
	Served  int `json:"served"`
	Failed  int `json:"failed"`
	Revenue int `json:"revenue"`
	Costs   int `json:"costs"`
	Profit  int `json:"profit"`
}

// columns wraps each name in format, so that a query can sum them.
func (t *Takings) columns(format string) columns {
	all := columns{{"orders", &t.Orders}, {"dishes_served", &t.Served}, {"dishes_failed", &t.Failed}, {"revenue", &t.Revenue}, {"costs", &t.Costs}, {"profit", &t.Profit}}
	for i := range all {
		all[i].name = fmt.Sprintf(format, all[i].name)
	}
	return all
}

// TurnLine is a finished turn in one line.
type TurnLine struct {
	Turn int `json:"turn"`
	Takings
	Balance int `json:"balance"`
	Rank    int `json:"rank"`
}

func (t *TurnLine) columns() columns {
	return append(t.Takings.columns("%s"), columns{{"turn_id", &t.Turn}, {"balance", &t.Balance}, {"rank", &t.Rank}}...)
}

// NewTurnLine takes the headline figures of a summary.
func NewTurnLine(s game.Summary) TurnLine {
	return TurnLine{
		Turn: s.Turn, Balance: s.Balance, Rank: s.Rank,
		Takings: Takings{Orders: s.Orders, Served: s.Served, Failed: s.Failed, Revenue: s.Revenue, Costs: s.Costs, Profit: s.Profit},
	}
}

// TurnOrder is how Turns sorts. The zero value is NewestFirst.
type TurnOrder string

// The orders of turns. Best and worst are by profit.
const (
	NewestFirst TurnOrder = "newest"
	OldestFirst TurnOrder = "oldest"
	BestFirst   TurnOrder = "best"
	WorstFirst  TurnOrder = "worst"
)

func (o TurnOrder) sql() string {
	switch o {
	case OldestFirst:
		return "turn_id"
	case BestFirst:
		return "profit DESC, turn_id"
	case WorstFirst:
		return "profit, turn_id"
	}
	return "turn_id DESC"
}

// Turns lists the finished turns.
func (q Query) Turns(ctx context.Context, order TurnOrder, paging Paging) (Page[TurnLine], error) {
	return selectPage(ctx, q.rowsOf(summaries.name), order.sql(), paging, (*TurnLine).columns, func(t TurnLine) TurnLine { return t })
}

// Overview is how a match stands.
type Overview struct {
	Match     string    `json:"match"`
	TeamID    int       `json:"team_id"`
	StartedAt time.Time `json:"started_at"`

	Turns int `json:"turns"` // finished; the Takings are their sum
	Takings
	// These are as the last finished turn left them.
	LastTurn int `json:"last_finished_turn"`
	Balance  int `json:"balance"`
	Rank     int `json:"rank"`

	// These are of the latest step on record, so they say whether play goes on.
	Turn       int        `json:"latest_turn"`
	Phase      game.Phase `json:"latest_phase"`
	LastStepAt time.Time  `json:"latest_step_at,omitzero"`
}

// Overview sums up the match.
func (q Query) Overview(ctx context.Context) (Overview, error) {
	o := Overview{Match: q.Match.ID, TeamID: q.Match.TeamID, StartedAt: q.Match.StartedAt}
	read := func(sel *selection, into columns) error {
		_, err := selectAll(ctx, sel, func(*struct{}) columns { return into })
		return err
	}
	for _, err := range []error{
		read(q.rowsOf(summaries.name).then("GROUP BY match_id"), append(o.columns("SUM(%s)"), columns{{"COUNT(*)", &o.Turns}}...)),
		read(q.rowsOf(summaries.name).then("ORDER BY turn_id DESC LIMIT 1"), columns{{"turn_id", &o.LastTurn}, {"balance", &o.Balance}, {"rank", &o.Rank}}),
		read(q.rowsOf(steps.name).then("ORDER BY turn_id DESC, id DESC LIMIT 1"), columns{{"turn_id", &o.Turn}, {"phase", &o.Phase}, {"created_at", asTime(&o.LastStepAt)}}),
	} {
		if err != nil {
			return Overview{}, err
		}
	}
	return o, nil
}

// Report is the Evaluator's account of a turn, with what the model used in it.
type Report struct {
	Match string `json:"match"`
	game.Summary
	ModelUse
}

// ModelUse is what the model was asked in a turn or a match.
type ModelUse struct {
	ModelCalls   int `json:"model_calls"`
	Tokens       int `json:"tokens"`
	PromptTokens int `json:"prompt_tokens"` // the part of Tokens that was sent
	// ModelCost is in the money of LLM_INPUT_PRICE and LLM_OUTPUT_PRICE. It is nil without them.
	ModelCost *float64 `json:"model_cost,omitempty"`
}

// ModelUse adds up a turn's requests to the model, or the whole match's for turn 0.
func (q Query) ModelUse(ctx context.Context, turn int) (ModelUse, error) {
	use, err := selectOne(ctx, q.rowsOf(modelCalls.name).inTurn(turn), func(u *ModelUse) columns {
		return columns{
			{"COUNT(*)", &u.ModelCalls}, {"COALESCE(SUM(prompt_tokens + completion_tokens), 0)", &u.Tokens}, {"COALESCE(SUM(prompt_tokens), 0)", &u.PromptTokens},
		}
	})
	use.ModelCost = q.Cost(use.PromptTokens, use.Tokens-use.PromptTokens)
	return use, err
}

// Cost is what tokens cost by the query's prices, or nil if it has none.
func (q Query) Cost(promptTokens, completionTokens int) *float64 {
	if q.TokenPrice == nil {
		return nil
	}
	if money, priced := q.TokenPrice(promptTokens, completionTokens); priced {
		return &money
	}
	return nil
}

// Report returns the account of a turn, or of the last finished one when turn
// is 0. If there is none, its ErrNotFound says which turns have one.
func (q Query) Report(ctx context.Context, turn int) (Report, error) {
	summary, err := q.s.Summary(ctx, q.Match.ID, turn)
	if errors.Is(err, ErrNotFound) {
		err = q.explainNoReport(ctx, turn)
	}
	if err != nil {
		return Report{}, err
	}
	use, err := q.ModelUse(ctx, summary.Turn)
	return Report{Match: q.Match.ID, Summary: summary, ModelUse: use}, err
}

func (q Query) explainNoReport(ctx context.Context, turn int) error {
	span, err := selectOne(ctx, q.rowsOf(summaries.name).then("GROUP BY match_id"), func(span *[2]int) columns {
		return columns{{"MIN(turn_id)", &span[0]}, {"MAX(turn_id)", &span[1]}}
	})
	switch {
	case errors.Is(err, ErrNotFound):
		return fmt.Errorf("report %w: no turn of match %s has finished yet", ErrNotFound, q.Match.ID)
	case err != nil:
		return err
	}
	return fmt.Errorf("report on turn %d %w: those of match %s run from turn %d to %d, and turn ids can skip",
		turn, ErrNotFound, q.Match.ID, span[0], span[1])
}
