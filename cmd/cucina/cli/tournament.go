package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/brigata-di-cucina/cucina/internal/arena/tournament"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
)

func newTournamentCommand() *cobra.Command {
	var config tournament.Config
	var recipesPath, chartPath string
	cmd := &cobra.Command{
		Use:   "tournament",
		Short: "Compare policies over many simulated matches",
		Long: `Tournament plays seeded matches in memory, with a policy in our seat and the arena's
24 rivals in the others, and prints each player's mean profit: its final balance
less the opening balance and the stipends. Each baseline then takes our seat in
matches with the same seeds. The same flags give the same result on any number of cores.

Besides the policies, these can take our seat:
  ceiling      buys as the champion does, and asks 1000 for every dish
  champion     plays as the winner of the real contest did
  oracle       adaptive's planner, told the world's true parameters
  flat-N       adaptive, but with every dish at N
  prestige-N   adaptive, but with every dish at N × (prestige + 1)`,
		Example: `  cucina tournament --world rulebook
  cucina tournament --world volatile --matches 100 --baselines oracle,flat-400 --json
  cucina tournament --policy classic --baselines= --chart balances.svg`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&config.World, "world", world.Names[0], "one of "+strings.Join(world.Names, ", "))
	flags.IntVar(&config.Matches, "matches", 20, "how many matches to play")
	flags.IntVar(&config.Turns, "turns", 12, "turns in each match")
	flags.Uint64Var(&config.Seed, "seed", 1, "the first match's seed; each match takes the next")
	flags.StringVar(&config.Policy, "policy", "adaptive", "who takes our seat: "+strings.Join(tournament.Entrants(), ", "))
	flags.StringSliceVar(&config.Baselines, "baselines", []string{"ceiling", "classic"}, "others to try in our seat, separated by commas")
	flags.IntVar(&config.Workers, "workers", 0, "matches to play at once (default one on each core)")
	flags.StringVar(&recipesPath, "recipes", "", "play with the catalogue in this `file` (default one generated from each seed)")
	flags.StringVar(&chartPath, "chart", "", "draw the mean balances in this SVG `file`")
	asJSON := addJSONFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if err := config.Validate(); err != nil {
			return usageErrorf("%w", err)
		}
		// A long run should not end by finding that its chart has nowhere to go.
		if _, err := os.Stat(filepath.Dir(chartPath)); err != nil {
			return usageErrorf("--chart: %w", err)
		}
		if recipesPath != "" {
			if config.Recipes, err = readRecipes(recipesPath); err != nil {
				return err
			}
		}
		result, err := runTournament(cmd, config)
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(cmd, result)
		} else {
			err = result.WriteTable(cmd.OutOrStdout())
		}
		if err != nil || chartPath == "" {
			return err
		}
		return saveChart(chartPath, result)
	}
	return cmd
}

// runTournament shows a progress bar if someone is watching.
func runTournament(cmd *cobra.Command, config tournament.Config) (tournament.Result, error) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		bar := progressbar.NewOptions(config.Size(),
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("matches"), progressbar.OptionShowCount(),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		config.Progress = func() { _ = bar.Add(1) } // a bar that cannot be drawn is no reason to stop
	}
	return tournament.Run(cmd.Context(), config)
}

func saveChart(path string, result tournament.Result) error {
	var svg bytes.Buffer
	if err := result.WriteChart(&svg); err != nil {
		return err
	}
	if err := os.WriteFile(path, svg.Bytes(), 0o644); err != nil {
		return fmt.Errorf("--chart: %w", err)
	}
	return nil
}
