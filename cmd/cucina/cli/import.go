package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/store"
)

func newImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Load a match that 'cucina export' saved",
		Long: `Import adds an exported match to the database, under a fresh id, which it prints.
A damaged file changes nothing. FILE may be compressed with gzip, and - is
standard input.

The daemon never resumes an imported match. Give its id to 'cucina report --match',
or to WARM_START_MATCH, so that the strategy starts from what that match showed.`,
		Example: `  cucina import final.jsonl.gz
  cucina export - | cucina import - --env-file postgres.env   # from SQLite to PostgreSQL`,
		Args: cobra.ExactArgs(1),
	}
	addJSONFlag(cmd)
	addSettingsFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return runImport(cmd, args[0]) }
	return cmd
}

func runImport(cmd *cobra.Command, path string) error {
	settings, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	input, err := openInput(path)
	if err != nil {
		return err
	}
	defer input.Close()
	db, err := store.New(store.Options{URL: settings.DatabaseURL, Dir: settings.DataDir})
	if err != nil {
		return err
	}
	defer db.Close()

	done, err := db.Import(cmd.Context(), input)
	if err != nil {
		return fmt.Errorf("nothing was imported from %s: %w", path, err)
	}
	return show(cmd, done, fmt.Sprintf("Imported match %s as %s (rows: %d).\n", done.Origin, done.Match, done.Rows))
}
