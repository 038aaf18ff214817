// Package contest is an organiser's three files: the contest with its teams and
// rules, the state that a match goes on from after a crash, and the results.
package contest

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const maxNameLength = 100

// Contest is the format of a contest's file.
type Contest struct {
	Teams          []Team `yaml:"teams"` // a team's id is its position, from 1
	world.Rulebook `yaml:",inline"`
}

// Team is a seat that is played from outside.
type Team struct {
	Line int    `yaml:"-"`
	Name string `yaml:"name"`
	Key  string `yaml:"key,omitempty"` // drawn at random if empty
}

// Read reads a contest's file, in YAML or JSON. A mistake is named with its line.
func Read(r io.Reader) (Contest, error) {
	c, err := world.Decode[Contest](r, "the contest")
	if err != nil {
		return Contest{}, err
	}
	for i, team := range c.Teams {
		if err := team.check(c.Teams[:i]); err != nil {
			return Contest{}, fmt.Errorf("line %d: team %d %w", team.Line, i+1, err)
		}
	}
	return c, nil
}

func (t Team) check(earlier []Team) error {
	if t.Name == "" || utf8.RuneCountInString(t.Name) > maxNameLength || strings.ContainsFunc(t.Name, unicode.IsControl) {
		return fmt.Errorf("needs a name of 1 to %d characters, on one line", maxNameLength)
	}
	if strings.ContainsFunc(t.Key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("needs a key that fits in an HTTP header: ASCII, with no spaces")
	}
	if i := slices.IndexFunc(earlier, func(other Team) bool { return game.Fold(other.Name) == game.Fold(t.Name) }); i >= 0 {
		return fmt.Errorf("has the same name as team %d", i+1)
	}
	if i := slices.IndexFunc(earlier, func(other Team) bool { return t.Key != "" && other.Key == t.Key }); i >= 0 {
		return fmt.Errorf("has the same key as team %d", i+1)
	}
	return nil
}

// Clients seats the teams, and draws the keys that are missing.
func (c Contest) Clients() []server.Client {
	clients := make([]server.Client, len(c.Teams))
	for i, team := range c.Teams {
		clients[i] = server.Client{ID: i + 1, Name: team.Name, Key: cmp.Or(team.Key, rand.Text())}
	}
	return clients
}
