// Package router sends each of the game's events to its agent. It alone says what
// turn and phase it is, and finds its place in the game again after any gap.
package router

import (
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
	Crew     *agents.Crew
	Client   *gameapi.Client
	Reader   *state.Reader
	Guard    *guard.Guard
	Journal  record.Sink
	Log      *zap.Logger
	DryRun   bool

	MatchOpened func(match string)
	Scrape      func() // has the intel gathered now, while the server still shows it
}

// Router is the router's mailbox, and the stream's way into it.
type Router struct {
	*actor.Actor[func(*router)]
	options       Options
	lastHeard     atomic.Int64 // when the stream last brought anything, in Unix nanoseconds
	announcements announcements
}

// router is one life of the Router.
type router struct {
	Options
	self      *actor.Life
	lastHeard *atomic.Int64
	locator   locator

	position   position
	evaluated  bool // this round has been handed to the Evaluator
	search     search
	lookout    lookout
	replay     replay
	phaseBegan time.Time
	lengths    []time.Duration // of the latest phases
}

// New returns a router. It starts from the position on the board.
func New(o Options) *Router {
	outer := &Router{options: o}
	outer.Actor = actor.New("router", func(self *actor.Life) func(func(*router)) {
		r := &router{Options: o, self: self, lastHeard: &outer.lastHeard}
		r.locator = locator{client: o.Client, reader: o.Reader, guard: o.Guard, team: o.Settings.Get().Game.TeamID}
		r.lookout = lookout{since: time.Now(), lengths: map[game.Phase]time.Duration{}, fruitless: map[string]int{}}
		r.resume(o.Board.View())
		return func(job func(*router)) { job(r) }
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
	match = newMatchID()
	r.options.openMatch(match)
	r.options.Position.Update(func(p *state.Position) { p.Match = match })
}

// NewGame begins a new match at the same turn and phase, unless that round is over.
func (r *Router) NewGame(round int) {
	r.Send(func(r *router) {
		if r.position.round == round {
			r.move((*position).otherGame)
		}
	})
}

// Listener is the event table. Chatter goes straight to the low-priority lane of
// its agent's mailbox, so no amount of it stands in an order's way.
func (r *Router) Listener() gameapi.Listener {
	return gameapi.Listener{
		Connected:    func() { r.Send(func(r *router) { r.connectionChanged(true) }) },
		Disconnected: func() { r.Send(func(r *router) { r.connectionChanged(false) }) },
		Refused:      func(status int) { r.Send(func(r *router) { r.streamRefused(status) }) },
		Skipped: func(reason string) {
			r.lastHeard.Store(time.Now().UnixNano())
			r.Offer(func(r *router) { r.skipped(reason) })
		},
		Event: func(event game.Event) {
			r.lastHeard.Store(time.Now().UnixNano())
			switch event := event.(type) {
			case game.Notice:
				r.announcements.file(r.options, event)
				r.options.Crew.Magazzini.Offer(agents.Notice(event))
			case game.DirectMessage:
				r.options.Crew.PR.Offer(agents.Letter(event))
			default:
				r.Send(func(r *router) { r.route(event) })
			}
		},
	}
}

// resume takes up the position that a checkpoint, or the router's last life, left
// on the board. Events have been missed since, so all of it is in doubt.
func (r *router) resume(view state.View) {
	r.position = position{Moment: view.Moment, round: view.Round, newMatch: newMatchID}
	if view.Round > 0 {
		r.position.confirmed, r.position.told = view.Turn, true
		if view.Unsure {
			r.position.confirmed = max(view.Turn-1, 0) // a guess is at most one ahead
		}
		r.evaluated = view.LastSummary != nil && view.LastSummary.Turn == view.Turn
	}
	if r.search.begun = view.Connected || view.Playing; r.search.begun || view.Round > 0 {
		r.move((*position).doubt)
	}
	r.watchStream()
}

func (r *router) route(event game.Event) {
	if r.replay.repeats(event) {
		r.search.heard++ // in case it was new after all
		r.move((*position).doubt)
		return
	}
	switch event := event.(type) {
	case game.ClientSpawned:
		if r.costlyIfFalse(game.Serving) { // if it is true, /meals has the order
			r.checkUntilMoved(r.Board.View().PhaseCtx, game.Serving, 0)
		} else if r.position.Phase != game.Serving || r.position.doubtPhase {
			r.hear(func(p *position) { p.entered(game.Serving) })
		}
		r.Crew.Brigata.Send(brigata.Order{Round: r.position.round, ClientSpawned: event})
	case game.DishReady:
		r.Crew.Brigata.Send(brigata.Ready(event))
	case game.GameStarted:
		start := (*position).started
		if r.position.assumed() && r.Board.View().Bids == nil {
			start, r.evaluated = (*position).startedAtLast, true // nothing was played
		}
		r.hearPhase(game.Speaking, func(p *position) { start(p, event.Turn) })
	case game.PhaseChanged:
		if event.Phase == game.Stopped && r.position.Phase == game.Speaking {
			r.move((*position).doubt) // most likely the last turn's event, come late
			return
		}
		if r.costlyIfFalse(event.Phase) {
			r.checkUntilMoved(r.Board.View().PhaseCtx, event.Phase, 0)
		} else {
			r.enter(event.Phase)
		}
	case game.UnknownPhase:
		r.unknownPhase(event.Name)
	case game.GameReset:
		r.evaluated = true // the balance that it would be checked against is gone
		r.hear((*position).reset)
	case game.Heartbeat:
		r.Position.Update(func(p *state.Position) { p.LastHeartbeat = time.Now() })
	case game.CosmicRay:
		r.Log.Warn("cosmic_ray", zap.String("reason", event.Reason))
	}
}

// enter takes a phase's event at its word.
func (r *router) enter(phase game.Phase) {
	// What was done on a guess at this phase may have been refused as early.
	repeated := phase == r.position.Phase && !r.position.doubtPhase
	if r.hearPhase(phase, func(p *position) { p.entered(phase) }); repeated && r.position.interrupted {
		r.announce(false)
	}
}

// hearPhase is hear for a phase's own event, which also tells how long phases last.
func (r *router) hearPhase(phase game.Phase, event func(*position)) {
	switch before := r.position; {
	case phase == game.ClosedBid && r.Board.View().Bids != nil && before.Phase == phase:
		r.lookout.lastHeard = "" // the auction was open before its event, which says nothing of lengths
	case stepsBetween(before.Phase, phase) < 3 || !before.Phase.Known():
		r.lookout.heard(before, phase)
	}
	r.hear(event)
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
		r.Client.PhasesLast(slices.Min(r.lengths))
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
	r.Position.Update(func(p *state.Position) { p.Moment, p.Round, p.Unsure = now.Moment, now.round, now.unsure() })
	r.evaluated = r.evaluated && !newRound
	if newRound || now.Phase != before.Phase {
		r.lookout.since = time.Now()
	}
	if newRound || now.Turn != before.Turn || now.Phase != before.Phase {
		r.logMove(before)
		r.announce(before.unsure())
	} else if before.doubtPhase && !now.doubtPhase {
		r.announce(before.unsure())
	}
	if before.unsure() && !now.unsure() {
		r.Scrape()
	}
	r.resolveDoubt()
}

func (r *router) announce(resumed bool) {
	r.Position.Update(func(p *state.Position) { p.Playing = true })
	view := r.Board.View()
	r.Crew.Brigata.Send(brigata.Phase{Ctx: view.PhaseCtx, View: view, Resumed: resumed})
	r.Crew.Patron.Send(agents.Phase{Ctx: view.PhaseCtx, Turn: view.RoundCtx, Round: view.Round, Phase: view.Phase})
	if view.Phase == game.Stopped {
		r.evaluate(false)
	}
	if view.Phase == game.Waiting || view.Phase == game.Stopped {
		r.Scrape()
	}
}

// evaluate hands the round on the board to the Evaluator, once, if we played in it.
func (r *router) evaluate(late bool) {
	view := r.Board.View()
	if r.evaluated || view.Plan == nil || view.Turn == 0 {
		return
	}
	r.evaluated = true
	r.Crew.Patron.Send(agents.TurnEnded{View: view, Tickets: r.Board.Tickets(), Late: late})
}

func (o Options) openMatch(match string) {
	o.Journal.Add(record.Match{ID: match, TeamID: o.Settings.Get().Game.TeamID, StartedAt: time.Now()})
	o.MatchOpened(match)
	o.Log.Info("match_started", zap.String("match", match))
}

// newMatchID needs no database, and sorts by time.
func newMatchID() string {
	return time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:4])
}

func (r *router) logMove(before position) {
	switch now := r.position; {
	case now.round != before.round && now.Phase == game.Speaking && !now.unsure():
		r.Log.Info("turn_started")
	case before.unsure() || now.unsure():
		r.Log.Info("position_found", zap.Bool("sure", !now.unsure()))
	default:
		r.Log.Debug("phase_changed")
	}
}
