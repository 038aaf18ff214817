package logging

import (
	"cmp"
	"fmt"
	"strings"

	"go.uber.org/zap/zapcore"
)

func layoutJSON(e entry, fields []field) []byte {
	line := fmt.Appendf(nil, `{"time":"%s","level":"%s","agent":%s,"turn":%d,"phase":%s,"event":%s`,
		e.time.UTC().Format("2006-01-02T15:04:05.000Z"), e.level, quote(e.agent), e.moment.Turn, quote(string(e.moment.Phase)), quote(e.event))
	for _, f := range fields {
		line = fmt.Appendf(line, ",%s:%s", quote(f.key), f.value)
	}
	return append(line, "}\n"...)
}

// The terminal's colour codes.
const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

// console lays lines out in columns, for people.
type console struct {
	colour bool
}

func (c console) layout(e entry, fields []field) []byte {
	eventWidth := 22
	if len(fields) == 0 {
		eventWidth = 0
	}
	columns := []string{
		c.paint(faint, 0, e.time.Format("15:04:05.000")),
		c.paint(levelColour(e.level), 5, e.level.CapitalString()),
		c.paint(faint, 15, fmt.Sprintf("%4d %s", e.moment.Turn, bare(quote(cmp.Or(string(e.moment.Phase), "-"))))),
		c.paint(cyan, 10, bare(quote(e.agent))),
		c.paint(bold, eventWidth, bare(quote(e.event))),
	}
	for _, f := range fields {
		columns = append(columns, c.paint(faint, 0, bare(quote(f.key))+"=")+bare(f.value))
	}
	return []byte(strings.Join(columns, " ") + "\n")
}

func (c console) paint(code string, width int, text string) string {
	text = fmt.Sprintf("%-*s", width, text)
	if !c.colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func levelColour(level zapcore.Level) string {
	switch level {
	case zapcore.DebugLevel:
		return faint
	case zapcore.InfoLevel:
		return green
	case zapcore.WarnLevel:
		return yellow
	}
	return red
}

// bare takes the quotes off a JSON string that cannot be mistaken for two fields.
func bare(value string) string {
	if len(value) > 2 && value[0] == '"' && !strings.ContainsAny(value, ` =\`) {
		return value[1 : len(value)-1]
	}
	return value
}
