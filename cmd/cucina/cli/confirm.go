package cli

import (
	"errors"
	"fmt"
	"io"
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
	addDaemonFlags(cmd)
	asJSON, reject := addJSONFlag(cmd), cmd.Flags().Bool("reject", false, "turn the proposal down")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		desk := proposals.Remote(func() (*control.Client, error) { return findDaemon(cmd) })
		if len(args) == 0 && !*reject {
			return listProposals(cmd, desk, *asJSON)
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
		case *asJSON:
			return printJSON(cmd, decided)
		}
		printVerdict(cmd.OutOrStdout(), decided)
		return nil
	}
	return cmd
}

func listProposals(cmd *cobra.Command, desk proposals.Remote, asJSON bool) error {
	all, err := desk.List(cmd.Context())
	waiting := slices.DeleteFunc(all, func(p proposals.Proposal) bool { return p.State != proposals.Pending })
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(cmd, map[string][]proposals.Proposal{"proposals": waiting})
	case len(waiting) == 0:
		fmt.Fprintln(cmd.OutOrStdout(), "No proposal is waiting.")
	}
	for _, proposal := range waiting {
		fmt.Fprintf(cmd.OutOrStdout(), "Proposal %d (%s):\n", proposal.ID, proposal.From)
		printIndented(cmd.OutOrStdout(), proposal.Preview)
	}
	return nil
}

func printVerdict(w io.Writer, p proposals.Proposal) {
	fmt.Fprintln(w, map[proposals.State]string{
		proposals.Confirmed: "It is done.", proposals.Applying: "It is being done.", proposals.Rejected: "It is rejected.", proposals.Failed: "It failed.",
	}[p.State])
	printIndented(w, p.Result)
}

func printIndented(w io.Writer, sentences []string) {
	for _, sentence := range sentences {
		fmt.Fprintln(w, " ", table.Line(sentence))
	}
}
