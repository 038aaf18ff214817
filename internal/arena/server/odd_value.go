package server

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
)

// OddValue writes JSON in another form that means the same.
type OddValue struct {
	// Where is a route such as "/meals", "/restaurant" or "/mcp", or an event's type. Empty is everywhere.
	Where string
	Field string // empty for every field, and for the reply itself
	Form  Form
}

// Form is a way of writing a value.
type Form string

// The forms.
const (
	Floats       Form = "floats"        // 5000.0
	Quoted       Form = "quoted"        // "5000" and "true"
	Numeric      Form = "numeric"       // 6 for "6", and 1 for true
	OtherEmpty   Form = "other-empty"   // "" for null, [] for {}, and {} for []
	NullEmpty    Form = "null-empty"    // null for [] and {}
	OmittedEmpty Form = "omitted-empty" // no key for null, false, [] and {}
	SnakeKeys    Form = "snake-keys"    // is_open
	CapitalKeys  Form = "capital-keys"  // IsOpen
	OtherCase    Form = "other-case"    // "SERVED" and "completed"
	OtherTime    Form = "other-time"    // a number for a date, and a date for a number
	BareNames    Form = "bare-names"    // "Ada" for {"name":"Ada"}
	ListedStock  Form = "listed-stock"  // [{"name":"Salt","quantity":1}] for {"Salt":1}
	ExtraField   Form = "extra-field"   // a field that nobody needs, in every object
	Wrapped      Form = "wrapped"       // {"data":[…]}
	RepeatedRow  Form = "repeated-row"  // the first row again, at the end
	JunkRow      Form = "junk-row"      // null and {} among the rows
	Reversed     Form = "reversed"      // newest first
)

// Forms lists every form.
var Forms = []Form{
	Floats, Quoted, Numeric, OtherEmpty, NullEmpty, OmittedEmpty, SnakeKeys, CapitalKeys, OtherCase,
	OtherTime, BareNames, ListedStock, ExtraField, Wrapped, RepeatedRow, JunkRow, Reversed,
}

// rewrite returns a line of JSON as the oddities would have it.
func rewrite(line []byte, where string, oddities []OddValue) []byte {
	for _, odd := range oddities {
		if odd.Where == "" || odd.Where == where {
			odd.Where = where
			line = encode(odd.walk("", decodeTree(line), odd.Field == ""))
		}
	}
	return line
}

func decodeTree(data []byte) (tree any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&tree) // the arena wrote it
	return tree
}

// walk rewrites the value under a key. chosen means that it is, or lies within, the field to change.
func (o OddValue) walk(key string, value any, chosen bool) any {
	switch value := value.(type) {
	case map[string]any:
		// The keys of a stock are ingredients' names, so their spelling is left alone.
		isStock := (strings.EqualFold(key, "inventory") || strings.EqualFold(key, "ingredients")) && value["data"] == nil
		object := make(map[string]any, len(value))
		for name, field := range value {
			within := chosen || name == o.Field
			if within && o.Form == OmittedEmpty && (field == false || isEmpty(field)) {
				continue
			}
			if field = o.walk(name, field, within); within && !isStock {
				name = o.key(name)
			}
			object[name] = field
		}
		if chosen {
			return o.object(object, isStock, key == "customer" || key == "restaurant" || key == "ingredient")
		}
		return object
	case []any:
		for i, item := range value {
			value[i] = o.walk("[]", item, chosen)
		}
		if chosen && key != "content" {
			return o.list(value)
		}
		return value
	}
	if chosen {
		return o.scalar(key, value)
	}
	return value
}

func isEmpty(value any) bool {
	object, isObject := value.(map[string]any)
	list, isList := value.([]any)
	return value == nil || isObject && len(object) == 0 || isList && len(list) == 0
}

var capital = regexp.MustCompile(`[A-Z]`)

func (o OddValue) key(name string) string {
	switch o.Form {
	case SnakeKeys:
		return strings.ToLower(capital.ReplaceAllString(name, "_$0"))
	case CapitalKeys:
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}

func (o OddValue) object(object map[string]any, isStock, isName bool) any {
	switch {
	case o.Form == OtherEmpty && len(object) == 0:
		return []any{}
	case o.Form == NullEmpty && len(object) == 0:
		return nil
	case o.Form == BareNames && isName:
		return object["name"]
	case o.Form == ListedStock && isStock:
		return each(slices.Sorted(maps.Keys(object)), func(name string) any { return map[string]any{"name": name, "quantity": object[name]} })
	case o.Form == ExtraField && !isStock:
		object["debug"] = map[string]any{"took": 0.25, "tags": []any{nil, "x"}}
	}
	return object
}

func (o OddValue) list(list []any) any {
	switch {
	case o.Form == OtherEmpty && len(list) == 0:
		return map[string]any{}
	case o.Form == NullEmpty && len(list) == 0:
		return nil
	case o.Form == Wrapped:
		return map[string]any{"data": list}
	case o.Form == RepeatedRow && len(list) > 0:
		return append(list, list[0])
	case o.Form == JunkRow:
		return slices.Insert(list, len(list)/2, nil, any(map[string]any{}))
	case o.Form == Reversed && o.Where != "/recipes": // a recipe's place is its id
		slices.Reverse(list)
	}
	return list
}

func (o OddValue) scalar(key string, value any) any {
	switch value := value.(type) {
	case nil:
		if o.Form == OtherEmpty {
			return ""
		}
	case bool:
		switch o.Form {
		case Quoted:
			return strconv.FormatBool(value)
		case Numeric:
			return map[bool]int{true: 1}[value]
		}
	case json.Number:
		return o.number(key, value)
	case string:
		return o.text(key, value)
	}
	return value
}

func (o OddValue) number(key string, number json.Number) any {
	whole, err := number.Int64()
	switch {
	case o.Form == Quoted:
		return number.String()
	case o.Form == Floats && err == nil:
		return number + ".0"
	case o.Form == OtherTime && (key == "ts" || strings.HasSuffix(key, "Time")):
		return time.UnixMilli(whole).UTC().Format(rules.Timestamp)
	}
	return number
}

func (o OddValue) text(key, text string) any {
	if whole, err := strconv.Atoi(text); err == nil && o.Form == Numeric {
		return whole
	}
	if date, err := time.Parse(rules.Timestamp, text); err == nil && o.Form == OtherTime {
		return date.UnixMilli()
	}
	if o.Form == OtherCase && slices.Contains([]string{"status", "side", "phase", "type"}, key) {
		if upper := strings.ToUpper(text); upper != text {
			return upper
		}
		return strings.ToLower(text)
	}
	return text
}
