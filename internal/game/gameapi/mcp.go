package gameapi

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

const (
	protocolVersion   = "2025-06-18"
	maxToolReplyBytes = 1 << 20
)

// newMCP returns mcp-go's transport, which does the JSON-RPC and keeps the session.
// Its client is left out, because that fails a whole result over one odd field.
func (c *Client) newMCP() (*transport.StreamableHTTP, error) {
	wire, err := transport.NewStreamableHTTP(c.game.BaseURL+"/mcp",
		transport.WithHTTPBasicClient(&http.Client{Transport: roundTripper(c.postMCP)}),
		transport.WithHTTPMaxMessageBytes(maxToolReplyBytes))
	if err == nil {
		wire.SetProtocolVersion(protocolVersion)
	}
	return wire, err
}

// plainReply is the body of a successful reply that was not a stream.
type plainReply struct {
	received bool
	body     []byte
}

type plainReplyKey struct{}

// postMCP hands mcp-go the server's reply as it came, and keeps a copy for send.
func (c *Client) postMCP(request *http.Request) (*http.Response, error) {
	response, err := c.do(request)
	if request.Header.Get(transport.HeaderKeySessionID) != "" && (StatusCode(err) == http.StatusNotFound || needsSession(err)) {
		// Only a 404 makes mcp-go drop its session, and the TypeScript SDK's servers say 400.
		return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody}, nil
	}
	kept, wanted := request.Context().Value(plainReplyKey{}).(*plainReply)
	if err != nil || !wanted || strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return response, err
	}
	defer response.Body.Close()
	if kept.body, err = io.ReadAll(http.MaxBytesReader(nil, response.Body, maxToolReplyBytes)); err != nil {
		return nil, err
	}
	// An empty 200 is a reply that was lost on the way, but a 204 has nothing to say.
	kept.received = len(kept.body) > 0 || response.StatusCode != http.StatusOK
	response.Body = io.NopCloser(bytes.NewReader(kept.body))
	return response, nil
}

// request sends one MCP request, and returns its result or its JSON-RPC error.
// The real server needs no handshake, and a handshake is one more thing to fail
// just before a bid, so there is one only when a server asks for a session.
func (c *Client) request(ctx context.Context, kind string, method mcp.MCPMethod, params any) (result any, err error) {
	wire, err := c.mcp()
	if err != nil {
		return nil, err
	}
	err = c.paced(ctx, kind, func() error {
		return c.attempt(ctx, kind, func(ctx context.Context) error {
			session := wire.GetSessionId()
			if result, err = c.send(ctx, wire, method, params); needsSession(err) && c.renewSession(ctx, wire, session) == nil {
				result, err = c.send(ctx, wire, method, params)
			}
			return err
		})
	})
	return result, err
}

var aboutTheSession = regexp.MustCompile(`(?i)session|not initiali[sz]ed`)

func needsSession(err error) bool {
	status, ok := errors.AsType[*StatusError](err)
	return errors.Is(err, transport.ErrSessionTerminated) || ok && status.Code/100 == 4 && aboutTheSession.MatchString(status.Body)
}

func (c *Client) send(ctx context.Context, wire *transport.StreamableHTTP, method mcp.MCPMethod, params any) (any, error) {
	var plain plainReply
	response, err := wire.SendRequest(context.WithValue(ctx, plainReplyKey{}, &plain), transport.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(c.requestID.Add(1)), Method: string(method), Params: params,
	})
	switch {
	case err == nil && response.Error != nil:
		return map[string]any{"error": map[string]any{"code": response.Error.Code, "message": response.Error.Message}}, nil
	case err == nil && len(response.Result) > 0:
		return loose.Parse(response.Result)
	case !plain.received:
		return nil, err
	}
	// The server answered, but not in JSON-RPC. To take that for a lost reply would lose every bid.
	reply, err := parseWhole(bytes.NewReader(plain.body))
	if err != nil {
		return nil, errors.New("the reply is not JSON")
	}
	if batch, ok := reply.([]any); ok && len(batch) == 1 {
		reply = batch[0]
	}
	if result, ok := loose.Field(reply, "result"); ok && failure(reply) == "" {
		return result, nil
	}
	return reply, nil
}

// renewSession replaces a session that has failed. The calls that find out together share one handshake.
func (c *Client) renewSession(ctx context.Context, wire *transport.StreamableHTTP, failed string) error {
	_, err, _ := c.handshakes.Do("", func() (any, error) {
		if now := wire.GetSessionId(); now != "" && now != failed {
			return nil, nil
		}
		_, err := c.send(ctx, wire, mcp.MethodInitialize, mcp.InitializeParams{
			ProtocolVersion: protocolVersion, ClientInfo: mcp.Implementation{Name: "cucina", Version: "1"},
		})
		if err == nil { // the request that follows shows whether this was heard
			_ = wire.SendNotification(ctx, mcp.JSONRPCNotification{
				JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{Method: "notifications/initialized"},
			})
		}
		return nil, err
	})
	return err
}
