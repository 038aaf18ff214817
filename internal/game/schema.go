package game

import (
	"encoding/json"
	"maps"
	"slices"
)

// Schema is the part of JSON Schema that tools use.
type Schema struct {
	Type                 string            `json:"type"`
	Description          string            `json:"description,omitempty"`
	Properties           map[string]Schema `json:"properties,omitzero"` // some clients refuse an object without, so an empty map is kept
	Required             []string          `json:"required,omitempty"`
	AdditionalProperties *bool             `json:"additionalProperties,omitempty"`
	Items                *Schema           `json:"items,omitempty"`
	Enum                 []string          `json:"enum,omitempty"`
	MinItems             int               `json:"minItems,omitempty"`
	MaxItems             int               `json:"maxItems,omitempty"`
	MinLength            int               `json:"minLength,omitempty"`
	MaxLength            int               `json:"maxLength,omitempty"`
	Minimum              *float64          `json:"minimum,omitempty"`
	ExclusiveMinimum     *float64          `json:"exclusiveMinimum,omitempty"`
	Maximum              *float64          `json:"maximum,omitempty"`
	ExclusiveMaximum     *float64          `json:"exclusiveMaximum,omitempty"`
	Not                  *Schema           `json:"not,omitempty"`
}

// JSON encodes the schema.
func (s Schema) JSON() json.RawMessage {
	encoded, _ := json.Marshal(s) // strings, numbers and maps of them always encode
	return encoded
}

// Schema is the input schema that the server enforces for the tool.
func (t Tool) Schema() Schema { return schemas[t] }

type fields = map[string]Schema

var (
	anyText  = Schema{Type: "string"}
	someText = Schema{Type: "string", MinLength: 1}
	positive = Schema{Type: "integer", ExclusiveMinimum: new(0.0)}
	entryID  = object(fields{"market_entry_id": {Type: "number"}})

	schemas = map[Tool]Schema{
		ToolClosedBid: object(fields{"bids": listOf(fields{
			"ingredient": someText, "bid": positive, "quantity": positive,
		})}),
		ToolSaveMenu: object(fields{"items": listOf(fields{
			"name":  someText,
			"price": {Type: "integer", ExclusiveMinimum: new(0.0), Maximum: new(float64(MaxPrice))},
		})}),
		ToolCreateEntry: object(fields{
			"side":            {Type: "string", Enum: []string{string(Sell), string(Buy)}},
			"ingredient_name": someText,
			"quantity":        positive,
			"price":           {Type: "integer", Minimum: new(0.0)},
		}),
		ToolTakeEntry:   entryID,
		ToolDeleteEntry: entryID,
		ToolPrepareDish: object(fields{"dish_name": anyText}),
		ToolServeDish:   object(fields{"dish_name": anyText, "client_id": anyText}),
		ToolSetOpen:     object(fields{"is_open": {Type: "boolean"}}),
		ToolSendMessage: object(fields{
			"recipient_id": positive,
			"text":         {Type: "string", MinLength: 1, MaxLength: MaxMessageLength},
		}),
	}
)

// object requires every one of its properties and allows no other.
func object(properties fields) Schema {
	return Schema{
		Type:                 "object",
		Properties:           properties,
		Required:             slices.Sorted(maps.Keys(properties)),
		AdditionalProperties: new(false),
	}
}

func listOf(properties fields) Schema {
	return Schema{Type: "array", Items: new(object(properties)), MinItems: 1}
}
