package brigata

import (
	"regexp"
	"time"
)

// stove is what the ledger knows of a limit on dishes cooking at once. Nobody
// announces one, and a refusal that passes can look just like it. So a limit is
// tested now and then by cooking one dish more, and dropped if that is accepted.
type stove struct {
	capacity  int // 0 for no limit
	testAt    time.Time
	testEvery time.Duration

	// The latest refusals in a row, which all came with this many dishes cooking.
	refusals, load int
}

// unexplainedRefusals is how many it takes to believe in a limit that the server does not name.
const unexplainedRefusals = 3

var saysFull = regexp.MustCompile(`(?i)\bfull\b|\bpien[aoei]\b|capacit|too many (dish|prep)|troppi piatti|at once|concurrent`)

// knownCapacity takes a limit that was learnt in an earlier turn.
func (l *ledger) knownCapacity(dishes int, now time.Time) {
	l.stove = stove{capacity: dishes, testEvery: 4 * l.timing.sweep, testAt: now.Add(4 * l.timing.sweep)}
}

// hasRoom reports whether another dish may be started. Saying yes to one too
// many begins a test.
func (l *ledger) hasRoom() bool {
	s := &l.stove
	if s.capacity == 0 {
		return true
	}
	if accepted, asked := l.load(); accepted+asked < s.capacity {
		return true
	}
	if l.now.Before(s.testAt) {
		return false
	}
	s.testEvery = max(2*s.testEvery, l.timing.sweep)
	s.testAt = l.now.Add(s.testEvery)
	return true
}

// load counts the dishes that are cooking, and those that still await the server's answer.
func (l *ledger) load() (accepted, asked int) {
	for _, s := range l.stations {
		accepted += len(s.cooking)
	}
	return max(accepted-l.pantry.calls.inFlight, 0), l.pantry.calls.inFlight
}

func (l *ledger) stoveTook() {
	s := &l.stove
	load, _ := l.load()
	if load > s.load {
		s.refusals = 0
	}
	if s.capacity > 0 && load > s.capacity {
		s.capacity = 0
		l.emit(learnedCapacity{})
	}
}

func (l *ledger) stoveRefused(refusal string) {
	s := &l.stove
	load, _ := l.load()
	if load != s.load {
		s.load, s.refusals = load, 0
	}
	s.refusals++
	convinced := s.refusals >= unexplainedRefusals || saysFull.MatchString(refusal)
	if convinced && load > 0 && (s.capacity == 0 || load < s.capacity) {
		*s = stove{capacity: load, testEvery: l.timing.sweep, testAt: l.now.Add(l.timing.sweep)}
		l.emit(learnedCapacity{load, refusal})
	}
}
