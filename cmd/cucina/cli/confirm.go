package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/proposals"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

func newConfirmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "confirm [ID]",
		Short: "List the proposals that wait, or confirm one",
		Long: `Confirm lists what waits for your word in the running daemon: rules that the
organisers announced, and changes that the chat or an MCP client proposed. With
an ID, it carries that proposal out. The dashboard's Steer page does the same.`,
		Example: `  cucina confirm
  cucina confirm 1767052800000
  cucina confirm --reject 1767052800000`,
		Args: cobra.MaximumNArgs(1),
	}
	reject := cmd.Flags().Bool("reject", false, "turn the proposal down")
	return withDaemon(cmd, func(daemon *control.Client, args []string) error {
		desk := proposals.Remote(func() (*control.Client, error) { return daemon, nil })
		if len(args) == 0 && !*reject {
			return listProposals(cmd, desk)
		}
		id, err := strconv.ParseInt(strings.Join(args, ""), 10, 64)
		if err != nil {
			return usageErrorf("ID must be a proposal's number, as `cucina confirm` lists them")
		}
		decided, err := desk.Decide(cmd.Context(), proposals.Verdict{Proposal: id, Confirm: !*reject})
		switch {
		case err != nil:
			return err
		case decided.State == proposals.Failed:
			return errors.New(table.Line(strings.Join(decided.Result, " ")))
		}
		return show(cmd, decided, verdictText(decided))
	})
}

func listProposals(cmd *cobra.Command, desk proposals.Remote) error {
	all, err := desk.List(cmd.Context())
	if err != nil {
		return err
	}
	waiting := slices.DeleteFunc(all, func(p proposals.Proposal) bool { return p.State != proposals.Pending })
	var text strings.Builder
	for _, proposal := range waiting {
		fmt.Fprintf(&text, "Proposal %d (%s):\n%s", proposal.ID, proposal.From, lines("  ", proposal.Preview...))
	}
	return show(cmd, map[string][]proposals.Proposal{"proposals": waiting}, cmp.Or(text.String(), "No proposal is waiting.\n"))
}

func verdictText(p proposals.Proposal) string {
	return map[proposals.State]string{
		proposals.Confirmed: "It is done.", proposals.Rejected: "It is rejected.", proposals.Failed: "It failed.",
	}[p.State] + "\n" + lines("  ", p.Result...)
}
