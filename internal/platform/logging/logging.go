// Package logging builds the zap logger. A logger's name is the line's agent,
// its message is the event, and the turn and phase are added to every line.
// Logging never waits for the output, and no line holds a secret or a
// character that could steer a terminal.
package logging

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"golang.org/x/term"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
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
	settings := o.Settings.Get() // neither the secrets nor the format change without a restart
	c := &core{
		LevelEnabler: zap.LevelEnablerFunc(func(level zapcore.Level) bool {
			least, _ := zapcore.ParseLevel(o.Settings.Get().LogLevel) // info, if it is not a level
			return level >= least
		}),
		settings: o.Settings, priorities: Priorities(o.Out), moment: o.Moment, redactor: settings.Redactor(), layout: layoutFor(settings.LogFormat, o.Out),
	}
	c.queue = StartQueue(o.Out, func(dropped int64) string {
		return c.line(zapcore.Entry{Time: time.Now(), Level: zap.WarnLevel, LoggerName: "log", Message: "lines_dropped"},
			[]zap.Field{zap.Int64("lines", dropped)})
	})
	return zap.New(c), c.queue.Stop
}

// header is what every line starts with.
type header struct {
	zapcore.Entry
	game.Moment
	event string // the message, as JSON
}

func (h header) pairs() []pair {
	return []pair{
		encode(zap.String("time", h.Time.UTC().Format("2006-01-02T15:04:05.000Z"))), encode(zap.String("level", h.Level.String())),
		encode(zap.String("agent", h.LoggerName)), encode(zap.Int("turn", h.Turn)), encode(zap.String("phase", string(h.Phase))),
		{"event", h.event},
	}
}

// layout writes one line, without its newline.
type layout func(header, []pair) string

func layoutFor(format string, out io.Writer) layout {
	file, isFile := out.(*os.File)
	terminal := isFile && term.IsTerminal(int(file.Fd()))
	if format == "console" || (format != "json" && terminal) {
		return console{colour: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}.layout
	}
	return jsonLayout
}

func jsonLayout(h header, body []pair) string {
	var members []string
	for _, p := range append(h.pairs(), body...) {
		members = append(members, `"`+p.key+`":`+p.value)
	}
	return "{" + strings.Join(members, ",") + "}"
}

var encoder = zapcore.NewJSONEncoder(zapcore.EncoderConfig{
	SkipLineEnding: true,
	EncodeTime:     zapcore.RFC3339NanoTimeEncoder,
	EncodeDuration: func(d time.Duration, out zapcore.PrimitiveArrayEncoder) {
		out.AppendString(d.Round(time.Microsecond).String())
	},
})

// pair is a field's key, and its value as JSON that is safe on a terminal.
type pair struct{ key, value string }

// encode gives an empty pair for a field with nothing to show, such as zap.Error(nil).
func encode(field zap.Field) pair {
	object, _ := encoder.EncodeEntry(zapcore.Entry{}, []zap.Field{field}) // zap reports a field's error inside the object
	defer object.Free()
	member := strings.TrimPrefix(strings.TrimSuffix(object.String(), "}"), `{"`)
	if key, value, ok := strings.Cut(table.Line(member), `":`); ok { // JSON leaves DEL, the C1 controls and the bidi overrides as they are
		return pair{key, value}
	}
	return pair{}
}

// core puts the header on each entry, and queues its line.
type core struct {
	zapcore.LevelEnabler
	settings   *config.Live
	context    []zap.Field
	moment     func() game.Moment
	redactor   *strings.Replacer
	layout     layout
	priorities map[zapcore.Level]string
	queue      *Queue
}

func (c *core) With(fields []zap.Field) zapcore.Core {
	child := *c
	child.context = slices.Concat(c.context, fields)
	return &child
}

func (c *core) Check(e zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	isOrder := e.Level == zap.InfoLevel && strings.HasPrefix(e.Message, "order_")
	if c.Enabled(e.Level) && (!isOrder || c.settings.Get().LogOrders) {
		return checked.AddCore(e, c)
	}
	return checked
}

func (c *core) Write(e zapcore.Entry, fields []zap.Field) error {
	c.queue.Offer(c.line(e, slices.Concat(c.context, fields)))
	return nil
}

// Sync has nothing to do: each line is written as soon as the output takes it.
func (*core) Sync() error { return nil }

// plainEvent matches our own names for events, which a short key must not garble.
var plainEvent = regexp.MustCompile(`^[\w.]+$`)

func (c *core) line(e zapcore.Entry, fields []zap.Field) string {
	h := header{e, c.moment(), encode(zap.String("", e.Message)).value}
	h.LoggerName = cmp.Or(h.LoggerName, "cucina")
	if !plainEvent.MatchString(h.Message) {
		h.event = scrub(h.event, c.redactor)
	}
	// The header's keys mean one thing on every line, so a field that has one of
	// them is renamed, or left out when it only repeats the header.
	own := h.pairs()
	var body []pair
	for _, field := range fields {
		p := encode(field)
		if p.value == "" || slices.Contains(own, p) {
			continue
		}
		if slices.ContainsFunc(own, func(other pair) bool { return other.key == p.key }) {
			p.key = "about_" + p.key
		}
		body = append(body, pair{p.key, scrub(p.value, c.redactor)})
	}
	return c.priorities[min(e.Level, zap.ErrorLevel)] + c.layout(h, body) + "\n"
}

// Priorities gives the mark that journald reads at the start of a line, for each
// level. It is empty unless out is the stream that systemd connected to the journal.
func Priorities(out io.Writer) map[zapcore.Level]string {
	var stat syscall.Stat_t
	file, isFile := out.(*os.File)
	if !isFile || syscall.Fstat(int(file.Fd()), &stat) != nil || os.Getenv("JOURNAL_STREAM") != fmt.Sprintf("%d:%d", stat.Dev, stat.Ino) {
		return nil
	}
	return map[zapcore.Level]string{zap.DebugLevel: "<7>", zap.InfoLevel: "<6>", zap.WarnLevel: "<4>", zap.ErrorLevel: "<3>"}
}
