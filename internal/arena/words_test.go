package arena_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// listener hears everything, and heeds nothing.
type listener struct {
	players.Player
	heard map[int][]string
	posts []string
	told  []strategy.Snapshot
}

func (l *listener) Hear(turn int, notice game.Notice) {
	l.heard[turn] = append(l.heard[turn], notice.Text)
}
func (l *listener) Read(_ int, title, text string) { l.posts = append(l.posts, title+": "+text) }
func (l *listener) Bids(s strategy.Snapshot) []game.Bid {
	l.told = append(l.told, s)
	return l.Player.Bids(s)
}

func TestInTheWorldOfWordsARuleIsHeardATurnAheadAndOnlyTheDeafAreFined(t *testing.T) {
	deaf := &listener{Player: players.Ceiling(1), heard: map[int][]string{}}
	match, err := arena.NewMatch(arena.Setup{World: "words", Seed: 3, Seats: 5}, arena.Guest{ID: 1, Player: deaf})
	if err != nil {
		t.Fatal(err)
	}
	var before game.Limits
	rules, fines := 0, 0
	for turn := 1; turn <= 16; turn++ {
		for _, tally := range match.PlayTurn() {
			if fines += tally.Fines; tally.Refused > 0 && tally.ID == 1 || tally.Fines > 0 && tally.ID != 1 {
				t.Errorf("turn %d: %+v", turn, tally)
			}
		}
		_, limits := match.Game.Limits()
		if !limits.IsZero() && !limits.Equal(before) {
			rules++
			if !slices.ContainsFunc(deaf.heard[turn-1], func(text string) bool {
				return strings.Contains(text, "turn") && !strings.HasPrefix(text, "The restaurant")
			}) {
				t.Errorf("turn %d brought %v unannounced", turn, limits.Describe())
			}
		}
		before = limits
	}
	if rules < 2 || fines == 0 || len(deaf.posts) == 0 {
		t.Errorf("%d rules, %d in fines and %d posts in 16 turns", rules, fines, len(deaf.posts))
	}
	if forged := "The restaurant: " + match.World.Forgeries()[0] + " has created a new market entry."; !slices.Contains(deaf.heard[1], forged) {
		t.Errorf("turn 1 had no notice %q", forged)
	}
	for _, s := range deaf.told {
		if len(s.Facts) > 0 || !s.Limits.IsZero() {
			t.Errorf("turn %d: the snapshot gave away %v and %v", s.Turn, s.Facts, s.Limits)
		}
	}
}
