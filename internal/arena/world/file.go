package world

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/transform"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	maxFileBytes = 256 << 10
	maxListed    = 1000
)

// choices lists the values of each key that takes a word.
var choices = map[reflect.Type][]string{
	reflect.TypeFor[game.Archetype](): {string(game.Explorer), string(game.Astrobaron), string(game.Sage), string(game.Family)},
	reflect.TypeFor[Summary]():        {string(Mean), string(Median), string(Lowest), string(Highest)},
	reflect.TypeFor[Picks]():          {string(InProportion), string(Best), string(ByRank)},
	reflect.TypeFor[Orders]():         {string(Any), string(ByAppeal), string(Finest)},
	reflect.TypeFor[Rule](): {
		string(Curve), string(Power), string(Logit), string(Surplus), string(Craving), string(Bargains), string(Elimination),
	},
}

// required is the keys that have no default, under the rules that read them.
var required = []string{"customers", "tastes", "share", "patience", "rule", "markup", "turn", "teams", "name"}

// onlyUnder lists the rules that read a key, if not all do.
var onlyUnder = map[string][]Rule{"markup": {Surplus, Craving, Bargains}}

// Write prints a world as a file that Read takes.
func (s Spec) Write(w io.Writer) error {
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(s), encoder.Close())
}

// Read reads a world's file.
func Read(r io.Reader) (Spec, error) { return Decode[Spec](r, "the world") }

// Decode reads a file of YAML or JSON into a struct, which its errors call what.
// A mistake is named with its line, its key and what the key takes.
//
// A field's tags give its key and its range. A field named Line gets the line
// on which its struct begins, for checks that can only be made later.
func Decode[T any](r io.Reader, what string) (into T, err error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, game.AsUTF8()), maxFileBytes+1))
	if err != nil {
		return into, err
	}
	if len(data) > maxFileBytes {
		return into, fmt.Errorf("%s's file has at most %d KiB", what, maxFileBytes>>10)
	}
	var document, extra yaml.Node
	// Text that was copied from a web page has no-break spaces, which YAML takes for letters.
	decoder := yaml.NewDecoder(strings.NewReader(strings.ReplaceAll(string(data), "\u00a0", " ")))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return into, errors.New("the file is empty")
	} else if err != nil {
		return into, fmt.Errorf("%w (indent with spaces, not tabs, and put quotes round text that has a colon or starts with a symbol)", err)
	}
	if err := decoder.Decode(&extra); !errors.Is(err, io.EOF) && (err != nil || extra.Content[0].Tag != "!!null") {
		return into, fmt.Errorf("there is more after %s: a file holds just one", what)
	}
	err = decodeStruct(document.Content[0], reflect.ValueOf(&into).Elem(), what)
	return into, err
}

func decodeStruct(mapping *yaml.Node, into reflect.Value, what string) error {
	if mapping.Kind != yaml.MappingNode && mapping.Kind != yaml.AliasNode {
		return fmt.Errorf("line %d: %s must be a list of keys, each written as key: value", mapping.Line, what)
	}
	var values map[string]yaml.Node
	if err := mapping.Decode(&values); err != nil {
		return err
	}
	if line := into.FieldByName("Line"); line.IsValid() {
		line.SetInt(int64(mapping.Line))
	}
	rule := Rule(strings.ToLower(strings.TrimSpace(values["rule"].Value)))
	var keys []string
	var mistakes []error
	for _, field := range reflect.VisibleFields(into.Type()) {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if key == "" || key == "-" {
			continue
		}
		keys = append(keys, key)
		value, given := values[key]
		read := onlyUnder[key] == nil || slices.Contains(onlyUnder[key], rule)
		switch {
		case given && !read:
			mistakes = append(mistakes, fmt.Errorf("line %d: %s does nothing under the rule %.40s", value.Line, key, rule))
		case given:
			mistakes = append(mistakes, decodeValue(&value, into.FieldByIndex(field.Index), key, field.Tag.Get("range")))
		case read && slices.Contains(required, key):
			mistakes = append(mistakes, fmt.Errorf("line %d: %s needs the key %s, which takes %s", mapping.Line, what, key, takes(field.Type, field.Tag.Get("range"))))
		}
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		if key := mapping.Content[i]; key.Tag != "!!merge" && !slices.Contains(keys, key.Value) {
			return fmt.Errorf("line %d: %s has no key %.40q: choose from %s", key.Line, what, key.Value, strings.Join(keys, ", "))
		}
	}
	return errors.Join(mistakes...)
}

