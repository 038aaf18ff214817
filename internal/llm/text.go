package llm

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

// Quote wraps someone else's text as data for a prompt. It becomes one JSON
// string with its angle brackets escaped, so it can neither close the wrapper
// nor start a line of its own.
func Quote(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return "<data>" + string(encoded) + "</data>"
}

// Clip shortens text to at most limit bytes, between characters, and marks the cut.
func Clip(text string, limit int) string {
	const mark = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:max(limit-len(mark), 0)], "") + mark
}

// bytesPerToken errs towards more tokens: the game's Italian names split badly.
const bytesPerToken = 3

func estimateTokens(text string) int { return (len(text) + bytesPerToken - 1) / bytesPerToken }

// span is a JSON object, and where it starts in a text.
type span struct {
	start  int
	object json.RawMessage
}

// findObjects returns the whole JSON objects in text, whatever prose or code
// fence surrounds them.
func findObjects(text string) (found []span) {
	for at := 0; ; {
		skip := strings.IndexByte(text[at:], '{')
		if skip < 0 {
			return found
		}
		at += skip
		var object json.RawMessage
		err := json.NewDecoder(strings.NewReader(text[at:])).Decode(&object)
		if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
			// Go on from the fault, so that a part of a broken object is not taken for the answer.
			at += max(int(fault.Offset)-1, 1)
		} else if err != nil {
			return found
		} else {
			found, at = append(found, span{at, object}), at+len(object)
		}
	}
}

// isObject reports whether text is one JSON object and nothing else.
func isObject(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}

// decodeAnswer takes the last object in text that has one of the wanted keys.
// Those before it are drafts, in reasoning that was not marked.
func decodeAnswer(text string, into any) error {
	var keys []string
	if target := reflect.TypeOf(into).Elem(); target.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(target) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			keys = append(keys, name, field.Name)
		}
	}
	var answer any
	for _, candidate := range slices.Backward(findObjects(text)) {
		answer, _ = loose.Parse(candidate.object) // it was just found to be JSON
		if _, wanted := loose.Field(answer, keys...); wanted {
			break
		}
	}
	return loose.Decode(answer, into)
}
