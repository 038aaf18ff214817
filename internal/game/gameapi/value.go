package gameapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cast"
)

// value is a piece of the server's JSON, read for what it means and not for how
// it is written. Every reply and event is read through it. No method fails: what
// is absent or makes no sense reads as zero, and each reader checks for itself
// the few fields that it cannot do without.
type value struct{ raw any }

// parse reads one JSON document.
func parse(data []byte) (value, error) {
	decoder := newDecoder(data)
	v, err := next(decoder)
	if err == nil && decoder.More() {
		err = errors.New("text follows the JSON")
	}
	return v, err
}

var stringOrNonNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// newDecoder also takes the NaN and Infinity that Python writes, as null.
func newDecoder(data []byte) *json.Decoder {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.Contains(data, []byte("NaN")) || bytes.Contains(data, []byte("Infinity")) {
		data = stringOrNonNumber.ReplaceAllFunc(data, func(match []byte) []byte {
			if match[0] == '"' {
				return match
			}
			return []byte("null")
		})
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder
}

func next(decoder *json.Decoder) (v value, err error) {
	err = decoder.Decode(&v.raw)
	return v, err
}

// plain drops what differs between spellings of a key or a keyword, so that
// turn_id, turnId and TURN-ID are one.
func plain(word string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// sameWord looks at the last letters first, which spares most keys the call to plain.
func sameWord(a, b string) bool {
	a, b = strings.TrimRightFunc(a, isSeparator), strings.TrimRightFunc(b, isSeparator)
	return strings.EqualFold(a[max(len(a)-1, 0):], b[max(len(b)-1, 0):]) && plain(a) == plain(b)
}

// blank reports whether the value says nothing.
func (v value) blank() bool {
	text, isText := v.raw.(string)
	return v.raw == nil || isText && strings.TrimSpace(text) == ""
}

// or returns other if v is blank.
func (v value) or(other value) value {
	if v.blank() {
		return other
	}
	return v
}

// opened returns the object or list that a string holds as JSON, or else v.
func (v value) opened() value {
	if text, ok := v.raw.(string); ok && strings.IndexAny(strings.TrimSpace(text), "{[") == 0 {
		if inner, err := parse([]byte(text)); err == nil {
			return inner
		}
	}
	return v
}

func (v value) object() map[string]any {
	object, _ := v.opened().raw.(map[string]any)
	return object
}

// field returns the first of the named fields that is not blank, in any spelling.
func (v value) field(names ...string) value {
	found, _ := v.lookUp(names...)
	return found
}

func (v value) has(names ...string) bool {
	_, present := v.lookUp(names...)
	return present
}

func (v value) lookUp(names ...string) (found value, present bool) {
	object := v.object()
	for _, name := range names {
		raw, ok := object[name]
		if !ok {
			raw, ok = respelt(object, name)
		}
		if found, present = (value{raw}), present || ok; !found.blank() {
			break
		}
	}
	return found, present
}

// respelt takes the first key in sorted order, so that the result is repeatable.
func respelt(object map[string]any, name string) (raw any, ok bool) {
	first := ""
	for key := range object {
		if (!ok || key < first) && sameWord(key, name) {
			first, ok = key, true
		}
	}
	if !ok {
		return nil, false
	}
	return object[first], true
}

// within finds the object that has one of the fields, inside any wrapping such
// as {"data": …} or a list of one.
func (v value) within(names ...string) value {
	if v.has(names...) {
		return v
	}
	for _, inner := range v.members() {
		if found := inner.within(names...); !found.blank() {
			return found
		}
	}
	return value{}
}

// members returns a list's items, or an object's values in the order of their keys.
func (v value) members() (members []value) {
	switch raw := v.opened().raw.(type) {
	case []any:
		for _, item := range raw {
			members = append(members, value{item})
		}
	case map[string]any:
		for _, key := range sortedKeys(raw) {
			members = append(members, value{raw[key]})
		}
	}
	return members
}

// rows finds a list, whose rows are known by having one of the fields. It may be
// wrapped in objects, keyed by id, or a single row. It reports false for what
// is neither a list nor empty, such as an error sent with status 200.
func (v value) rows(names ...string) (rows []value, ok bool) {
	v = v.opened()
	if _, isList := v.raw.([]any); isList {
		return v.members(), true
	}
	if object := v.object(); len(object) == 0 {
		return nil, object != nil || v.blank()
	}
	isRow := func(row value) bool { return row.has(names...) }
	for _, inner := range v.members() {
		if _, isList := inner.opened().raw.([]any); isList || inner.object() != nil {
			if found, _ := inner.rows(names...); slices.ContainsFunc(found, isRow) {
				rows = append(rows, found...)
			}
		}
	}
	switch {
	case isRow(v) && (len(rows) == 0 || !v.has(wrappers...)):
		return []value{v}, true
	case len(rows) > 0:
		return rows, true
	}
	// With no rows in it, an object is an empty list unless it says something instead.
	saysSomething := slices.ContainsFunc(v.members(), func(field value) bool { _, isText := field.raw.(string); return isText })
	return nil, v.failure() == "" && (!saysSomething || v.has(wrappers...) || slices.ContainsFunc(v.members(), value.isEmptyList))
}

var wrappers = []string{"data", "items", "results", "rows"}

func (v value) isEmptyList() bool {
	list, ok := v.raw.([]any)
	return v.raw == nil || ok && len(list) == 0
}

// text reads a string or a number, and an object as its name.
func (v value) text() string {
	if object, ok := v.raw.(map[string]any); ok {
		return value{object}.field("name", "text", "message").text()
	}
	return cast.ToString(v.raw)
}

// keyword reads one of a few known words, in any spelling.
func (v value) keyword() string { return plain(v.text()) }

// json writes the value out again.
func (v value) json() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v.raw) // it was decoded from JSON
	return strings.TrimSpace(text.String())
}

// failure returns the reason if the value is an object that reports one.
func (v value) failure() string {
	problem := v.field("error", "errors")
	flag := v.field("success", "ok")
	failed := v.field("isError").truth() || !flag.blank() && !flag.truth() ||
		slices.Contains([]string{"error", "fail", "failed", "failure", "rejected", "refused", "ko"}, v.field("status").keyword()) ||
		!slices.Contains([]string{"", "false", "0"}, problem.keyword()) || len(problem.members()) > 0
	if !failed {
		return ""
	}
	return v.reason()
}

// reason returns the words in which an object explains a failure.
func (v value) reason() string {
	var words []string
	for _, name := range []string{"error", "errors", "message", "detail", "reason"} {
		switch said := v.field(name); said.raw.(type) {
		case string:
			words = append(words, said.text())
		case map[string]any, []any:
			if len(said.members()) > 0 {
				words = append(words, said.field("message").or(value{said.json()}).text())
			}
		}
	}
	if len(words) == 0 {
		return v.json()
	}
	return strings.Join(words, ": ")
}

func sortedKeys(object map[string]any) []string { return slices.Sorted(maps.Keys(object)) }
