package chat

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// ProposalsRoute is where the daemon takes a Suggestion.
const ProposalsRoute = "/api/chat/proposals"

// Suggestion is an MCP client's call of one of the tools that propose.
type Suggestion struct {
	Tool      string            `json:"tool"`
	Arguments proposerArguments `json:"arguments"`
}

// OfferProposers lets an MCP client propose what the chat's model can. Its model
// reads rivals' text too, so the proposal waits for Confirm on the daemon's page,
// out of the client's reach.
func OfferProposers(s *server.MCPServer, daemon Remote) {
	for _, p := range proposers {
		s.AddTool(mcp.NewToolWithRawSchema(p.name, p.description, p.schema().JSON()),
			mcp.NewTypedToolHandler(func(ctx context.Context, _ mcp.CallToolRequest, args proposerArguments) (*mcp.CallToolResult, error) {
				// The end of the input cancels ctx, but what was piped in still wants its answer.
				proposal, err := post[Proposal](context.WithoutCancel(ctx), daemon, ProposalsRoute, true, Suggestion{p.name, args})
				if err != nil {
					return mcp.NewToolResultErrorFromErr("nothing was proposed", err), nil
				}
				return mcp.NewToolResultText(fmt.Sprintf(
					"Nothing has changed yet. This waits %s for the operator's Confirm on the dashboard's Steer page:\n%s",
					ProposalLife, strings.Join(proposal.Preview, "\n"))), nil
			}))
	}
}

// Suggest lays an MCP client's proposal before the operator. It needs no model.
func (s *Session) Suggest(ctx context.Context, suggestion Suggestion) (Proposal, error) {
	i := slices.IndexFunc(proposers, func(p proposer) bool { return p.name == suggestion.Tool })
	if i < 0 {
		return Proposal{}, fmt.Errorf("%.40q is not a tool that proposes", suggestion.Tool)
	}
	exchange := &Exchange{FromMCP: true}
	if _, err := s.propose(ctx, exchange, proposers[i].action(s, suggestion.Arguments)); err != nil {
		return Proposal{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// A client in a loop must not push the operator's conversation off the page.
	waiting := func(e *Exchange) bool { return e.FromMCP && e.Proposals[0].current().State == Pending }
	if len(slices.DeleteFunc(slices.Clone(s.exchanges), func(e *Exchange) bool { return !waiting(e) })) >= maxProposals {
		return Proposal{}, errTooMany
	}
	exchange.ID = s.nextID()
	s.keep(exchange)
	return *exchange.Proposals[0], nil
}
