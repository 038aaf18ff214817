package policy

import (
	"bytes"
	"strings"
	"sync"
	"unicode"
)

const (
	linesPerTurn = 200  // of standard error, in the log
	longestLine  = 1000 // bytes
	tailLength   = 4000 // bytes of standard error that a fault quotes
)

// stderrLog logs a program's standard error line by line, and keeps its end.
type stderrLog struct {
	print func(line string)

	mu     sync.Mutex
	line   []byte // not yet ended
	logged int    // lines in this turn
	end    []byte
}

func (s *stderrLog) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end = append(s.end, text[max(0, len(text)-tailLength):]...)
	s.end = s.end[max(0, len(s.end)-tailLength):]
	for part := range bytes.Lines(text) {
		if s.logged > linesPerTurn {
			break
		}
		s.line = append(s.line, part[:min(len(part), longestLine-len(s.line))]...)
		if part[len(part)-1] == '\n' {
			s.logLine()
		}
	}
	return len(text), nil
}

func (s *stderrLog) logLine() {
	line := printable(s.line)
	s.line = s.line[:0]
	if line == "" {
		return
	}
	if s.logged++; s.logged > linesPerTurn {
		line = "(the rest of this turn's lines are left out)"
	}
	s.print(line)
}

// flush logs a last line that has no newline.
func (s *stderrLog) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logLine()
}

func (s *stderrLog) newTurn() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logged = 0
}

func (s *stderrLog) tail() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	end := s.end
	if _, rest, found := bytes.Cut(end, []byte("\n")); len(end) == tailLength && found && len(rest) > 0 {
		end = rest // the first line has lost its start
	}
	return printable(end)
}

// printable leaves nothing in text that could steer a terminal.
func printable(text []byte) string {
	return strings.TrimRight(strings.Map(func(r rune) rune {
		if r == '\n' || unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, string(text)), " \n")
}
