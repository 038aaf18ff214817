package live

import (
	"cmp"
	"slices"
	"sync"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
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

// activity is the recent past of the current match, in bounded memory.
type activity struct {
	mu     sync.Mutex
	model  modelUse
	match  string
	agents map[game.Agent]*agentLog

	profits    profits
	pausedTurn int // the latest that was planned during a pause

	ordinary, flagged, announced []store.Letter
}

type agentLog struct {
	tally    agentTally
	done     []store.Decision
	problems []store.Decision
}

type agentTally struct {
	Name     game.Agent `json:"name"`
	Rules    int        `json:"rules"`
	Model    int        `json:"model"`
	Fallback int        `json:"fallback"`
	Calls    int        `json:"calls"`
	Blocked  int        `json:"blocked"`
	Tokens   int        `json:"tokens"`

	Last *store.Decision `json:"last,omitempty"`
}

func (a *activity) observe(r record.Record) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch r := r.(type) {
	case record.Step:
		a.enter(r.Match)
		a.agent(r.Agent).add(store.NewDecision(r))
		a.model.stepped(r)
		if r.Action == record.PausedAction {
			a.pausedTurn = r.Turn
		}
	case record.Summary:
		if a.match == "" {
			a.enter(r.Match)
		}
		if r.Match == a.match && (r.Summary.Turn != a.pausedTurn || r.Summary.Orders > 0) {
			a.profits = a.profits.with(store.NewTurnLine(r.Summary))
		}
	case record.ModelCall:
		a.enter(r.Match)
		a.agent(r.Agent).tally.Tokens += r.PromptTokens + r.CompletionTokens
		a.model.called(r)
	case record.Service:
		// An order that the rules read leaves a ticket, and no step.
		if r.Ticket.State.Closed() && r.Ticket.Source == game.FromRules {
			a.enter(r.Match)
			maitre := &a.agent(game.Maitre).tally
			maitre.Rules, maitre.Last = maitre.Rules+1, new(orderRead(r.Turn, r.Ticket))
		}
	case record.Message:
		a.enter(r.Match)
		switch letter := store.NewLetter(r); {
		case r.Route == record.AnnouncementRoute:
			a.announced = keep(a.announced, letter, announcementsKept)
		case r.Flagged:
			a.flagged = keep(a.flagged, letter, messagesKept)
		default:
			a.ordinary = keep(a.ordinary, letter, messagesKept)
		}
	}
}

// enter forgets the last match when a record of another comes.
func (a *activity) enter(match string) {
	if a.agents == nil || match != a.match && match != "" {
		a.match, a.agents, a.ordinary, a.flagged, a.announced = match, map[game.Agent]*agentLog{}, nil, nil, nil
		a.profits, a.pausedTurn = nil, 0
	}
}

func (a *activity) agent(agent game.Agent) *agentLog {
	if a.agents[agent] == nil {
		a.agents[agent] = &agentLog{}
	}
	return a.agents[agent]
}

// orderRead shows a ticket as the Maitre's step.
func orderRead(turn int, ticket game.Ticket) store.Decision {
	return store.Decision{
		At: ticket.OrderedAt, Turn: turn, Phase: game.Serving, Agent: game.Maitre, Source: ticket.Source,
		Action: "read_order", Outcome: record.Done, Detail: cmp.Or(ticket.Dish, "not understood"),
	}
}

func (d *agentLog) add(step store.Decision) {
	d.tally.Last = &step
	switch step.Source {
	case game.FromRules:
		d.tally.Rules++
	case game.FromModel:
		d.tally.Model++
	case game.FromFallback:
		d.tally.Fallback++
	}
	if step.IsCall {
		d.tally.Calls++
	}
	if step.Outcome == record.Blocked {
		d.tally.Blocked++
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

func (a *activity) modelPart() Part {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.model.part()
}

func (a *activity) profitPart(match string) Part {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.enter(match)
	return a.profits.part()
}

// announcements lists the latest first.
func (a *activity) announcements(match string) []store.Letter {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.enter(match)
	letters := append([]store.Letter{}, a.announced...)
	slices.Reverse(letters)
	return letters
}

// recent is a copy of the activity, latest first.
type recent struct {
	Agents   []agentTally     `json:"agents"`
	Steps    []store.Decision `json:"steps,omitempty"`
	Messages []report.Message `json:"messages,omitempty"`
}

func (a *activity) recent(match string) recent {
	var r recent
	a.mu.Lock()
	a.enter(match)
	for _, agent := range game.Crew {
		d := a.agent(agent)
		d.tally.Name = agent
		r.Agents = append(r.Agents, d.tally)
		r.Steps = append(append(r.Steps, d.done...), d.problems...)
	}
	letters := slices.Concat(a.ordinary, a.flagged, a.announced)
	a.mu.Unlock()

	for _, letter := range letters {
		r.Messages = append(r.Messages, report.NewMessage(letter))
	}
	slices.SortStableFunc(r.Steps, func(a, b store.Decision) int { return b.At.Compare(a.At) })
	slices.SortStableFunc(r.Messages, func(a, b report.Message) int { return b.At.Compare(a.At) })
	return r
}
