package store

import (
	"context"
	"fmt"
	"os"

	"go.uber.org/zap"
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
	return nil
}
