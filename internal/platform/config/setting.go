package config

import (
	"fmt"
	"reflect"
	"strings"
)

// setting ties a name to a field of Settings.
type setting struct {
	names     []string // its own name first, then its aliases
	reloads   bool     // takes effect without a restart
	help      string   // only for those that `cucina set` takes
	sensitive bool     // a secret, or where one is sent: never quoted in errors, nor copied to disk

	set  func(s *Settings, text string) error
	get  func(s *Settings) any
	show func(s *Settings) string // for people, and for set to read back; secrets come out as stars
	copy func(to, from *Settings)
}

func define[T any](name string, field func(*Settings) *T, parse func(string) (T, error)) setting {
	return setting{
		names: []string{name},
		set: func(s *Settings, text string) error {
			value, err := parse(text)
			if err == nil {
				*field(s) = value
			}
			return err
		},
		get:  func(s *Settings) any { return *field(s) },
		show: func(s *Settings) string { return show(*field(s)) },
		copy: func(to, from *Settings) { *field(to) = *field(from) },
	}
}

func (d setting) alias(name string) setting   { d.names = append(d.names, name); return d }
func (d setting) live() setting               { d.reloads = true; return d }
func (d setting) steered(help string) setting { d.help = help; return d.live() }
func (d setting) private() setting            { d.sensitive = true; return d }

func (d setting) shownAs(show func(*Settings) string) setting { d.show = show; return d }

// orElse gives the field's zero value a word, to read and to show.
func (d setting) orElse(word string) setting {
	plain, zero := d, &Settings{}
	d.set = func(s *Settings, text string) error {
		if strings.EqualFold(text, word) {
			plain.copy(s, zero)
			return nil
		}
		return plain.set(s, text)
	}
	return d.shownAs(func(s *Settings) string {
		if plain.same(s, zero) {
			return word
		}
		return plain.show(s)
	})
}

func (d setting) name() string { return d.names[0] }

func (d setting) same(a, b *Settings) bool { return reflect.DeepEqual(d.get(a), d.get(b)) }

func show(value any) string {
	switch value := value.(type) {
	case bool:
		if value {
			return "on"
		}
		return "off"
	case []string:
		return strings.Join(value, "; ")
	case *float64:
		return fmt.Sprint(*value)
	}
	return fmt.Sprint(value)
}
