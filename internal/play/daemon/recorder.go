package daemon

import (
	"context"
	"io"
	"sync/atomic"

	"go.uber.org/zap"
)

// recorderBacklog is several real turns' events.
const recorderBacklog = 8192

// recorder copies the stream to a file, without making it wait for the disk.
type recorder struct {
	out   io.Writer
	log   *zap.Logger
	lines chan []byte
	lost  atomic.Int64
}

func newRecorder(out io.Writer, log *zap.Logger) *recorder {
	return &recorder{out: out, log: log, lines: make(chan []byte, recorderBacklog)}
}

func (r *recorder) add(line []byte) {
	select {
	case r.lines <- line:
	default:
		r.lose("the disk is not keeping up")
	}
}

func (r *recorder) serve(ctx context.Context) error {
	for {
		select {
		case line := <-r.lines:
			r.write(line)
		case <-ctx.Done():
			for len(r.lines) > 0 {
				r.write(<-r.lines)
			}
			if lost := r.lost.Load(); lost > 0 {
				r.log.Warn("recording_incomplete", zap.Int64("events_lost", lost))
			}
			return ctx.Err()
		}
	}
}

func (r *recorder) write(line []byte) {
	if _, err := r.out.Write(line); err != nil {
		r.lose(err.Error())
	}
}

func (r *recorder) lose(reason string) {
	if r.lost.Add(1) == 1 {
		r.log.Warn("recording_failing", zap.String("reason", reason))
	}
}
