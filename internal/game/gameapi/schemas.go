package gameapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	maxToolPages = 16
	// maxSchemaParts ends the reading of a schema that refers to itself.
	maxSchemaParts = 500
	// hugeBound is a bound that only says how wide the server's integers are.
	hugeBound = math.MaxInt32
)

// ListTools returns the input schema of each tool that the server offers. From
// then on, Call writes its arguments with the keys and types that they ask for.
func (c *Client) ListTools(ctx context.Context) (map[game.Tool]game.Schema, error) {
	schemas, params := map[game.Tool]game.Schema{}, mcp.PaginatedParams{}
	for range maxToolPages {
		page, err := c.request(ctx, "tools/list", mcp.MethodToolsList, params)
		if err != nil {
			return nil, fmt.Errorf("tools/list: %w", withoutURL(err))
		}
		tools, ok := page.field("tools").or(page).rows("name")
		if !ok {
			return nil, fmt.Errorf("tools/list: %s", excerpt(page.reason(), c.game.APIKey))
		}
		for _, tool := range tools {
			name, root := tool.field("name").text(), tool.field("inputSchema", "parameters")
			if name == "" {
				c.warnOnce("tools/list", errors.New("a tool needs a name"), tool)
				continue
			}
			schemas[game.Tool(name)] = (&schemaReader{root: root}).read(root)
		}
		if params.Cursor = mcp.Cursor(page.field("nextCursor").text()); params.Cursor == "" {
			break
		}
	}
	c.learnt.keepSchemas(schemas)
	return schemas, nil
}

// schemaReader reduces any JSON Schema to the part that game.Schema holds.
type schemaReader struct {
	root  value
	parts int
}

func (r *schemaReader) read(v value) game.Schema {
	if r.parts++; v.object() == nil || r.parts > maxSchemaParts {
		return game.Schema{}
	}
	s := ownKeywords(v)
	for _, name := range sortedKeys(v.field("properties").object()) {
		s = both(s, game.Schema{Properties: map[string]game.Schema{name: r.read(v.field("properties").field(name))}})
	}
	if items := v.field("items"); items.object() != nil {
		s.Items = new(r.read(items))
	}
	if excluded := r.read(v.field("not")); len(excluded.Enum) > 0 {
		s.Not = &game.Schema{Enum: excluded.Enum}
	}
	if path, local := strings.CutPrefix(v.field("$ref").text(), "#"); local {
		target := r.root
		for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
			target = target.field(step)
		}
		s = both(s, r.read(target))
	}
	for _, part := range v.field("allOf").members() {
		s = both(s, r.read(part))
	}
	// Of several forms, we keep to one: a value that fits it fits the whole.
	var forms []game.Schema
	for _, form := range v.field("anyOf", "oneOf").members() {
		if form.field("type").text() != "null" {
			forms = append(forms, r.read(form))
		}
	}
	if len(forms) > 0 {
		s = both(s, widest(forms))
	}
	return s
}

func ownKeywords(v value) game.Schema {
	s := game.Schema{
		Description: v.field("description").text(),
		Required:    texts(v.field("required")),
		Enum:        texts(v.field("enum").or(v.field("const"))),
		MinItems:    v.field("minItems").integer(), MaxItems: v.field("maxItems").integer(),
		MinLength: v.field("minLength").integer(), MaxLength: v.field("maxLength").integer(),
		Minimum: bound(v.field("minimum")), ExclusiveMinimum: bound(v.field("exclusiveMinimum")),
		Maximum: bound(v.field("maximum")), ExclusiveMaximum: bound(v.field("exclusiveMaximum")),
	}
	if types := slices.DeleteFunc(texts(v.field("type")), func(name string) bool { return name == "null" }); len(types) == 1 {
		s.Type = types[0]
	}
	if allowed, ok := v.field("additionalProperties").raw.(bool); ok {
		s.AdditionalProperties = &allowed
	}
	// Draft 4 and OpenAPI 3.0 make a bound exclusive with a flag.
	if v.field("exclusiveMinimum").raw == true {
		s.Minimum, s.ExclusiveMinimum = nil, s.Minimum
	}
	if v.field("exclusiveMaximum").raw == true {
		s.Maximum, s.ExclusiveMaximum = nil, s.Maximum
	}
	return s
}

// texts reads a list of strings, or a single one.
func texts(v value) (texts []string) {
	for _, item := range append(v.members(), v) {
		if text, ok := item.raw.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func bound(v value) *float64 {
	if number, ok := v.number(); ok && math.Abs(number) < hugeBound {
		return &number
	}
	return nil
}

// widest picks the form that allows the most, and a number before its form as text.
func widest(forms []game.Schema) game.Schema {
	ceiling := func(s game.Schema) int { return cmp.Or(most(s), hugeBound) }
	typed := slices.DeleteFunc(slices.Clone(forms), func(s game.Schema) bool { return s.Type == "string" })
	if len(typed) == 0 {
		typed = forms
	}
	chosen := slices.MaxFunc(typed, func(a, b game.Schema) int { return cmp.Compare(ceiling(a), ceiling(b)) })
	if chosen.Enum != nil { // a choice of constants is one list
		chosen.Enum = nil
		for _, form := range forms {
			chosen.Enum = append(chosen.Enum, form.Enum...)
		}
	}
	return chosen
}

// both returns a schema that holds what a and b each ask for.
func both(a, b game.Schema) game.Schema {
	a.Type, a.Description = cmp.Or(a.Type, b.Type), cmp.Or(a.Description, b.Description)
	a.AdditionalProperties, a.Not = cmp.Or(a.AdditionalProperties, b.AdditionalProperties), cmp.Or(a.Not, b.Not)
	a.Required = append(a.Required, b.Required...)
	if a.Enum == nil {
		a.Enum = b.Enum
	}
	a.MinItems, a.MaxItems = max(a.MinItems, b.MinItems), lowest(a.MaxItems, b.MaxItems)
	a.MinLength, a.MaxLength = max(a.MinLength, b.MinLength), lowest(a.MaxLength, b.MaxLength)
	a.Minimum, a.ExclusiveMinimum = pick(math.Max, a.Minimum, b.Minimum), pick(math.Max, a.ExclusiveMinimum, b.ExclusiveMinimum)
	a.Maximum, a.ExclusiveMaximum = pick(math.Min, a.Maximum, b.Maximum), pick(math.Min, a.ExclusiveMaximum, b.ExclusiveMaximum)
	a.Items = pick(both, a.Items, b.Items)
	if len(b.Properties) > 0 {
		properties := maps.Clone(b.Properties)
		for name, property := range a.Properties {
			properties[name] = both(property, properties[name])
		}
		a.Properties = properties
	}
	return a
}

func pick[T any](combine func(a, b T) T, a, b *T) *T {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(combine(*a, *b))
}

// lowest is the tighter of two upper bounds, where 0 is none.
func lowest(a, b int) int { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// least is the smallest whole number that a schema allows, or 0.
func least(s game.Schema) (least int) {
	if s.Minimum != nil {
		least = int(math.Ceil(*s.Minimum))
	}
	if s.ExclusiveMinimum != nil {
		least = max(least, int(math.Floor(*s.ExclusiveMinimum))+1)
	}
	return max(least, 0)
}

// most is the greatest whole number that a schema allows, or 0 for no bound.
func most(s game.Schema) (most int) {
	if s.Maximum != nil {
		most = int(math.Floor(*s.Maximum))
	}
	if s.ExclusiveMaximum != nil {
		most = lowest(most, int(math.Ceil(*s.ExclusiveMaximum))-1)
	}
	return max(most, 0)
}
