package intel_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/arena/blog"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
	"github.com/brigata-di-cucina/cucina/internal/testkit/storetest"
)

// nextMatch begins another match, in the same process or after a restart.
func (n *newsroom) nextMatch(match string, restart bool) {
	catalogue := n.board.View().Catalogue
	if restart {
		n.stop()
		n.archive = intel.NewArchive(1)
	}
	n.archive.StartMatch(match)
	n.board.Load(func(v *state.View) { v.Match = match })
	n.board.Load(func(v *state.View) { v.Catalogue = catalogue })
	same(n.t, 0, len(n.archive.Profiles()))
	if restart {
		n.read(time.Minute)
	} else {
		n.nudge(time.Minute)
	}
}

func TestANewMatchUsesOnlyWhatTheSiteSaysNow(t *testing.T) {
	for _, restart := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			customers := blogSages(3)
			n := newNewsroom(t, customers...)
			n.store = storetest.New(t)
			model := n.useModel(llmtest.Sequence(llmtest.Say(fourfold)))
			news := func() { n.site.Publish("Crowds", "A word on the customers. Four times as many.") }
			news()
			n.read(time.Minute)

			n.nextMatch("after a reset", restart)
			if len(n.archive.Profiles()) != 3 || len(n.archive.Facts()) != 0 {
				t.Errorf("%d profiles, and the last match's news gave %+v", len(n.archive.Profiles()), n.archive.Facts())
			}

			customers[0].Profile.Archetype = game.Astrobaron
			n.site = blog.New(customers[:2])
			n.nextMatch("on another server", restart)
			if changed, _ := n.archive.Profile(customers[0].Name); len(n.archive.Profiles()) != 2 || changed.Archetype != game.Astrobaron {
				t.Errorf("the profiles are %+v", n.archive.Profiles())
			}
			if first, _ := n.store.Profiles(t.Context(), "m"); len(first) != 3 || first[0].Profile.Archetype != game.Sage {
				t.Errorf("the first match's profiles are now %+v", first)
			}
			news()
			n.nudge(time.Minute)
			if facts := n.archive.Facts(); len(facts) != 1 || facts[0].Factor != 4 || len(model.Requests()) != 2 {
				t.Errorf("news that came out again gave %+v, after %d calls to the model", facts, len(model.Requests()))
			}
		})
	}
}

func TestARestartKeepsTheProfilesOfItsSiteAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNewsroom(t, blogSages(3)...)
		n.store = storetest.New(t)
		n.read(time.Minute)
		n.nextMatch("m", true)
		if posts := len(n.visited("/")) - len(n.visited("/tag/")); posts != 3 || len(n.archive.Profiles()) != 3 {
			t.Errorf("%d requests for 3 posts, and %d profiles", posts, len(n.archive.Profiles()))
		}
		n.settings.BlogURL = n.network.Serve("other", blog.New(blogSages(1)))
		n.nextMatch("m", true)
		same(t, 1, len(n.archive.Profiles()))
	})
}
