package daemon

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents"
	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/internal/actor"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/record"
	"github.com/brigata-di-cucina/cucina/internal/state"
)

// router sends each event to its agent, and is the only one to say what turn
// and phase it is. Its state outlives a restart of its actor.
type router struct {
	*Daemon
	self *actor.Actor
	log  *zap.Logger
	life context.Context // ends when play does

	position  position
	evaluated bool // this round has been handed to the Evaluator
	turn      span
	phase     span

	search     search
	lastHeard  atomic.Int64 // when the stream last brought anything, in Unix nanoseconds
	phaseBegan time.Time
	lengths    []time.Duration // of the latest phases
}

// span is a context that the next one of its kind cancels.
type span struct {
	ctx    context.Context
	cancel context.CancelFunc
}

func (s *span) renew(parent context.Context) {
	if s.cancel != nil {
		s.cancel()
	}
	s.ctx, s.cancel = context.WithCancel(parent)
}

type connection struct{ up bool }

// listener is the event table. Chatter goes straight to the low-priority lane of
// its agent's mailbox, so no amount of it stands in an order's way.
func (r *router) listener() gameapi.Listener {
	return gameapi.Listener{
		Connected:    func() { r.self.Send(connection{up: true}) },
		Disconnected: func() { r.self.Send(connection{up: false}) },
		Skipped: func(reason string) {
			r.log.Warn("event_skipped", zap.String("reason", reason))
		},
		Event: func(event game.Event) {
			r.lastHeard.Store(time.Now().UnixNano())
			switch event.(type) {
			case game.Notice:
				r.crew.Magazzini.Offer(event)
			case game.DirectMessage:
				r.crew.PR.Offer(event)
			default:
				r.self.Send(event)
			}
		},
	}
}

func (r *router) Handle(_ context.Context, message any) {
	switch message := message.(type) {
	case game.ClientSpawned:
		if r.position.Phase != game.Serving || r.position.doubtPhase {
			r.hear(func(p *position) { p.entered(game.Serving) })
		}
		r.crew.Maitre.Send(agents.Arrival{Round: r.position.round, ClientSpawned: message})
	case game.DishReady:
		r.crew.Brigata.Send(message)
	case game.GameStarted:
		start := (*position).started
		if r.position.assumed() && r.board.View().Bids == nil {
			start, r.evaluated = (*position).startedAtLast, true // nothing was played
		}
		r.hear(func(p *position) { start(p, message.Turn) })
	case game.PhaseChanged:
		// What was done on a guess at this phase may have been refused as early.
		repeated := message.Phase == r.position.Phase && !r.position.doubtPhase
		if r.hear(func(p *position) { p.entered(message.Phase) }); repeated && r.position.interrupted {
			r.announce(false)
		}
	case game.GameReset:
		r.evaluated = true // the balance that it would be checked against is gone
		r.hear((*position).reset)
	case game.Heartbeat:
		r.board.Load(func(v *state.View) { v.LastHeartbeat = time.Now() })
	case game.CosmicRay:
		r.log.Warn("cosmic_ray", zap.String("reason", message.Reason))
	default:
		r.handleDoubt(message)
	}
}

// hear applies what an event says, which outdates any probe under way.
func (r *router) hear(event func(*position)) {
	before := r.position
	r.position.told = true
	r.move(event)
	if before.Moment != r.position.Moment || before.doubtPhase {
		r.search.heard++
	}
	if before.Phase != r.position.Phase {
		r.timePhase(before)
	}
}

// timePhase learns how short this game's phases are.
func (r *router) timePhase(before position) {
	if !r.phaseBegan.IsZero() && !before.interrupted && before.Phase != game.Stopped {
		r.lengths = append(r.lengths[max(len(r.lengths)-3, 0):], time.Since(r.phaseBegan))
		r.client.PhasesLast(slices.Min(r.lengths))
	}
	r.phaseBegan = time.Now()
}

// move changes the position, and tells everyone what that changed.
func (r *router) move(change func(*position)) {
	before := r.position
	change(&r.position)
	now := r.position
	newRound := now.round != before.round

	if newRound && now.Match == before.Match {
		r.evaluate(true)
	}
	if now.Match != before.Match {
		r.openMatch(now.Match)
	}
	r.board.Load(func(v *state.View) {
		if v.Match != now.Match {
			v.LastSummary = nil
		}
		v.Moment, v.Round, v.Unsure = now.Moment, now.round, now.unsure()
	})
	if newRound {
		r.evaluated = false
		r.turn.renew(r.life)
	}
	if newRound || now.Phase != before.Phase {
		r.phase.renew(r.turn.ctx)
	}
	if newRound || now.Turn != before.Turn || now.Phase != before.Phase {
		r.logMove(before)
		r.announce(before.unsure())
	} else if before.doubtPhase && !now.doubtPhase {
		r.announce(before.unsure())
	}
	if before.unsure() && !now.unsure() {
		r.nudge()
	}
	r.resolveDoubt()
}

func (r *router) announce(resumed bool) {
	view := r.board.View()
	r.crew.Brigata.Send(brigata.Phase{Ctx: r.phase.ctx, View: view, Resumed: resumed})
	r.crew.Patron.Send(agents.Phase{Ctx: r.phase.ctx, Turn: r.turn.ctx, Round: view.Round, Phase: view.Phase})
	if view.Phase == game.Stopped {
		r.evaluate(false)
	}
	if view.Phase == game.Waiting || view.Phase == game.Stopped {
		r.nudge()
	}
}

// evaluate hands the round on the board to the Evaluator, once, if we played in it.
func (r *router) evaluate(late bool) {
	view := r.board.View()
	if r.evaluated || view.Plan == nil || view.Turn == 0 {
		return
	}
	r.evaluated = true
	r.crew.Patron.Send(agents.TurnEnded{View: view, Tickets: r.board.Tickets(), Late: late})
}

func (r *router) openMatch(match string) {
	r.journal.Add(record.Match{ID: match, TeamID: r.settings.Get().Game.TeamID, StartedAt: time.Now()})
	r.archive.StartMatch(match)
	r.log.Info("match_started", zap.String("match", match))
}

func (r *router) logMove(before position) {
	switch now := r.position; {
	case now.round != before.round && now.Phase == game.Speaking && !now.unsure():
		r.log.Info("turn_started")
	case before.unsure() || now.unsure():
		r.log.Info("position_found", zap.Bool("sure", !now.unsure()))
	default:
		r.log.Debug("phase_changed")
	}
}
