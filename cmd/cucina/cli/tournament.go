package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/brigata-di-cucina/cucina/internal/arena/tournament"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
)

func newTournamentCommand() *cobra.Command {
	config := tournament.Config{Baselines: []string{"ceiling", "classic"}}
	var worlds []string
	var recipesPath, chartPath string
	cmd := &cobra.Command{
		Use:   "tournament",
		Short: "Compare policies over many simulated matches",
		Long: `Tournament plays seeded matches in memory, with a policy in our seat and the arena's
rivals in the others, and prints each player's mean profit: its final balance less
the opening balance and the stipends. Each baseline then takes our seat in matches
with the same seeds, and gets a verdict: better, worse, or cannot tell. The same
flags give the same result on any number of cores. Ctrl-C prints what there is.

Besides the policies and the rivals, these can take our seat:
  exec:COMMAND        a program that speaks the policy protocol
  best-fixed          the best of 54 fixed rules, picked on other seeds
  fixed-D-flat-N      the D most prestigious dishes (or all), each at N
  fixed-D-prestige-N  the same, each at N × prestige
  ceiling             buys as the champion does, and asks 1000 for every dish
  oracle              adaptive's planner, told the true parameters of a world's curve
  flat-N              adaptive, but with every dish at N
  prestige-N          adaptive, but with every dish at N × (prestige + 1)

See 'cucina world' for the worlds.`,
		Example: `  cucina tournament --world contest --policy 'exec:python3 mine.py' --baselines adaptive
  cucina tournament --world tuning --baselines best-fixed
  cucina tournament --rivals adaptive,adaptive,usual --world logit,mine.yaml --json
  cucina tournament --policy classic --baselines= --chart balances.svg`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&worlds, "world", []string{world.Default}, "`worlds` to play in, separated by commas: names, files, tuning, held-out or all")
	_ = cmd.RegisterFlagCompletionFunc("world", cobra.FixedCompletions(world.All, cobra.ShellCompDirectiveDefault))
	addRivalsFlag(cmd, &config.Rivals)
	flags.IntVar(&config.Matches, "matches", 20, "how many matches to play")
	flags.IntVar(&config.Turns, "turns", 12, "turns in each match")
	flags.Uint64Var(&config.Seed, "seed", 1, "the first match's seed; each match takes the next")
	flags.StringVar(&config.Policy, "policy", "adaptive", "the `player` who takes our seat")
	flags.Var(&playerList{names: &config.Baselines}, "baselines", "others to try in our seat, separated by commas")
	flags.IntVar(&config.Workers, "workers", 0, "matches to play at once (default one on each core)")
	flags.StringVar(&recipesPath, "recipes", "", "play with the catalogue in this `file` (default one generated from each seed)")
	flags.StringVar(&chartPath, "chart", "", "draw the mean balances in this SVG `file`")
	asJSON := addJSONFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		// A long run should not end by finding that its chart has nowhere to go.
		if _, err := os.Stat(filepath.Dir(chartPath)); err != nil {
			return usageErrorf("--chart: %w", err)
		}
		if recipesPath != "" {
			if config.Recipes, err = readRecipes(recipesPath); err != nil {
				return err
			}
		}
		configs, err := inEachWorld(config, worlds)
		if err != nil {
			return err
		}
		if chartPath != "" && len(configs) > 1 {
			return usageErrorf("--chart draws one world, not %d", len(configs))
		}
		series, err := runTournaments(cmd, configs)
		interrupted := errors.Is(err, context.Canceled)
		switch {
		case interrupted && len(series.Worlds) == 0:
			return &exitError{error: errors.New("interrupted before all had played a match"), code: exitInterrupted}
		case interrupted:
			err = &exitError{error: err, code: exitInterrupted, reported: true}
		case err != nil:
			return err
		}
		return cmp.Or(printSeries(cmd, series, len(configs) > 1, *asJSON), saveChart(chartPath, series.Worlds[0]), err)
	}
	return cmd
}

// exitInterrupted is the exit code of a tournament that Ctrl-C cut short.
const exitInterrupted = exitSignal + int(syscall.SIGINT)

// inEachWorld checks every tournament before any is played.
func inEachWorld(config tournament.Config, worlds []string) (configs []tournament.Config, err error) {
	for i := range worlds {
		worlds[i] = strings.TrimSpace(worlds[i])
	}
	if len(worlds) == 0 {
		worlds = []string{world.Default}
	}
	for _, name := range world.Expand(worlds) {
		config.World = name
		if config.Spec, err = readWorld(name); err != nil {
			return nil, err
		}
		if err := config.Validate(); err != nil {
			return nil, usageErrorf("%w", err)
		}
		configs = append(configs, config)
	}
	return configs, nil
}

// runTournaments stops at Ctrl-C, and shows a progress bar if someone is watching.
func runTournaments(cmd *cobra.Command, configs []tournament.Config) (tournament.Series, error) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if os.Getenv("GOGC") == "" {
		// Matches make much garbage and keep little, so a few more megabytes save time.
		defer debug.SetGCPercent(debug.SetGCPercent(400))
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		bar := progressbar.NewOptions(len(configs)*configs[0].Size(),
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("matches"), progressbar.OptionShowCount(),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		// A bar that cannot be drawn is no reason to stop.
		defer func() { _ = bar.Clear() }()
		for i := range configs {
			configs[i].Progress = func() { _ = bar.Add(1) }
		}
	}
	return tournament.RunSeries(ctx, configs)
}

func printSeries(cmd *cobra.Command, series tournament.Series, several, asJSON bool) error {
	var report interface{ WriteTable(io.Writer) error } = series
	if !several {
		report = series.Worlds[0]
	}
	if asJSON {
		return printJSON(cmd, report)
	}
	return report.WriteTable(cmd.OutOrStdout())
}

func saveChart(path string, result tournament.Result) error {
	if path == "" {
		return nil
	}
	var svg bytes.Buffer
	if err := result.WriteChart(&svg); err != nil {
		return err
	}
	if err := os.WriteFile(path, svg.Bytes(), 0o644); err != nil {
		return fmt.Errorf("--chart: %w", err)
	}
	return nil
}
