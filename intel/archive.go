// Package intel gathers what the game's public routes and its blog show, and
// keeps the recent part in memory for the Strategy Engine.
package intel

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

const (
	keptTurns = strategy.Window + 1 // and the one being played
	keptFacts = 200
)

// Archive is the in-memory copy of the intel tables, so that planning never
// waits for the database. It is safe for concurrent use. What it returns is
// shared: do not write into it.
type Archive struct {
	mu       sync.RWMutex
	match    string
	turns    map[int]strategy.TurnRecord
	earlier  []strategy.TurnRecord // the warm start
	facts    []record.Fact
	profiles map[string]game.Profile
	changed  chan struct{}
}

// NewArchive returns an Archive that is in no match yet.
func NewArchive() *Archive {
	return &Archive{turns: map[int]strategy.TurnRecord{}, profiles: map[string]game.Profile{}, changed: make(chan struct{})}
}

// Changed returns a channel that is closed when the history or the facts next change.
func (a *Archive) Changed() <-chan struct{} {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.changed
}

// edit changes the history or the facts, unless their match is over.
func (a *Archive) edit(match string, change func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if match == a.match {
		change()
		a.noteChange()
	}
}

func (a *Archive) noteChange() {
	close(a.changed)
	a.changed = make(chan struct{})
}

// StartMatch forgets the turns and facts of any other match. Profiles and the
// warm start stay.
func (a *Archive) StartMatch(match string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if match != a.match {
		a.match, a.turns, a.facts = match, map[int]strategy.TurnRecord{}, nil
	}
}

// Load adds what the tables hold of a match, and takes the last turns of
// warmStartMatch, if that is not empty, as an earlier history. It may run
// during play: it keeps what the Archive has learnt meanwhile, and never undoes
// a StartMatch. If only the warm start is missing, the error is store.ErrNotFound.
func (a *Archive) Load(ctx context.Context, s *store.Store, match, warmStartMatch string) error {
	a.mu.Lock()
	a.match = cmp.Or(a.match, match)
	a.mu.Unlock()

	history, err := s.History(ctx, match, keptTurns)
	if err != nil {
		return fmt.Errorf("load the history: %w", err)
	}
	for _, stored := range history {
		a.editTurn(match, stored.Turn, func(turn *strategy.TurnRecord) { fillGaps(turn, stored) })
	}
	if err := a.loadBlog(ctx, s, match); err != nil {
		return fmt.Errorf("load the blog's intel: %w", err)
	}
	if warmStartMatch == "" {
		return nil
	}
	if err := a.warmStart(ctx, s, match, warmStartMatch); err != nil {
		return fmt.Errorf("WARM_START_MATCH: %w", err)
	}
	return nil
}

func (a *Archive) loadBlog(ctx context.Context, s *store.Store, match string) error {
	facts, err := s.Facts(ctx, match)
	if err != nil {
		return err
	}
	a.AddFacts(facts...)
	profiles, err := s.Profiles(ctx)
	for _, profile := range profiles {
		if _, known := a.Profile(profile.Customer); !known {
			a.AddProfile(profile)
		}
	}
	return err
}

func (a *Archive) warmStart(ctx context.Context, s *store.Store, match, name string) error {
	source, err := s.FindMatch(ctx, name)
	if err != nil || source.ID == match { // a match is not its own past
		return err
	}
	earlier, err := s.History(ctx, source.ID, strategy.Window)
	if err != nil {
		return err
	}
	for i := range earlier {
		earlier[i].Earlier = true
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.earlier = earlier
	a.noteChange()
	return nil
}

// History returns up to strategy.Window turns before the given one, oldest
// first. The warm start fills what room this match leaves.
func (a *Archive) History(beforeTurn int) []strategy.TurnRecord {
	a.mu.RLock()
	defer a.mu.RUnlock()
	history := slices.Clone(a.earlier)
	for _, id := range slices.Sorted(maps.Keys(a.turns)) {
		if id < beforeTurn {
			history = append(history, a.turns[id])
		}
	}
	return history[max(0, len(history)-strategy.Window):]
}

// turn returns what is known of one turn, and whether anything is.
func (a *Archive) turn(match string, id int) (strategy.TurnRecord, bool) {
	a.mu.RLock()
	defer a.mu.RUnlock()
	if match != a.match {
		return strategy.TurnRecord{}, false
	}
	turn, ok := a.turns[id]
	return turn, ok
}

// editTurn changes one turn, unless its match is over. Readers share the
// turn's slices and map, so edit must replace them.
func (a *Archive) editTurn(match string, id int, edit func(*strategy.TurnRecord)) {
	a.edit(match, func() {
		turn := a.turns[id]
		turn.Turn = id
		edit(&turn)
		a.turns[id] = turn
		if len(a.turns) > keptTurns {
			delete(a.turns, slices.Min(slices.Collect(maps.Keys(a.turns))))
		}
	})
}

// fillGaps gives turn the parts that only stored has.
func fillGaps(turn *strategy.TurnRecord, stored strategy.TurnRecord) {
	if turn.Restaurants == nil {
		turn.Restaurants = stored.Restaurants
	}
	if turn.Bids == nil {
		turn.Bids = stored.Bids
	}
	if turn.Offered == nil {
		turn.Offered = stored.Offered
	}
	if stored.Meals != nil {
		maps.Copy(stored.Meals, turn.Meals)
		turn.Meals = stored.Meals
	}
}

// Facts returns the latest claims of the blog in this match, oldest first.
func (a *Archive) Facts() []game.Fact {
	a.mu.RLock()
	defer a.mu.RUnlock()
	var facts []game.Fact
	for _, fact := range a.facts {
		facts = append(facts, fact.Fact)
	}
	return facts
}

// AddFacts remembers those of the facts that belong to this match. Storing
// them is the caller's job.
func (a *Archive) AddFacts(facts ...record.Fact) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, fact := range facts {
		if fact.Match == a.match {
			a.facts = slices.DeleteFunc(a.facts, func(old record.Fact) bool { return old.Slug == fact.Slug && old.Number == fact.Number })
			a.facts = append(a.facts, fact)
		}
	}
	slices.SortFunc(a.facts, func(x, y record.Fact) int {
		return cmp.Or(cmp.Compare(x.Fact.Turn, y.Fact.Turn), cmp.Compare(x.Slug, y.Slug), cmp.Compare(x.Number, y.Number))
	})
	a.facts = slices.Delete(a.facts, 0, max(0, len(a.facts)-keptFacts))
	a.noteChange()
}

// Profiles returns every profile, by the customer's folded name.
func (a *Archive) Profiles() map[string]game.Profile {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return maps.Clone(a.profiles)
}

// Profile returns a customer's profile, if the blog has given one.
func (a *Archive) Profile(customer string) (game.Profile, bool) {
	name := game.Fold(customer)
	a.mu.RLock()
	defer a.mu.RUnlock()
	profile, ok := a.profiles[name]
	return profile, ok
}

// AddProfile remembers a profile. Storing it is the caller's job.
func (a *Archive) AddProfile(profile record.Profile) {
	name := game.Fold(profile.Customer)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.profiles[name] = profile.Profile
}
