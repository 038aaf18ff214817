package cli

import (
	"github.com/mark3labs/mcp-go/server"
	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/chat"
	"github.com/brigata-di-cucina/cucina/internal/operator/control"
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
	query := addQueryFlags(cmd, "HTTP_ADDR")
	propose := cmd.Flags().Bool("propose", false, "let the client propose changes, for you to confirm on the dashboard")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		settings, err := loadSettings(cmd)
		if err != nil {
			return err
		}
		s, err := query.openForTools(cmd, settings)
		if err != nil {
			return err
		}
		defer s.Close()
		tools := toolbox.NewMCPServer(buildVersion(), append(toolbox.New(s, query.match), statusTool(cmd, query.daemonSettings(settings))))
		if *propose {
			chat.OfferProposers(tools, proposals.Remote(func() (*control.Client, error) { return daemonAt(cmd, query.daemonSettings(settings)) }))
		}
		return server.NewStdioServer(tools).Listen(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
	}
	return cmd
}
