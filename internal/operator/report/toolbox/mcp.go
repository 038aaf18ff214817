package toolbox

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/brigata-di-cucina/cucina/internal/game/loose"
	"github.com/brigata-di-cucina/cucina/internal/llm"
)

// NewMCPServer returns a server that offers the tools, and nothing else.
func NewMCPServer(version string, tools []Tool) *server.MCPServer {
	s := server.NewMCPServer("cucina", version, server.WithInstructions(Guide), server.WithToolCapabilities(false), server.WithRecovery())
	readOnly := mcp.ToolAnnotation{ReadOnlyHint: new(true), IdempotentHint: new(true), DestructiveHint: new(false), OpenWorldHint: new(false)}
	for _, tool := range tools {
		AddMCP(s, llm.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema, Run: tool.Call}, readOnly)
	}
	return s
}

// AddMCP offers a tool to an MCP client. The client's model makes the same slips
// as ours, such as a quoted number or a null, and they are mended in the same way.
func AddMCP(s *server.MCPServer, tool llm.Tool, hints mcp.ToolAnnotation) {
	offered := mcp.NewToolWithRawSchema(tool.Name, tool.Description, tool.Schema.JSON())
	offered.Annotations = hints
	s.AddTool(offered, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		given := request.Params.Arguments
		if loose.Empty(given) {
			given = struct{}{}
		}
		var result string
		args, err := loose.Fit(loose.JSON(given), tool.Schema)
		if err == nil {
			// The end of the input cancels ctx, but what was piped in still wants its answer.
			result, err = tool.Run(context.WithoutCancel(ctx), args)
		}
		switch {
		case err != nil:
			return mcp.NewToolResultError(Explain(err)), nil
		case json.Valid([]byte(result)):
			return mcp.NewToolResultStructured(json.RawMessage(result), result), nil
		}
		return mcp.NewToolResultText(result), nil
	})
}
