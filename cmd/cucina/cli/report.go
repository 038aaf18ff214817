package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

type reportFlags struct {
	turn      int
	all, list bool
	format    string
}

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Show how a turn or a whole match went",
		Long: `Report prints the Evaluator's account of the last finished turn: the money, the
plan against the outcome, lost orders, dishes, customers, the auction and waste.

It only reads the database, so it works while the daemon runs, and it needs none
of the game's settings.`,
		Example: `  cucina report                             # the last finished turn
  cucina report --turn 12 --format markdown
  cucina report --all --format csv          # the whole match, a row for each turn
  cucina report --list                      # the matches that --match can name
  cucina report --demo --json | jq .revenue`,
		Args: cobra.NoArgs,
	}
	var flags reportFlags
	query, asJSON := addQueryFlags(cmd), addJSONFlag(cmd)
	cmd.Flags().IntVar(&flags.turn, "turn", 0, "report on turn `N` (default: the last finished)")
	cmd.Flags().BoolVar(&flags.all, "all", false, "report on the whole match")
	cmd.Flags().BoolVar(&flags.list, "list", false, "list the matches")
	cmd.Flags().StringVar(&flags.format, "format", string(report.Table), "table, markdown, json or csv")
	cmd.MarkFlagsMutuallyExclusive("turn", "all", "list")
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	_ = cmd.RegisterFlagCompletionFunc("format", // fails only for an unknown flag
		cobra.FixedCompletions([]string{"table", "markdown", "json", "csv"}, cobra.ShellCompDirectiveNoFileComp))

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *asJSON {
			flags.format = string(report.JSON)
		}
		return runReport(cmd, query, flags)
	}
	return cmd
}

func runReport(cmd *cobra.Command, query *queryFlags, flags reportFlags) error {
	format, err := report.ParseFormat(flags.format)
	if err != nil {
		return usageErrorf("--format: %w", err)
	}
	if err := checkTurnFlag(cmd, flags.turn); err != nil {
		return err
	}
	return query.read(cmd, func(s *store.Store, q store.Query) error {
		chosen, err := flags.read(cmd.Context(), s, q)
		if err != nil {
			return err
		}
		return report.Write(cmd.OutOrStdout(), chosen, format)
	})
}

func (f reportFlags) read(ctx context.Context, s *store.Store, q store.Query) (report.Report, error) {
	switch {
	case f.list:
		matches, err := s.Matches(ctx)
		return report.List{Matches: matches}, err
	case f.all:
		return report.ReadMatch(ctx, q)
	}
	turn, err := q.Report(ctx, f.turn)
	return report.Turn(turn), err
}
