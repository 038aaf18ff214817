package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// setting ties a name to a field of one Settings.
type setting struct {
	names     []string // its own name first, then its aliases
	reloads   bool     // takes effect without a restart
	help      string   // only for those that `cucina set` takes
	sensitive bool     // a secret, or where one is sent: never quoted in errors, nor copied to disk
	isPath    bool
	zeroWord  string // how people write the field's zero value, if they have a word for it

	field reflect.Value
	parse func(text string) (any, error)
}

func define[T any](name string, field *T, parse func(string) (T, error)) setting {
	return setting{names: []string{name}, field: reflect.ValueOf(field).Elem(), parse: func(text string) (any, error) { return parse(text) }}
}

func definePath(name string, field *string) setting {
	d := define(name, field, ReadPath)
	d.isPath = true
	return d
}

func (d setting) alias(name string) setting   { d.names = append(d.names, name); return d }
func (d setting) live() setting               { d.reloads = true; return d }
func (d setting) steered(help string) setting { d.help = help; return d.live() }
func (d setting) private() setting            { d.sensitive = true; return d }
func (d setting) orElse(word string) setting  { d.zeroWord = word; return d }

func (d setting) name() string { return d.names[0] }

// set leaves the field as it was if the text is bad.
func (d setting) set(text string) error {
	if strings.EqualFold(text, d.zeroWord) {
		d.field.SetZero()
		return nil
	}
	value, err := d.parse(text)
	if err == nil {
		d.field.Set(reflect.ValueOf(value))
	}
	return err
}

// show gives the value in a form that set reads back, except that a secret is stars.
func (d setting) show() string {
	if d.zeroWord != "" && d.field.IsZero() {
		return d.zeroWord
	}
	switch value := reflect.Indirect(d.field).Interface().(type) {
	case bool:
		return map[bool]string{true: "on", false: "off"}[value]
	case []string:
		return strings.Join(value, "; ")
	default:
		return fmt.Sprint(value)
	}
}

func (d setting) same(other setting) bool {
	return reflect.DeepEqual(d.field.Interface(), other.field.Interface())
}

// lookup finds a setting, with its default, by its name or an alias.
func lookup(name string) (setting, bool) {
	i := slices.IndexFunc(defaults, func(d setting) bool { return slices.Contains(d.names, name) })
	if i < 0 {
		return setting{}, false
	}
	return defaults[i], true
}

// Names lists every setting's name and aliases.
func Names() (names []string) {
	for _, d := range defaults {
		names = append(names, d.names...)
	}
	return names
}

// FlagName is the command-line flag that stands for a setting.
func FlagName(setting string) string {
	return strings.ToLower(strings.ReplaceAll(setting, "_", "-"))
}
