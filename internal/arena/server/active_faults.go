package server

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/arena/dice"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

// activeFaults is the faults that are under way for one client.
type activeFaults struct {
	dice dice.Dice // for a fault's details, never for the game

	until     map[Fault]time.Time // when each fault that lasts for a while ends
	nextStart Fault               // MissedStart or EmptyStart, when armed
	nextCalls []callFault
}

// has reports whether a fault that lasts for a while is under way.
func (a *activeFaults) has(fault Fault, now time.Time) bool { return now.Before(a.until[fault]) }

// applyStartFault returns the event as the client gets it, if it does.
func (a *activeFaults) applyStartFault(event game.Event) (game.Event, bool) {
	if _, starts := event.(game.GameStarted); !starts || a.nextStart == "" {
		return event, true
	}
	arrives := a.nextStart == EmptyStart
	a.nextStart = ""
	return game.GameStarted{}, arrives
}

// onRead returns what a REST request gets in place of its answer, or nil.
func (a *activeFaults) onRead(now time.Time) *cannedReply {
	switch {
	case a.has(ThrottledReads, now):
		return new(a.throttle(now))
	case a.has(FailingReads, now):
		return new(dice.Pick(a.dice, serverErrors))
	}
	return nil
}

// onCall returns the fault that hits a tool call, or nil.
func (a *activeFaults) onCall(now time.Time) *callFault {
	if a.has(ThrottledCalls, now) {
		return &callFault{reply: a.throttle(now)}
	}
	if len(a.nextCalls) == 0 {
		return nil
	}
	fault := a.nextCalls[0]
	a.nextCalls, fault.reply = a.nextCalls[1:], dice.Pick(a.dice, gatewayErrors)
	return &fault
}

// throttle makes up a 429, since nobody recorded what a real one looks like.
func (a *activeFaults) throttle(now time.Time) cannedReply {
	inTwoSeconds := now.Add(2 * time.Second).UTC().Format(http.TimeFormat)
	return cannedReply{
		status:     http.StatusTooManyRequests,
		body:       dice.Pick(a.dice, []string{"", "Too Many Requests", `{"error":"rate limit exceeded"}`, "<h1>429</h1>", "[]"}),
		retryAfter: dice.Pick(a.dice, []string{"", "", "0", "1", "3", "3600", "-5", "soon", inTwoSeconds}),
	}
}

// cannedReply is an error from whatever stands in front of the game.
type cannedReply struct {
	status           int
	body, retryAfter string
}

var (
	gatewayErrors = []cannedReply{
		{status: http.StatusBadGateway, body: "<html><body><h1>502 Bad Gateway</h1></body></html>"},
		{status: http.StatusGatewayTimeout, body: "upstream request timeout"},
	}
	serverErrors = append([]cannedReply{
		{status: http.StatusInternalServerError, body: `{"statusCode":500,"message":"Internal server error"}`},
		{status: http.StatusServiceUnavailable},
	}, gatewayErrors...)
)

func (c cannedReply) write(w http.ResponseWriter) {
	if c.retryAfter != "" {
		w.Header().Set("Retry-After", c.retryAfter)
	}
	w.WriteHeader(c.status)
	_, _ = io.WriteString(w, c.body)
}

// callFault is a tool call whose true reply the client never sees.
type callFault struct {
	happens bool // the call takes effect all the same
	hangs   bool
	reply   cannedReply
}

func (f *callFault) serve(w http.ResponseWriter, r *http.Request, tools http.Handler, hang time.Duration) {
	if f.happens {
		tools.ServeHTTP(httptest.NewRecorder(), r)
	}
	if f.hangs {
		ctx, cancel := context.WithTimeout(r.Context(), hang)
		defer cancel()
		<-ctx.Done()
	}
	f.reply.write(w)
}
