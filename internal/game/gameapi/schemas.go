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
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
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
		tools := loose.Rows(page, "name")
		if len(tools) == 0 && !isEmptyList(page) {
			return nil, fmt.Errorf("tools/list: %s", excerpt(reason(page), c.game.APIKey))
		}
		for _, tool := range tools {
			name, root := loose.As[game.Tool](field(tool, "name")), field(tool, "inputSchema", "parameters")
			if name == "" {
				c.warnOnce("tools/list", errors.New("a tool needs a name"), loose.JSON(tool))
				continue
			}
			schemas[name] = (&schemaReader{root: root}).read(root)
		}
		if params.Cursor = loose.As[mcp.Cursor](field(page, "nextCursor")); params.Cursor == "" {
			break
		}
	}
	c.learnt.schemas.Store(&schemas)
	return schemas, nil
}

// wireSchema is the keywords of JSON Schema that bear on a tool's limits.
type wireSchema struct {
	Ref                                      string `json:"$ref"`
	Description                              string
	Type, Required                           []string
	Enum                                     []string `also:"const"`
	MinItems, MaxItems, MinLength, MaxLength int
	Minimum, Maximum                         *float64
	ExclusiveMinimum, ExclusiveMaximum       any // a number, or in draft 4 a flag
	AdditionalProperties                     *bool
	Properties                               map[string]any
	Items, Not                               any
	AllOf                                    []any
	AnyOf                                    []any `also:"oneOf"`
}

// schemaReader reduces any JSON Schema to the part that game.Schema holds.
type schemaReader struct {
	root  any
	parts int
}

func (r *schemaReader) read(value any) (s game.Schema) {
	r.add(&s, value)
	return s
}

// add narrows s by all that a schema asks for.
func (r *schemaReader) add(s *game.Schema, value any) {
	if r.parts++; value == nil || r.parts > maxSchemaParts {
		return
	}
	w := loose.As[wireSchema](value)
	w.narrow(s)
	for _, name := range slices.Sorted(maps.Keys(w.Properties)) {
		if s.Properties == nil {
			s.Properties = map[string]game.Schema{}
		}
		property := s.Properties[name]
		r.add(&property, w.Properties[name])
		s.Properties[name] = property
	}
	if w.Items != nil {
		s.Items = cmp.Or(s.Items, new(game.Schema))
		r.add(s.Items, w.Items)
	}
	if excluded := r.read(w.Not); len(excluded.Enum) > 0 {
		s.Not = &game.Schema{Enum: excluded.Enum}
	}
	if path, local := strings.CutPrefix(w.Ref, "#"); local {
		target := r.root
		for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
			target = field(target, step)
		}
		r.add(s, target)
	}
	for _, part := range w.AllOf {
		r.add(s, part)
	}
	r.addWidest(s, w.AnyOf)
}

// addWidest keeps to one of several forms, since a value that fits it fits the
// whole: the one that allows the most, and a number before its form as text.
func (r *schemaReader) addWidest(s *game.Schema, forms []any) {
	var widest any
	var names []string // a choice of constants is one list
	best := -1
	for _, value := range forms {
		form := r.read(value)
		width := cmp.Or(most(form), hugeBound)
		if names = append(names, form.Enum...); form.Type == "string" {
			width = 0
		}
		if width > best && field(value, "type") != "null" {
			widest, best = value, width
		}
	}
	listed := s.Enum != nil
	if r.add(s, widest); !listed && s.Enum != nil {
		s.Enum = names
	}
}

func (w wireSchema) narrow(s *game.Schema) {
	if types := slices.DeleteFunc(w.Type, func(name string) bool { return name == "null" }); len(types) == 1 {
		s.Type = cmp.Or(s.Type, types[0])
	}
	if s.Enum == nil && len(w.Enum) > 0 {
		s.Enum = slices.DeleteFunc(w.Enum, func(name string) bool { return name == "" })
	}
	s.Description, s.Required = cmp.Or(s.Description, w.Description), append(s.Required, w.Required...)
	s.AdditionalProperties = cmp.Or(s.AdditionalProperties, w.AdditionalProperties)
	s.MinItems, s.MaxItems = max(s.MinItems, w.MinItems), lowest(s.MaxItems, w.MaxItems)
	s.MinLength, s.MaxLength = max(s.MinLength, w.MinLength), lowest(s.MaxLength, w.MaxLength)
	above, below := loose.As[*float64](w.ExclusiveMinimum), loose.As[*float64](w.ExclusiveMaximum)
	if w.ExclusiveMinimum == true {
		w.Minimum, above = nil, w.Minimum
	}
	if w.ExclusiveMaximum == true {
		w.Maximum, below = nil, w.Maximum
	}
	s.Minimum, s.ExclusiveMinimum = tighter(math.Max, s.Minimum, w.Minimum), tighter(math.Max, s.ExclusiveMinimum, above)
	s.Maximum, s.ExclusiveMaximum = tighter(math.Min, s.Maximum, w.Maximum), tighter(math.Min, s.ExclusiveMaximum, below)
}

func tighter(pick func(a, b float64) float64, known, bound *float64) *float64 {
	if bound == nil || math.Abs(*bound) >= hugeBound {
		return known
	}
	return new(pick(*cmp.Or(known, bound), *bound))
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
