package logging

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/brigata-di-cucina/cucina/internal/config"
)

// maxText is the most bytes of one string that a line shows. The journal
// splits a line of over 48 KiB, and neither half would be JSON.
const maxText = 4096

// field is a key and its value, which is clean JSON.
type field struct {
	key, value string
}

// layout writes one line, with its newline.
type layout func(e entry, fields []field) []byte

// printer makes an entry safe to show, and lays it out.
type printer struct {
	layout   layout
	redactor *strings.Replacer
}

// newPrinter reads the secrets once: none of them changes without a restart.
func newPrinter(settings *config.Live, layout layout) *printer {
	return &printer{layout, settings.Get().Redactor()}
}

var (
	plainName  = regexp.MustCompile(`^[\w.]+$`)
	headerKeys = []string{"time", "level", "agent", "turn", "phase", "event"}
)

func (p *printer) line(e entry) []byte {
	if !plainName.MatchString(e.event) {
		e.event = p.clean(e.event)
	}
	return p.layout(e, p.fields(e))
}

// fields takes the entry's fields apart. The header's keys mean one thing on
// every line, so a field that has one of them is renamed, or left out when it
// only repeats the header.
func (p *printer) fields(e entry) []field {
	header := map[string]string{"agent": quote(e.agent), "turn": strconv.Itoa(e.moment.Turn), "phase": quote(string(e.moment.Phase))}
	var fields []field
	decoder := json.NewDecoder(strings.NewReader(e.fields))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		token, _ := decoder.Token() // a bad key fails the value too
		key, _ := token.(string)
		var value json.RawMessage
		if err = decoder.Decode(&value); err != nil || header[key] == string(value) {
			continue
		}
		if slices.Contains(headerKeys, key) {
			key = "about_" + key
		}
		fields = append(fields, field{key, p.cleanStrings(string(value))})
	}
	return fields
}

// cleanStrings works on each string of a JSON value in turn, so that a secret
// which looks like a number or a brace cannot break the line.
func (p *printer) cleanStrings(value string) string {
	var out strings.Builder
	for {
		start := strings.IndexByte(value, '"')
		if start < 0 {
			return out.String() + value
		}
		end := start + 1
		for ; value[end] != '"'; end++ { // the decoder has seen that it ends
			if value[end] == '\\' {
				end++
			}
		}
		out.WriteString(value[:start] + quote(p.clean(unquote(value[start:end+1]))))
		value = value[end+1:]
	}
}

func (p *printer) clean(text string) string {
	text = p.redactor.Replace(text)
	if len(text) > maxText {
		return fmt.Sprintf("%s… (%d bytes)", strings.ToValidUTF8(text[:maxText], ""), len(text))
	}
	return text
}

// quote writes text as a JSON string. Unlike encoding/json, it escapes all
// that a terminal might obey: DEL, the C1 controls and the bidi overrides too.
func quote(text string) string {
	out := make([]byte, 0, len(text)+2)
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case unicode.IsPrint(r):
			out = append(out, string(r)...)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
	}
	return string(append(out, '"'))
}

func unquote(literal string) (text string) {
	_ = json.Unmarshal([]byte(literal), &text) // the decoder has checked it
	return text
}
