package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

func newExportCommand() *cobra.Command {
	var list, force bool
	cmd := &cobra.Command{
		Use:   "export FILE",
		Short: "Save a match, with all its rows, to a file",
		Long: `Export writes one match to a file that 'cucina import' reads into any database,
SQLite or PostgreSQL. It takes the latest match played unless --match names
another, and it works while the daemon runs.

A FILE that ends in .gz is compressed, and - is standard output. An earlier
export is replaced once the new one is whole; any other file needs --force.`,
		Example: `  cucina export final.jsonl.gz
  cucina export --list                       # the matches, with their ids
  cucina export --match 20260301 night.jsonl # an id, or the start of one
  cucina export --demo practice.jsonl        # the last match of 'cucina demo'`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case list && len(args) > 0:
				return errors.New("--list takes no FILE")
			case !list && len(args) != 1:
				return errors.New("name one FILE to write, or give --list")
			case !list && args[0] == "-" && wantsJSON(cmd):
				return errors.New("--json and the match cannot both go to standard output")
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "list the matches instead, as report --list does")
	cmd.Flags().BoolVar(&force, "force", false, "replace FILE even if it is not an export")
	asJSON := addJSONFlag(cmd)
	return withRecords(cmd, func(r records, args []string) error {
		switch {
		case list && *asJSON:
			return listMatches(r, report.JSON)
		case list:
			return listMatches(r, report.Table)
		}
		return export(r, args[0], force)
	})
}

func export(r records, target string, force bool) error {
	match, err := r.find()
	if err != nil {
		return err
	}
	if target == "-" {
		_, err := r.Export(r.cmd.Context(), match.ID, os.Stdout)
		return err
	}
	path, err := config.ReadPath(target)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(r.cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	done, err := r.ExportFile(ctx, match.ID, path, force)
	if err != nil {
		return err
	}
	return show(r.cmd, done, fmt.Sprintf("Exported match %s to %s (rows: %d).\n", done.Match, path, done.Rows))
}
