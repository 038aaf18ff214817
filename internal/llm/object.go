package llm

import "encoding/json"

// object is a JSON object whose fields are read only when they are needed, so
// that an odd one cannot spoil the rest.
type object map[string]json.RawMessage

// objectOf is nil for anything but an object.
func objectOf(data json.RawMessage) (o object) {
	_ = json.Unmarshal(data, &o)
	return o
}

// listOf reads a list, or one item without its list.
func listOf(data json.RawMessage) (items []json.RawMessage) {
	if len(data) > 0 && json.Unmarshal(data, &items) != nil {
		return []json.RawMessage{data}
	}
	return items
}

func objectsOf(data json.RawMessage) (objects []object) {
	for _, item := range listOf(data) {
		if o := objectOf(item); o != nil {
			objects = append(objects, o)
		}
	}
	return objects
}

// text is the first of the fields that holds something: a string's value, or any other value's JSON.
func (o object) text(names ...string) string {
	for _, name := range names {
		if text := textOf(o[name]); text != "" {
			return text
		}
	}
	return ""
}

func textOf(data json.RawMessage) (text string) {
	if json.Unmarshal(data, &text) != nil {
		return string(data)
	}
	return text
}

// encode is for values that always encode: strings, numbers, and what came from JSON.
func encode(value any) json.RawMessage {
	encoded, _ := json.Marshal(value)
	return encoded
}
