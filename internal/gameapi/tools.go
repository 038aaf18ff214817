package gameapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

const (
	protocolVersion   = "2025-06-18"
	maxToolReplyBytes = 1 << 20
)

// toolClient skips MCP's handshake. The server is stateless and does not need
// one, and a handshake is one more thing to fail just before a bid.
func (c *Client) toolClient() func() (*mcpclient.Client, error) {
	return sync.OnceValues(func() (*mcpclient.Client, error) {
		wire, err := transport.NewStreamableHTTP(c.game.BaseURL+"/mcp",
			transport.WithHTTPBasicClient(c.http), transport.WithHTTPMaxMessageBytes(maxToolReplyBytes))
		if err != nil {
			return nil, err
		}
		wire.SetProtocolVersion(protocolVersion)
		return mcpclient.NewClient(wire, mcpclient.WithSession(), mcpclient.WithProtocolVersion(protocolVersion)), nil
	})
}

// Call calls a tool and returns its reply. The error is a *Refusal when the
// game said no; for any other, ask MayHaveHappened.
func (c *Client) Call(ctx context.Context, call game.Call) (string, error) {
	tools, err := c.tools()
	if err != nil {
		return "", err
	}
	request := mcp.CallToolRequest{Params: mcp.CallToolParams{Name: string(call.Tool()), Arguments: call}}
	var result *mcp.CallToolResult
	err = c.paced(ctx, string(call.Tool()), func() (err error) {
		attempt, cancel := c.withDeadline(ctx)
		defer cancel()
		if result, err = tools.CallTool(attempt, request); err != nil {
			return classify(call.Tool(), err)
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	if result.IsError {
		return "", &Refusal{Tool: call.Tool(), Text: firstText(result)}
	}
	return firstText(result), nil
}

// classify sorts a failure by whether the call can have taken effect.
func classify(tool game.Tool, err error) error {
	if errors.Is(err, mcp.ErrInvalidParams) || errors.Is(err, mcp.ErrMethodNotFound) {
		return &Refusal{Tool: tool, Text: err.Error()}
	}
	if code := StatusCode(err); code != 0 && code < http.StatusInternalServerError {
		return fmt.Errorf("%s: %w", tool, withoutURL(err))
	}
	return &lostReply{tool: tool, cause: withoutURL(err)}
}

func firstText(result *mcp.CallToolResult) string {
	if len(result.Content) == 0 {
		return ""
	}
	text, _ := result.Content[0].(mcp.TextContent)
	return text.Text
}

// ListTools returns the input schema of each tool that the server offers.
func (c *Client) ListTools(ctx context.Context) (map[game.Tool]game.Schema, error) {
	tools, err := c.tools()
	if err != nil {
		return nil, err
	}
	var listed *mcp.ListToolsResult
	err = c.paced(ctx, "tools/list", func() (err error) {
		attempt, cancel := c.withDeadline(ctx)
		defer cancel()
		listed, err = tools.ListTools(attempt, mcp.ListToolsRequest{})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("tools/list: %w", withoutURL(err))
	}
	schemas := map[game.Tool]game.Schema{}
	for _, tool := range listed.Tools {
		if schemas[game.Tool(tool.Name)], err = inputSchema(tool); err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", tool.Name, err)
		}
	}
	return schemas, nil
}

func inputSchema(tool mcp.Tool) (game.Schema, error) {
	var decoded struct {
		InputSchema game.Schema `json:"inputSchema"`
	}
	encoded, err := json.Marshal(tool)
	if err == nil {
		err = json.Unmarshal(encoded, &decoded)
	}
	return decoded.InputSchema, err
}
