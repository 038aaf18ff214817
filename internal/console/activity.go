package console

import (
	"slices"
	"sync"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Steps are kept by agent, and problems and flagged messages apart, so that a
// busy service cannot push out what the operator most needs to see.
const (
	stepsKept    = 25
	messagesKept = 25
)

// activity is the recent past of the current match, in bounded memory.
type activity struct {
	mu    sync.Mutex
	model modelUse
	match string
	desks map[game.Agent]*desk

	ordinary, flagged []store.Letter
}

type desk struct {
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
}

type modelUse struct {
	answeredAt time.Time
	failure    string // of the latest call
}

func (a *activity) observe(r record.Record) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch r := r.(type) {
	case record.Step:
		a.enter(r.Match)
		a.desk(r.Agent).add(store.NewDecision(r))
	case record.ModelCall:
		a.enter(r.Match)
		a.desk(r.Agent).tally.Tokens += r.PromptTokens + r.CompletionTokens
		if a.model.failure = r.Error; r.Error == "" {
			a.model.answeredAt = r.At
		}
	case record.Service:
		// An order that the rules read leaves a ticket, and no step.
		if r.Ticket.State.Closed() && r.Ticket.Source == game.FromRules {
			a.enter(r.Match)
			a.desk(game.Maitre).tally.Rules++
		}
	case record.Message:
		a.enter(r.Match)
		if r.Flagged {
			a.flagged = keep(a.flagged, store.NewLetter(r), messagesKept)
		} else {
			a.ordinary = keep(a.ordinary, store.NewLetter(r), messagesKept)
		}
	}
}

// enter forgets the last match when a record of another comes.
func (a *activity) enter(match string) {
	if a.desks == nil || match != a.match && match != "" {
		a.match, a.desks, a.ordinary, a.flagged = match, map[game.Agent]*desk{}, nil, nil
	}
}

func (a *activity) desk(agent game.Agent) *desk {
	if a.desks[agent] == nil {
		a.desks[agent] = &desk{}
	}
	return a.desks[agent]
}

func (d *desk) add(step store.Decision) {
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

func (a *activity) modelUse() modelUse {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.model
}

// recent is a copy of the activity, latest first.
type recent struct {
	Agents   []agentTally     `json:"agents"`
	Steps    []store.Decision `json:"steps,omitempty"`
	Messages []store.Letter   `json:"messages,omitempty"`
}

func (a *activity) recent(match string) recent {
	var r recent
	a.mu.Lock()
	a.enter(match)
	for _, agent := range game.Crew {
		d := a.desk(agent)
		d.tally.Name = agent
		r.Agents = append(r.Agents, d.tally)
		r.Steps = append(append(r.Steps, d.done...), d.problems...)
	}
	r.Messages = slices.Concat(a.ordinary, a.flagged)
	a.mu.Unlock()

	slices.SortStableFunc(r.Steps, func(a, b store.Decision) int { return b.At.Compare(a.At) })
	slices.SortStableFunc(r.Messages, func(a, b store.Letter) int { return b.At.Compare(a.At) })
	return r
}
