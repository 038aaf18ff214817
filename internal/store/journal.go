package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"

	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	maxQueueBytes = 8 << 20
	// maxRecordBytes is the size of the largest record that is kept.
	maxRecordBytes = maxQueueBytes / 2
	// batchRows keeps a transaction short, so that a ticket never waits long.
	batchRows = 2000
	// linger lets a burst of records share a transaction.
	linger       = 10 * time.Millisecond
	writeTimeout = 15 * time.Second
	// maxSlowdown leaves a batch of one record, with four minutes to write it.
	maxSlowdown = 4
)

// JournalStats says how a Journal is doing.
type JournalStats struct {
	Queued      int       `json:"queued"`
	QueuedBytes int       `json:"queued_bytes"`
	Written     int       `json:"written"`
	Lost        int       `json:"lost"`                 // shed from a full queue, or rejected
	LossCause   string    `json:"loss_cause,omitempty"` // of the latest loss
	LastWrite   time.Time `json:"last_write,omitzero"`
	Error       string    `json:"error,omitempty"` // why writes are waiting; empty when they are not
}

// Journal is the record.Sink that writes to a database, in batches and the most urgent first.
// While the database is away, records wait in a bounded queue.
type Journal struct {
	db      *Store
	log     *zap.Logger
	added   chan struct{}
	writing *semaphore.Weighted
	// slowdown counts the writes that timed out, less those that were quick since. It is the writer's.
	slowdown int

	mu        sync.Mutex
	queue     *queue
	stats     JournalStats
	unlogged  int // losses that Add counted, since Add must not wait for a log
	observers []func(record.Record)
	repair    *repairOutcome // the latest
	resumed   []string       // the files of earlier Stops, while their records wait
}

// NewJournal returns a Journal that writes once Serve or Flush is called.
func NewJournal(db *Store, log *zap.Logger) *Journal {
	return &Journal{db: db, log: log.Named("store"), added: make(chan struct{}, 1), writing: semaphore.NewWeighted(1), queue: newQueue(maxQueueBytes)}
}

// Observe has Add show every record to observe, which must not block.
func (j *Journal) Observe(observe func(record.Record)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.observers = append(j.observers, observe)
}

var errQueueFull = errors.New("the write queue is full")

// Add queues a record. It never blocks.
func (j *Journal) Add(r record.Record) {
	c := encode(r)
	if c.Bytes > maxRecordBytes {
		c.err = fmt.Errorf("it takes %d bytes, and the limit is %d", c.Bytes, maxRecordBytes)
	}

	j.mu.Lock()
	if c.err != nil {
		j.lose(1, fmt.Errorf("a %T cannot be stored: %w", r, c.err))
	} else {
		j.push(c)
	}
	observers := j.observers
	j.mu.Unlock()

	j.wake()
	for _, observe := range observers {
		observe(r)
	}
}

// push queues a change. The caller holds j.mu.
func (j *Journal) push(c *change) {
	if shed := j.queue.push(c); shed > 0 {
		j.lose(shed, errQueueFull)
	}
}

func (j *Journal) wake() {
	select {
	case j.added <- struct{}{}:
	default:
	}
}

// lose counts lost records. The caller holds j.mu.
func (j *Journal) lose(records int, cause error) {
	j.stats.Lost += records
	j.unlogged += records
	j.stats.LossCause = cause.Error()
}

// Stats returns the Journal's counts.
func (j *Journal) Stats() JournalStats {
	j.mu.Lock()
	defer j.mu.Unlock()
	stats := j.stats
	stats.Queued, stats.QueuedBytes = j.queue.len(), j.queue.bytes
	return stats
}

