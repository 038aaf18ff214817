package llm

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// mendObject forgives the slips of form that leave no doubt about what a model
// meant, and so saves a request. Any other is left for the checks to refuse.
func mendObject(object json.RawMessage, schema game.Schema) json.RawMessage {
	var value any
	if json.Unmarshal(object, &value) != nil {
		return object
	}
	mended, _ := json.Marshal(mend(value, schema)) // it came from JSON
	return mended
}

func mend(value any, schema game.Schema) any {
	switch scalar := value.(type) {
	case string:
		value = unquote(scalar, schema.Type)
	case float64, bool:
		if text, _ := json.Marshal(scalar); schema.Type == "string" {
			value = string(text)
		}
	}
	if fields, ok := value.(map[string]any); ok && schema.Type == "object" {
		for name, field := range fields {
			if text, ok := field.(string); ok && strings.HasSuffix(name, "percent") {
				field = strings.TrimSuffix(text, "%")
			}
			if fields[name] = mend(field, schema.Properties[name]); field == nil {
				delete(fields, name) // null stands for "left out"
			}
		}
	}
	if schema.Items == nil || value == nil {
		return value
	}
	items, ok := value.([]any)
	if !ok {
		items = []any{value} // one item, without its list
	}
	for i, item := range items {
		items[i] = mend(item, *schema.Items)
	}
	return items
}

// unquote reads a string that stands where the schema wants something else.
func unquote(text, want string) any {
	literal := strings.TrimSpace(text)
	switch want {
	case "number", "integer":
		literal = strings.TrimPrefix(literal, "+")
	case "array":
		literal = cmp.Or(literal, "[]")
	case "boolean", "object":
	default:
		return text
	}
	var value any
	if json.Unmarshal([]byte(literal), &value) != nil {
		return text
	}
	return value
}

// shapeOf is as much of a Go type's schema as mend needs.
func shapeOf(t reflect.Type) game.Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return shapeOf(t.Elem())
	case reflect.Int, reflect.Float64:
		return game.Schema{Type: "number"}
	case reflect.Bool:
		return game.Schema{Type: "boolean"}
	case reflect.Slice:
		return game.Schema{Type: "array", Items: new(shapeOf(t.Elem()))}
	case reflect.Struct:
		properties := map[string]game.Schema{}
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if field.IsExported() {
				properties[cmp.Or(name, strings.ToLower(field.Name))] = shapeOf(field.Type)
			}
		}
		return game.Schema{Type: "object", Properties: properties}
	default:
		return game.Schema{}
	}
}
