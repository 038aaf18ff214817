// Package logging builds the zap logger. A logger's name is the line's agent,
// its message is the event, and the turn and phase are added to every line.
// Logging never waits for the output, and no line holds a secret or a
// character that could steer a terminal.
package logging

import (
	"cmp"
	"io"
	"os"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"golang.org/x/term"

	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Options says what to log and where.
type Options struct {
	Settings *config.Live       // the level follows it at once; the format is read at the start
	Moment   func() game.Moment // may be nil, outside a match
	Out      io.Writer
}

// New returns a logger, and a function that writes out what is still queued
// and stops it.
func New(o Options) (log *zap.Logger, stop func()) {
	if o.Moment == nil {
		o.Moment = func() game.Moment { return game.Moment{} }
	}
	q := startQueue(o.Out, newPrinter(o.Settings, layoutFor(o.Settings.Get().LogFormat, o.Out)), o.Moment)
	enabled := zap.LevelEnablerFunc(func(level zapcore.Level) bool {
		least, _ := zapcore.ParseLevel(o.Settings.Get().LogLevel) // info, if it is not a level
		return level >= least
	})
	fields := zapcore.NewJSONEncoder(zapcore.EncoderConfig{
		EncodeTime: zapcore.RFC3339NanoTimeEncoder,
		EncodeDuration: func(d time.Duration, out zapcore.PrimitiveArrayEncoder) {
			out.AppendString(d.Round(time.Microsecond).String())
		},
	})
	return zap.New(&core{enabled, fields, q}), q.stop
}

func layoutFor(format string, out io.Writer) layout {
	file, isFile := out.(*os.File)
	terminal := isFile && term.IsTerminal(int(file.Fd()))
	if format == "console" || (format != "json" && terminal) {
		return console{colour: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}.layout
	}
	return layoutJSON
}

// core does the least it can on the caller's goroutine: it encodes the fields,
// which the caller may go on to change, and queues them.
type core struct {
	zapcore.LevelEnabler
	fields zapcore.Encoder
	queue  *queue
}

func (c *core) With(fields []zapcore.Field) zapcore.Core {
	child := &core{c.LevelEnabler, c.fields.Clone(), c.queue}
	for _, field := range fields {
		field.AddTo(child.fields)
	}
	return child
}

func (c *core) Check(e zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if c.Enabled(e.Level) {
		return checked.AddCore(e, c)
	}
	return checked
}

func (c *core) Write(e zapcore.Entry, fields []zapcore.Field) error {
	encoded, err := c.fields.EncodeEntry(zapcore.Entry{}, fields)
	if err != nil {
		return err
	}
	defer encoded.Free()
	c.queue.offer(entry{
		time: e.Time, level: e.Level, agent: cmp.Or(e.LoggerName, "cucina"), event: e.Message,
		moment: c.queue.moment(), fields: encoded.String(),
	})
	return nil
}

// Sync has nothing to do: each line is written as soon as the output takes it.
func (*core) Sync() error { return nil }
