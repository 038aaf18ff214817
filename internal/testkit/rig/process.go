package rig

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.uber.org/zap/zaptest/observer"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/daemon"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// logTail is how many lines of its daemon's log a failed test prints.
const logTail = 60

// Process is one run of the daemon.
type Process struct {
	Daemon *daemon.Daemon
	Board  *state.State
	Live   *config.Live
	Logs   *observer.ObservedLogs // info and above

	t           testing.TB
	stop, sever context.CancelFunc
	done        chan struct{}
	err         error

	mu      sync.Mutex
	records []record.Record
	thaw    chan struct{} // open while the daemon is frozen
}

// Start starts a daemon with the rig's Settings. It is stopped when the test ends.
func (r *Rig) Start() *Process {
	r.t.Helper()
	core, logs := observer.New(zapcore.InfoLevel)
	ctx, stop := context.WithCancel(context.Background())
	wired, sever := context.WithCancel(context.Background())
	p := &Process{
		Board: state.New(r.Settings.Game.TeamID), Live: config.NewLive(r.Settings), Logs: logs,
		t: r.t, stop: stop, sever: sever, done: make(chan struct{}),
	}
	var err error
	p.Daemon, err = daemon.New(daemon.Options{
		Settings: p.Live, Board: p.Board, Log: zap.New(core), Transport: severable{r.transport(), wired},
		Record: r.config.Record, DryRun: r.DryRun, Now: p.now,
	})
	if err != nil {
		r.t.Fatal(err)
	}
	p.Daemon.Observe(p.keep)
	go func() {
		defer close(p.done)
		p.err = p.Daemon.Run(ctx)
	}()
	r.t.Cleanup(func() {
		if p.Kill(); r.t.Failed() {
			r.t.Log(p.tail())
		}
	})
	r.Process, r.started = p, append(r.started, p)
	return p
}

// Playing is the daemon that plays, if several run, or else the latest.
func (r *Rig) Playing() *Process {
	for _, p := range r.started {
		if p.Daemon.Playing() && p.Board.View().Playing {
			return p
		}
	}
	return r.Process
}

// AwaitStream waits until the daemon has the event stream.
func (p *Process) AwaitStream() {
	p.t.Helper()
	p.AwaitView(func(v state.View) bool { return v.Connected })
}

// AwaitView waits until the daemon's board shows something.
func (p *Process) AwaitView(shows func(state.View) bool) {
	p.t.Helper()
	for {
		changed := p.Board.Changed()
		if shows(p.Board.View()) {
			return
		}
		select {
		case <-changed:
		case <-p.done:
			p.t.Fatalf("the daemon ended early, with: %v", p.err)
		}
	}
}

// Stop asks the daemon to stop, as SIGTERM does, and waits for it.
func (p *Process) Stop() error {
	p.stop()
	return p.Wait()
}

// Wait returns what the daemon ends with.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Kill cuts the daemon off from the game in mid-call, and stops it. Unlike a
// killed process, it still saves its records.
func (p *Process) Kill() {
	p.Change(func(s *config.Settings) { s.ShutdownGrace = 0 })
	p.sever()
	_ = p.Stop() // how a killed daemon ends is of no interest
}

// Freeze stops the daemon for a while, as SIGSTOP does, and does what the test wants
// done meanwhile. It hears no event and makes no call, but its timers and reads go on.
func (p *Process) Freeze(meanwhile func()) {
	thaw := make(chan struct{})
	p.mu.Lock()
	p.thaw = thaw
	p.mu.Unlock()
	defer close(thaw)
	meanwhile()
}

// now is the clock that the daemon reads before each event and each call.
func (p *Process) now() time.Time {
	p.mu.Lock()
	thaw := p.thaw
	p.mu.Unlock()
	if thaw != nil {
		<-thaw
	}
	return time.Now()
}

// Change edits the running daemon's settings, as a reload does.
func (p *Process) Change(edit func(*config.Settings)) {
	settings := p.Live.Get()
	edit(&settings)
	p.Live.Set(settings)
}

func (p *Process) keep(r record.Record) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.records = append(p.records, r)
}

// Records lists the records of one type that a daemon has made so far.
func Records[T record.Record](p *Process) []T {
	p.mu.Lock()
	defer p.mu.Unlock()
	var matching []T
	for _, r := range p.records {
		if r, ok := r.(T); ok {
			matching = append(matching, r)
		}
	}
	return matching
}

func (p *Process) tail() string {
	var text strings.Builder
	lines := p.Logs.Filter(func(e observer.LoggedEntry) bool { return e.Message != "order_served" }).All()
	for _, line := range lines[max(len(lines)-logTail, 0):] {
		fmt.Fprintf(&text, "\n%s %s %s %v", line.Time.Format("15:04:05.000"), line.LoggerName, line.Message, line.ContextMap())
	}
	return "the daemon's log:" + text.String()
}

// severable is a network that can be cut, requests under way included.
type severable struct {
	http.RoundTripper
	wired context.Context
}

func (s severable) RoundTrip(request *http.Request) (*http.Response, error) {
	if s.wired.Err() != nil {
		return nil, errors.New("the daemon was killed")
	}
	ctx, cancel := context.WithCancel(request.Context())
	unhook := context.AfterFunc(s.wired, cancel)
	context.AfterFunc(ctx, func() { unhook() })
	return s.RoundTripper.RoundTrip(request.WithContext(ctx))
}
