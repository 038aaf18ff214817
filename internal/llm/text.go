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

// splitThinking separates the <think> block that some models put first.
func splitThinking(content string) (thought, answer string) {
	content = strings.TrimSpace(content)
	if rest, thinks := strings.CutPrefix(content, "<think>"); thinks {
		thought, content, _ = strings.Cut(rest, "</think>")
	}
	return strings.TrimSpace(thought), strings.TrimSpace(content)
}

// findObject returns the first whole JSON object in text, whatever prose or
// code fence surrounds it.
func findObject(text string) (json.RawMessage, bool) {
	for {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			return nil, false
		}
		var object json.RawMessage
		err := json.NewDecoder(strings.NewReader(text[start:])).Decode(&object)
		if err == nil {
			return object, true
		}
		// Go on from the fault, so that a part of a broken object is not taken for the answer.
		fault, ok := errors.AsType[*json.SyntaxError](err)
		if !ok {
			return nil, false
		}
		text = text[start+max(int(fault.Offset)-1, 1):]
	}
}

func decodeObject(text string, into any) error {
	object, ok := findObject(text)
	if !ok {
		return errors.New("it holds no JSON object")
	}
	return json.Unmarshal(mendObject(object, shapeOf(reflect.TypeOf(into))), into)
}
