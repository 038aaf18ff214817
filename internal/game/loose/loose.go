// Package loose reads JSON that others wrote (the game, a model, a policy) for
// what it means, whatever its spelling. It is the project's one lenient decoder.
//
// A "value" here is what Parse returns: nil, a bool, a json.Number, a string, a
// []any or a map[string]any.
package loose

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var stringOrNonNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// A document may have maxValues values, of which an object counts as several: a small
// one takes forty times its bytes once decoded. The real game's whole market history
// comes to a quarter of this.
const maxValues, valuesPerObject = 300_000, 4

// ErrTooManyValues is Parse's error for a document that would take too much memory.
var ErrTooManyValues = errors.New("the JSON holds too many values")

// Parse reads one JSON document, and ignores a byte order mark before it. The
// NaN and Infinity that Python writes become strings, so that they spoil only
// their own field.
func Parse(data []byte) (value any, err error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.Count(data, []byte(","))+bytes.Count(data, []byte("["))+valuesPerObject*bytes.Count(data, []byte("{")) > maxValues {
		return nil, ErrTooManyValues
	}
	if bytes.Contains(data, []byte("NaN")) || bytes.Contains(data, []byte("Infinity")) {
		data = stringOrNonNumber.ReplaceAllFunc(data, func(match []byte) []byte {
			if match[0] == '"' {
				return match
			}
			return []byte(`"` + string(match) + `"`)
		})
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return nil, errors.New("text follows the JSON")
	}
	return value, nil
}

// JSON writes a value out again.
func JSON(value any) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return bytes.TrimSpace(text.Bytes())
}

// Text returns a string as it is, nothing for null, and any other value as JSON.
func Text(value any) string {
	if text, isText := value.(string); isText || value == nil {
		return text
	}
	return string(JSON(value))
}

// Keyword drops what differs between spellings of a key or a keyword, so that
// turn_id, turnId and TURN-ID are one.
func Keyword(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, word)
}

// Empty reports whether a value is null, blank text, [] or {}.
func Empty(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.TrimSpace(value) == ""
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == nil
}

// Open returns the object or list that a string holds as JSON. Any other value is returned as it is.
func Open(value any) any {
	if text, ok := value.(string); ok && strings.IndexAny(strings.TrimSpace(text), "{[") == 0 {
		if inner, err := Parse([]byte(text)); err == nil {
			return inner
		}
	}
	return value
}

// Field returns the first of an object's named fields that is not empty, in
// any spelling. It also reports whether any of them is present at all.
func Field(value any, names ...string) (field any, present bool) {
	object, _ := Open(value).(map[string]any)
	for _, name := range names {
		if key, ok := keyIn(object, name); ok {
			if field, present = object[key], true; !Empty(field) {
				break
			}
		}
	}
	return field, present
}

// keyIn finds a map's own spelling of a key. Of several it takes the first in
// sorted order, so that the result is repeatable.
func keyIn[V any](object map[string]V, name string) (key string, found bool) {
	if _, exact := object[name]; exact {
		return name, true
	}
	name = Keyword(name)
	for candidate := range object {
		if (!found || candidate < key) && Keyword(candidate) == name {
			key, found = candidate, true
		}
	}
	return key, found
}

func has(value any, names []string) bool {
	_, present := Field(value, names...)
	return present
}

// wrappers are the keys under which servers put a list in an object.
var wrappers = []string{"data", "items", "results", "rows"}

// Unwrap returns the contents of a wrapper such as {"data": …}, or else the value.
func Unwrap(value any) any {
	if inner, wrapped := Field(value, wrappers...); wrapped {
		return Unwrap(inner)
	}
	return Open(value)
}

// Rows finds a list whose rows each have one of the keys. It may be wrapped in
// objects, keyed by id, or a single row without its list.
func Rows(value any, keys ...string) (rows []any) {
	switch value := Open(value).(type) {
	case []any:
		return value
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if inner := Rows(value[key], keys...); slices.ContainsFunc(inner, func(row any) bool { return has(row, keys) }) {
				rows = append(rows, inner...)
			}
		}
		if has(value, keys) && (len(rows) == 0 || !has(value, wrappers)) {
			return []any{value}
		}
	}
	return rows
}
