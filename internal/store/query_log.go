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
func (q Query) Decisions(ctx context.Context, filter DecisionFilter, paging Paging) (_ Page[Decision], err error) {
	sel, order := q.rowsOf(steps.name), "turn_id DESC, id DESC"
	if filter.Turn != 0 || !filter.Problems {
		order = "id"
		if sel, err = q.inTurnOrLatest(ctx, steps.name, filter.Turn); err != nil {
			return Page[Decision]{}, err
		}
	}
	if filter.Problems {
		sel.and("outcome <> 'done'") // word for word the condition of the index steps_gone_wrong
	}
	whereSet(sel, "agent =", filter.Agent)
	whereSet(sel, "source =", filter.Source)
	return selectPage(ctx, sel, order, paging, steps.columns, NewDecision)
}

// ServiceFilter narrows Service. Its zero value is all of the latest turn.
type ServiceFilter struct {
	Turn  int
	State game.TicketState
}

// Service lists a turn's tickets in order of arrival.
func (q Query) Service(ctx context.Context, filter ServiceFilter, paging Paging) (Page[game.Ticket], error) {
	sel, err := q.inTurnOrLatest(ctx, tickets.name, filter.Turn)
	if err != nil {
		return Page[game.Ticket]{}, err
	}
	return selectPage(ctx, whereSet(sel, "state =", filter.State), "number", paging, tickets.columns, ticketOf)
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
	sel := whereSet(q.rowsOf(messages.name).inTurn(filter.Turn), "rival_id =", filter.RivalID)
	return letters(ctx, whereSet(sel, "flagged =", filter.Flagged), paging)
}

func letters(ctx context.Context, sel *selection, paging Paging) (Page[Letter], error) {
	return selectPage(ctx, sel, "turn_id DESC, id DESC", paging, messages.columns, NewLetter)
}
