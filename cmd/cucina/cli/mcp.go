package cli

import (
	"fmt"

	"github.com/mark3labs/mcp-go/server"
	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/report/toolbox"
)

func newMCPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer the records to an MCP client, read-only",
		Long: `Mcp is an MCP server on standard input and output. Its tools answer about status,
standings, turns, reports, ingredient prices, menus, service, decisions, messages
and matches, in bounded pages. None of them can change the game or the database.

It works while the daemon runs, and follows it into each new match unless --match
is given.`,
		Example: `  # In an MCP client's settings:
  {"mcpServers": {"cucina": {"command": "cucina", "args": ["mcp", "--demo"]}}}

  # By hand:
  echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"status"}}' | cucina mcp`,
		Args: cobra.NoArgs,
	}
	query := addQueryFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		settings, err := loadSettings(cmd)
		if err != nil {
			return err
		}
		s, err := query.open(settings)
		if err != nil {
			return err
		}
		defer s.Close()
		if _, err := query.find(cmd.Context(), s, settings); err != nil {
			if query.match != "" {
				return err
			}
			// A client starts its servers once, perhaps before the first match.
			fmt.Fprintln(cmd.ErrOrStderr(), "cucina: warning:", err)
		}
		tools := toolbox.NewMCPServer(buildVersion(), toolbox.New(s, query.match))
		return server.NewStdioServer(tools).Listen(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
	}
	return cmd
}
