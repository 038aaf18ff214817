// Package guard is the one door to the game's tools. Whoever proposes a call,
// rules or model, the guard checks it, makes it, and writes down what came of it.
package guard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/tracing"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Caller makes a tool call. It is a gameapi.Client.
type Caller interface {
	Call(ctx context.Context, call game.Call) (reply string, err error)
}

// Options is what a Guard needs.
type Options struct {
	Board    *state.Board
	Calls    state.CallWriter
	Learnt   state.Writer[state.Learnt]
	Settings *config.Live
	Game     Caller
	Journal  record.Sink
	Log      *zap.Logger
	DryRun   bool // act as if the game accepted every call, and make none
	// MayPlay is asked just before each call is sent, and its error blocks the
	// call: another daemon plays, or may. It may be nil.
	MayPlay func(context.Context, game.Call) error
}

// Request is a call that an agent wants made.
type Request struct {
	Agent   game.Agent
	Source  game.Source
	Call    game.Call
	Purpose Purpose // required of trades and messages
	Probe   bool    // it is made only to learn a limit
}

// Blocked is the error for a call that was never sent. Its text is written by
// code, so it is safe to hand to a model.
type Blocked struct {
	Tool   game.Tool
	Reason string
}

func (b *Blocked) Error() string { return fmt.Sprintf("%s blocked: %s", b.Tool, b.Reason) }

// blocked turns the reason why a call was stopped, if there is one, into a *Blocked.
func (p proposal) blocked(reason error) error {
	if reason == nil {
		return nil
	}
	return &Blocked{Tool: p.Call.Tool(), Reason: reason.Error()}
}

// Guard is safe for concurrent use.
type Guard struct {
	options   Options
	approvals approvals

	mu       sync.Mutex
	inFlight int // credits of market calls that were sent and are not yet on the board
	kitchen  kitchenLoad
}

// New returns a guard.
func New(o Options) *Guard {
	o.Log = o.Log.Named("guard")
	return &Guard{options: o}
}

// Do checks a call and makes it. The error is a *Blocked, or else the game
// client's. When approvals are on, a trade or a message waits here for the
// operator until ctx ends, so make those away from an agent's mailbox.
func (g *Guard) Do(ctx context.Context, req Request) (reply string, err error) {
	if err := ctx.Err(); err != nil { // the phase is over, or the agent has been replaced
		return "", err
	}
	started := time.Now()
	p := g.propose(req)
	ctx, span := tracing.Tool(ctx, req.Agent, req.Source, string(req.Call.Tool()), p.publicArguments())
	if err = p.check(); err == nil && p.needsApproval() {
		if err = g.awaitApproval(ctx, p); err == nil {
			started, p = time.Now(), g.propose(req)
			err = p.check()
		}
	}
	if err = p.blocked(err); err == nil {
		reply, err = g.send(ctx, p)
	}
	if err != nil && ctx.Err() == nil && !req.Probe {
		g.options.Calls.Failed(p.view.Round, p.Call, err.Error())
	}
	span.EndTool(reply, err)
	g.report(ctx, p, started, reply, err)
	return reply, err
}

func (g *Guard) send(ctx context.Context, p proposal) (string, error) {
	if g.options.MayPlay != nil {
		if err := g.options.MayPlay(ctx, p.Call); err != nil {
			return "", p.blocked(err)
		}
	}
	if isTrade(p.Call) {
		release, err := g.reserve(p)
		if err != nil {
			return "", p.blocked(err)
		}
		defer release()
	}
	reply := "dry run: not sent"
	if !g.options.DryRun {
		var err error
		if reply, err = g.options.Game.Call(ctx, p.Call); err != nil {
			return "", err
		}
	}
	if trade, ok := p.trade(); ok {
		g.NoteTrade(p.view.Round, trade)
	} else {
		g.options.Calls.Accepted(p.view.Round, p.Call, p.Source)
	}
	return reply, nil
}

// NoteTrade counts a trade in its round's tally and budget. Do does this
// itself; call it for a trade whose reply was lost, once the game's state shows
// that it took place.
func (g *Guard) NoteTrade(round int, trade game.Trade) { g.options.Calls.Traded(round, trade) }

// reserve holds a trade's cost against the turn's budget while its call is
// under way, so that calls made at once cannot each spend the same credits.
func (g *Guard) reserve(p proposal) (release func(), err error) {
	cost := p.cost()
	g.mu.Lock()
	defer g.mu.Unlock()
	if left := (money.Rules{View: g.options.Board.View(), Settings: p.settings}).MarketBudget() - g.inFlight; cost > 0 && cost > left {
		return nil, fmt.Errorf("it costs %d, and other trades leave %d of this turn's market budget", cost, max(left, 0))
	}
	g.inFlight += cost
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.inFlight -= cost
	}, nil
}

// report logs a call and hands it to the journal.
func (g *Guard) report(ctx context.Context, p proposal, started time.Time, reply string, err error) {
	step := record.Step{
		Moment: p.view.Moment, At: started, Took: time.Since(started),
		Agent: p.Agent, Source: p.Source, Action: string(p.Call.Tool()), IsCall: true,
		Arguments: p.publicArguments(), Outcome: record.Done, Detail: reply,
	}
	if trade, ok := p.trade(); ok { // the game's reply does not say what was traded
		step.Detail = trade.String() + ": " + reply
	}
	level, event := zap.DebugLevel, "call_made"
	if g.options.DryRun {
		level, event = zap.InfoLevel, "call_skipped"
	}
	if err != nil {
		step.Outcome, step.Detail = outcomeOf(err), err.Error()
		level, event = zap.WarnLevel, "call_"+string(step.Outcome)
	}
	// A probe is expected to be refused, and a repeated refusal has been logged already.
	if err != nil && (p.Probe || p.probesPhase() || step.Outcome == record.Refused && step.Detail == p.view.Failures[p.Call.Tool()]) {
		level = zap.DebugLevel
	}
	g.options.Journal.Add(step)
	if line := g.options.Log.Check(level, event); line != nil {
		line.Write(zap.String("by", string(p.Agent)), zap.String("tool", step.Action),
			zap.String("source", string(p.Source)), zap.String("call", p.describe()), zap.String("detail", step.Detail), tracing.Field(ctx))
	}
}

func outcomeOf(err error) record.Outcome {
	if _, ok := errors.AsType[*Blocked](err); ok {
		return record.Blocked
	}
	if _, ok := errors.AsType[*gameapi.Refusal](err); ok {
		return record.Refused
	}
	return record.Failed
}

// proposal is a request with the facts that it is judged by, all taken at one
// instant.
type proposal struct {
	Request
	arguments json.RawMessage
	view      state.View
	settings  config.Settings
	// hasCustomer reports whether the game gave us a customer id this turn.
	hasCustomer func(id int) bool
}

func (g *Guard) propose(req Request) proposal {
	arguments, _ := json.Marshal(req.Call) // calls hold only strings, integers and booleans
	return proposal{
		Request: req, arguments: arguments,
		view: g.options.Board.View(), settings: g.options.Settings.Get(), hasCustomer: g.options.Board.HasCustomer,
	}
}
