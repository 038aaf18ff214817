package gameapi

import (
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

const (
	protocolVersion   = "2025-06-18"
	maxToolReplyBytes = 1 << 20
)

// newMCP returns mcp-go's transport. Its client is left out, because that fails
// a whole reply over one field of another type.
func (c *Client) newMCP() (*transport.StreamableHTTP, error) {
	wire, err := transport.NewStreamableHTTP(c.game.BaseURL+"/mcp",
		transport.WithHTTPBasicClient(&http.Client{Transport: roundTripper(c.postMCP)}),
		transport.WithHTTPMaxMessageBytes(2*maxToolReplyBytes))
	if err == nil {
		wire.SetProtocolVersion(protocolVersion)
	}
	return wire, err
}

// postMCP puts a JSON reply into the envelope that mcp-go insists on, whatever
// its content type, status and id. An error stays inside, as the result.
func (c *Client) postMCP(request *http.Request) (*http.Response, error) {
	response, err := c.http.Transport.RoundTrip(request)
	if err != nil || strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return response, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxToolReplyBytes))
	if err != nil {
		return nil, err
	}
	if len(body) == 0 && response.StatusCode != http.StatusOK { // such as 204, a success that has nothing to say
		body = []byte("{}")
	}
	reply, err := parse(body)
	if err != nil {
		return nil, errors.New("the reply is not JSON")
	}
	if batch, ok := reply.raw.([]any); ok && len(batch) == 1 {
		reply = value{batch[0]}
	}
	if reply.has("result") && reply.failure() == "" {
		reply = reply.field("result")
	}
	response.StatusCode, response.Body = http.StatusOK, io.NopCloser(strings.NewReader(`{"jsonrpc":"2.0","id":1,"result":`+reply.json()+"}"))
	response.Header.Set("Content-Type", "application/json")
	return response, nil
}

var aboutTheSession = regexp.MustCompile(`(?i)session|not initiali[sz]ed`)

// request sends one MCP request, and returns its result or its JSON-RPC error.
// The real server needs no handshake, and a handshake is one more thing to fail
// just before a bid, so there is one only when a server asks for it.
func (c *Client) request(ctx context.Context, kind string, method mcp.MCPMethod, params any) (result value, err error) {
	err = c.paced(ctx, kind, func() error {
		return c.attempt(ctx, kind, func(ctx context.Context) error {
			result, err = c.send(ctx, method, params)
			status, ok := errors.AsType[*StatusError](err)
			if ok && status.Code/100 == 4 && aboutTheSession.MatchString(status.Body) && c.handshake(ctx) == nil {
				result, err = c.send(ctx, method, params)
			}
			return err
		})
	})
	return result, err
}

func (c *Client) send(ctx context.Context, method mcp.MCPMethod, params any) (value, error) {
	wire, err := c.mcp()
	if err != nil {
		return value{}, err
	}
	response, err := wire.SendRequest(ctx, transport.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(c.requestID.Add(1)), Method: string(method), Params: params,
	})
	switch {
	case err != nil:
		return value{}, err
	case response.Error != nil:
		return value{map[string]any{"error": map[string]any{"code": response.Error.Code, "message": response.Error.Message}}}, nil
	}
	return parseWhole(response.Result)
}

func (c *Client) handshake(ctx context.Context) error {
	_, err := c.send(ctx, mcp.MethodInitialize, mcp.InitializeParams{
		ProtocolVersion: protocolVersion, ClientInfo: mcp.Implementation{Name: "cucina", Version: "1"},
	})
	if err != nil {
		return err
	}
	wire, _ := c.mcp() // send has just used it
	// The request that follows shows whether this was heard.
	_ = wire.SendNotification(ctx, mcp.JSONRPCNotification{
		JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{Method: "notifications/initialized"},
	})
	return nil
}
