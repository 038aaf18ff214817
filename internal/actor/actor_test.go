package actor_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/actor"
)

// scribe writes down the strings that it is sent, and runs the functions.
type scribe struct {
	mu    sync.Mutex
	heard []string
}

func (s *scribe) Handle(ctx context.Context, message any) {
	switch message := message.(type) {
	case string:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.heard = append(s.heard, message)
	case func(context.Context):
		message(ctx)
	}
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

func newScribe() (*scribe, *actor.Actor) {
	s := &scribe{}
	return s, actor.New("scribe", func(*actor.Actor) actor.Handler { return s })
}

func supervise(t *testing.T, a *actor.Actor) {
	supervisor := actor.NewSupervisor(zap.NewNop())
	supervisor.Add(a)
	stopped := supervisor.ServeBackground(t.Context())
	t.Cleanup(func() { <-stopped })
}

func TestMailGoesBeforeChatterAndOnlyChatterIsShed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, a := newScribe()
		for range 1000 {
			a.Offer("gossip")
		}
		a.Send("order")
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
		a.Send(func(context.Context) { tries++; panic("poison") })
		a.Send("next")
		supervise(t, a)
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
		a.Send(func(ctx context.Context) {
			if <-stuck {
				<-ctx.Done()
			}
		})
		a.Send("next")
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
		a.After(t.Context(), time.Hour, "late")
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
			a.Go(func() { panic("again") })
			time.Sleep(10 * time.Millisecond)
		}
		if restarts := a.Health().Restarts; restarts < 2 || restarts > 10 {
			t.Errorf("%d restarts in a second of panics", restarts)
		}
	})
}
