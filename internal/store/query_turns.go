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

func (t *Takings) fields() []any {
	return []any{&t.Orders, &t.Served, &t.Failed, &t.Revenue, &t.Costs, &t.Profit}
}

// TurnLine is a finished turn in one line.
type TurnLine struct {
	Turn int `json:"turn"`
	Takings
	Balance int `json:"balance"`
	Rank    int `json:"rank"`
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
	return selectPage(ctx, q.s, q.rowsOf("turn_summary"),
		"orders, dishes_served, dishes_failed, revenue, costs, profit, turn_id, balance, rank", order.sql(),
		func(t *TurnLine) []any { return append(t.fields(), &t.Turn, &t.Balance, &t.Rank) }, paging)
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
	read := func(query string, fields ...any) error {
		_, err := selectAll(ctx, q.s, func(*struct{}) []any { return fields }, query, q.Match.ID)
		return err
	}
	for _, err := range []error{
		read(`SELECT SUM(orders), SUM(dishes_served), SUM(dishes_failed), SUM(revenue), SUM(costs), SUM(profit), COUNT(*)
			FROM turn_summary WHERE match_id = $1 GROUP BY match_id`, append(o.fields(), &o.Turns)...),
		read(`SELECT turn_id, balance, rank FROM turn_summary WHERE match_id = $1 ORDER BY turn_id DESC LIMIT 1`,
			&o.LastTurn, &o.Balance, &o.Rank),
		read(`SELECT turn_id, phase, created_at FROM steps WHERE match_id = $1 ORDER BY turn_id DESC, id DESC LIMIT 1`,
			&o.Turn, &o.Phase, asTime(&o.LastStepAt)),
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
	ModelCalls int `json:"model_calls"`
	Tokens     int `json:"tokens"`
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
	report, err := selectOne(ctx, q.s, func(r *Report) []any { return []any{&r.ModelCalls, &r.Tokens} },
		`SELECT COUNT(*), COALESCE(SUM(prompt_tokens + completion_tokens), 0) FROM model_calls WHERE match_id = $1 AND turn_id = $2`,
		q.Match.ID, summary.Turn)
	if err != nil {
		return Report{}, err
	}
	report.Match, report.Summary = q.Match.ID, summary
	return report, nil
}

func (q Query) explainNoReport(ctx context.Context, turn int) error {
	span, err := selectOne(ctx, q.s, func(span *[2]int) []any { return []any{&span[0], &span[1]} },
		`SELECT MIN(turn_id), MAX(turn_id) FROM turn_summary WHERE match_id = $1 GROUP BY match_id`, q.Match.ID)
	switch {
	case errors.Is(err, ErrNotFound):
		return fmt.Errorf("report %w: no turn of match %s has finished yet", ErrNotFound, q.Match.ID)
	case err != nil:
		return err
	}
	return fmt.Errorf("report on turn %d %w: those of match %s run from turn %d to %d, and turn ids can skip",
		turn, ErrNotFound, q.Match.ID, span[0], span[1])
}
