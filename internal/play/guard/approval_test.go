package guard_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

func supervised(phase game.Phase) *kitchen {
	k := newKitchen(phase)
	k.set(func(s *config.Settings) { s.Approvals = true })
	return k
}

// ask makes a call in the background, and returns once it waits or has ended.
func (k *kitchen) ask(ctx context.Context, req guard.Request) <-chan error {
	result := make(chan error, 1)
	go func() {
		_, err := k.Do(ctx, req)
		result <- err
	}()
	synctest.Wait()
	return result
}

func TestAWaitingCallGoesOnlyIfConfirmedAndStillSound(t *testing.T) {
	for name, tc := range map[string]struct {
		meanwhile func(k *kitchen, endPhase func())
		confirm   bool
		decided   func(error) bool
		reason    string
		event     string
	}{
		"confirmed": {func(*kitchen, func()) {}, true, isNil, "", "approval_confirmed"},
		"rejected":  {func(*kitchen, func()) {}, false, isNil, "rejected it", "approval_rejected"},
		"the flag went off": {
			func(k *kitchen, _ func()) { k.set(func(s *config.Settings) { s.Flags.MarketBuying = false }) },
			true, func(err error) bool { return blockedFor(err, "is off") }, "is off", "approval_confirmed",
		},
		"the caller's phase ended": {
			func(_ *kitchen, endPhase func()) { endPhase() },
			true, isNotPending, "in time", "approval_lapsed",
		},
		"the board's phase moved on": {
			func(k *kitchen, _ func()) { k.board.Load(func(v *state.View) { v.Phase = game.Serving }) },
			true, isNotPending, "in time", "approval_lapsed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				k := supervised(game.Waiting)
				ctx, endPhase := context.WithCancel(t.Context())
				defer endPhase()
				result := k.ask(ctx, take(guard.Buying, cheapSalt))
				pending := k.Pending()
				if len(pending) != 1 || pending[0].Preview.Cost != 120 || len(k.sent()) > 0 {
					t.Fatalf("pending %+v, sent %v", pending, k.sent())
				}

				tc.meanwhile(k, endPhase)
				synctest.Wait()
				if err := k.Decide(pending[0].ID, tc.confirm); !tc.decided(err) {
					t.Errorf("Decide: %v", err)
				}
				if err := <-result; !blockedFor(err, tc.reason) || (len(k.sent()) == 1) != (tc.reason == "") {
					t.Errorf("Do: %v, sent %v", err, k.sent())
				}
				if err := k.Decide(pending[0].ID, true); !isNotPending(err) || len(k.Pending()) > 0 {
					t.Errorf("deciding twice: %v, pending %v", err, k.Pending())
				}
				if k.logs.FilterMessage("approval_requested").Len() != 1 || k.logs.FilterMessage(tc.event).Len() != 1 {
					t.Errorf("logged %v", k.logs.All())
				}
			})
		})
	}
}

func isNil(err error) bool        { return err == nil }
func isNotPending(err error) bool { return errors.Is(err, guard.ErrNotPending) }

func TestBidsMenusServiceAndWithdrawalsNeverWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := supervised(game.ClosedBid)
		k.mustDo(t, by(game.Chef, bid("Kelp", 1, 1)))
		k.mustDo(t, by(game.Chef, menu("Kelp Tart", 90)))
		k.mustDo(t, by(game.Patron, game.SetOpen{Open: true}))
		k = supervised(game.Serving)
		k.mustDo(t, by(game.Brigata, game.PrepareDish{Dish: "Kelp Tart"}))
		k.mustDo(t, by(game.Brigata, game.ServeDish{Dish: "Kelp Tart", CustomerID: customer}))
		k.mustDo(t, trade("", game.DeleteEntry{EntryID: ourEntry}))
	})
}

func TestOnlySoManyCallsWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := supervised(game.Waiting)
		for range 32 {
			k.ask(t.Context(), say(rival, "hello"))
		}
		if err := <-k.ask(t.Context(), say(rival, "hello")); !blockedFor(err, "already wait") || len(k.Pending()) != 32 {
			t.Errorf("got %v with %d waiting", err, len(k.Pending()))
		}
	})
}
