// Package gameapi talks to the game: its event stream, its REST routes and its
// MCP tools. Every request has a deadline, and every failure a type.
package gameapi

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"go.uber.org/zap"
	"golang.org/x/sync/singleflight"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
)

const (
	serviceTimeout    = 5 * time.Second // a real round trip took under 200 ms
	backgroundTimeout = 30 * time.Second
	shortestTimeout   = 2 * time.Second
	quietBeforePing   = 5 * time.Second
	maxSlowdown       = 4
	maxRedirects      = 5
	maxErrorBody      = 512
	// idleConnections is enough for a burst of orders to find theirs open.
	idleConnections = 128
)

// Options configure a Client.
type Options struct {
	Game      config.Game
	Transport http.RoundTripper // nil for the network
	Log       *zap.Logger       // nil for none
}

// Client is safe for concurrent use.
type Client struct {
	game      config.Game
	log       *zap.Logger
	http      *http.Client
	limiter   *limiter
	learnt    learnt
	lockstep  atomic.Bool
	slowKinds sync.Map // the longer deadline of each kind of request that last timed out

	pausedUntil  sync.Map // by the kind of request that last got a 429
	longestPause atomic.Int64

	mcp        func() (*transport.StreamableHTTP, error)
	requestID  atomic.Int64
	handshakes singleflight.Group
}

// New returns a client. It makes no request.
func New(options Options) *Client {
	if options.Transport == nil {
		options.Transport = newTransport(options.Game)
	}
	if options.Log == nil {
		options.Log = zap.NewNop()
	}
	c := &Client{
		game:    options.Game,
		log:     options.Log,
		http:    &http.Client{Transport: options.Transport, CheckRedirect: withinOrigin},
		limiter: newLimiter(options.Game, options.Log),
	}
	c.longestPause.Store(int64(c.game.Scale(longestPause)))
	c.mcp = sync.OnceValues(c.newMCP)
	return c
}

// newTransport pings an HTTP/2 connection that has gone quiet. Every request
// shares that one connection, and a request that times out does not close it,
// so without pings a dead one would be used for ever.
func newTransport(game config.Game) *http.Transport {
	network := http.DefaultTransport.(*http.Transport).Clone()
	network.MaxIdleConns, network.MaxIdleConnsPerHost = idleConnections, idleConnections
	network.HTTP2 = &http.HTTP2Config{
		SendPingTimeout:  max(game.Scale(quietBeforePing), time.Second/2),
		PingTimeout:      max(game.Scale(serviceTimeout), shortestTimeout),
		WriteByteTimeout: max(game.Scale(serviceTimeout), shortestTimeout),
	}
	return network
}

// Close drops the connections that are kept open between requests.
func (c *Client) Close() { c.http.CloseIdleConnections() }

type backgroundKey struct{}

// Background marks the reads made with the returned context as able to wait:
// they yield to every other read.
func Background(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

func inBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

// attempt makes a request once, within a deadline. A fast game shortens the
// deadline, but a busy machine is no faster for that, hence the floor. A route that
// is only slow would never be heard, so a timeout doubles the next deadline of its kind.
func (c *Client) attempt(ctx context.Context, kind string, request func(context.Context) error) error {
	usual := max(c.game.Scale(serviceTimeout), shortestTimeout)
	timeout := usual
	if longer, slow := c.slowKinds.Load(kind); slow {
		timeout = longer.(time.Duration)
	}
	if inBackground(ctx) {
		timeout = max(timeout, c.game.Scale(backgroundTimeout))
	}
	began := time.Now()
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := request(limited)
	if limited.Err() != nil && ctx.Err() == nil {
		c.slowKinds.Store(kind, min(2*timeout, maxSlowdown*usual))
	} else if err == nil && time.Since(began) < usual {
		c.slowKinds.Delete(kind)
	}
	return err
}

// do sends a request with the team's key, and turns every reply but a success into a StatusError.
func (c *Client) do(request *http.Request) (*http.Response, error) {
	key := c.game.APIKey
	request = request.Clone(request.Context())
	request.Header.Set("X-Api-Key", key.Reveal())
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		c.lockstep.Store(response.Header.Get(lockstepHeader) != "")
		return response, nil
	}
	defer response.Body.Close()
	start, _ := io.ReadAll(io.LimitReader(response.Body, int64(8*maxErrorBody+len(key.Reveal())))) // the status says enough
	status := &StatusError{Code: response.StatusCode, Body: excerpt(string(start), key), retryAfter: wait.RetryAfter(response.Header, time.Hour)}
	if to, err := response.Location(); err == nil && origin(to) != origin(request.URL) {
		status.Body = excerpt("to "+origin(to)+", which gets no key unless GAME_BASE_URL names it", key)
	}
	return nil, status
}

// withinOrigin follows a redirect only to the same scheme, host and port, so the
// key goes to nobody else.
func withinOrigin(next *http.Request, via []*http.Request) (err error) {
	first := via[0]
	if len(via) > maxRedirects || origin(next.URL) != origin(first.URL) || first.GetBody != nil && next.Response.StatusCode == http.StatusSeeOther {
		return http.ErrUseLastResponse
	}
	// After a 301 or a 302, net/http would turn a tool call into a GET.
	if first.GetBody != nil && next.Body == nil {
		next.Method, next.Header, next.ContentLength = first.Method, first.Header, first.ContentLength
		next.Body, err = first.GetBody()
	}
	return err
}

func origin(address *url.URL) string {
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	return address.Scheme + "://" + net.JoinHostPort(strings.ToLower(address.Hostname()), port)
}

// excerpt is the start of something that the server said.
func excerpt(text string, key config.Secret) string {
	text = withoutKey(text, key)
	return strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), maxErrorBody)], ""))
}

// withoutKey hides the key, which a server may echo.
func withoutKey(text string, key config.Secret) string {
	if key == "" {
		return text
	}
	return strings.ReplaceAll(text, key.Reveal(), key.String())
}
