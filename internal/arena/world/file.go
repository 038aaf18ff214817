package world

import (
	"bytes"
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
	maxTastes    = 100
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
var required = []string{"customers", "tastes", "share", "patience", "rule", "markup"}

// onlyUnder lists the rules that read a key, if not all do.
var onlyUnder = map[string][]Rule{"markup": {Surplus, Craving, Bargains}}

// Write prints a world as a file that Read takes.
func (s Spec) Write(w io.Writer) error {
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(s), encoder.Close())
}

// Read reads a world's file, in YAML or JSON. A mistake is named with its line,
// its key and what the key takes.
func Read(r io.Reader) (Spec, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, game.AsUTF8()), maxFileBytes+1))
	if err != nil {
		return Spec{}, err
	}
	if len(data) > maxFileBytes {
		return Spec{}, fmt.Errorf("a world's file has at most %d KiB", maxFileBytes>>10)
	}
	var document, extra yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return Spec{}, errors.New("the file is empty")
	} else if err != nil {
		return Spec{}, err
	}
	if err := decoder.Decode(&extra); !errors.Is(err, io.EOF) && (err != nil || extra.Content[0].Tag != "!!null") {
		return Spec{}, errors.New("there is more after the world: a file holds just one")
	}
	var spec Spec
	tidy(&document)
	if err := check(document.Content[0], reflect.TypeFor[Spec](), "the world"); err != nil {
		return Spec{}, err
	}
	return spec, document.Decode(&spec)
}

// tidy forgives what leaves no doubt: spaces around a value, a word in other
// letter case, and a number in quotes.
func tidy(node *yaml.Node) {
	for i, child := range node.Content {
		if isKey := node.Kind == yaml.MappingNode && i%2 == 0; !isKey {
			tidy(child)
		}
	}
	if node.Tag != "!!str" {
		return
	}
	node.Value = strings.TrimSpace(node.Value)
	if _, err := strconv.ParseFloat(node.Value, 64); err == nil {
		node.Tag, node.Style = "", 0
		node.Tag = node.ShortTag()
	}
	for _, words := range choices {
		if i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, node.Value) }); i >= 0 {
			node.Value = words[i]
		}
	}
}

// check holds a mapping against the fields and tags of Spec or Taste.
func check(mapping *yaml.Node, of reflect.Type, what string) error {
	var values map[string]yaml.Node
	if mapping.Kind != yaml.MappingNode && mapping.Kind != yaml.AliasNode {
		return fmt.Errorf("line %d: %s must be a list of keys, each written as key: value", mapping.Line, what)
	}
	if err := mapping.Decode(&values); err != nil {
		return err
	}
	var keys []string
	var mistakes []error
	for field := range of.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		keys = append(keys, key)
		value, given := values[key]
		rule := Rule(values["rule"].Value)
		read := onlyUnder[key] == nil || slices.Contains(onlyUnder[key], rule)
		switch {
		case given && !read:
			mistakes = append(mistakes, fmt.Errorf("line %d: %s does nothing under the rule %.40s", value.Line, key, rule))
		case given:
			mistakes = append(mistakes, checkValue(&value, field, key))
		case read && slices.Contains(required, key):
			mistakes = append(mistakes, fmt.Errorf("line %d: %s needs the key %s, which takes %s", mapping.Line, what, key, takes(field)))
		}
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		if key := mapping.Content[i]; key.Tag != "!!merge" && !slices.Contains(keys, key.Value) {
			return fmt.Errorf("line %d: %s has no key %.40q: choose from %s", key.Line, what, key.Value, strings.Join(keys, ", "))
		}
	}
	return errors.Join(mistakes...)
}

func checkValue(node *yaml.Node, field reflect.StructField, key string) error {
	if field.Type == reflect.TypeFor[[]Taste]() && node.Kind == yaml.SequenceNode && len(node.Content) > 0 && len(node.Content) <= maxTastes {
		for i, taste := range node.Content {
			if err := check(taste, field.Type.Elem(), fmt.Sprintf("taste %d", i+1)); err != nil {
				return err
			}
		}
		return nil
	}
	value := reflect.New(field.Type)
	// The decoder would take no value for zero, and cut a fraction off a whole number.
	lossy := node.Tag == "!!null" || field.Type.Kind() == reflect.Int && node.Tag == "!!float"
	if field.Type == reflect.TypeFor[[]Taste]() || lossy || node.Decode(value.Interface()) != nil || !allowed(value.Elem(), field) {
		return fmt.Errorf("line %d: %s takes %s, not %.40q", node.Line, key, takes(field), node.Value)
	}
	return nil
}

func allowed(value reflect.Value, field reflect.StructField) bool {
	if words, ok := choices[field.Type]; ok {
		return slices.Contains(words, value.String())
	}
	low, high, ok := strings.Cut(field.Tag.Get("range"), " to ")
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

// takes says in words what a key's value may be.
func takes(field reflect.StructField) string {
	if words, ok := choices[field.Type]; ok {
		return "one of " + strings.Join(words, ", ")
	}
	return map[reflect.Type]string{
		reflect.TypeFor[float64]():       "a number from ",
		reflect.TypeFor[int]():           "a whole number from ",
		reflect.TypeFor[time.Duration](): "a time with its unit, from ",
		reflect.TypeFor[bool]():          "true or false",
		reflect.TypeFor[string]():        "text",
		reflect.TypeFor[[]string]():      "a list of names, such as [climber, usual]",
		reflect.TypeFor[[]Taste]():       fmt.Sprintf("a list of 1 to %d tastes", maxTastes),
	}[field.Type] + field.Tag.Get("range")
}
