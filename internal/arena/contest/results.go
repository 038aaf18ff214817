package contest

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Results is the outcome of a match's finished turns. It holds no key.
type Results struct {
	World string `json:"world"`
	Seed  uint64 `json:"seed"`
	// Finished is whether every turn that was asked for has been played.
	Finished  bool       `json:"finished"`
	Turns     []int      `json:"turns"`     // their ids
	Standings []Standing `json:"standings"` // richest first
}

// Standing is one restaurant's result.
type Standing struct {
	Rank       int    `json:"rank"` // equal balances share one
	ID         int    `json:"id"`
	Name       string `json:"name"`
	Client     bool   `json:"client"` // not a built-in rival
	Balance    int    `json:"balance"`
	Reputation int    `json:"reputation"`
	Balances   []int  `json:"balances"` // after each of the turns
}

// NewResults leaves out a turn that is still in play, in which some have paid
// for stock and not yet sold it.
func NewResults(config server.Config, match server.Overview) Results {
	r := Results{World: config.World, Seed: config.Seed, Turns: []int{}}
	r.Finished = config.Turns > 0 && match.Round >= config.Turns && match.Phase == game.Stopped
	for _, turn := range match.Balances {
		r.Turns = append(r.Turns, turn.Turn)
	}
	for _, tally := range match.Standings {
		s := Standing{ID: tally.ID, Name: tally.Name, Balance: game.OpeningBalance, Reputation: tally.Reputation, Balances: []int{}}
		s.Client = slices.ContainsFunc(config.Clients, func(c server.Client) bool { return c.ID == s.ID })
		for _, turn := range match.Balances {
			s.Balance = turn.Balances[s.ID]
			s.Balances = append(s.Balances, s.Balance)
		}
		r.Standings = append(r.Standings, s)
	}
	slices.SortFunc(r.Standings, func(a, b Standing) int { return cmp.Or(b.Balance-a.Balance, a.ID-b.ID) })
	for i, s := range r.Standings {
		r.Standings[i].Rank = 1 + slices.IndexFunc(r.Standings, func(other Standing) bool { return other.Balance == s.Balance })
	}
	return r
}

// Write replaces the file in one step.
func (r Results) Write(path string) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return replace(path, append(data, '\n'), 0o644)
}
