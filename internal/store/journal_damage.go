package store

import (
	"context"
	"fmt"
	"os"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Damage says what became of a damaged SQLite file, until the operator has moved
// or removed the copy that was kept. Otherwise it is nil.
func (j *Journal) Damage() error {
	j.mu.Lock()
	repair := j.repair
	j.mu.Unlock()
	if repair == nil {
		return nil
	}
	if _, err := os.Stat(repair.KeptAs); os.IsNotExist(err) {
		return nil
	}
	return fmt.Errorf("the SQLite file was damaged (%w); records go to a new one, and it is kept as %s: move that away to clear this", repair.Cause, repair.KeptAs)
}

// followMatch remembers which match is being played. A daemon that resumed one
// names it only in its checkpoints. The caller holds j.mu.
func (j *Journal) followMatch(r record.Record) {
	switch r := r.(type) {
	case record.Match:
		j.match = r
	case record.Checkpoint:
		if r.Match != j.match.ID {
			j.match = record.Match{ID: r.Match, TeamID: r.TeamID, StartedAt: r.At}
			j.ensureMatch()
		}
	}
}

// repairDamage replaces a SQLite file that was found damaged.
func (j *Journal) repairDamage(ctx context.Context) error {
	repair, err := j.db.repair(ctx)
	if repair == nil {
		return err
	}
	j.log.Error("database_damaged", zap.Error(repair.Cause), zap.String("kept_as", repair.KeptAs),
		zap.Strings("incomplete_tables", repair.Incomplete), zap.NamedError("copy_error", err))
	j.mu.Lock()
	defer j.mu.Unlock()
	j.repair = repair
	j.ensureMatch()
	return nil
}

// ensureMatch queues the match's own row, without which no report would find
// its records in a new file. The caller holds j.mu.
func (j *Journal) ensureMatch() {
	if j.repair == nil || j.match.ID == "" {
		return
	}
	c := encode(j.match)
	c.Rows[0].SQL = insertSQL(matches.name, matches.names, 1) + " ON CONFLICT DO NOTHING"
	c.Key = append(c.Key, " if missing"...)
	j.push(c)
}
