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
	"slices"
	"strconv"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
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
	game    config.Game
	socket  string        // the daemon's, if it answers there
	address string        // otherwise its host and port, if it has a fixed one
	token   config.Secret // for the address
	where   string        // the places that were tried, for errors
}

// Find returns a client of the daemon that runs from these settings: at its
// socket in the data folder if one answers, and otherwise at HTTP_ADDR.
func Find(ctx context.Context, settings config.Settings) (*Client, error) {
	tag := settings.Game.Tag()
	if settings.Game.TeamID == 0 {
		tag = "*"
	} else if settings.Game.BaseURL == "" {
		tag = fmt.Sprintf("%d-*", settings.Game.TeamID)
	}
	names, _ := fs.Glob(os.DirFS(settings.DataDir), socketPath("", tag)) // it fails only for a bad pattern
	names = slices.DeleteFunc(names, func(name string) bool { return !answers(ctx, filepath.Join(settings.DataDir, name)) })
	switch len(names) {
	case 0:
		return AtAddress(settings), nil
	case 1:
		socket := filepath.Join(settings.DataDir, names[0])
		return &Client{game: settings.Game, socket: socket, where: socket}, nil
	}
	return nil, fmt.Errorf("the daemons of %d games share %s; set GAME_BASE_URL and TEAM_ID to choose one", len(names), settings.DataDir)
}

// AtAddress returns a client of the daemon at HTTP_ADDR.
func AtAddress(settings config.Settings) *Client {
	c := &Client{game: settings.Game, token: settings.HTTPToken, where: "the socket in " + settings.DataDir}
	host, port, _ := net.SplitHostPort(settings.HTTPAddr)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	if port != "" && port != "0" {
		c.address = net.JoinHostPort(host, port)
		c.where = c.address + " or " + c.where
	}
	if c.token == "" && config.IsLoopback(c.address) {
		c.token = heldToken(settings.DataDir)
	}
	return c
}

func (c *Client) dial(ctx context.Context, _, _ string) (conn net.Conn, err error) {
	if c.socket != "" {
		conn, err = dialSocket(ctx, c.socket)
	} else if c.address != "" {
		conn, err = (&net.Dialer{Timeout: dialPatience}).DialContext(ctx, "tcp", c.address)
	}
	if conn == nil || err != nil {
		return nil, fmt.Errorf("%w: nothing answers at %s; start `cucina run`, or give this command the daemon's settings, such as --service", ErrNoDaemon, c.where)
	}
	return conn, nil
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

// Post sends in as JSON, and reads the answer into out.
func (c *Client) Post(ctx context.Context, path string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	return c.call(ctx, http.MethodPost, path, body, out)
}

func (c *Client) call(ctx context.Context, method, path string, body []byte, out any) error {
	ctx, cancel := context.WithTimeout(ctx, callPatience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, "http://"+cmp.Or(c.address, "localhost")+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token.Reveal())
	}
	if c.game.TeamID != 0 {
		request.Header.Set(SiteHeader, url.PathEscape(game.Site(c.game.BaseURL)))
		request.Header.Set(TeamHeader, strconv.Itoa(c.game.TeamID))
	}
	// A bare transport follows no redirect and uses no proxy: the token is for the daemon alone.
	response, err := (&http.Transport{DisableKeepAlives: true, DialContext: c.dial}).RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer := json.NewDecoder(io.LimitReader(response.Body, maxAnswer))
	if response.StatusCode >= http.StatusMultipleChoices {
		refusal := &Refusal{response.StatusCode, fmt.Sprintf("%s answered %s: it is an older release, or another program", request.Host, response.Status)}
		_ = answer.Decode(refusal) // a daemon of ours gives its own reason
		return refusal
	}
	if err := answer.Decode(out); err != nil {
		return fmt.Errorf("the answer from %s is not the daemon's JSON: %w", request.Host, err)
	}
	return nil
}
