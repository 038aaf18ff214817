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
	"slices"
	"strings"
	"syscall"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/tournament"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/operator/service"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// playSettings are the settings that bind our seat in a tournament.
var playSettings = []string{
	"MIN_PRICE", "MAX_PRICE", "MAX_MENU_SIZE", "MIN_BID", "MAX_BID", config.BannedDishes, config.BannedIngredients, "MAX_AUCTION_SHARE",
}

// tournamentFlags is what the command line says.
type tournamentFlags struct {
	tournament.Config
	worlds                     []string
	untilSure                  bool
	marginPercent              float64
	recipes, chart, csv, cache string
	asJSON                     *bool
}

func newTournamentCommand() *cobra.Command {
	f := &tournamentFlags{Config: tournament.Config{Baselines: []string{"ceiling", "classic"}}}
	cmd := &cobra.Command{
		Use:   "tournament",
		Short: "Compare policies over many simulated matches",
		Long: `Tournament plays seeded matches in memory, with a policy in our seat and the arena's
rivals in the others, and prints each player's mean profit: its final balance less
the opening balance and the stipends. Each baseline then takes our seat in matches
with the same seeds, and gets a verdict: better, worse, or cannot tell. Verdicts
hold however often you look, so you may raise --matches, or use --until-sure. Our
seat keeps to the limits in the settings. The same flags give the same result on
any number of cores. Ctrl-C prints what there is.

Besides the policies and the rivals, these can take our seat:
  exec:COMMAND        a program that speaks the policy protocol
  crew                adaptive, with the Chef, news and announcements on the model in
                      the settings; the game waits for the model
  crew:NAME=VALUE     the same with other settings, separated by spaces; another
                      LLM_BASE_URL does not get LLM_API_KEY
  best-fixed          the best of 54 fixed rules, picked on other seeds
  fixed-D-flat-N      the D most prestigious dishes (or all), each at N
  fixed-D-prestige-N  the same, each at N × prestige
  ceiling             buys as the champion does, and asks 1000 for every dish
  oracle              adaptive's planner, told the true parameters of a world's curve
  flat-N              adaptive, but with every dish at N
  prestige-N          adaptive, but with every dish at N × (prestige + 1)

LABEL=PLAYER gives a player a short name. See 'cucina world' for the worlds.`,
		Example: `  cucina tournament --policy 'mine=exec:python3 mine.py' --baselines adaptive --until-sure
  cucina tournament --world words --policy crew:ANNOUNCEMENTS=follow --baselines adaptive --cache answers
  cucina tournament --world tuning --baselines best-fixed
  cucina tournament --rivals adaptive,adaptive,usual --world logit,mine.yaml --json
  cucina tournament --policy classic --baselines= --chart balances.svg`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.worlds, "world", []string{world.Default}, "`worlds` to play in, separated by commas: names, files, tuning, held-out or all")
	_ = cmd.RegisterFlagCompletionFunc("world", cobra.FixedCompletions(world.All, cobra.ShellCompDirectiveDefault))
	addRivalsFlag(cmd, &f.Rivals)
	flags.IntVar(&f.Matches, "matches", 20, "how many matches to play; with --until-sure, the most")
	flags.BoolVar(&f.untilSure, "until-sure", false, "play until each baseline is better, worse, or within the margin")
	flags.Float64Var(&f.marginPercent, "margin", 2, "with --until-sure, the `percent` of the policy's profit that counts as no difference")
	flags.IntVar(&f.Turns, "turns", 12, "turns in each match")
	flags.Uint64Var(&f.Seed, "seed", 1, "the first match's seed; each match takes the next")
	flags.StringVar(&f.Policy, "policy", "", "the `player` who takes our seat (default STRATEGY, which is adaptive)")
	flags.Var(&playerList{names: &f.Baselines}, "baselines", "others to try in our seat, separated by commas")
	flags.IntVar(&f.Workers, "workers", 0, "matches to play at once (default one on each core)")
	flags.Var(config.PathValue(&f.recipes), "recipes", "play with the catalogue in this `file` (default one generated from each seed)")
	flags.Var(config.PathValue(&f.chart), "chart", "draw the mean balances in this SVG `file`")
	flags.Var(config.PathValue(&f.csv), "csv", "write a row for each world, seed, turn and seat to this `file`")
	flags.Var(config.PathValue(&f.cache), "cache", "keep the model's answers in this `folder`, so that a second run is free and the same")
	addSettingsFlags(cmd)
	f.asJSON = addJSONFlag(cmd)
	return cmd
}

func (f *tournamentFlags) run(cmd *cobra.Command) error {
	configs, err := f.configs(cmd)
	if err != nil {
		return err
	}
	series, err := runTournaments(cmd, configs)
	interrupted := errors.Is(err, context.Canceled)
	switch {
	case interrupted && len(series.Worlds) == 0:
		return &exitError{error: errors.New("interrupted before all had played a match"), code: exitInterrupted}
	case interrupted:
		err = service.Exit{Err: err, Code: exitInterrupted}
	case err != nil:
		return err
	}
	return cmp.Or(f.print(cmd, series, len(configs) > 1), saveTo(f.chart, series.Worlds[0].WriteChart), saveTo(f.csv, series.WriteCSV), err)
}

