// Package router sends each of the game's events to its agent. It alone says which
// match, turn and phase it is, and whether this daemon plays. A pure machine decides,
// and the actor in this file feeds it and does what it asks.
package router

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents"
	"github.com/brigata-di-cucina/cucina/brigata"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/guard"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Options is what the router works with.
type Options struct {
	Settings *config.Live
	Board    *state.Board
	Position state.Writer[state.Position]
	Calls    state.CallWriter
	Crew     *agents.Crew
	Client   *gameapi.Client
	Reader   *state.Reader
	Guard    *guard.Guard
	Journal  record.Sink
	Log      *zap.Logger
	DryRun   bool
	Setup    record.Setup // stored with each match

	MatchOpened func(match string)
	Scrape      func() // has the intel gathered now, while the server still shows it
}

// Router is the router's mailbox, and the stream's way into it.
type Router struct {
	*actor.Actor[input]
	options   Options
	lastHeard atomic.Int64 // when the stream last brought anything, in Unix nanoseconds
	kitchen   kitchenWatch
}

// router is one life of the Router.
type router struct {
	Options
	self          *actor.Life
	outer         *Router
	machine       machine
	announcements announcements
	cancels       [topics]context.CancelFunc // of the questions that are out
	summedUp      int                        // the latest round that was handed to the Evaluator
}

// New returns a router. It starts from the position on the board.
func New(o Options) *Router {
	outer := &Router{options: o, kitchen: kitchenWatch{held: make(chan struct{}, 1)}}
	outer.Actor = actor.New("router", func(self *actor.Life) func(input) {
		r := &router{Options: o, self: self, outer: outer}
		r.machine = machine{scale: o.Settings.Get().Game.Scale, dryRun: o.DryRun, log: o.Log}
		view := o.Board.View()
		if view.LastSummary != nil && view.LastSummary.Turn == view.Turn {
			r.summedUp = view.Round
		}
		r.step(restored(view.Position))
		return r.step
	})
	return outer
}

// Begin opens a match, unless the board holds a checkpoint's. Call it before
// anything else writes a record.
func (r *Router) Begin() {
	match := r.options.Board.Moment().Match
	if match != "" {
		r.options.MatchOpened(match)
		return
	}
	match = r.options.openMatch()
	r.options.Position.Update(func(p *state.Position) { p.Match = match })
}

// AccountReset begins a new match at the same turn and phase, unless that round is over.
func (r *Router) AccountReset(round int) { r.Send(accountReset{round}) }

// Thawed stops play until the stream has been opened again.
func (r *Router) Thawed() { r.Send(thawed{}) }

// Listener is the event table. Chatter goes straight to the low-priority lane of
// its agent's mailbox, so no amount of it stands in an order's way.
func (r *Router) Listener() gameapi.Listener {
	alive := func() { r.lastHeard.Store(time.Now().UnixNano()) }
	beat := func() { r.options.Position.Update(func(p *state.Position) { p.LastHeartbeat = time.Now() }) }
	return gameapi.Listener{
		Connected:    func() { alive(); beat(); r.Send(connected{}) },
		Disconnected: func() { r.Send(disconnected{}) },
		Refused:      func(status int) { r.Send(refused(status)) },
		Skipped:      func(reason string) { alive(); r.Offer(skipped(reason)) },
		Event: func(event game.Event) {
			alive()
			switch event := event.(type) {
			case game.Heartbeat:
				beat()
			case game.CosmicRay:
				r.options.Log.Warn("cosmic_ray", zap.String("reason", event.Reason))
			case game.Notice:
				if event.IsAnnouncement() { // it is filed under the turn that the events before it lead to
					r.Send(heard{event, time.Now()})
				}
				r.options.Crew.Magazzini.Offer(agents.Notice(event))
			case game.DirectMessage:
				r.options.Crew.PR.Offer(agents.Letter(event))
			default:
				r.Send(heard{event, time.Now()})
			}
		},
	}
}

// step gives the machine one input, and carries out its effects.
func (r *router) step(in input) {
	view, match := r.Board.View(), r.machine.match
	out := r.machine.Step(time.Now(), r.facts(view, in), in)
	for _, topic := range out.cancel {
		r.cancels[topic]()
	}
	if out.bidsLost {
		r.Calls.BidsLost(view.Round)
	}
	r.publish(view, r.machine.match != match, out)
	switch event := out.deliver.(type) {
	case game.ClientSpawned:
		r.Crew.Brigata.Send(brigata.Order{Round: r.machine.round, ClientSpawned: event})
	case game.DishReady:
		r.Crew.Brigata.Send(brigata.Ready(event))
	case game.Notice:
		r.announcements.file(r.Options, event)
	}
	for _, q := range out.ask {
		r.ask(q)
	}
	for _, pause := range out.wake {
		// A tick is always on its way, so waiting for one must not count as work.
		r.self.Watch(func() {
			if wait.Sleep(r.self.Ctx, pause) == nil {
				r.self.Post(func() { r.step(tick{}) })
			}
		})
	}
	for _, event := range out.release {
		r.step(event)
	}
}

