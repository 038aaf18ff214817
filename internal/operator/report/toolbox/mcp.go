package toolbox

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// NewMCPServer returns a server that offers the tools, and nothing else.
func NewMCPServer(version string, tools []Tool) *server.MCPServer {
	hooks := &server.Hooks{}
	hooks.AddBeforeCallTool(dropNulls)
	s := server.NewMCPServer("cucina", version, server.WithHooks(hooks),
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

// dropNulls reads null as an argument that was left out, which is how many clients send one.
func dropNulls(_ context.Context, _ any, request *mcp.CallToolRequest) {
	maps.DeleteFunc(request.GetArguments(), func(_ string, value any) bool { return value == nil })
	request.Params.RawArguments = nil // or they would be validated in place of the others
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
