package live

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Steps are kept by agent, and problems and flagged messages apart, so that a
// busy service cannot push out what the operator most needs to see.
const (
	stepsKept         = 25
	messagesKept      = 25
	announcementsKept = 3
)

// activity is the recent past of one match, in bounded memory.
type activity struct {
	match      string
	agents     map[game.Agent]*agentLog
	profits    profits
	pausedTurn int // the latest that was planned during a pause

	ordinary, flagged, announced []store.Letter
}

type agentLog struct {
	Name     game.Agent      `json:"name"`
	Rules    int             `json:"rules"`
	Model    int             `json:"model"`
	Fallback int             `json:"fallback"`
	Calls    int             `json:"calls"`
	Blocked  int             `json:"blocked"`
	Tokens   int             `json:"tokens"`
	Last     *store.Decision `json:"last,omitempty"`

	done, problems []store.Decision
}

// in returns the activity of a match, and forgets that of any other. The caller holds m.mu.
func (m *Monitor) in(match string) *activity {
	if m.activity.agents == nil || match != m.activity.match && match != "" {
		m.activity = activity{match: match, agents: map[game.Agent]*agentLog{}}
	}
	return &m.activity
}

func (a *activity) agent(agent game.Agent) *agentLog {
	if a.agents[agent] == nil {
		a.agents[agent] = &agentLog{Name: agent}
	}
	return a.agents[agent]
}

func (m *Monitor) observe(r record.Record) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch r := r.(type) {
	case record.Step:
		m.in(r.Match).agent(r.Agent).add(store.NewDecision(r))
		if m.model.stepped(r); r.Action == record.PausedAction {
			m.activity.pausedTurn = r.Turn
		}
	case record.Summary:
		// A match's last summary can come after the next match has begun.
		if a := m.in(cmp.Or(m.activity.match, r.Match)); a.match == r.Match && (r.Summary.Turn != a.pausedTurn || r.Summary.Orders > 0) {
			a.profits = a.profits.with(r.Summary)
		}
	case record.ModelCall:
		m.in(r.Match).agent(r.Agent).Tokens += r.PromptTokens + r.CompletionTokens
		m.model.called(r)
	case record.Service:
		if r.Ticket.State.Closed() && r.Ticket.Source == game.FromRules {
			maitre := m.in(r.Match).agent(game.Maitre)
			maitre.Rules, maitre.Last = maitre.Rules+1, new(orderRead(r.Turn, r.Ticket))
		}
	case record.Message:
		switch a, letter := m.in(r.Match), store.NewLetter(r); {
		case r.Route == record.AnnouncementRoute:
			a.announced = keep(a.announced, letter, announcementsKept)
		case r.Flagged:
			a.flagged = keep(a.flagged, letter, messagesKept)
		default:
			a.ordinary = keep(a.ordinary, letter, messagesKept)
		}
	}
}

// orderRead shows a ticket as the Maitre's step, since an order that the rules read leaves none.
func orderRead(turn int, ticket game.Ticket) store.Decision {
	return store.Decision{
		At: ticket.OrderedAt, Turn: turn, Phase: game.Serving, Agent: game.Maitre, Source: ticket.Source,
		Action: "read_order", Outcome: record.Done, Detail: cmp.Or(ticket.Dish, "not understood"),
	}
}

func (d *agentLog) add(step store.Decision) {
	switch d.Last = &step; step.Source {
	case game.FromRules:
		d.Rules++
	case game.FromModel:
		d.Model++
	case game.FromFallback:
		d.Fallback++
	}
	if step.IsCall {
		d.Calls++
	}
	if step.Outcome == record.Blocked {
		d.Blocked++
	}
	if step.Outcome == record.Done {
		d.done = keep(d.done, step, stepsKept)
	} else {
		d.problems = keep(d.problems, step, stepsKept)
	}
}

// keep appends to a list that holds only its latest items.
func keep[T any](list []T, item T, most int) []T {
	return append(list[max(len(list)+1-most, 0):], item)
}

// Recall reads back what a restart has wiped from memory: the announcements, the
// latest profits, and what each agent last did. What cannot be read stays forgotten.
func (m *Monitor) Recall(ctx context.Context, q store.Query) {
	announcements, _ := q.Announcements(ctx, 0, store.Paging{Limit: announcementsKept})
	finished, _ := q.TurnsBefore(ctx, math.MaxInt32, profitsKept)
	var steps []store.Decision
	for i, line := range finished {
		if report, err := q.Report(ctx, line.Turn); err == nil && line.Orders+line.Costs > 0 { // or else it was paused or missed
			m.observe(record.Summary{Match: q.Match.ID, Summary: report.Summary})
		}
		if i == 0 {
			steps = stepsOf(ctx, q, line.Turn)
		}
	}
	steps = append(steps, stepsOf(ctx, q, m.sources.Board.Moment().Turn)...)

	m.mu.Lock()
	defer m.mu.Unlock()
	a := m.in(cmp.Or(m.activity.match, q.Match.ID))
	if a.match != q.Match.ID {
		return
	}
	for _, letter := range announcements.Items {
		known := slices.ContainsFunc(a.announced, func(l store.Letter) bool { return l.Turn == letter.Turn && l.Text == letter.Text })
		if !known && len(a.announced) < announcementsKept {
			a.announced = slices.Insert(a.announced, 0, letter)
		}
	}
	for _, step := range steps {
		if agent := a.agent(step.Agent); agent.Last == nil || !step.At.Before(agent.Last.At) {
			agent.Last = &step
		}
	}
}

// stepsOf is a turn's steps, with the orders read and the dishes served that Steps leaves out.
func stepsOf(ctx context.Context, q store.Query, turn int) (all []store.Decision) {
	steps, _ := q.Steps(ctx, turn)
	served, _ := q.StepsOf(ctx, turn, string(game.ToolServeDish))
	tickets, _ := q.Tickets(ctx, turn)
	for _, step := range slices.Concat(steps, served) {
		all = append(all, store.NewDecision(step))
	}
	for _, ticket := range tickets {
		all = append(all, orderRead(turn, ticket))
	}
	return all
}
