package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// demoDir is where `cucina demo` keeps its database, apart from real matches'.
func demoDir(settings config.Settings) string { return filepath.Join(settings.DataDir, "demo") }

// queryFlags choose the database and the match that a command asks about.
type queryFlags struct {
	match string
	demo  bool
}

func addQueryFlags(cmd *cobra.Command, settings ...string) *queryFlags {
	flags := &queryFlags{}
	addSettingsFlags(cmd, settings...)
	cmd.Flags().StringVar(&flags.match, "match", "", "the match's `id`, or the start of it (default: the newest played here)")
	cmd.Flags().BoolVar(&flags.demo, "demo", false, "read the matches of 'cucina demo'")
	return flags
}

// open returns the database, read-only. It is not touched until the first query.
func (f *queryFlags) open(settings config.Settings) (*store.Store, error) {
	if f.demo {
		return store.New(store.Options{Dir: demoDir(settings), ReadOnly: true})
	}
	return store.New(store.Options{URL: settings.DatabaseURL, Dir: settings.DataDir, ReadOnly: true})
}

// find returns the chosen match. With nothing to read, it says how to get something.
func (f *queryFlags) find(ctx context.Context, s *store.Store, settings config.Settings) (store.Match, error) {
	match, err := s.FindMatch(ctx, f.match)
	switch empty := errors.Is(err, store.ErrNoDatabase) || errors.Is(err, store.ErrNotFound) && f.match == ""; {
	case !empty:
		return match, err
	case f.demo:
		return match, fmt.Errorf("%w\nPlay one with 'cucina demo'", err)
	case hasDemoMatch(ctx, settings):
		return match, fmt.Errorf("%w\nThe demo has played one: add --demo to read it", err)
	}
	return match, fmt.Errorf("%w\nPlay one with 'cucina run'; or with 'cucina demo', and add --demo here. For a service's matches, pass its --env-file and --data-dir", err)
}

// openForTools is open for a model's tools, which may be offered before the first match.
func (f *queryFlags) openForTools(cmd *cobra.Command, settings config.Settings) (*store.Store, error) {
	s, err := f.open(settings)
	if err != nil {
		return nil, err
	}
	if _, err := f.find(cmd.Context(), s, settings); err != nil && f.match != "" {
		s.Close()
		return nil, err
	} else if err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "cucina: warning:", redact(cmd, err.Error()))
	}
	return s, nil
}

// daemonSettings are those by which to find the daemon that writes the chosen database.
func (f *queryFlags) daemonSettings(settings config.Settings) config.Settings {
	if f.demo { // it has a socket in its own folder, and must not be taken for a real daemon at HTTP_ADDR
		settings.DataDir, settings.HTTPAddr, settings.Game.TeamID = demoDir(settings), "", 0
	}
	return settings
}

// read runs a query on the chosen match.
func (f *queryFlags) read(cmd *cobra.Command, query func(*store.Store, store.Query) error) error {
	settings, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	s, err := f.open(settings)
	if err != nil {
		return err
	}
	defer s.Close()
	match, err := f.find(cmd.Context(), s, settings)
	if err != nil {
		return err
	}
	return query(s, report.Priced(s.Query(match), settings.LLM))
}

func checkTurnFlag(cmd *cobra.Command, turn int) error {
	if cmd.Flags().Changed("turn") && turn < 1 {
		return usageErrorf("--turn must be 1 or more, not %d", turn)
	}
	return nil
}

// printReport prints a report for a terminal, or as the one object that --json promises.
func printReport(cmd *cobra.Command, r interface{ Text() string }, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, r)
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), r.Text())
	return err
}

func hasDemoMatch(ctx context.Context, settings config.Settings) bool {
	s, err := (&queryFlags{demo: true}).open(settings)
	if err != nil {
		return false
	}
	defer s.Close()
	_, err = s.FindMatch(ctx, "")
	return err == nil
}
