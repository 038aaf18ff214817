package server

import "time"

// RivalFault is why policies among the rivals sat out the turn in play, if any did.
func (s *Server) RivalFault() (err error) {
	s.locked(func(time.Time) { err = s.match.Err() })
	return err
}

// Close stops the processes of the rivals that have one.
func (s *Server) Close() { s.locked(func(time.Time) { s.match.Close() }) }
