package loose

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-viper/mapstructure/v2"
)

// Decode fills what into points to from a value, and forgives every slip of
// form that leaves no doubt about the meaning:
//
//   - A key matches a field's json name, or one of the names in its tag
//     also:"a,b", in any case and with any separators. Other keys are ignored.
//   - null, "", [] and {} all stand for a field that is left out.
//   - Numbers and booleans may be quoted, and a fraction is rounded for an int.
//   - An object or a list may be wrapped, or be JSON inside a string, and one
//     item may come without its list.
//   - An object stands for its name where text is wanted, and for its id where a number is.
//
// A field that cannot be read is left as it was (a pointer stays nil), and the
// others are still filled. The error names the first such field, so a caller
// that can do without some fields may ignore it and check those that it needs.
//
// A field of type any gets the value as it is, and so does a type with the
// method UnmarshalMapstructure. A json.Unmarshaler gets its JSON.
func Decode(value, into any) error {
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result: into, TagName: "json", Squash: true,
		DecodeHook: mapstructure.DecodeHookFuncValue(convert),
		MatchName:  func(key, field string) bool { return key == field }, // convert has matched them
	})
	if err != nil {
		return err
	}
	err = decoder.Decode(value)
	if first, ok := errors.AsType[*mapstructure.DecodeError](err); ok {
		return fmt.Errorf("%s: %w", cmp.Or(first.Name(), "the JSON"), first.Unwrap())
	}
	return err
}

// As is Decode for a caller that takes zero for whatever cannot be read.
func As[T any](value any) (result T) {
	if same, ok := value.(T); ok {
		return same
	}
	_ = Decode(value, &result)
	return result
}

// convert gives a value the form that mapstructure needs for its target. A nil
// result leaves the target as it is.
func convert(from, to reflect.Value) (any, error) {
	value := from.Interface()
	if to.CanAddr() {
		switch target := to.Addr().Interface().(type) {
		case *any, mapstructure.Unmarshaler:
			return value, nil
		case *time.Time:
			return parseTime(value)
		case json.Unmarshaler:
			return nil, target.UnmarshalJSON(JSON(value))
		}
	}
	kind := to.Kind()
	if _, isText := value.(string); isText && kind == reflect.String {
		return value, nil
	}
	switch {
	case kind == reflect.Slice:
		return toList(value, to.Type().Elem())
	case kind == reflect.Pointer && to.Type().Elem().Kind() == reflect.String:
		return value, nil
	case Empty(value):
		return nil, nil
	case kind == reflect.String:
		return toText(value)
	case kind == reflect.Bool:
		return parseBool(value)
	case to.CanInt(), to.CanUint():
		return parseInteger(value)
	case to.CanFloat():
		return parseAmount(value)
	case kind == reflect.Struct:
		shape := shapeOf(to.Type())
		fields, err := shape.object(value)
		if err != nil || shape.setScalars(to, fields) {
			return nil, err
		}
		return fields, nil
	}
	return Open(value), nil
}

func toList(value any, item reflect.Type) (any, error) {
	if item.Kind() == reflect.Struct {
		if rows := Rows(value, shapeOf(item).names...); rows != nil {
			return rows, nil
		}
	}
	value = Unwrap(value)
	if list, ok := value.([]any); ok {
		return list, nil
	}
	if Empty(value) {
		return []any{}, nil
	}
	return []any{value}, nil
}

// shape is how the keys of an object map to the fields of one struct type.
type shape struct {
	names   []string       // every name of every field, with a field's own before its synonyms
	fields  []string       // for each name, the json name of its field
	index   map[string]int // the position in names, by a name and by its Keyword
	scalars map[string]int // the struct's own fields that hold one value, by their json names
}

var (
	shapes      sync.Map
	scalarTypes = []reflect.Type{reflect.TypeFor[string](), reflect.TypeFor[int](), reflect.TypeFor[bool](), reflect.TypeFor[time.Time](), reflect.TypeFor[any]()}
)

// setScalars moves the fields that are plain values into a struct, and reports whether
// that was all of them. A turn has thousands of such rows, and mapstructure would
// read the struct's tags again for each. A field with a fault is left for it to name.
func (s *shape) setScalars(to reflect.Value, fields map[string]any) bool {
	for name, value := range fields {
		at, scalar := s.scalars[name]
		if !scalar || !to.CanSet() {
			continue
		}
		if value != nil {
			converted, err := convert(reflect.ValueOf(value), to.Field(at))
			if err != nil {
				continue
			}
			if converted != nil {
				to.Field(at).Set(reflect.ValueOf(converted).Convert(to.Field(at).Type()))
			}
		}
		delete(fields, name)
	}
	return len(fields) == 0
}

func shapeOf(t reflect.Type) *shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{index: map[string]int{}, scalars: map[string]int{}}
	for _, field := range reflect.VisibleFields(t) {
		own, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if own = cmp.Or(own, field.Name); own == "-" || field.Anonymous || !field.IsExported() {
			continue
		}
		if len(field.Index) == 1 && slices.Contains(scalarTypes, field.Type) {
			s.scalars[own] = field.Index[0]
		}
		for name := range strings.FieldsFuncSeq(own+","+field.Tag.Get("also"), func(r rune) bool { return r == ',' }) {
			s.index[name], s.index[Keyword(name)] = len(s.names), len(s.names)
			s.names, s.fields = append(s.names, name), append(s.fields, own)
		}
	}
	shapes.Store(t, s)
	return s
}

// object returns the fields that the struct knows, under their json names. An
// object that has none of them may be a wrapper round one that does.
func (s *shape) object(value any) (map[string]any, error) {
	value = Open(value)
	if fields := s.match(value); len(fields) > 0 {
		return fields, nil
	}
	for _, row := range Rows(value, s.names...) {
		if fields := s.match(row); len(fields) > 0 {
			return fields, nil
		}
	}
	if _, isObject := value.(map[string]any); !isObject {
		return nil, notA("an object", value)
	}
	return nil, nil
}

func (s *shape) match(value any) map[string]any {
	object, _ := value.(map[string]any)
	keys := make([]string, len(s.names)) // the object's key for each name
	for key := range object {
		at, exact := s.index[key]
		if exact && s.names[at] == key {
			keys[at] = key
		} else if at, known := s.index[Keyword(key)]; known && keys[at] != s.names[at] {
			keys[at] = max(keys[at], key) // the same choice each time among several spellings
		}
	}
	fields := make(map[string]any, len(object))
	for at, key := range slices.Backward(keys) {
		if _, taken := fields[s.fields[at]]; key != "" && (!taken || !Empty(object[key])) {
			fields[s.fields[at]] = object[key]
		}
	}
	return fields
}
