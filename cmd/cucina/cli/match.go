package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/brigata-di-cucina/cucina/internal/arena/server"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

// matchFlags is the flags of a command that serves a match.
type matchFlags struct {
	config  server.Config
	recipes string
	chaos   []string
}

func (f *matchFlags) add(cmd *cobra.Command, turns int, speed float64) {
	flags := cmd.Flags()
	flags.IntVar(&f.config.Turns, "turns", turns, "how many turns to play; 0 plays until Ctrl-C")
	flags.Float64Var(&f.config.Speed, "speed", speed, "how many times faster than the real game, whose turn takes 8 minutes")
	flags.Uint64Var(&f.config.Seed, "seed", 0, "the match's seed (default: a random one, printed)")
	flags.StringVar(&f.config.World, "world", world.Default, "the `name` of a world that 'cucina world' lists, or a file")
	addRivalsFlag(cmd, &f.config.Rivals)
	flags.StringVar(&f.recipes, "recipes", "", "play with the recipes in this `file`, a saved reply of GET /recipes")
	flags.StringSliceVar(&f.chaos, "chaos", nil, "inject `faults`, at times drawn from the seed")
	flags.Lookup("chaos").NoOptDefVal = "all"
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		// A flag whose value is optional takes it only after "=".
		if len(args) > 0 && len(f.chaos) > 0 {
			return fmt.Errorf("to choose faults, write --chaos=%s", args[0])
		}
		return cobra.NoArgs(cmd, args)
	}
	_ = cmd.RegisterFlagCompletionFunc("world", cobra.FixedCompletions(world.All, cobra.ShellCompDirectiveDefault))
}

// resolve turns the flags into a server's config, with no clients yet.
func (f *matchFlags) resolve(cmd *cobra.Command) (config server.Config, err error) {
	config = f.config
	config.OnWarning = func(err error) { warn(err) }
	if !cmd.Flags().Changed("seed") {
		config.Seed = rand.Uint64N(1_000_000) // short enough to type again
	}
	if config.Speed == 0 {
		return config, usageErrorf("--speed must be above 0")
	}
	if config.Faults, err = server.ParseFaults(f.chaos); err != nil {
		return config, usageErrorf("--chaos: %w", err)
	}
	config.World = cmp.Or(config.World, world.Default)
	if config.Spec, err = readWorld(config.World); err != nil {
		return config, err
	}
	if f.recipes != "" {
		config.Recipes, err = readRecipes(f.recipes)
	}
	return config, err
}

func readRecipes(path string) ([]game.Recipe, error) {
	file, err := openPath(path)
	if err != nil {
		return nil, fmt.Errorf("--recipes: %w", err)
	}
	defer file.Close()
	recipes, err := gameapi.ReadRecipes(file)
	if err != nil {
		return nil, fmt.Errorf("--recipes %s: %w", path, err)
	}
	return recipes, nil
}

// serveMatch answers for the game and its blog until ctx ends.
func serveMatch(ctx context.Context, gameHandler, blog http.Handler, gameListener, blogListener net.Listener) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return server.Serve(ctx, gameListener, gameHandler) })
	group.Go(func() error { return server.Serve(ctx, blogListener, blog) })
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// printStandings prints the standings after the last finished turn.
func printStandings(out io.Writer, match *server.Server) error {
	rows := table.Table{Columns: []string{"rank", "restaurant", "balance", "reputation"}}
	for _, s := range match.Overview().Settled() {
		rows.Add(s.Rank, s.Name, s.Balance, s.Reputation)
	}
	_, err := fmt.Fprint(out, "\n", rows)
	return err
}
