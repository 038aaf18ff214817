package tournament

import (
	"context"
	"fmt"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
)

// Crew is the player that uses a language model. Text after "crew:" changes its settings.
const Crew = "crew"

// Crews builds the player of one match, for each of the crews that take our seat, by name.
// The caller supplies them, as only it knows the settings.
type Crews map[string]func(context.Context) players.Player

// IsCrew reports whether a player's name, without its label, is a crew's.
func IsCrew(name string) bool { return name == Crew || strings.HasPrefix(name, Crew+":") }

// entrant finds a crew, or any other player.
func (c Config) entrant(ctx context.Context, name string) (entrant, error) {
	if !IsCrew(name) {
		return findEntrant(name)
	}
	build, ok := c.Crews[name]
	if !ok {
		return nil, fmt.Errorf("%s has not been given a model", name)
	}
	return func(uint64, func() *arena.Match) players.Player { return build(ctx) }, nil
}