// configs checks all that it can, so that a long run does not end in a mistake.
func (f *tournamentFlags) configs(cmd *cobra.Command) (configs []tournament.Config, err error) {
	for flag, path := range map[string]string{"chart": f.chart, "csv": f.csv} {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return nil, usageErrorf("--%s: %w", flag, err)
		}
	}
	if err := cmp.Or(f.readMargin(cmd), f.readSettings(cmd)); err != nil {
		return nil, err
	}
	if f.recipes != "" {
		if f.Recipes, err = readRecipes(f.recipes); err != nil {
			return nil, err
		}
	}
	f.KeepTurns = f.csv != ""
	if configs, err = inEachWorld(f.Config, f.worlds); err == nil && f.chart != "" && len(configs) > 1 {
		err = usageErrorf("--chart draws one world, not %d", len(configs))
	}
	return configs, err
}

func (f *tournamentFlags) readMargin(cmd *cobra.Command) error {
	switch {
	case !f.untilSure && cmd.Flags().Changed("margin"):
		return usageErrorf("--margin needs --until-sure")
	case !f.untilSure:
		return nil
	case !(f.marginPercent > 0 && f.marginPercent <= 100):
		return usageErrorf("--margin is a percentage above 0 and up to 100, not %v", f.marginPercent)
	case len(f.Baselines) == 0:
		return usageErrorf("--until-sure needs a baseline to compare with")
	case !cmd.Flags().Changed("matches"):
		f.Matches = tournament.MaxMatches
	}
	f.Margin = f.marginPercent / 100
	return nil
}

// readSettings has our seat play by the settings, and notes those that are not the default.
func (f *tournamentFlags) readSettings(cmd *cobra.Command) error {
	settings, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	f.Policy, f.Limits, f.Settings = cmp.Or(f.Policy, settings.Strategy), settings.Bounds, map[string]string{}
	defaults := config.Defaults()
	if settings.Limits.AuctionShare != defaults.Limits.AuctionShare {
		f.AuctionShare = &settings.Limits.AuctionShare
	}
	shown := playSettings
	if f.Crews, err = newCrews(cmd, settings.LLM, append([]string{f.Policy}, f.Baselines...), f.cache); err != nil {
		return err
	} else if len(f.Crews) > 0 {
		shown = slices.Concat(playSettings, crewSettings)
	}
	usual := config.Fixed(defaults, nil).Values()
	for _, value := range config.Fixed(settings, nil).Values() {
		if slices.Contains(shown, value.Name) && !slices.Contains(usual, value) {
			f.Settings[value.Name] = value.Value
		}
	}
	return nil
}

// exitInterrupted is the exit code of a tournament that Ctrl-C cut short.
const exitInterrupted = service.ExitSignal + int(syscall.SIGINT)

// inEachWorld checks every tournament before any is played.
func inEachWorld(each tournament.Config, worlds []string) (configs []tournament.Config, err error) {
	for i := range worlds {
		worlds[i] = strings.TrimSpace(worlds[i])
	}
	if len(worlds) == 0 {
		worlds = []string{world.Default}
	}
	for _, name := range world.Expand(worlds) {
		each.World = name
		if each.Spec, err = readWorld(name); err != nil {
			return nil, err
		}
		if err := each.Validate(); err != nil {
			return nil, usageErrorf("%w", err)
		}
		configs = append(configs, each)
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
	size := len(configs) * configs[0].Size()
	if configs[0].Margin > 0 {
		size = -1
	}
	step, end := progress(size, "matches")
	defer end()
	for i := range configs {
		configs[i].Progress = step
	}
	return tournament.RunSeries(ctx, configs)
}

func (f *tournamentFlags) print(cmd *cobra.Command, series tournament.Series, several bool) error {
	out, first := cmd.OutOrStdout(), series.Worlds[0]
	switch {
	case *f.asJSON && several:
		return printJSON(cmd, series)
	case *f.asJSON:
		return printJSON(cmd, first)
	case several:
		return series.WriteTable(out)
	}
	err := first.WriteTable(out)
	if _, player := players.SplitLabel(f.Policy); policy.Check(player) == nil {
		fmt.Fprintf(out, "\nTo watch the policy's worst seed on the dashboard, and then ask why:\n  %s\n  cucina explain --demo --all\n", table.Line(f.replay(first, player)))
	}
	return err
}

// replay is the command that plays one of the tournament's seeds with the whole daemon.
func (f *tournamentFlags) replay(r tournament.Result, player string) string {
	words := []string{"cucina", "demo", "--world", r.World, "--seed", fmt.Sprint(r.WorstSeed()), "--turns", fmt.Sprint(r.Turns), "--strategy", player}
	for _, rival := range f.Rivals {
		words = append(words, "--rivals", rival)
	}
	if f.recipes != "" {
		words = append(words, "--recipes", f.recipes)
	}
	return shellquote.Join(words...)
}

// saveTo writes a file whole, unless there is no path.
func saveTo(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o644)
}
