package toolbox

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// NewMCPServer returns a server that offers the tools, and nothing else.
func NewMCPServer(version string, tools []Tool) *server.MCPServer {
	s := server.NewMCPServer("cucina", version,
		server.WithInstructions(Guide), server.WithToolCapabilities(false), server.WithInputSchemaValidation(), server.WithRecovery())
	for _, tool := range tools {
		offered := mcp.NewToolWithRawSchema(tool.Name, tool.Description, tool.Schema.JSON())
		offered.Annotations = mcp.ToolAnnotation{
			ReadOnlyHint: new(true), IdempotentHint: new(true), DestructiveHint: new(false), OpenWorldHint: new(false),
		}
		s.AddTool(offered, tool.serveMCP)
	}
	return s
}

func (t Tool) serveMCP(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	args, err := json.Marshal(request.GetArguments())
	if err != nil {
		return nil, err
	}
	// The end of the input cancels ctx, but what was piped in still wants its answer.
	result, err := t.Call(context.WithoutCancel(ctx), args)
	if err != nil {
		return mcp.NewToolResultError(Explain(err)), nil
	}
	return mcp.NewToolResultStructured(json.RawMessage(result), result), nil
}
