package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/brigata-di-cucina/cucina/internal/arena/rules"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

const (
	mcpVersion   = "2025-06-18"
	maxCallBytes = 4 << 20
)

var tools = map[game.Tool]struct {
	description string
	decode      func(arguments []byte) game.Call
}{
	game.ToolClosedBid:   {"Replace your bids for this turn's auction.", decode[game.PlaceBids]},
	game.ToolSaveMenu:    {"Replace your menu.", decode[game.SaveMenu]},
	game.ToolCreateEntry: {"Post an offer on the market. The price is for the whole lot.", decode[game.CreateEntry]},
	game.ToolTakeEntry:   {"Take another restaurant's market entry.", decode[game.TakeEntry]},
	game.ToolDeleteEntry: {"Withdraw a market entry of yours.", decode[game.DeleteEntry]},
	game.ToolPrepareDish: {"Start cooking one portion.", decode[game.PrepareDish]},
	game.ToolServeDish:   {"Give a ready dish to a waiting customer.", decode[game.ServeDish]},
	game.ToolSetOpen:     {"Open or close your restaurant.", decode[game.SetOpen]},
	game.ToolSendMessage: {"Write to another restaurant.", decode[game.SendMessage]},
}

// decode reads arguments that fit the schema. One that still does not fit its
// field, such as the client id "abc", stays zero, and the rules refuse that.
func decode[C game.Call](arguments []byte) game.Call {
	var call C
	_ = json.Unmarshal(arguments, &call)
	return call
}

func schemaOf(tool game.Tool, limits ...Limit) json.RawMessage {
	schema := tool.Schema()
	for _, limit := range limits {
		schema = limit.list(tool, schema)
	}
	return encode(struct {
		game.Schema
		Draft string `json:"$schema"`
	}{schema, "http://json-schema.org/draft-07/schema#"})
}

type clientKey struct{}

func (s *Server) mcp() keyedHandler {
	core := mcpserver.NewMCPServer("cucina-arena", "1", mcpserver.WithToolCapabilities(false))
	for _, tool := range game.Tools {
		core.AddTool(mcp.NewToolWithRawSchema(string(tool), tools[tool].description, schemaOf(tool)), s.callTool)
	}
	transport := mcpserver.NewStreamableHTTPServer(core,
		mcpserver.WithStateLess(true),
		mcpserver.WithStreamableHTTPProtocolVersions(mcpVersion))

	return func(w http.ResponseWriter, r *http.Request, c *client) {
		accept := strings.Join(r.Header.Values("Accept"), ",")
		if !strings.Contains(accept, "application/json") || !strings.Contains(accept, "text/event-stream") {
			(&problem{http.StatusNotAcceptable, "Not Acceptable: Client must accept both application/json and text/event-stream"}).write(w)
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxCallBytes))
		if err != nil {
			(&problem{http.StatusRequestEntityTooLarge, fmt.Sprintf("The request must arrive whole, in at most %d bytes", maxCallBytes)}).write(w)
			return
		}
		r = r.WithContext(context.WithValue(r.Context(), clientKey{}, c))
		r.Body = io.NopCloser(bytes.NewReader(body))

		var fault *callFault
		if bytes.Contains(body, []byte(`"tools/call"`)) {
			s.locked(func(now time.Time) { fault = c.faults.onCall(now) })
		}
		if fault != nil {
			fault.serve(w, r, transport, s.pace.Scale(longestHang))
			return
		}
		reply := httptest.NewRecorder()
		transport.ServeHTTP(reply, r)
		s.answer(w, reply, c)
	}
}

// answer sends mcp-go's reply as the real server would have written it, or as
// the client's differences have it.
func (s *Server) answer(w http.ResponseWriter, written *httptest.ResponseRecorder, c *client) {
	reply, _ := decodeTree(written.Body.Bytes()).(object)
	result, _ := reply["result"].(object)
	if result == nil {
		maps.Copy(w.Header(), written.Header())
		w.WriteHeader(written.Code)
		_, _ = written.Body.WriteTo(w)
		return
	}
	var (
		limits   []Limit
		shapes   []RefusalShape
		oddities []OddValue
	)
	s.locked(func(time.Time) {
		limits, shapes, oddities = differences[Limit](c), differences[RefusalShape](c), differences[OddValue](c)
	})
	status := http.StatusOK
	if content, ok := result["content"].([]any); ok {
		if result["isError"] = result["isError"] == true; result["isError"] == true && len(shapes) > 0 {
			status = shapes[0].reshape(reply, fmt.Sprint(content[0].(object)["text"]))
		}
	} else if listed, ok := result["tools"].([]any); ok {
		for _, tool := range listed {
			tool := tool.(object)
			tool["inputSchema"] = schemaOf(game.Tool(tool["name"].(string)), limits...)
		}
		oddities = nil // most forms would leave no JSON Schema
	} else if result["protocolVersion"] != nil {
		result["protocolVersion"] = mcpVersion
	}
	writeJSON(w, status, rewrite(encode(reply), "/mcp", oddities))
}

func (s *Server) callTool(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	c, tool := ctx.Value(clientKey{}).(*client), game.Tool(request.Params.Name)
	call, err := readCall(tool, encode(request.GetArguments()))
	var reply string
	s.locked(func(now time.Time) {
		if err == nil {
			reply, err = s.do(c, call, now)
		} else {
			s.game.CountRefusal(c.ID)
		}
		if err != nil {
			reply = err.Error()
		}
		if s.config.Audit {
			c.audit.Calls = append(c.audit.Calls, AuditedCall{s.instant(now), tool, call, reply, err != nil})
		}
	})
	if tool == game.ToolPrepareDish {
		signal(s.wake)
	}
	result := mcp.NewToolResultText(reply)
	result.IsError = err != nil
	return result, nil
}

// do makes a client's call, unless one of its differences refuses it first.
func (s *Server) do(c *client, call game.Call, now time.Time) (string, error) {
	happens, refusal := c.passingRefusal(call.Tool())
	for _, limit := range differences[Limit](c) {
		if breach := s.game.Check(rules.Limit{Limits: limit.Limits, ReadyCounts: limit.ReadyCounts}, c.ID, call); breach != nil {
			happens, refusal = false, cmp.Or(refusal, limit.Wording.refusal(breach))
		}
	}
	if !happens {
		s.game.CountRefusal(c.ID)
		return "", refusal
	}
	reply, err := s.game.Do(c.ID, call, now)
	if prepare, ok := call.(game.PrepareDish); ok && err == nil {
		kitchen := s.game.Kitchen(c.ID)
		s.sendEarly(c, kitchen[len(kitchen)-1].Complete, game.DishReady(prepare))
	}
	return reply, cmp.Or(refusal, err)
}

func readCall(tool game.Tool, arguments []byte) (game.Call, error) {
	// mcp-go could validate too, but not in the real server's words, nor where the audit would see it.
	if err := loose.CheckArguments(tool, arguments); err != nil {
		return nil, fmt.Errorf("MCP error -32602: Input validation error: Invalid arguments for tool %s: %w", tool, err)
	}
	return tools[tool].decode(arguments), nil
}
