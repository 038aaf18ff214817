package state_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
)

func TestTheBalanceCountsEachPaymentOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := state.New(1)
		read := func(balance int) {
			b.Load(func(v *state.View) { v.Me.Balance = balance })
			time.Sleep(time.Second)
		}
		pin := func(number int, state game.TicketState) {
			b.Service.Put(0, game.Ticket{Number: number, State: state, Price: 50, ReadyAt: time.Now()})
			time.Sleep(time.Second)
		}
		read(1000)
		pin(1, game.TicketServed)
		pin(2, game.TicketFailed)
		paid := b.Balance()
		read(1050)
		if paid != 1050 || b.Balance() != 1050 {
			t.Errorf("%d once paid, and %d once read again", paid, b.Balance())
		}
	})
}
