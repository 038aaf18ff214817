package daemon_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

func broken(tool game.Tool) server.Difference {
	return server.PassingRefusal{Tool: tool, Times: 1 << 30, Text: "Fuori servizio"}
}

func TestPlayNamesTheStepThatFailsUntilItSucceeds(t *testing.T) {
	t.Parallel()
	for tool, step := range map[game.Tool]state.PlayStep{
		game.ToolClosedBid: state.StepBids, game.ToolSaveMenu: state.StepMenu,
		game.ToolSetOpen: state.StepDoor, game.ToolServeDish: state.StepService,
	} {
		t.Run(string(tool), func(t *testing.T) {
			rig.Simulate(t, plainGame(2), func(t *testing.T, r *rig.Rig) {
				r.Until(1, game.Speaking)
				mend := r.Arena.Differ(broken(tool))
				r.Until(2, game.Speaking)
				time.Sleep(time.Second)
				if play := r.Board.View().Play; play.OK || play.Step != step || !strings.Contains(play.Detail, "Fuori servizio") {
					t.Errorf("after a lost turn: %+v", play)
				}
				mend()
				turn := r.Play()[1]
				wantFlawless(t, turn)
				if view := r.Board.View(); !view.Play.OK || turn.Offered != game.BidCost(view.Plan.Bids()) {
					t.Errorf("after a good one, with bids of %d: %+v", turn.Offered, view.Play)
				}
			})
		})
	}
}

func TestOnlyATokenIsBoughtWhileNoMenuCanBeSaved(t *testing.T) {
	t.Parallel()
	rig.Simulate(t, plainGame(3, broken(game.ToolSaveMenu)), func(t *testing.T, r *rig.Rig) {
		turns := r.Play()
		if turns[0].Spend < 100 || turns[1].Spend > 20 || turns[2].Spend > 20 {
			t.Errorf("it spent %d, %d and %d", turns[0].Spend, turns[1].Spend, turns[2].Spend)
		}
	})
}

func TestANewGameWhoseTurnIDsGoOnIsANewMatch(t *testing.T) {
	t.Parallel()
	var reset atomic.Bool
	c := plainGame(3)
	c.Wrap = ourRestaurant(func(me map[string]any) {
		if reset.Load() {
			me["balance"] = game.OpeningBalance + game.Stipend
		}
	}).wrap
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		r.Until(2, game.Stopped)
		time.Sleep(20 * time.Second)
		before := r.Board.Moment().Match
		reset.Store(true)
		wantFlawless(t, r.Play()[2])
		if matches := rig.Records[record.Match](r.Process); len(matches) != 2 || matches[0].ID != before || matches[1].ID != r.Board.Moment().Match {
			t.Errorf("%+v", matches)
		}
	})
}

func TestAnAnnouncementIsKeptAndRoutineNoticesAreNot(t *testing.T) {
	t.Parallel()
	const rule = "Dal prossimo turno il mercato chiude: the market is closed."
	c := plainGame(1)
	c.Wrap = quirk(func(w http.ResponseWriter, r *http.Request, arena http.Handler) bool {
		if strings.HasPrefix(r.URL.Path, "/events/") {
			arena.ServeHTTP(&interjector{ResponseWriter: w, notices: []string{
				"The restaurant: Vega has created a new market entry.", rule, rule,
				"Restaurant 3 try to buy:2 Sale at single price of: 4 result:Bought 2 Sale for 8",
			}}, r)
		}
		return strings.HasPrefix(r.URL.Path, "/events/")
	}).wrap
	rig.Simulate(t, c, func(t *testing.T, r *rig.Rig) {
		r.Play()
		kept := rig.Records[record.Message](r.Process)
		if len(kept) != 1 || kept[0].Text != rule || kept[0].Route != record.AnnouncementRoute || r.Logs.FilterMessage("announcement").Len() != 1 {
			t.Errorf("%+v", kept)
		}
	})
}

// interjector adds the organisers' notices to a stream, as the auction opens.
type interjector struct {
	http.ResponseWriter
	notices []string
}

func (i *interjector) Unwrap() http.ResponseWriter { return i.ResponseWriter }

func (i *interjector) Write(line []byte) (int, error) {
	if strings.Contains(string(line), string(game.ClosedBid)) {
		for _, text := range i.notices {
			_, _ = i.ResponseWriter.Write([]byte(`data: {"type":"message","data":{"sender":"server","payload":"` + text + "\"}}\n\n"))
		}
	}
	return i.ResponseWriter.Write(line)
}
