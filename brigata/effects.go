package brigata

import "github.com/brigata-di-cucina/cucina/internal/game"

// An effect is something the ledger wants done.
type effect interface{ isEffect() }

type (
	cook  struct{ ticket game.Ticket }
	serve struct{ ticket game.Ticket }
	ask   struct{ ticket game.Ticket }
	shop  struct {
		ticket  game.Ticket
		missing game.Stock
	}
	changed struct{ ticket game.Ticket }
	learned struct {
		ticket     game.Ticket
		ingredient string // that its customer cannot have
	}
	cookAccepted struct{ cooking, refusedWith int } // as guard.NoteCooking takes them
)

func (cook) isEffect()         {}
func (serve) isEffect()        {}
func (ask) isEffect()          {}
func (shop) isEffect()         {}
func (changed) isEffect()      {}
func (learned) isEffect()      {}
func (cookAccepted) isEffect() {}

func (l *ledger) emit(effects ...effect) { l.effects = append(l.effects, effects...) }

func (l *ledger) takeEffects() []effect {
	effects := l.effects
	l.effects = nil
	return effects
}