// Serve writes records as they come, until ctx ends. Call Flush after it.
func (j *Journal) Serve(ctx context.Context) error {
	var checking sync.WaitGroup
	defer checking.Wait()
	checking.Go(func() {
		_ = j.db.Check(ctx) // the next write repairs any damage, and reports any other fault
		j.wake()
	})
	for j.drain(ctx) == nil {
		select {
		case <-j.added:
			_ = wait.Sleep(ctx, linger)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return ctx.Err()
}

// Flush writes all that is queued. It waits for the database until ctx ends,
// and then says how much is left.
func (j *Journal) Flush(ctx context.Context) error {
	err := j.drain(ctx)
	stats := j.Stats()
	if err == nil || stats.Queued == 0 {
		return nil
	}
	if stats.Error != "" {
		err = fmt.Errorf("%w: %s", err, stats.Error)
	}
	return fmt.Errorf("%d records are not written: %w", stats.Queued, err)
}

// drain writes until the queue is empty. Its only error is that ctx ended.
func (j *Journal) drain(ctx context.Context) error {
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = 50*time.Millisecond, 2*time.Second
	for {
		empty, err := j.writeBatch(ctx)
		j.logLosses()
		switch {
		case empty:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		}
		j.noteOutcome(err)
		if err == nil {
			pause.Reset()
		} else if err := wait.Sleep(ctx, pause.NextBackOff()); err != nil {
			return err
		}
	}
}

func (j *Journal) writeBatch(ctx context.Context) (empty bool, err error) {
	// With two writers, an old version of a row could land on a newer one.
	if err := j.writing.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer j.writing.Release(1)
	if err := j.repairDamage(ctx); err != nil {
		return false, err
	}
	j.mu.Lock()
	batch := j.queue.next(batchRows >> (3 * j.slowdown))
	if len(batch) == 0 {
		j.forgetResumed()
	}
	j.mu.Unlock()
	if len(batch) == 0 {
		return true, nil
	}
	// The same batch would time out for ever on a slow database. So the next is
	// smaller, and has longer too, since one record can be a whole auction.
	began := time.Now()
	attempt, cancel := context.WithTimeout(ctx, writeTimeout<<j.slowdown)
	defer cancel()
	if err = j.write(attempt, batch); errors.Is(err, errRejected) {
		err = j.writeApart(attempt, batch)
	}
	if err != nil && attempt.Err() != nil && ctx.Err() == nil {
		j.slowdown = min(j.slowdown+1, maxSlowdown)
	} else if err == nil && time.Since(began) < writeTimeout/16 {
		j.slowdown = max(j.slowdown-1, 0)
	}
	return false, err
}

// writeApart finds the changes that the database rejects, and writes the rest.
func (j *Journal) writeApart(ctx context.Context, batch []*change) error {
	for _, c := range batch {
		err := j.write(ctx, []*change{c})
		if errors.Is(err, errRejected) {
			j.mu.Lock()
			if j.queue.remove(c) {
				j.lose(1, err)
			}
			j.mu.Unlock()
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (j *Journal) write(ctx context.Context, batch []*change) error {
	if err := j.db.apply(ctx, batch...); err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range batch {
		j.queue.remove(c)
	}
	j.stats.Written += len(batch)
	j.stats.LastWrite = time.Now()
	return nil
}

// noteOutcome logs an outage once as it starts, and once as it ends.
func (j *Journal) noteOutcome(err error) {
	j.mu.Lock()
	wasDown, queued := j.stats.Error != "", j.queue.len()
	j.stats.Error = ""
	if err != nil {
		j.stats.Error = err.Error()
	}
	j.mu.Unlock()
	switch {
	case err != nil && !wasDown:
		j.log.Warn("database_unavailable", zap.Error(err), zap.Int("queued", queued))
	case err == nil && wasDown:
		j.log.Info("database_back", zap.Int("queued", queued))
	}
}

func (j *Journal) logLosses() {
	j.mu.Lock()
	records, total, cause := j.unlogged, j.stats.Lost, j.stats.LossCause
	j.unlogged = 0
	j.mu.Unlock()
	if records > 0 {
		j.log.Error("records_lost", zap.Int("records", records), zap.Int("total", total), zap.String("error", cause))
	}
}
