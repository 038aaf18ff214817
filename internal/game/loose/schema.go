package loose

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Fit mends the slips of form in a tool's arguments, as Conform does, and then
// checks them against the tool's schema.
func Fit(arguments []byte, schema game.Schema) (json.RawMessage, error) {
	value, err := Parse(arguments)
	if err != nil {
		return nil, err
	}
	mended := JSON(Conform(value, schema))
	return mended, validate(compile(schema), mended)
}

// Conform gives a value the spelling of keys and the types that a schema asks
// for, and drops null fields. What cannot be converted is left as it is.
func Conform(value any, schema game.Schema) any {
	switch schema.Type {
	case "string":
		if _, isObject := value.(map[string]any); !isObject && value != nil {
			return converted(value, toText)
		}
	case "integer", "number":
		if _, isText := value.(string); isText {
			return converted(value, parseAmount)
		}
	case "boolean":
		return converted(value, parseBool)
	case "object":
		value = Open(value)
	}
	if schema.Items != nil && value != nil {
		items, isList := Open(value).([]any)
		if !isList && !Empty(value) {
			items = []any{value}
		}
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = Conform(item, *schema.Items)
		}
		return list
	}
	fields, isObject := value.(map[string]any)
	if !isObject {
		return value
	}
	object := make(map[string]any, len(fields))
	for key, field := range fields {
		if spelt, known := keyIn(schema.Properties, key); known && fields[spelt] == nil {
			key = spelt
		}
		if field != nil {
			object[key] = Conform(field, schema.Properties[key])
		}
	}
	return object
}

func converted[T any](value any, convert func(any) (T, error)) any {
	if result, err := convert(value); err == nil {
		return result
	}
	return value
}

// CheckArguments checks a call to one of the game's tools against its schema exactly.
func CheckArguments(tool game.Tool, arguments []byte) error {
	return validate(toolSchemas()[tool], arguments)
}

// toolSchemas are compiled together, so that the first order does not wait for its own.
var toolSchemas = sync.OnceValue(func() map[game.Tool]*jsonschema.Schema {
	all := map[game.Tool]*jsonschema.Schema{}
	for _, tool := range game.Tools {
		all[tool] = compile(tool.Schema())
	}
	return all
})

// compile is for the schemas in our own source, so it panics at a faulty one.
func compile(schema game.Schema) *jsonschema.Schema {
	const name = "urn:tool"
	document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(schema.JSON())) // it was just encoded
	compiler := jsonschema.NewCompiler()
	_ = compiler.AddResource(name, document) // it fails only for a name in use
	return compiler.MustCompile(name)
}

func validate(schema *jsonschema.Schema, document []byte) error {
	// Numbers stay floats, because the library would expand 1e999999 digit by digit.
	var value any
	if err := json.Unmarshal(document, &value); err != nil {
		return err
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(value)); ok {
		return firstFaults(invalid)
	}
	return nil
}

// firstFaults puts the first few faults on one line. A menu of 280 dishes can have 280 of them.
func firstFaults(invalid *jsonschema.ValidationError) error {
	const most = 4
	faults := strings.Split(invalid.Error(), "\n")[1:] // the first line only names the schema
	if len(faults) > most {
		faults = append(faults[:most], "- and "+strconv.Itoa(len(faults)-most)+" more")
	}
	return fmt.Errorf("%.600s", strings.TrimPrefix(strings.Join(strings.Fields(strings.Join(faults, " ")), " "), "- "))
}
