package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Match is a match that the database holds.
type Match struct {
	ID         string       `json:"id"`
	TeamID     int          `json:"team_id"`
	StartedAt  time.Time    `json:"started_at"`
	ImportedAt time.Time    `json:"imported_at,omitzero"`
	Origin     string       `json:"origin,omitempty"` // an imported match's id in its file
	Setup      record.Setup `json:"setup,omitzero"`
	Turns      int          `json:"turns"`   // how many have a summary
	Balance    int          `json:"balance"` // after the last of them
}

// Imported reports whether the match came from a file.
func (m Match) Imported() bool { return !m.ImportedAt.IsZero() }

// Matches lists the matches played here, the last played first, and then the imported
// ones, latest first.
func (s *Store) Matches(ctx context.Context) ([]Match, error) {
	const ofMatch = " FROM turn_summary t WHERE t.match_id = matches.match_id"
	const lastPlayed = "COALESCE((SELECT MAX(saved_at) FROM checkpoints c WHERE c.match_id = matches.match_id), started_at)"
	sel := s.from(matches.name).then("ORDER BY imported_at <> 0, imported_at DESC, %s DESC, match_id DESC", lastPlayed)
	return selectAll(ctx, sel, func(m *Match) columns {
		return append(matches.columns(m), columns{
			{"(SELECT COUNT(*)" + ofMatch + ")", &m.Turns},
			{"COALESCE((SELECT balance" + ofMatch + " ORDER BY turn_id DESC LIMIT 1), 0)", &m.Balance},
		}...)
	})
}

// FindMatch returns the match with an id, or the only one whose id begins so.
// An empty id means the first of Matches. It gives ErrNotFound if none fits.
func (s *Store) FindMatch(ctx context.Context, id string) (Match, error) {
	all, err := s.Matches(ctx)
	if err != nil {
		return Match{}, err
	}
	if len(all) == 0 {
		return Match{}, fmt.Errorf("match %w: %s holds none yet", ErrNotFound, s)
	}
	var fits []Match
	for _, match := range all {
		if id == "" || id == match.ID {
			return match, nil
		}
		if strings.HasPrefix(match.ID, id) {
			fits = append(fits, match)
		}
	}
	switch len(fits) {
	case 0:
		return Match{}, fmt.Errorf("match %q %w: the database holds %s", id, ErrNotFound, listIDs(all))
	case 1:
		return fits[0], nil
	}
	return Match{}, fmt.Errorf("match %q could be any of %s", id, listIDs(fits))
}

func listIDs(all []Match) string {
	const most = 10
	var ids []string
	for _, match := range all[:min(len(all), most)] {
		ids = append(ids, match.ID)
	}
	if len(all) > most {
		ids = append(ids, fmt.Sprintf("and %d more", len(all)-most))
	}
	return strings.Join(ids, ", ")
}
