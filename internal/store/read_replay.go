package store

import (
	"context"
	"math"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// EachTurn gives visit the intel of every turn of a match, oldest first. It
// reads one turn at a time, and stops at an error.
func (s *Store) EachTurn(ctx context.Context, match string, visit func(strategy.TurnRecord) error) error {
	ids, err := s.lastTurns(ctx, match, math.MaxInt32)
	for i := 0; err == nil && i < len(ids); i++ {
		var turn strategy.TurnRecord
		if turn, err = s.turnRecord(ctx, match, ids[i]); err == nil {
			err = visit(turn)
		}
	}
	return err
}

// Recipes returns the first catalogue stored with a match, or ErrNotFound.
func (s *Store) Recipes(ctx context.Context, match string) ([]game.Recipe, error) {
	return selectOne(ctx, s, func(recipes *[]game.Recipe) []any { return []any{asJSON(recipes)} },
		`SELECT arguments FROM steps WHERE match_id = $1 AND action = $2 ORDER BY turn_id, id LIMIT 1`, match, record.RecipesAction)
}
