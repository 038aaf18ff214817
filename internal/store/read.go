package store

import (
	"context"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Checkpoint returns a team's latest checkpoint, or ErrNotFound.
func (s *Store) Checkpoint(ctx context.Context, teamID int) (record.Checkpoint, error) {
	return selectOne(ctx, s, func(c *record.Checkpoint) []any {
		return []any{&c.TeamID, &c.Match, asTime(&c.At), asJSON(&c.State)}
	}, `SELECT team_id, match_id, saved_at, state FROM checkpoints WHERE team_id = $1`, teamID)
}

const ticketColumns = `number, customer, customer_id, meal_id, order_text, dish, intolerance, source, price, state, failure,
	ordered_at, cooking_at, ready_at, closed_at`

func ticketFields(t *game.Ticket) []any {
	return []any{&t.Number, &t.Customer, &t.CustomerID, &t.MealID, &t.Order, &t.Dish, &t.Intolerance, &t.Source, &t.Price, &t.State, &t.Failure,
		asTime(&t.OrderedAt), asTime(&t.CookingAt), asTime(&t.ReadyAt), asTime(&t.ClosedAt)}
}

// Tickets returns a turn's tickets in order of arrival.
func (s *Store) Tickets(ctx context.Context, match string, turn int) ([]game.Ticket, error) {
	return selectAll(ctx, s, ticketFields,
		`SELECT `+ticketColumns+` FROM service_log WHERE match_id = $1 AND turn_id = $2 ORDER BY number`, match, turn)
}

// Intolerances returns all that a match has taught us about its customers.
func (s *Store) Intolerances(ctx context.Context, match string) ([]record.Intolerance, error) {
	return selectAll(ctx, s, func(i *record.Intolerance) []any {
		return []any{&i.Match, &i.Turn, &i.Customer, &i.Ingredient}
	}, `SELECT match_id, turn_id, customer, ingredient FROM known_intolerances WHERE match_id = $1 ORDER BY customer, ingredient`, match)
}

// Summary returns the account of a turn, or of the last finished one when turn
// is 0. It gives ErrNotFound if there is none.
func (s *Store) Summary(ctx context.Context, match string, turn int) (game.Summary, error) {
	fields := func(s *game.Summary) []any { return []any{asJSON(s), &s.Markdown} }
	const query = `SELECT details, notes FROM turn_summary WHERE match_id = $1 `
	if turn == 0 {
		return selectOne(ctx, s, fields, query+`ORDER BY turn_id DESC LIMIT 1`, match)
	}
	return selectOne(ctx, s, fields, query+`AND turn_id = $2`, match, turn)
}

// Notes returns every agent's notes that still hold in a turn.
func (s *Store) Notes(ctx context.Context, match string, turn int) ([]record.Note, error) {
	return selectAll(ctx, s, func(n *record.Note) []any {
		return []any{&n.Match, &n.Agent, &n.Key, &n.Text, &n.LastTurn}
	}, `SELECT match_id, agent, note_key, text, last_turn FROM agent_notes
		WHERE match_id = $1 AND last_turn >= $2 ORDER BY agent, note_key`, match, turn)
}

const messageColumns = `match_id, turn_id, phase, created_at, rival_id, rival_name, outgoing, text, route, flagged`

func messageFields(m *record.Message) []any {
	return []any{&m.Match, &m.Turn, &m.Phase, asTime(&m.At), &m.RivalID, &m.RivalName, &m.Outgoing, &m.Text, &m.Route, &m.Flagged}
}

// Messages returns the last lines of our conversation with a rival, oldest first.
// A rivalID of 0 stands for all of them.
func (s *Store) Messages(ctx context.Context, match string, rivalID, limit int) ([]record.Message, error) {
	messages, err := selectAll(ctx, s, messageFields,
		`SELECT `+messageColumns+` FROM messages WHERE match_id = $1 AND (rival_id = $2 OR $2 = 0) ORDER BY id DESC LIMIT $3`, match, rivalID, limit)
	slices.Reverse(messages)
	return messages, err
}
