package server

import (
	"cmp"
	"slices"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Overview is the match as anyone may see it. It holds no key, and not the seed.
type Overview struct {
	Turn   int        `json:"turn"`
	Phase  game.Phase `json:"phase"` // empty before the first turn
	Paused bool       `json:"paused"`
	Over   bool       `json:"over"`
	// Missing names the clients that have yet to connect, and Busy those that
	// have yet to say that they are done, in lockstep.
	Missing       []string             `json:"missing,omitempty"`
	Busy          []string             `json:"busy,omitempty"`
	Announcements []rules.Announcement `json:"announcements,omitempty"`
	Turns         []int                `json:"turns"` // the ids of those that are finished
	Standings     []Standing           `json:"standings"`
	Round         int                  `json:"-"` // how many turns have begun
}

// Standing is one restaurant's place in the match.
type Standing struct {
	Rank       int    `json:"rank"`
	ID         int    `json:"id"`
	Name       string `json:"name"`
	Client     bool   `json:"client"` // not a built-in rival
	Balance    int    `json:"balance"`
	Reputation int    `json:"reputation"`
	Balances   []int  `json:"balances"` // after each finished turn
}

// Overview returns the match as it stands.
func (s *Server) Overview() (o Overview) {
	var tallies []rules.Tally
	var finished []rules.TurnBalances
	s.locked(func(time.Time) {
		o = Overview{
			Round: s.game.Round(), Turn: s.game.Turn(), Paused: s.game.Paused(), Over: s.over,
			Missing: s.missing(), Busy: s.busy(), Announcements: s.game.Announcements(),
		}
		if o.Turn > 0 {
			o.Phase = s.game.Phase()
		}
		tallies, finished = s.game.Tallies(), s.game.Balances()
	})
	o.Turns = each(finished, func(turn rules.TurnBalances) int { return turn.Turn })
	o.Standings = rank(each(tallies, func(t rules.Tally) Standing {
		return Standing{
			ID: t.ID, Name: t.Name, Client: s.client(t.ID) != nil, Balance: t.Balance, Reputation: t.Reputation,
			Balances: each(finished, func(turn rules.TurnBalances) int { return turn.Balances[t.ID] }),
		}
	}))
	return o
}

// Settled is the standings after the last finished turn. In a turn that is still
// in play, some have paid for stock and not yet sold it.
func (o Overview) Settled() []Standing {
	return rank(each(o.Standings, func(s Standing) Standing {
		if s.Balance = game.OpeningBalance; len(s.Balances) > 0 {
			s.Balance = s.Balances[len(s.Balances)-1]
		}
		return s
	}))
}

// rank sorts standings in place, richest first. Equal balances share a rank.
func rank(standings []Standing) []Standing {
	slices.SortFunc(standings, func(a, b Standing) int { return cmp.Or(b.Balance-a.Balance, a.ID-b.ID) })
	for i, s := range standings {
		standings[i].Rank = 1 + slices.IndexFunc(standings, func(other Standing) bool { return other.Balance == s.Balance })
	}
	return standings
}

// Standings is every seat's tally for the current turn so far, richest first.
func (s *Server) Standings() (tallies []rules.Tally) {
	s.locked(func(time.Time) { tallies = s.game.Tallies() })
	slices.SortStableFunc(tallies, func(a, b rules.Tally) int { return b.Balance - a.Balance })
	return tallies
}
