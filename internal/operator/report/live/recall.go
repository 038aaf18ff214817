package live

import (
	"context"
	"math"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Recall reads back what a restart has wiped from memory: the announcements,
// the latest profits, and what each agent last did.
func (m *Monitor) Recall(ctx context.Context, q store.Query) error {
	announcements, err := q.Announcements(ctx, 0, store.Paging{Limit: announcementsKept})
	if err != nil {
		return err
	}
	finished, err := q.TurnsBefore(ctx, math.MaxInt32, profitsKept)
	if err != nil {
		return err
	}
	turns := []int{m.sources.Board.Moment().Turn}
	if len(finished) > 0 {
		turns = append(turns, finished[0].Turn)
	}
	var steps []store.Decision
	for _, turn := range turns {
		inTurn, err := latestFirst(ctx, q, turn)
		if err != nil {
			return err
		}
		steps = append(steps, inTurn...)
	}
	m.activity.recall(q.Match.ID, announcements.Items, steps, finished)
	return nil
}

// latestFirst is a turn's steps, with the last order read and the last dish
// served, which Steps leaves out.
func latestFirst(ctx context.Context, q store.Query, turn int) ([]store.Decision, error) {
	whole, err := q.Steps(ctx, turn)
	if err != nil {
		return nil, err
	}
	served, err := q.StepsOf(ctx, turn, string(game.ToolServeDish))
	if err != nil {
		return nil, err
	}
	var steps []store.Decision
	for _, step := range slices.Concat(whole, served) {
		steps = append(steps, store.NewDecision(step))
	}
	tickets, err := q.Tickets(ctx, turn)
	if len(tickets) > 0 {
		steps = append(steps, orderRead(turn, tickets[len(tickets)-1]))
	}
	slices.Reverse(steps)
	slices.SortStableFunc(steps, func(a, b store.Decision) int { return b.At.Compare(a.At) })
	return steps, err
}

// recall takes its lists latest first. What has happened since the start comes before them.
func (a *activity) recall(match string, announcements []store.Letter, steps []store.Decision, finished []store.TurnLine) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.match != "" && a.match != match {
		return
	}
	a.enter(match)
	for _, line := range finished {
		if line.Orders > 0 || line.Costs > 0 { // else it was paused or missed
			a.profits = a.profits.with(line)
		}
	}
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
