package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/arena/backtest"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

func newBacktestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backtest",
		Short: "Ask a policy what it would have done in a stored match",
		Long: `Backtest goes through a stored or imported match. For each turn it gives the policy
only what was known before it, and prints what it would have bid and listed beside
what we did. It scores the policy's forecast for the menu that we really played.
No customer saw the policy's own menu, so it claims no profit: for that, play a
tournament.

It only reads. For a match that was stored without its recipes, it takes them from
--recipes, or else asks the game at GAME_BASE_URL.`,
		Example: `  cucina backtest --policy classic
  cucina backtest --demo --policy 'exec:python3 policy.py' --turn 3
  cucina backtest --match 20310304 --json | jq .scores`,
		Args: cobra.NoArgs,
	}
	addJSONFlag(cmd)
	name := cmd.Flags().String("policy", "", "a policy's `name`, or exec:COMMAND (default STRATEGY)")
	recipes := cmd.Flags().String("recipes", "", "the match's recipes: a `file` with a saved reply of GET /recipes")
	turn := addCountFlag(cmd, "turn", "list every bid and dish of turn `N`, as --json does for all")
	cmd.MarkFlagsMutuallyExclusive("turn", "json")
	return withRecords(cmd, func(r records, _ []string) error {
		result, err := runBacktest(cmd.Context(), r, cmp.Or(*name, r.settings.Strategy), *recipes)
		turns := result.Turns
		i := slices.IndexFunc(turns, func(t backtest.Turn) bool { return t.Turn == *turn })
		switch {
		case err != nil:
			return err
		case *turn == 0:
			return show(cmd, result, result.Text())
		case i < 0:
			return fmt.Errorf("we finished no turn %d in this match, whose turns go from %d to %d", *turn, turns[0].Turn, turns[len(turns)-1].Turn)
		}
		return show(cmd, turns[i], turns[i].Text())
	})
}

func runBacktest(ctx context.Context, r records, name, recipes string) (result backtest.Result, err error) {
	if err := policy.Check(name); err != nil {
		return result, usageErrorf("--policy: %w", err)
	}
	c := backtest.Config{Store: r.Store, Policy: name, AuctionShare: r.settings.Limits.AuctionShare, Runner: policy.NewPrintingRunner(os.Stderr)}
	defer c.Runner.Close()
	if c.Match, err = r.find(); err != nil {
		return result, err
	}
	if recipes != "" {
		c.Recipes, err = readRecipes(recipes)
	} else if c.Recipes, err = r.Recipes(ctx, c.Match.ID); errors.Is(err, store.ErrNotFound) {
		c.Recipes, err = recipesOfGame(ctx, r.settings.Game)
	}
	if err != nil {
		return result, err
	}
	return backtest.Run(ctx, c)
}

func recipesOfGame(ctx context.Context, settings config.Game) ([]game.Recipe, error) {
	const advice = "this match was stored without its recipes: pass a saved reply of GET /recipes as --recipes FILE"
	if settings.BaseURL == "" {
		return nil, errors.New(advice + ", or set GAME_BASE_URL and TEAM_API_KEY")
	}
	client := gameapi.New(gameapi.Options{Game: settings})
	defer client.Close()
	recipes, err := client.Recipes(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s\nThe game did not give them: %w", advice, err)
	}
	return recipes, nil
}
