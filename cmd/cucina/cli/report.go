package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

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
	turn := addCountFlag(cmd, "turn", "report on turn `N` (default: the last finished)")
	all := cmd.Flags().Bool("all", false, "report on the whole match")
	list := cmd.Flags().Bool("list", false, "list the matches")
	format := report.Table
	cmd.Flags().Func("format", "print in this `format`: table (the default), markdown, json or csv", func(name string) (err error) {
		format, err = report.ParseFormat(name)
		return err
	})
	asJSON := addJSONFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("turn", "all", "list")
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	_ = cmd.RegisterFlagCompletionFunc("format", // fails only for an unknown flag
		cobra.FixedCompletions([]string{"table", "markdown", "json", "csv"}, cobra.ShellCompDirectiveNoFileComp))
	return withRecords(cmd, func(r records, _ []string) error {
		if *asJSON {
			format = report.JSON
		}
		if *list {
			return listMatches(r, format)
		}
		chosen, err := readReport(r, *turn, *all)
		if err != nil {
			return err
		}
		return report.Write(cmd.OutOrStdout(), chosen, format)
	})
}

func readReport(r records, turn int, all bool) (report.Report, error) {
	match, err := r.find()
	switch {
	case err != nil:
		return nil, err
	case all:
		return report.ReadMatch(r.cmd.Context(), r.query(match))
	}
	one, err := r.query(match).Report(r.cmd.Context(), turn)
	return report.Turn(one), err
}

func listMatches(r records, format report.Format) error {
	matches, err := r.Matches(r.cmd.Context())
	if err != nil && !errors.Is(err, store.ErrNoDatabase) {
		return err
	}
	return report.Write(r.cmd.OutOrStdout(), report.List{Matches: append([]store.Match{}, matches...)}, format)
}
