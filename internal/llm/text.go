package llm

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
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

// decodeObject takes the last object that has one of the wanted keys: those
// before it are drafts, in reasoning that was not marked.
func decodeObject(text string, into any) error {
	found, shape := findObjects(text), shapeOf(reflect.TypeOf(into))
	if len(found) == 0 {
		return errors.New("it holds no JSON object")
	}
	answer := found[0].object
	for _, candidate := range found {
		for name := range objectOf(candidate.object) {
			if _, wanted := shape.Properties[strings.ToLower(name)]; wanted {
				answer = candidate.object
			}
		}
	}
	return json.Unmarshal(mendObject(answer, shape), into)
}
