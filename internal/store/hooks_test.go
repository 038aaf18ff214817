package store

import "fmt"

// LimitPages makes a SQLite store fill up, as it would on a full disk. The
// limit belongs to a connection, so the store is left with only one.
func (s *Store) LimitPages(pages int) error {
	s.db.SetMaxOpenConns(1)
	_, err := s.db.Exec(fmt.Sprintf("PRAGMA max_page_count = %d", pages))
	return err
}
