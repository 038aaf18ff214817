package actor_test

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/play/actor"
)

// note is a line to write down, or a job to do.
type note struct {
	line string
	job  func(*actor.Life)
}

type scribe struct {
	mu    sync.Mutex
	heard []string
}

func (s *scribe) start(self *actor.Life) func(note) {
	return func(n note) {
		if n.job != nil {
			n.job(self)
		} else {
			s.write(n.line)
		}
	}
}

func (s *scribe) write(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heard = append(s.heard, line)
}

func (s *scribe) want(t *testing.T, want ...string) {
	t.Helper()
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.heard, want) {
		t.Errorf("heard %q, want %q", s.heard, want)
	}
}

func newScribe() (*scribe, *actor.Actor[note]) {
	s := &scribe{}
	return s, actor.New("scribe", s.start)
}

func supervise(t *testing.T, a *actor.Actor[note]) {
	stopped := actor.Supervise(t.Context(), zap.NewNop(), a)
	t.Cleanup(func() { <-stopped })
}

func TestMailGoesBeforeChatterAndOnlyChatterIsShed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, a := newScribe()
		for range 1000 {
			a.Offer(note{line: "gossip"})
		}
		a.Send(note{line: "order"})
		health := a.Health()
		if health.Shed == 0 || health.Shed+health.Depth != 1001 {
			t.Errorf("shed %d and kept %d of 1001", health.Shed, health.Depth)
		}
		supervise(t, a)
		s.want(t, append([]string{"order"}, slices.Repeat([]string{"gossip"}, health.Depth-1)...)...)
	})
}

func TestAPanicKeepsTheMailboxAndItsMessageGetsOneMoreTry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, a := newScribe()
		tries := 0
		a.Send(note{job: func(*actor.Life) { tries++; panic("poison") }})
		a.Send(note{line: "next"})
		supervise(t, a)
		time.Sleep(time.Second)
		s.want(t, "next")
		if restarts := a.Health().Restarts; tries != 2 || restarts != 2 {
			t.Errorf("%d tries and %d restarts, want 2 of each", tries, restarts)
		}
	})
}

func TestAStuckHandlerIsReportedAndThenReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, a := newScribe()
		stuck := make(chan bool, 1)
		stuck <- true
		close(stuck)
		a.Send(note{job: func(self *actor.Life) {
			if <-stuck {
				<-self.Ctx.Done()
			}
		}})
		a.Send(note{line: "next"})
		supervise(t, a)
		time.Sleep(actor.StallLimit - time.Second)
		if s.want(t); a.Health().Progressing() {
			t.Error("a stuck actor counts as progressing")
		}
		time.Sleep(2 * time.Second)
		if s.want(t, "next"); !a.Health().Progressing() {
			t.Errorf("after the restart: %+v", a.Health())
		}
	})
}

func TestAnIdleActorIsLeftAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, a := newScribe()
		supervise(t, a)
		a.Send(note{job: func(self *actor.Life) { self.After(t.Context(), time.Hour, func() { s.write("late") }) }})
		time.Sleep(time.Hour)
		if s.want(t, "late"); a.Health().Restarts != 0 {
			t.Errorf("restarted while idle: %+v", a.Health())
		}
	})
}

func TestRepeatedPanicsInTasksAreRestartedWithBackoff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, a := newScribe()
		supervise(t, a)
		for range 100 {
			a.Send(note{job: func(self *actor.Life) { self.Go(func() { panic("again") }) }})
			time.Sleep(10 * time.Millisecond)
		}
		if restarts := a.Health().Restarts; restarts < 2 || restarts > 10 {
			t.Errorf("%d restarts in a second of panics", restarts)
		}
	})
}

func TestPausesGrowAndAreForgottenAfterACalmSpell(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, a := newScribe()
		supervise(t, a)
		var tries []time.Time
		for range 30 {
			a.Offer(note{job: func(*actor.Life) { tries = append(tries, time.Now()); panic("again") }})
		}
		time.Sleep(10 * time.Minute)
		synctest.Wait()
		early, late := tries[3].Sub(tries[2]), tries[29].Sub(tries[28])
		if early <= 0 || early > 100*time.Millisecond || late != 5*time.Second {
			t.Errorf("the pauses went from %s to %s", early, late)
		}
		a.Offer(note{job: func(*actor.Life) { panic("once") }})
		a.Offer(note{line: "at once"})
		s.want(t, "at once")
	})
}

func TestAHandlerHasStoppedBeforeItsSuccessorStarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, a := newScribe()
		supervise(t, a)
		a.Send(note{job: func(self *actor.Life) {
			s.write("began")
			self.Go(func() { panic("beside the handler") })
			time.Sleep(time.Second)
			s.write("ended")
		}})
		a.Send(note{line: "next"})
		time.Sleep(2 * time.Second)
		if s.want(t, "began", "ended", "next"); a.Health().Restarts != 1 {
			t.Errorf("%+v", a.Health())
		}
	})
}

func TestAHandlerThatWillNotStopIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, a := newScribe()
		supervise(t, a)
		a.Send(note{job: func(self *actor.Life) {
			s.write("began")
			phase := self.Within(t.Context())
			time.Sleep(time.Hour)
			self.Post(func() { s.write("posted from beyond") })
			if phase.Err() == nil {
				s.write("could still call the game")
			}
		}})
		a.Send(note{line: "next"})
		time.Sleep(2 * time.Hour)
		s.want(t, "began", "next")
	})
}
