package cli

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

type exportFlags struct {
	*queryFlags
	list, force bool
	asJSON      *bool
}

func newExportCommand() *cobra.Command {
	var flags exportFlags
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
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case flags.list && len(args) > 0:
				return errors.New("--list takes no FILE")
			case !flags.list && len(args) != 1:
				return errors.New("name one FILE to write, or give --list")
			case !flags.list && args[0] == "-" && *flags.asJSON:
				return errors.New("--json and the match cannot both go to standard output")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return runExport(cmd, args, flags) },
	}
	flags.queryFlags = addQueryFlags(cmd)
	cmd.Flags().BoolVar(&flags.list, "list", false, "list the matches instead")
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace FILE even if it is not an export")
	flags.asJSON = addJSONFlag(cmd)
	return cmd
}

func runExport(cmd *cobra.Command, args []string, flags exportFlags) error {
	settings, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	db, err := flags.open(settings)
	if err != nil {
		return err
	}
	defer db.Close()
	if flags.list {
		return listMatches(cmd, db, *flags.asJSON)
	}
	match, err := flags.find(cmd.Context(), db, settings)
	if err != nil {
		return err
	}
	if args[0] == "-" {
		_, err := db.Export(cmd.Context(), match.ID, cmd.OutOrStdout())
		return err
	}

	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	done, err := exportToFile(ctx, db, match.ID, args[0], flags.force)
	if err != nil {
		return err
	}
	if *flags.asJSON {
		return printJSON(cmd, done)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Exported match %s to %s (rows: %d).\n", done.Match, args[0], done.Rows)
	return err
}

// exportToFile writes beside path and then renames, so that a failure leaves
// neither half a file nor a spoilt earlier one.
func exportToFile(ctx context.Context, db *store.Store, match, path string, force bool) (done store.Transfer, err error) {
	compress := strings.HasSuffix(strings.ToLower(path), ".gz")
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := checkReplaceable(path, force); err != nil {
		return done, err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return done, fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Cleanup() }() // does nothing once the file is in place

	if compress {
		zipped := gzip.NewWriter(file)
		if done, err = db.Export(ctx, match, zipped); err == nil {
			err = zipped.Close()
		}
	} else {
		done, err = db.Export(ctx, match, file)
	}
	if err != nil {
		return done, err
	}
	return done, file.CloseAtomicallyReplace()
}

// checkReplaceable keeps a slip of the hand from destroying a database or a
// settings file.
func checkReplaceable(path string, force bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file: name a file, or - for standard output", path)
	case force || info.Size() == 0:
		return nil
	}
	old, err := os.Open(path)
	if err != nil {
		return err
	}
	defer old.Close()
	if !store.IsMatchFile(old) {
		return fmt.Errorf("%s exists and is not an export: choose another name, or give --force to replace it", path)
	}
	return nil
}

func listMatches(cmd *cobra.Command, db *store.Store, asJSON bool) error {
	matches, err := db.Matches(cmd.Context())
	if err != nil && !errors.Is(err, store.ErrNoDatabase) {
		return err
	}
	if asJSON {
		return printJSON(cmd, map[string][]store.Match{"matches": append([]store.Match{}, matches...)})
	}
	if len(matches) == 0 {
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s holds no match yet.\n", db)
		return err
	}
	return printMatches(cmd.OutOrStdout(), matches)
}

func printMatches(w io.Writer, matches []store.Match) error {
	rows := table.Table{Columns: []string{"MATCH", "TEAM", "STARTED", "TURNS", "BALANCE", "FROM"}}
	for _, match := range matches {
		from := "played here"
		if match.Imported() {
			from = "import of " + match.Origin
		}
		rows.Add(match.ID, match.TeamID, match.StartedAt.Local().Format(time.DateTime), match.Turns, match.Balance, from)
	}
	_, err := fmt.Fprint(w, rows)
	return err
}
