package logging

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap/zapcore"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	maxQueuedLines = 4096
	maxQueuedBytes = 8 << 20
	// stopPatience bounds the wait for an output that nobody reads.
	stopPatience = 2 * time.Second
)

// entry is one line before it is laid out.
type entry struct {
	time   time.Time
	level  zapcore.Level
	agent  string
	event  string
	moment game.Moment
	fields string // a JSON object
}

// queue stands between the callers and a slow output. When it is full, it
// drops lines, and says how many once the output moves again.
type queue struct {
	out     io.Writer
	printer *printer
	moment  func() game.Moment

	entries chan entry
	bytes   atomic.Int64
	dropped atomic.Int64

	stopOnce       sync.Once
	stopping, done chan struct{}
}

func startQueue(out io.Writer, printer *printer, moment func() game.Moment) *queue {
	q := &queue{
		out: out, printer: printer, moment: moment,
		entries: make(chan entry, maxQueuedLines), stopping: make(chan struct{}), done: make(chan struct{}),
	}
	go q.drain()
	return q
}

func (q *queue) offer(e entry) {
	size := int64(len(e.fields))
	if q.bytes.Add(size) <= maxQueuedBytes {
		select {
		case q.entries <- e:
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
		case e := <-q.entries:
			q.write(e)
		case <-q.stopping:
			for range len(q.entries) {
				q.write(<-q.entries)
			}
			q.reportDrops()
			return
		}
	}
}

func (q *queue) write(e entry) {
	q.bytes.Add(-int64(len(e.fields)))
	if _, err := q.out.Write(q.printer.line(e)); err != nil {
		q.dropped.Add(1)
		return
	}
	q.reportDrops()
}

func (q *queue) reportDrops() {
	lines := q.dropped.Swap(0)
	if lines == 0 {
		return
	}
	report := entry{
		time: time.Now(), level: zapcore.WarnLevel, agent: "log", event: "lines_dropped",
		moment: q.moment(), fields: fmt.Sprintf(`{"lines":%d}`, lines),
	}
	if _, err := q.out.Write(q.printer.line(report)); err != nil {
		q.dropped.Add(lines)
	}
}

func (q *queue) stop() {
	q.stopOnce.Do(func() { close(q.stopping) })
	select {
	case <-q.done:
	case <-time.After(stopPatience):
	}
}
