package cli

import (
	"os"

	"github.com/mark3labs/mcp-go/server"
	"github.com/spf13/cobra"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/brigata-di-cucina/cucina/internal/operator/chat"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
)

func newMCPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer the records to an MCP client, read-only",
		Long: `Mcp is an MCP server on standard input and output. Its tools give what status,
explain, rivals and report do, and list prices, tickets, decisions, messages and
announcements, in bounded pages. what_if gives the engine's forecast for other prices,
limits or dishes. None of them can change the game or the database.

With --propose, the client can also propose what 'cucina set', 'unset' and 'say'
do. A proposal happens only when you confirm it, on the dashboard's Steer page or
with 'cucina confirm'.

It works while the daemon runs, and follows it into each new match unless --match
is given.`,
		Example: `  # In an MCP client's settings:
  {"mcpServers": {"cucina": {"command": "cucina", "args": ["mcp", "--demo"]}}}

  # By hand:
  echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"status"}}' | cucina mcp`,
		Args: cobra.NoArgs,
	}
	propose := cmd.Flags().Bool("propose", false, "let the client propose changes, for you to confirm on the dashboard")
	return withRecords(cmd, func(r records, _ []string) error {
		tools, err := r.tools()
		if err != nil {
			return err
		}
		mcp := toolbox.NewMCPServer(buildVersion(), tools)
		if *propose {
			chat.OfferProposers(mcp, proposals.Remote(r.findDaemon))
		}
		// PowerShell and .NET put a byte order mark before a line that they pipe.
		unmarked := runes.Remove(runes.Predicate(func(r rune) bool { return r == '\uFEFF' }))
		return server.NewStdioServer(mcp).Listen(cmd.Context(), transform.NewReader(os.Stdin, unmarked), os.Stdout)
	}, "HTTP_ADDR")
}
