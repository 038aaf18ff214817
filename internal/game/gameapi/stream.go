package gameapi

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/r3labs/sse/v2"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

const (
	heartbeatPeriod = 15 * time.Second
	firstReconnect  = 50 * time.Millisecond
	// longestReconnect is short because nothing is replayed: every second away
	// is a second in which a phase can be missed.
	longestReconnect = 2 * time.Second
)

var (
	errStreamSilent = errors.New("silent for three heartbeats")
	errStreamClosed = errors.New("closed by the server")
)

// Listener is told what happens on the stream, in order. Its functions should
// return quickly; any but Event may be nil.
type Listener struct {
	Connected    func()
	Disconnected func()
	Event        func(game.Event)
	// Skipped is told why an event was unusable. It may be called from another
	// goroutine than the rest.
	Skipped func(reason string)
	// Line gets each event as one line of the real server's framing.
	Line func([]byte)
	// Refused gets the HTTP status that came in place of the stream, at every
	// attempt. A 409 means that another client has it. A proxy's 404 counts as a 503.
	Refused func(status int)

	team int // or 0 to take every restaurant's events
}

// Listen follows the event stream until ctx ends, reconnecting for ever. It
// gives up only if the first connection shows a setting to be wrong, with a
// *SettingError.
func (c *Client) Listen(ctx context.Context, listener Listener) error {
	retry := backoff.NewExponentialBackOff()
	retry.InitialInterval, retry.MaxInterval = c.game.Scale(firstReconnect), c.game.Scale(longestReconnect)
	retry.Reset()
	everConnected, lastProblem := false, ""
	listener.team = c.game.TeamID
	for {
		began := time.Now()
		connected, err := c.listenOnce(ctx, listener)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		everConnected = everConnected || connected
		status := StatusCode(err)
		if isProxys404(err) {
			status = http.StatusServiceUnavailable
			err = fmt.Errorf("%w: this is not the game's own answer, so cucina waits for the game; "+
				"if it is running, check GAME_BASE_URL and TEAM_ID", withoutURL(err))
		} else if setting := AsSettingError(err); setting != nil && !everConnected {
			return setting
		}
		if status != 0 && listener.Refused != nil {
			listener.Refused(status)
		}
		if connected && time.Since(began) > retry.MaxInterval {
			retry.Reset()
		}
		// An outage is worth one warning, not one for each attempt.
		if problem := withoutURL(err).Error(); connected || problem != lastProblem {
			c.log.Warn("stream_down", zap.String("reason", problem))
			lastProblem = problem
		}
		if err := wait.Sleep(ctx, retry.NextBackOff()); err != nil {
			return err
		}
	}
}

// listenOnce reads one connection to its end, and says why it ended.
func (c *Client) listenOnce(ctx context.Context, listener Listener) (connected bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// A server that is slower than GAME_SPEED says also sends its heartbeats less often.
	patience := func() time.Duration {
		return min(max(c.game.Scale(3*heartbeatPeriod), shortestTimeout)*c.limiter.slowdown(), max(c.game.Scale(3*heartbeatPeriod), 3*heartbeatPeriod))
	}
	watchdog := time.AfterFunc(patience(), func() { cancel(errStreamSilent) })
	defer watchdog.Stop()

	url := fmt.Sprintf("%s/events/%d", c.game.BaseURL, c.game.TeamID)
	err = subscribe(ctx, url, listener, func(request *http.Request) (*http.Response, error) {
		// A proxy that compresses holds events back until it has a block's worth.
		request.Header.Set("Accept-Encoding", "identity")
		request.Header.Set(lockstepHeader, "yes")
		response, err := c.do(request)
		if err != nil {
			return nil, err
		}
		response.Body = watchedBody{response.Body, func() { watchdog.Reset(patience()) }}
		connected = true
		notify(listener.Connected)
		return response, nil
	})
	if connected {
		notify(listener.Disconnected)
	}
	return connected, cmp.Or(context.Cause(ctx), err, errStreamClosed)
}

// Replay reads a recorded stream through the same code as a live one.
func Replay(ctx context.Context, recording io.Reader, listener Listener) error {
	return withoutURL(subscribe(ctx, "http://recording/", listener, func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(recording)}, nil
	}))
}

// subscribe runs r3labs/sse over one connection. The library's own retrying is
// off: it stops after 15 minutes, retries a 401, and ignores cancellation.
func subscribe(ctx context.Context, url string, listener Listener, open roundTripper) error {
	client := sse.NewClient(url, sse.ClientMaxBufferSize(maxFrameBytes))
	client.ReconnectStrategy = &backoff.StopBackOff{}
	client.Connection = &http.Client{Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := open(request)
		if err == nil {
			response.Body = &reframer{Closer: response.Body, in: bufio.NewReader(response.Body), skipped: listener.skip}
		}
		return response, err
	})}
	return client.SubscribeRawWithContext(ctx, listener.deliver)
}

func (l Listener) deliver(frame *sse.Event) {
	data := bytes.TrimSpace(frame.Data)
	if string(data) == handshake && l.Line != nil {
		l.Line([]byte("data: " + handshake + "\n"))
	}
	if string(data) == handshake || len(data) == 0 {
		return
	}
	envelopes, err := openEnvelopes(strings.TrimSpace(string(frame.Event)), data)
	if err != nil {
		l.skip(err.Error())
	}
	for _, envelope := range envelopes {
		if event, err := envelope.event(); err != nil {
			l.skip(err.Error())
		} else if !envelope.isForAnother(l.team, event) {
			l.Event(event)
		}
		if l.Line != nil {
			l.Line(envelope.line())
		}
	}
}

func (l Listener) skip(reason string) {
	if l.Skipped != nil {
		l.Skipped(reason)
	}
}

func notify(f func()) {
	if f != nil {
		f()
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// watchedBody reports every sign of life.
type watchedBody struct {
	io.ReadCloser
	alive func()
}

func (b watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if n > 0 {
		b.alive()
	}
	return n, err
}
