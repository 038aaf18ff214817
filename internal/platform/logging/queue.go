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

// queue stands between the callers and a slow output. When it is full, it
// drops lines, and says how many once the output moves again.
type queue struct {
	out    io.Writer
	report func(dropped int64) string

	lines   chan string
	bytes   atomic.Int64
	dropped atomic.Int64

	stopOnce       sync.Once
	stopping, done chan struct{}
}

func startQueue(out io.Writer, report func(dropped int64) string) *queue {
	q := &queue{out: out, report: report, lines: make(chan string, maxQueuedLines), stopping: make(chan struct{}), done: make(chan struct{})}
	go q.drain()
	return q
}

func (q *queue) offer(line string) {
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

func (q *queue) drain() {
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

func (q *queue) write(line string) {
	q.bytes.Add(-int64(len(line)))
	if _, err := io.WriteString(q.out, line); err != nil {
		q.dropped.Add(1)
		return
	}
	q.reportDrops()
}

func (q *queue) reportDrops() {
	if dropped := q.dropped.Swap(0); dropped > 0 {
		if _, err := io.WriteString(q.out, q.report(dropped)); err != nil {
			q.dropped.Add(dropped)
		}
	}
}

func (q *queue) stop() {
	q.stopOnce.Do(func() { close(q.stopping) })
	select {
	case <-q.done:
	case <-time.After(stopPatience):
	}
}
