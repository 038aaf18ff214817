package logging

import (
	"io"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxQueuedLines = 4096
	maxQueuedBytes = 8 << 20
	// stopPatience bounds the wait for an output that nobody reads.
	stopPatience = 2 * time.Second
)

// Queue stands between the callers and a slow output. When it is full, it
// drops lines, and says how many once the output moves again.
type Queue struct {
	out    io.Writer
	report func(dropped int64) string

	lines   chan string
	bytes   atomic.Int64
	dropped atomic.Int64

	stopOnce       sync.Once
	stopping, done chan struct{}
}

// StartQueue begins writing to out. What report returns is written there after a loss.
func StartQueue(out io.Writer, report func(dropped int64) string) *Queue {
	q := &Queue{out: out, report: report, lines: make(chan string, maxQueuedLines), stopping: make(chan struct{}), done: make(chan struct{})}
	go q.drain()
	return q
}

// Offer takes a line, and never waits.
func (q *Queue) Offer(line string) {
	size := int64(len(line))
	if q.bytes.Add(size) <= maxQueuedBytes {
		select {
		case q.lines <- line:
			return
		default:
		}
	}
	q.bytes.Add(-size)
	q.dropped.Add(1)
}

func (q *Queue) drain() {
	defer close(q.done)
	for {
		select {
		case line := <-q.lines:
			q.write(line)
		case <-q.stopping:
			for range len(q.lines) {
				q.write(<-q.lines)
			}
			q.reportDrops()
			return
		}
	}
}

func (q *Queue) write(line string) {
	q.bytes.Add(-int64(len(line)))
	if _, err := io.WriteString(q.out, line); err != nil {
		q.dropped.Add(1)
		return
	}
	q.reportDrops()
}

func (q *Queue) reportDrops() {
	if dropped := q.dropped.Swap(0); dropped > 0 {
		if _, err := io.WriteString(q.out, q.report(dropped)); err != nil {
			q.dropped.Add(dropped)
		}
	}
}

// Stop writes what is waiting.
func (q *Queue) Stop() {
	q.stopOnce.Do(func() { close(q.stopping) })
	select {
	case <-q.done:
	case <-time.After(stopPatience):
	}
}