func decodeValue(node *yaml.Node, into reflect.Value, key, limits string) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return decodeValue(node, into.Elem(), key, limits)
	case reflect.Struct:
		return decodeStruct(node, into, key)
	case reflect.Slice:
		if n := len(node.Content); node.Kind == yaml.SequenceNode && n <= mostOf(into.Type()) && (n > 0 || !slices.Contains(required, key)) {
			return decodeList(node.Content, into, key)
		}
	default:
		if decodeScalar(*node, into) && allowed(into, limits) {
			return nil
		}
	}
	return fmt.Errorf("line %d: %s takes %s, not %.40q", node.Line, key, takes(into.Type(), limits), node.Value)
}

func decodeList(items []*yaml.Node, into reflect.Value, key string) error {
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if into.Type().Elem().Kind() == reflect.Struct {
			key = fmt.Sprintf("%s %d", noun(into.Type()), i+1)
		}
		if err := decodeValue(item, into.Index(i), key, ""); err != nil {
			return err
		}
	}
	return nil
}

// decodeScalar forgives what leaves no doubt: spaces around a value, a word in
// other letter case, and a number in quotes.
func decodeScalar(node yaml.Node, into reflect.Value) (ok bool) {
	node.Value = strings.TrimSpace(node.Value)
	if _, err := strconv.ParseFloat(node.Value, 64); err == nil && into.Kind() != reflect.String {
		node.Tag, node.Style = "", 0
	}
	for _, word := range choices[into.Type()] {
		if strings.EqualFold(word, node.Value) {
			node.Value = word
		}
	}
	// The library would read no value as zero, and cut the fraction off a whole number.
	lossy := node.ShortTag() == "!!null" || into.Kind() == reflect.Int && node.ShortTag() == "!!float"
	return !lossy && node.Decode(into.Addr().Interface()) == nil
}

func allowed(value reflect.Value, limits string) bool {
	if words, ok := choices[value.Type()]; ok {
		return slices.Contains(words, value.String())
	}
	low, high, ok := strings.Cut(limits, " to ")
	if !ok {
		return true
	}
	number := value.Convert(reflect.TypeFor[float64]()).Float()
	return number >= bound(low) && number <= bound(high)
}

// bound reads one end of a range tag.
func bound(text string) float64 {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number
	}
	duration, _ := time.ParseDuration(text)
	return float64(duration)
}

// mostOf is how long a list may be. Every taste needs some of the customers.
func mostOf(list reflect.Type) int {
	if list == reflect.TypeFor[[]Taste]() {
		return 100
	}
	return maxListed
}

// noun is what one item of a list of structs is called.
func noun(list reflect.Type) string { return strings.ToLower(list.Elem().Name()) }

// takes says in words what a key's value may be.
func takes(of reflect.Type, limits string) string {
	if words, ok := choices[of]; ok {
		return "one of " + strings.Join(words, ", ")
	}
	if of.Kind() == reflect.Slice && of.Elem().Kind() == reflect.Struct {
		return fmt.Sprintf("a list of 1 to %d %ss", mostOf(of), noun(of))
	}
	return map[reflect.Type]string{
		reflect.TypeFor[float64]():       "a number from ",
		reflect.TypeFor[int]():           "a whole number from ",
		reflect.TypeFor[time.Duration](): "a time with its unit, from ",
		reflect.TypeFor[bool]():          "true or false",
		reflect.TypeFor[string]():        "text",
		reflect.TypeFor[[]string]():      "a list of names, such as [one, another]",
	}[of] + limits
}
