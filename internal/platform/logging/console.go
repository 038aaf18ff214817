package logging

import (
	"cmp"
	"fmt"
	"strings"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// The terminal's colour codes.
const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

var levelColours = map[zapcore.Level]string{zap.DebugLevel: faint, zap.InfoLevel: green, zap.WarnLevel: yellow}

// console lays lines out in columns, for people.
type console struct {
	colour bool
}

func (c console) layout(h header, body []pair) string {
	word := func(text string) string { return bare(encode(zap.String("", text)).value) }
	columns := []string{
		c.paint(faint, 0, h.Time.Format("15:04:05.000")),
		c.paint(cmp.Or(levelColours[h.Level], red), 5, h.Level.CapitalString()),
		c.paint(faint, 15, fmt.Sprintf("%4d %s", h.Turn, word(cmp.Or(string(h.Phase), "-")))),
		c.paint(cyan, 10, word(h.LoggerName)),
		c.paint(bold, 22*min(len(body), 1), bare(h.event)),
	}
	for _, p := range body {
		columns = append(columns, c.paint(faint, 0, p.key+"=")+bare(p.value))
	}
	return strings.Join(columns, " ")
}

func (c console) paint(code string, width int, text string) string {
	text = fmt.Sprintf("%-*s", width, text)
	if !c.colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// bare takes the quotes off a JSON string that cannot be mistaken for two fields.
func bare(value string) string {
	if len(value) > 2 && value[0] == '"' && !strings.ContainsAny(value, ` =\`) {
		return value[1 : len(value)-1]
	}
	return value
}
