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

const keptFacts = 200

// Archive is the in-memory copy of the intel tables, so that planning never
// waits for the database. It is safe for concurrent use. What it returns is
// shared: do not write into it.
type Archive struct {
	team int

	mu       sync.RWMutex
	match    string
	turns    map[int]strategy.TurnRecord
	earlier  []strategy.TurnRecord // the warm start
	facts    []record.Fact
	profiles map[string]game.Profile
	blogRead game.Moment // in which the latest whole reading of the blog began
	changed  chan struct{}
}

// NewArchive returns an Archive that is in no match yet.
func NewArchive(team int) *Archive {
	return &Archive{team: team, turns: map[int]strategy.TurnRecord{}, profiles: map[string]game.Profile{}, changed: make(chan struct{})}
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

// StartMatch forgets all that was gathered in any other match. The warm start stays.
func (a *Archive) StartMatch(match string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if match != a.match {
		a.match, a.turns, a.facts, a.profiles = match, map[int]strategy.TurnRecord{}, nil, map[string]game.Profile{}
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

	history, err := s.History(ctx, match, strategy.Window+1)
	if err != nil {
		return fmt.Errorf("load the history: %w", err)
	}
	for _, stored := range history {
		a.editTurn(match, stored.Turn, func(turn *strategy.TurnRecord) { fillGaps(turn, stored) })
	}
	facts, err := s.Facts(ctx, match)
	if err != nil {
		return fmt.Errorf("load the blog's facts: %w", err)
	}
	a.addFacts(match, "", facts)
	if warmStartMatch == "" {
		return nil
	}
	if err := a.warmStart(ctx, s, match, warmStartMatch); err != nil {
		return fmt.Errorf("WARM_START_MATCH: %w", err)
	}
	return nil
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
	a.earlier = strategy.Trim(earlier, source.TeamID)
	a.noteChange()
	return nil
}

// History returns the turns before the given one that strategy.Trim keeps, oldest
// first. The warm start fills what room this match leaves.
func (a *Archive) History(beforeTurn int) []strategy.TurnRecord {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return strategy.Trim(slices.Concat(a.earlier, a.turnsBefore(beforeTurn)), a.team)
}

func (a *Archive) turnsBefore(limit int) (turns []strategy.TurnRecord) {
	for _, id := range slices.Sorted(maps.Keys(a.turns)) {
		if id < limit {
			turns = append(turns, a.turns[id])
		}
	}
	return turns
}

// trim forgets old turns. It leaves those alone that the scraper may still add to.
func (a *Archive) trim() {
	old := a.turnsBefore(slices.Max(slices.Collect(maps.Keys(a.turns))) - game.HistoryWindow)
	for _, turn := range old {
		delete(a.turns, turn.Turn)
	}
	for _, turn := range strategy.Trim(old, a.team) {
		a.turns[turn.Turn] = turn
	}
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
		turn, known := a.turns[id]
		turn.Turn = id
		edit(&turn)
		if a.turns[id] = turn; !known {
			a.trim()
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

// addFacts remembers a match's facts. They replace all that were read from the post
// with the given slug, since a second reading may find fewer.
func (a *Archive) addFacts(match, slug string, facts []record.Fact) {
	a.edit(match, func() {
		a.facts = append(slices.DeleteFunc(a.facts, func(old record.Fact) bool { return old.Slug == slug }), facts...)
		slices.SortStableFunc(a.facts, func(x, y record.Fact) int {
			return cmp.Or(cmp.Compare(x.Fact.Turn, y.Fact.Turn), cmp.Compare(x.Slug, y.Slug), cmp.Compare(x.Number, y.Number))
		})
		a.facts = slices.CompactFunc(a.facts, func(x, y record.Fact) bool { return x.Slug == y.Slug && x.Number == y.Number })
		a.facts = slices.Delete(a.facts, 0, max(0, len(a.facts)-keptFacts))
	})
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

// addProfile remembers a profile, unless the match that read it is over.
func (a *Archive) addProfile(profile record.Profile) {
	name := game.Fold(profile.Customer)
	a.mu.Lock()
	defer a.mu.Unlock()
	if profile.Match == a.match {
		a.profiles[name] = profile.Profile
	}
}

// BlogReadIn is the moment in which the latest whole reading of the blog began.
func (a *Archive) BlogReadIn() game.Moment {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.blogRead
}

func (a *Archive) noteBlogRead(began game.Moment) {
	a.edit(began.Match, func() { a.blogRead = began })
}
