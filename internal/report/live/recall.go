package live

import (
	"context"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Recall reads back what a restart has wiped from memory: the announcements,
// and what each agent last did.
func (m *Monitor) Recall(ctx context.Context, q store.Query) error {
	announcements, err := q.Announcements(ctx, 0, store.Paging{Limit: announcementsKept})
	if err != nil {
		return err
	}
	finished, err := q.TurnsBefore(ctx, math.MaxInt32, 1)
	if err != nil {
		return err
	}
	turns := []int{m.sources.Board.Moment().Turn}
	for _, line := range finished {
		turns = append(turns, line.Turn)
	}
	var steps []store.Decision
	for _, turn := range turns {
		whole, err := q.Steps(ctx, turn)
		if err != nil {
			return err
		}
		for _, step := range slices.Backward(whole) {
			steps = append(steps, store.NewDecision(step))
		}
	}
	m.activity.recall(q.Match.ID, announcements.Items, steps)
	return nil
}

// recall takes both lists latest first. What has happened since the start comes before them.
func (a *activity) recall(match string, announcements []store.Letter, steps []store.Decision) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.match != "" && a.match != match {
		return
	}
	a.enter(match)
	for _, letter := range announcements {
		known := slices.ContainsFunc(a.announced, func(l store.Letter) bool { return l.Turn == letter.Turn && l.Text == letter.Text })
		if !known && len(a.announced) < announcementsKept {
			a.announced = slices.Insert(a.announced, 0, letter)
		}
	}
	for _, step := range steps {
		if agent := a.agent(step.Agent); agent.tally.Last == nil {
			agent.tally.Last = &step
		}
	}
}
