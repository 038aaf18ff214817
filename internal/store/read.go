package store

import (
	"context"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Checkpoint returns a game's latest checkpoint, or else the team's that names no
// game, or ErrNotFound.
func (s *Store) Checkpoint(ctx context.Context, id game.ID, teamID int) (record.Checkpoint, error) {
	sel := s.from(checkpoints.name).where("team_id =", teamID).where("COALESCE(NULLIF(game_id, ''), $2) =", string(id))
	return selectOne(ctx, sel.then("ORDER BY game_id DESC"), checkpoints.columns)
}

// Tickets returns a turn's tickets in order of arrival.
func (s *Store) Tickets(ctx context.Context, match string, turn int) ([]game.Ticket, error) {
	return selectEach(ctx, s.rowsOf(tickets.name, match).where("turn_id =", turn).then("ORDER BY number"), tickets.columns, ticketOf)
}

func ticketOf(row record.Service) game.Ticket { return row.Ticket }

// Intolerances returns all that a match has taught us about its customers.
func (s *Store) Intolerances(ctx context.Context, match string) ([]record.Intolerance, error) {
	return selectAll(ctx, s.rowsOf(intolerances.name, match).then("ORDER BY customer, ingredient"), intolerances.columns)
}

// ModelTokens is all the tokens that a match's requests to the model have used.
func (s *Store) ModelTokens(ctx context.Context, match string) (int, error) {
	return s.rowsOf(modelCalls.name, match).number(ctx, "SUM(prompt_tokens + completion_tokens)")
}

// Summary returns the account of a turn, or of the last finished one when turn
// is 0. It gives ErrNotFound if there is none.
func (s *Store) Summary(ctx context.Context, match string, turn int) (game.Summary, error) {
	row, err := selectOne(ctx, s.rowsOf(summaries.name, match).inTurn(turn).then("ORDER BY turn_id DESC LIMIT 1"), summaries.columns)
	row.Summary.Summary.Markdown = row.markdown
	return row.Summary.Summary, err
}

// Notes returns every agent's notes that still hold in a turn.
func (s *Store) Notes(ctx context.Context, match string, turn int) ([]record.Note, error) {
	return selectAll(ctx, s.rowsOf(notes.name, match).where("last_turn >=", turn).then("ORDER BY agent, note_key"), notes.columns)
}

// Messages returns the last lines of our conversation with a rival, oldest first.
// A rivalID of 0 stands for all of them.
func (s *Store) Messages(ctx context.Context, match string, rivalID, limit int) ([]record.Message, error) {
	sel := whereSet(s.rowsOf(messages.name, match), "rival_id =", rivalID)
	lines, err := selectAll(ctx, sel.then("ORDER BY id DESC LIMIT %d", limit), messages.columns)
	slices.Reverse(lines)
	return lines, err
}

// Recipes returns the first catalogue stored with a match, or ErrNotFound.
func (s *Store) Recipes(ctx context.Context, match string) ([]game.Recipe, error) {
	sel := s.rowsOf(steps.name, match).where("action =", record.RecipesAction).then("ORDER BY turn_id, id LIMIT 1")
	return selectOne(ctx, sel, func(recipes *[]game.Recipe) columns { return columns{{"arguments", asJSON(recipes)}} })
}
