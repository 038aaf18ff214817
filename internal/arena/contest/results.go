package contest

import (
	"encoding/json"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Results is the outcome of a match's finished turns. It holds no key.
type Results struct {
	World string `json:"world"`
	Seed  uint64 `json:"seed"`
	// Finished is whether every turn that was asked for has been played.
	Finished  bool              `json:"finished"`
	Turns     []int             `json:"turns"` // their ids
	Standings []server.Standing `json:"standings"`
}

// NewResults returns a match's results so far.
func NewResults(config server.Config, match server.Overview) Results {
	finished := config.Turns > 0 && match.Round >= config.Turns && match.Phase == game.Stopped
	return Results{config.World, config.Seed, finished, match.Turns, match.Settled()}
}

// Write replaces the file in one step.
func (r Results) Write(path string) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return replace(path, append(data, '\n'), 0o644)
}
