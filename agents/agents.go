// Package agents is the crew: Patron, Chef, Maitre, PR, Evaluator, Magazzini
// and Stagista. Each does its whole job by rules. Where there is a model, it
// has until a deadline to do better.
package agents

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/config"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/guard"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// Kitchen is what the agents work with.
type Kitchen struct {
	Settings *config.Live
	Board    *state.State
	Game     *state.Reader
	Guard    *guard.Guard
	Model    *llm.Client
	Souls    *Souls
	Intel    *intel.Archive
	Store    *store.Store // for reading only, and it may be down
	Journal  record.Sink
	Log      *zap.Logger
}

// Crew is the agents' mailboxes.
type Crew struct {
	Patron, Chef, Maitre, Brigata, Magazzini, PR, Evaluator *actor.Actor
}

// NewCrew returns a crew whose actors are ready to be served.
func NewCrew(kitchen *Kitchen) *Crew {
	crew := &Crew{}
	hire := func(agent game.Agent, newHandler func(member) actor.Handler) *actor.Actor {
		log := kitchen.Log.Named(string(agent))
		return actor.New(string(agent), func(self *actor.Actor) actor.Handler {
			if agent != game.Patron && self.Health().Restarts > 0 {
				crew.Patron.Send(repeatDirective{})
			}
			return newHandler(member{Kitchen: kitchen, crew: crew, self: self, agent: agent, log: log})
		})
	}
	crew.Patron = hire(game.Patron, newPatron())
	crew.Maitre = hire(game.Maitre, newMaitre)

	crew.Chef = hire(game.Chef, newChef())

	crew.Magazzini = hire(game.Magazzini, newMagazzini)
	crew.PR = hire(game.PR, newPR)
	crew.Evaluator = hire(game.Evaluator, newEvaluator)

	crew.Brigata = brigata.New(brigata.Options{
		Settings: kitchen.Settings, Board: kitchen.Board.Board, Tickets: kitchen.Board.Service, Game: kitchen.Game, Guard: kitchen.Guard,
		Journal: kitchen.Journal, Log: kitchen.Log, Maitre: crew.Maitre, Magazzini: crew.Magazzini,
	})
	return crew
}

// Actors lists the whole crew.
func (c *Crew) Actors() []*actor.Actor {
	return []*actor.Actor{c.Patron, c.Chef, c.Maitre, c.Brigata, c.Magazzini, c.PR, c.Evaluator}
}

// member is what every agent starts from.
type member struct {
	*Kitchen
	crew  *Crew
	self  *actor.Actor
	agent game.Agent
	log   *zap.Logger
}

// decided records a decision that is not itself a tool call.
func (m member) decided(action string, source game.Source, detail string) {
	m.Journal.Add(record.Step{
		Moment: m.Board.Moment(), At: time.Now(), Agent: m.agent, Source: source,
		Action: action, Outcome: record.Done, Detail: detail,
	})
}

// insist repeats work that is safe to repeat until it succeeds, is refused by
// the game or the guard, or ctx ends.
func insist[T any](ctx context.Context, m member, work func() (T, error)) (T, error) {
	scale := m.Settings.Get().Game.Scale
	pace := backoff.NewExponentialBackOff()
	pace.InitialInterval, pace.MaxInterval = scale(100*time.Millisecond), scale(2*time.Second)
	return backoff.Retry(ctx, func() (T, error) {
		result, err := work()
		if err != nil && !worthRepeating(err) {
			err = backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithBackOff(pace), backoff.WithMaxElapsedTime(0))
}

// worthRepeating is false for a success, and for a clear no, which would only
// be said again.
func worthRepeating(err error) bool {
	_, refused := errors.AsType[*gameapi.Refusal](err)
	_, blocked := errors.AsType[*guard.Blocked](err)
	return err != nil && !refused && !blocked
}

// within returns a context that ends with a phase, or sooner if the agent's own life does.
func within(phase, life context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(phase)
	unhook := context.AfterFunc(life, cancel)
	return ctx, func() {
		unhook()
		cancel()
	}
}

// post sends without waiting, and reports whether there was room.
func post[T any](queue chan<- T, item T) bool {
	select {
	case queue <- item:
		return true
	default:
		return false
	}
}
