package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/operator/report"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/live"
	"github.com/brigata-di-cucina/cucina/internal/operator/report/toolbox"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

// demoDir is where `cucina demo` keeps its database, apart from real matches'.
func demoDir(settings config.Settings) string { return filepath.Join(settings.DataDir, "demo") }

// records is the database that a command reads. It is not touched until the first query.
type records struct {
	*store.Store
	cmd      *cobra.Command
	settings config.Settings
	match    string // an id or the start of one; empty for the newest
	demo     bool
}

// withRecords completes a command that reads stored matches. Each further setting named gets a flag.
func withRecords(cmd *cobra.Command, run func(r records, args []string) error, settings ...string) *cobra.Command {
	r := records{cmd: cmd}
	addSettingsFlags(cmd, settings...)
	cmd.Flags().StringVar(&r.match, "match", "", "the match's `id`, or the start of it (default: the newest played here)")
	cmd.Flags().BoolVar(&r.demo, "demo", false, "read the matches of 'cucina demo'")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if r.settings, err = loadSettings(cmd); err != nil {
			return err
		}
		if r.demo { // a demo has a socket in its own folder, and must not be taken for a real daemon at HTTP_ADDR
			r.settings.DataDir, r.settings.DatabaseURL, r.settings.HTTPAddr = demoDir(r.settings), "", ""
		}
		if r.Store, err = store.New(store.Options{URL: r.settings.DatabaseURL, Dir: r.settings.DataDir, ReadOnly: true}); err != nil {
			return err
		}
		defer r.Close()
		return run(r, args)
	}
	return cmd
}

// withReport completes a command that prints one report about the chosen match.
func withReport(cmd *cobra.Command, read func(q store.Query, args []string) (texter, error)) *cobra.Command {
	addJSONFlag(cmd)
	return withRecords(cmd, func(r records, args []string) error {
		match, err := r.find()
		if err != nil {
			return err
		}
		result, err := read(r.query(match), args)
		if err != nil {
			return err
		}
		return show(cmd, result, result.Text())
	})
}

// find returns the chosen match. With nothing to read, it says how to get something.
func (r records) find() (store.Match, error) {
	match, err := r.FindMatch(r.cmd.Context(), r.match)
	if !errors.Is(err, store.ErrNoDatabase) && (!errors.Is(err, store.ErrNotFound) || r.match != "") {
		return match, err
	}
	if _, none := os.Stat(filepath.Join(demoDir(r.settings), store.FileName)); none == nil {
		return match, fmt.Errorf("%w\nThe demo has played one: add --demo to read it", err)
	} else if r.demo {
		return match, fmt.Errorf("%w\nPlay one with 'cucina demo'", err)
	}
	return match, fmt.Errorf("%w\nPlay one with 'cucina run'; or with 'cucina demo', and add --demo here. For the service's matches, add --service", err)
}

func (r records) query(match store.Match) store.Query {
	return report.Priced(r.Query(match), r.settings.LLM)
}

// findDaemon looks for the daemon that writes this database.
func (r records) findDaemon() (*control.Client, error) {
	if r.demo {
		r.settings.Game.TeamID = 0
	}
	return findDaemon(r.cmd, r.settings)
}

// tools offers the records and the daemon's status to a model, even before the first match.
func (r records) tools() ([]toolbox.Tool, error) {
	if _, err := r.find(); err != nil && r.match != "" {
		return nil, err
	} else if err != nil {
		warn(err)
	}
	return append(toolbox.New(r.Store, r.match), toolbox.Now(func(ctx context.Context) (status live.Status, err error) {
		daemon, err := r.findDaemon()
		if err == nil {
			err = daemon.Get(ctx, "/api/status", &status)
		}
		return status, err
	})), nil
}
