package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"go.uber.org/zap"
)

// Each Stop makes a file of its own, since the daemons of several games may share a folder.
const unwrittenFiles = "unwritten-*.gob"

// Resume queues the records that any Stop left in a folder, and writes them unless ctx
// ends first. The files stay until they are written, so a crash loses none.
func (j *Journal) Resume(ctx context.Context, dir string) {
	names, _ := fs.Glob(os.DirFS(dir), unwrittenFiles) // oldest first
	for _, name := range names {
		var changes []*change
		file := filepath.Join(dir, name)
		content, err := os.ReadFile(file)
		if err = cmp.Or(err, gob.NewDecoder(bytes.NewReader(content)).Decode(&changes)); err != nil {
			j.log.Error("kept_records_not_read", zap.String("file", file), zap.Error(err))
			continue
		}
		j.mu.Lock()
		for _, c := range changes {
			j.push(c)
		}
		j.resumed = append(j.resumed, file)
		j.mu.Unlock()
		j.log.Info("kept_records_queued", zap.Int("records", len(changes)))
	}
	if len(names) > 0 {
		_ = j.drain(ctx) // Serve writes what is left
	}
}

// forgetResumed removes the files of earlier Stops, once their records are written
// or kept again. The caller holds j.mu.
func (j *Journal) forgetResumed() {
	for _, file := range j.resumed {
		_ = os.Remove(file) // if it stays, its records are only written twice
	}
	j.resumed = nil
}

// Stop writes all that is queued. What the database has not taken when ctx ends
// is kept in a folder, for Resume. An error means that records are lost.
func (j *Journal) Stop(ctx context.Context, dir string) error {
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
	file := filepath.Join(dir, strings.Replace(unwrittenFiles, "*", time.Now().UTC().Format("20060102-150405.000000"), 1))
	err := errors.Join(gob.NewEncoder(&content).Encode(changes), os.MkdirAll(dir, privateFolder))
	if err == nil {
		err = renameio.WriteFile(file, content.Bytes(), privateFile)
	}
	if err != nil {
		return fmt.Errorf("%w, and cannot be kept: %w", unwritten, err)
	}
	j.resumed = slices.DeleteFunc(j.resumed, func(old string) bool { return old == file })
	j.forgetResumed()
	j.log.Warn("records_kept", zap.Int("records", len(changes)), zap.String("file", file), zap.Error(unwritten))
	return nil
}
