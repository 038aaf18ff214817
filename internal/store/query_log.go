package store

import (
	"context"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// The most characters of a step's texts that are shown: a whole menu has 15,000.
const (
	maxShownDetail    = 1200
	maxShownArguments = 600
)

// Decision is an agent's step, as the operator sees it.
type Decision struct {
	At        time.Time      `json:"at"`
	Turn      int            `json:"turn"`
	Phase     game.Phase     `json:"phase"`
	Agent     game.Agent     `json:"agent"`
	Source    game.Source    `json:"source"`
	Action    string         `json:"action"`
	IsCall    bool           `json:"is_call"`
	Arguments string         `json:"arguments,omitempty"` // JSON, unless it was cut
	Outcome   record.Outcome `json:"outcome"`
	Detail    string         `json:"detail"`
	TookMs    int64          `json:"took_ms"`
}

// NewDecision shows a step.
func NewDecision(step record.Step) Decision {
	return Decision{
		At: step.At, Turn: step.Turn, Phase: step.Phase, Agent: step.Agent, Source: step.Source,
		Action: step.Action, IsCall: step.IsCall, Outcome: step.Outcome, TookMs: step.Took.Milliseconds(),
		Arguments: Shorten(string(step.Arguments), maxShownArguments), Detail: Shorten(step.Detail, maxShownDetail),
	}
}

// Shorten cuts text after a number of characters, and marks the cut.
func Shorten(text string, characters int) string {
	for i := range text {
		if characters--; characters < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// DecisionFilter narrows Decisions. Its zero value is all of the latest turn.
type DecisionFilter struct {
	Turn   int
	Agent  game.Agent
	Source game.Source
	// Problems keeps what was blocked, refused or failed. Those are few, so with
	// no Turn it searches the whole match, latest first.
	Problems bool
}

// Decisions lists the agents' steps in the order they were taken.
func (q Query) Decisions(ctx context.Context, filter DecisionFilter, paging Paging) (Page[Decision], error) {
	sel, order := q.rowsOf("steps"), "turn_id DESC, id DESC"
	if filter.Turn != 0 || !filter.Problems {
		turn, err := q.turnOrLatest(ctx, filter.Turn, "steps")
		if err != nil {
			return Page[Decision]{}, err
		}
		sel, order = sel.inTurn(turn), "id"
	}
	if filter.Problems {
		sel.only("outcome <> 'done'") // word for word the condition of the index steps_gone_wrong
	}
	if filter.Agent != "" {
		sel.where("agent =", string(filter.Agent))
	}
	if filter.Source != "" {
		sel.where("source =", string(filter.Source))
	}
	page, err := selectPage(ctx, q.s, sel,
		"created_at, turn_id, phase, agent, source, action, is_call, arguments, outcome, detail, took_us / 1000", order,
		func(d *Decision) []any {
			return []any{asTime(&d.At), &d.Turn, &d.Phase, &d.Agent, &d.Source, &d.Action, &d.IsCall, &d.Arguments, &d.Outcome, &d.Detail, &d.TookMs}
		}, paging)
	for i := range page.Items {
		d := &page.Items[i]
		d.Arguments, d.Detail = Shorten(d.Arguments, maxShownArguments), Shorten(d.Detail, maxShownDetail)
	}
	return page, err
}

// ServiceFilter narrows Service. Its zero value is all of the latest turn.
type ServiceFilter struct {
	Turn  int
	State game.TicketState
}

// Service lists a turn's tickets in order of arrival.
func (q Query) Service(ctx context.Context, filter ServiceFilter, paging Paging) (Page[game.Ticket], error) {
	turn, err := q.turnOrLatest(ctx, filter.Turn, "service_log")
	if err != nil {
		return Page[game.Ticket]{}, err
	}
	sel := q.rowsOf("service_log").inTurn(turn)
	if filter.State != "" {
		sel.where("state =", string(filter.State))
	}
	return selectPage(ctx, q.s, sel, ticketColumns, "number", ticketFields, paging)
}

// Letter is a message to or from a rival, as the operator sees it.
type Letter struct {
	At        time.Time `json:"at"`
	Turn      int       `json:"turn"`
	RivalID   int       `json:"rival_id"`
	RivalName string    `json:"rival_name"`
	Outgoing  bool      `json:"outgoing"`
	Text      string    `json:"text"`
	Route     string    `json:"route"`
	Flagged   bool      `json:"flagged"`
}

// NewLetter shows a message.
func NewLetter(m record.Message) Letter {
	return Letter{
		At: m.At, Turn: m.Turn, RivalID: m.RivalID, RivalName: m.RivalName,
		Outgoing: m.Outgoing, Text: m.Text, Route: m.Route, Flagged: m.Flagged,
	}
}

// LetterFilter narrows Letters. Its zero value is all of the match.
type LetterFilter struct {
	Turn    int
	RivalID int
	Flagged bool
}

// Letters lists messages, latest first.
func (q Query) Letters(ctx context.Context, filter LetterFilter, paging Paging) (Page[Letter], error) {
	sel := q.rowsOf("messages")
	if filter.Turn != 0 {
		sel.inTurn(filter.Turn)
	}
	if filter.RivalID != 0 {
		sel.where("rival_id =", filter.RivalID)
	}
	if filter.Flagged {
		sel.only("flagged")
	}
	return q.letters(ctx, sel, paging)
}

func (q Query) letters(ctx context.Context, sel *selection, paging Paging) (Page[Letter], error) {
	return selectPage(ctx, q.s, sel, "created_at, turn_id, rival_id, rival_name, outgoing, text, route, flagged", "turn_id DESC, id DESC",
		func(l *Letter) []any {
			return []any{asTime(&l.At), &l.Turn, &l.RivalID, &l.RivalName, &l.Outgoing, &l.Text, &l.Route, &l.Flagged}
		}, paging)
}
