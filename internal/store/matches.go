package store

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Match is a match that the database holds.
type Match struct {
	ID         string    `json:"id"`
	TeamID     int       `json:"team_id"`
	StartedAt  time.Time `json:"started_at"`
	ImportedAt time.Time `json:"imported_at,omitzero"`
	Origin     string    `json:"origin,omitempty"` // an imported match's id in its file
	Turns      int       `json:"turns"`            // how many have a summary
	Balance    int       `json:"balance"`          // after the last of them
}

// Imported reports whether the match came from a file.
func (m Match) Imported() bool { return !m.ImportedAt.IsZero() }

// Matches lists the matches played here, latest first, and then the imported
// ones, latest first.
func (s *Store) Matches(ctx context.Context) ([]Match, error) {
	return selectAll(ctx, s, func(m *Match) []any {
		return []any{&m.ID, &m.TeamID, asTime(&m.StartedAt), asTime(&m.ImportedAt), &m.Origin, &m.Turns, &m.Balance}
	}, `SELECT match_id, team_id, started_at, imported_at, origin,
			(SELECT COUNT(*) FROM turn_summary t WHERE t.match_id = m.match_id),
			COALESCE((SELECT balance FROM turn_summary t WHERE t.match_id = m.match_id ORDER BY turn_id DESC LIMIT 1), 0)
		FROM matches m ORDER BY imported_at <> 0, imported_at DESC, started_at DESC, match_id DESC`)
}

// FindMatch returns the match with an id, or the only one whose id begins so.
// An empty id means the first of Matches. It gives ErrNotFound if none fits.
func (s *Store) FindMatch(ctx context.Context, id string) (Match, error) {
	matches, err := s.Matches(ctx)
	if err != nil {
		return Match{}, err
	}
	if len(matches) == 0 {
		return Match{}, fmt.Errorf("match %w: %s holds none yet", ErrNotFound, s)
	}
	var fits []Match
	for _, match := range matches {
		if id == "" || id == match.ID {
			return match, nil
		}
		if strings.HasPrefix(match.ID, id) {
			fits = append(fits, match)
		}
	}
	switch len(fits) {
	case 0:
		return Match{}, fmt.Errorf("match %q %w: the database holds %s", id, ErrNotFound, listIDs(matches))
	case 1:
		return fits[0], nil
	}
	return Match{}, fmt.Errorf("match %q could be any of %s", id, listIDs(fits))
}

func listIDs(matches []Match) string {
	const most = 10
	var ids []string
	for _, match := range matches[:min(len(matches), most)] {
		ids = append(ids, match.ID)
	}
	if len(matches) > most {
		ids = append(ids, fmt.Sprintf("and %d more", len(matches)-most))
	}
	return strings.Join(ids, ", ")
}