func (r *router) facts(view state.View, in input) facts {
	f := facts{marks: view.MatchMarks(), lastHeard: time.Unix(0, r.outer.lastHeard.Load()), paused: view.Operator.Paused, bidPlaced: view.Bids != nil}
	f.lockstep = r.Client.Lockstep()
	if r.DryRun {
		f.marks.Menu = "" // it was never sent
	}
	switch view.Phase {
	case game.ClosedBid:
		f.workDue = view.Bids == nil
	case game.Waiting:
		f.workDue = !view.MenuFinal || !view.Opened
	case game.Serving:
		if in, ok := in.(heard); ok && in.event.Type() != (game.PhaseChanged{}).Type() {
			break // orders and dishes must not wait for a copy of the tickets
		}
		tickets, patience := r.Board.Tickets(), max(r.machine.scale(earliestEvent), time.Second)
		f.workDue = len(tickets) == 0 && view.Me.Open || slices.ContainsFunc(tickets, func(t game.Ticket) bool { return !t.State.Closed() })
		f.strayOrder = slices.ContainsFunc(tickets, func(t game.Ticket) bool {
			return t.MealID == 0 && !t.State.Closed() && time.Since(t.OrderedAt) > patience
		})
	}
	return f
}

// publish puts the machine's position on the board, and tells those whom it concerns.
func (r *router) publish(before state.View, newMatch bool, out effects) {
	m, now := &r.machine, before.Position
	now.Turn, now.Phase, now.Round, now.Unsure = m.turn, m.phase, m.round, m.unsure()
	now.Playing, now.Connected, now.Standby, now.StandingIn = m.playing, m.connected, m.standby, m.standingIn
	now.Lockstep = m.facts.lockstep
	if newMatch {
		now.Match = r.openMatch()
	} else if now.Round != before.Round && !out.unplayed {
		r.sumUp(true)
	}
	if now != before.Position {
		r.Position.Update(func(p *state.Position) { now.LastHeartbeat = p.LastHeartbeat; *p = now })
	}
	if now.Moment != before.Moment || now.Round != before.Round {
		r.logMove(before.Position, now)
		if shortest := m.shortestPhase(); shortest > 0 {
			r.Client.PhasesLast(shortest)
		}
	}
	if out.announce {
		view := r.Board.View()
		r.Crew.Brigata.Send(brigata.Phase{Ctx: view.PhaseCtx, View: view, Resumed: out.resumed})
		r.Crew.Patron.Send(agents.Phase{Ctx: view.PhaseCtx})
		if view.Phase == game.Stopped {
			r.sumUp(false)
		}
	}
	if out.scrape || out.announce && (now.Phase == game.Waiting || now.Phase == game.Stopped) {
		r.Scrape()
	}
}

// sumUp hands the round on the board to the Evaluator, once, if we played in it.
func (r *router) sumUp(late bool) {
	if view := r.Board.View(); r.summedUp != view.Round && view.Plan != nil && view.Turn > 0 {
		r.summedUp = view.Round
		r.Crew.Patron.Send(agents.TurnEnded{View: view, Tickets: r.Board.Tickets(), Late: late})
	}
}

func (r *router) ask(q question) {
	ctx, cancel := context.WithCancel(r.self.Ctx)
	r.cancels[q.topic] = cancel
	server := locator{client: r.Client, reader: r.Reader, guard: r.Guard, game: r.Settings.Get().Game, kitchen: &r.outer.kitchen}
	r.self.Go(func() {
		defer cancel()
		a := server.answer(ctx, q)
		r.self.Post(func() { r.step(a) })
	})
}

// openMatch makes an id that needs no database, and sorts by time.
func (o Options) openMatch() string {
	match := time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:4])
	o.Journal.Add(record.Match{ID: match, TeamID: o.Settings.Get().Game.TeamID, StartedAt: time.Now(), Setup: o.Setup})
	o.MatchOpened(match)
	o.Log.Info("match_started", zap.String("match", match))
	return match
}

func (r *router) logMove(before, now state.Position) {
	switch {
	case !now.Phase.Known():
	case now.Round != before.Round && now.Phase == game.Speaking && !now.Unsure:
		r.Log.Info("turn_started")
	case before.Unsure || now.Unsure:
		r.Log.Info("position_found", zap.Bool("sure", !now.Unsure))
	default:
		r.Log.Debug("phase_changed")
	}
}
