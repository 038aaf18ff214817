package store

import (
	"context"
	"encoding/json"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Override is one revision of what `cucina set` gave a setting in a game. Rows are
// only added, so a daemon that writes late cannot undo a newer change.
type Override struct {
	Game     game.ID
	Setting  string
	Revision int64
	Values   json.RawMessage
}

var overrides = declare("overrides", 3, forRecovery, func(o *Override) columns {
	return columns{{"game_id", &o.Game}, {"setting", &o.Setting}, {"revision", &o.Revision}, {"value_list", asJSON(&o.Values)}}
})

// Overrides returns every revision of what was set in a game.
func (s *Store) Overrides(ctx context.Context, id game.ID) ([]Override, error) {
	return selectAll(ctx, s.from(overrides.name).where("game_id =", string(id)), overrides.columns)
}

// SaveOverrides stores revisions now, in one transaction.
func (s *Store) SaveOverrides(ctx context.Context, revisions []Override) error {
	rows := &change{}
	for _, revision := range revisions {
		overrides.put(rows, revision)
	}
	return s.apply(ctx, rows)
}
