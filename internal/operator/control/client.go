package control

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/operator/console/access"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// These headers name the team and the server that a client means, so that a
// command which reaches another game's daemon on a shared port changes nothing there.
const (
	TeamHeader = "Cucina-Team"
	SiteHeader = "Cucina-Site"
)

const (
	dialPatience = 3 * time.Second
	callPatience = 3 * time.Minute // the chat waits for a model
	maxAnswer    = 16 << 20
)

// ErrNoDaemon means that nothing answered.
var ErrNoDaemon = errors.New("no daemon is running")

// Refusal is the daemon's answer to a request that it did not carry out.
type Refusal struct {
	Status int    `json:"-"`
	Reason string `json:"error"`
}

func (r *Refusal) Error() string { return r.Reason }

// Client calls the console's routes of a running daemon.
type Client struct {
	http     http.Client
	settings config.Settings
	host     string
	where    string // the socket or the address, for errors
}

// Find returns a client of the daemon that runs from these settings: at its
// socket in the data folder if one answers, and otherwise at HTTP_ADDR.
func Find(ctx context.Context, settings config.Settings) (*Client, error) {
	live, err := liveSockets(ctx, settings)
	switch {
	case err != nil:
		return nil, err
	case len(live) > 1:
		return nil, fmt.Errorf("the daemons of %d games share %s; set GAME_BASE_URL and TEAM_ID to choose one", len(live), settings.DataDir)
	case len(live) == 0:
		return AtAddress(settings), nil
	}
	return newClient(settings, "localhost", live[0], func(ctx context.Context) (net.Conn, error) { return dialSocket(ctx, live[0]) }), nil
}

func liveSockets(ctx context.Context, settings config.Settings) (live []string, err error) {
	tag := settings.Game.Tag()
	if settings.Game.TeamID == 0 {
		tag = "*"
	} else if settings.Game.BaseURL == "" {
		tag = fmt.Sprintf("%d-*", settings.Game.TeamID)
	}
	names, err := fs.Glob(os.DirFS(settings.DataDir), socketPath("", tag))
	for _, name := range names {
		path := filepath.Join(settings.DataDir, name)
		if conn, err := dialSocket(ctx, path); err == nil && conn.Close() == nil {
			live = append(live, path)
		}
	}
	return live, err
}

// AtAddress returns a client of the daemon at HTTP_ADDR.
func AtAddress(settings config.Settings) *Client {
	host, port, _ := net.SplitHostPort(settings.HTTPAddr)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	address := net.JoinHostPort(host, port)
	if config.IsLoopback(address) {
		settings.WriteToken = heldToken(settings.DataDir)
	}
	where := "the socket in " + settings.DataDir
	if port == "" || port == "0" {
		return newClient(settings, "localhost", where, func(context.Context) (net.Conn, error) { return nil, fs.ErrNotExist })
	}
	return newClient(settings, address, address+" or "+where, func(ctx context.Context) (net.Conn, error) {
		return (&net.Dialer{Timeout: dialPatience}).DialContext(ctx, "tcp", address)
	})
}

// newClient follows no redirect and uses no proxy: the token is for the daemon alone.
func newClient(settings config.Settings, host, where string, dial func(context.Context) (net.Conn, error)) *Client {
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, err := dial(ctx)
		if err != nil {
			return nil, ErrNoDaemon
		}
		return conn, nil
	}}
	return &Client{settings: settings, host: host, where: where, http: http.Client{
		Transport: transport, Timeout: callPatience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Get reads a route's JSON into out.
func (c *Client) Get(ctx context.Context, path string, out any) error {
	return c.call(ctx, http.MethodGet, path, nil, out)
}

// LinkRoute answers with a Link, on the socket alone.
const LinkRoute = "/api/link"

// Link is the dashboard's address, with the secret that a change there needs.
type Link struct {
	URL string `json:"url"`
}

// Link returns the dashboard's link. It is empty if there is no dashboard, or if
// the daemon was not reached at its socket.
func (c *Client) Link(ctx context.Context) string {
	var link Link
	_ = c.Get(ctx, LinkRoute, &link)
	return link.URL
}

// Post sends in as JSON, and reads the answer into out, which may be nil.
func (c *Client) Post(ctx context.Context, path string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	return c.call(ctx, http.MethodPost, path, body, out)
}

func (c *Client) call(ctx context.Context, method, path string, body []byte, out any) error {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+c.host+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if token := c.settings.HTTPToken.Reveal(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if token := c.settings.WriteToken.Reveal(); token != "" && method != http.MethodGet {
		request.Header.Set(access.TokenHeader, token)
	}
	if team := c.settings.Game.TeamID; team != 0 {
		request.Header.Set(SiteHeader, url.PathEscape(game.Site(c.settings.Game.BaseURL)))
		request.Header.Set(TeamHeader, strconv.Itoa(team))
	}
	response, err := c.http.Do(request)
	if errors.Is(err, ErrNoDaemon) {
		return fmt.Errorf("%w: nothing answers at %s; start `cucina run`, or give this command the daemon's settings, such as --service", ErrNoDaemon, c.where)
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	answer := json.NewDecoder(io.LimitReader(response.Body, maxAnswer))
	if response.StatusCode >= http.StatusMultipleChoices {
		refusal := &Refusal{Status: response.StatusCode}
		_ = answer.Decode(refusal) // whatever answered may not be a daemon of ours
		refusal.Reason = cmp.Or(refusal.Reason, fmt.Sprintf("%s answered %s: it is an older release, or another program", c.host, strings.ToLower(http.StatusText(refusal.Status))))
		return refusal
	}
	if out == nil || response.StatusCode == http.StatusNoContent {
		return nil
	}
	if err := answer.Decode(out); err != nil {
		return fmt.Errorf("the answer from %s is not the daemon's JSON: %w", c.host, err)
	}
	return nil
}
