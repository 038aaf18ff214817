package agents

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/record"
)

const (
	chefNoteTurns = 3 // how many later turns see a note
	chefNoteBytes = 240
	chefMaxNotes  = 6
	// chefRecallTime is how long a briefing waits for the database.
	chefRecallTime = 2 * time.Second
)

// chefNoteLine allows for the bullets and bold type that models add.
var chefNoteLine = regexp.MustCompile(`(?m)^[ \t*>-]*NOTE[ \t]+([^:*\n]{1,40})[*]*:[ \t*]*(\S.*)$`)

// chefNotebook is what the model asked to remember. It is kept in memory, and
// read back from the database once a match. It is safe for concurrent use.
type chefNotebook struct {
	mu     sync.Mutex
	loaded string        // the match whose stored notes have been read
	notes  []record.Note // oldest first
}

// recall returns the notes that have not expired.
func (n *chefNotebook) recall(ctx context.Context, m member, now game.Moment) []record.Note {
	n.mu.Lock()
	loaded := n.loaded == now.Match
	n.mu.Unlock()
	if !loaded {
		n.load(ctx, m, now)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.notes = slices.DeleteFunc(n.notes, func(note record.Note) bool { return note.Match != now.Match || note.LastTurn < now.Turn })
	return slices.Clone(n.notes)
}

func (n *chefNotebook) load(ctx context.Context, m member, now game.Moment) {
	ctx, cancel := context.WithTimeout(ctx, chefRecallTime)
	defer cancel()
	stored, err := m.Store.Notes(ctx, now.Match, now.Turn)
	if err != nil {
		m.log.Debug("notes_not_read", zap.Error(err))
		return
	}
	stored = slices.DeleteFunc(stored, func(note record.Note) bool { return note.Agent != game.Chef })
	slices.SortStableFunc(stored, func(a, b record.Note) int { return a.LastTurn - b.LastTurn })

	n.mu.Lock()
	defer n.mu.Unlock()
	// Those in memory are newer: their writes may still be queued.
	all := slices.Concat(stored, n.notes)
	n.loaded, n.notes = now.Match, nil
	for _, note := range all {
		n.put(note)
	}
}

// take keeps the NOTE lines of an answer.
func (n *chefNotebook) take(journal record.Sink, now game.Moment, answer string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, line := range chefNoteLine.FindAllStringSubmatch(answer, chefMaxNotes) {
		note := record.Note{
			Match: now.Match, Agent: game.Chef, LastTurn: now.Turn + chefNoteTurns,
			Key: game.Fold(line[1]), Text: llm.Clip(strings.TrimSpace(line[2]), chefNoteBytes),
		}
		n.put(note)
		journal.Add(note)
	}
}

func (n *chefNotebook) put(note record.Note) {
	n.notes = append(slices.DeleteFunc(n.notes, func(old record.Note) bool { return old.Match == note.Match && old.Key == note.Key }), note)
	n.notes = n.notes[max(len(n.notes)-chefMaxNotes, 0):]
}
