package store

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"go.uber.org/zap"
)

// UnwrittenFile is where a team's daemon leaves the records that the database
// had not taken when it stopped.
func UnwrittenFile(dataDir string, teamID int) string {
	return filepath.Join(dataDir, fmt.Sprintf("unwritten-%d.gob", teamID))
}

// Resume queues the records that Stop left in file, and writes them unless ctx
// ends first. The file stays until they are written, so a crash loses none.
func (j *Journal) Resume(ctx context.Context, file string) {
	var changes []*change
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return
	} else if err == nil {
		err = gob.NewDecoder(bytes.NewReader(content)).Decode(&changes)
	}
	if err != nil {
		j.log.Error("kept_records_not_read", zap.String("file", file), zap.Error(err))
		return
	}
	j.mu.Lock()
	for _, c := range changes {
		j.push(c)
	}
	j.resumed = file
	j.mu.Unlock()
	j.log.Info("kept_records_queued", zap.Int("records", len(changes)))
	_ = j.drain(ctx) // Serve writes what is left
}

// forgetResumed removes the file of an earlier Stop, once the queue is empty.
// The caller holds j.mu.
func (j *Journal) forgetResumed() {
	if j.resumed != "" {
		_ = os.Remove(j.resumed) // if it stays, its records are only written twice
		j.resumed = ""
	}
}

// Stop writes all that is queued. What the database has not taken when ctx ends
// is kept in file, for Resume. An error means that records are lost.
func (j *Journal) Stop(ctx context.Context, file string) error {
	unwritten := j.Flush(ctx)
	if unwritten == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	changes := j.queue.next(math.MaxInt)
	for _, c := range changes {
		for i, row := range c.Rows {
			if row.SQL == checkpoints.upsert { // a standby may have played on by the time that this is written
				c.Rows[i].SQL += " WHERE excluded.saved_at > checkpoints.saved_at"
			}
		}
	}
	var content bytes.Buffer
	err := errors.Join(gob.NewEncoder(&content).Encode(changes), os.MkdirAll(filepath.Dir(file), privateFolder))
	if err == nil {
		err = renameio.WriteFile(file, content.Bytes(), privateFile)
	}
	if err != nil {
		return fmt.Errorf("%w, and cannot be kept: %w", unwritten, err)
	}
	j.log.Warn("records_kept", zap.Int("records", len(changes)), zap.String("file", file), zap.Error(unwritten))
	return nil
}
