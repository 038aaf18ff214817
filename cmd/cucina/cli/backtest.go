package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/arena/backtest"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

type backtestFlags struct {
	policy, recipes string
	turn            int
}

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
	var flags backtestFlags
	query, asJSON := addQueryFlags(cmd), addJSONFlag(cmd)
	cmd.Flags().StringVar(&flags.policy, "policy", "", "a policy's `name`, or exec:COMMAND (default STRATEGY)")
	cmd.Flags().StringVar(&flags.recipes, "recipes", "", "the match's recipes: a `file` with a saved reply of GET /recipes")
	cmd.Flags().IntVar(&flags.turn, "turn", 0, "list every bid and dish of turn `N`, as --json does for all")
	cmd.MarkFlagsMutuallyExclusive("turn", "json")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		result, err := runBacktest(cmd, query, flags)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, result)
		}
		text := result.Text()
		if cmd.Flags().Changed("turn") {
			turns := result.Turns
			i := slices.IndexFunc(turns, func(t backtest.Turn) bool { return t.Turn == flags.turn })
			if i < 0 {
				return fmt.Errorf("we finished no turn %d in this match, whose turns go from %d to %d", flags.turn, turns[0].Turn, turns[len(turns)-1].Turn)
			}
			text = turns[i].Text()
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), text)
		return err
	}
	return cmd
}

func runBacktest(cmd *cobra.Command, query *queryFlags, flags backtestFlags) (result backtest.Result, err error) {
	settings, err := loadSettings(cmd)
	if err != nil {
		return result, err
	}
	c := backtest.Config{Policy: cmp.Or(flags.policy, settings.Strategy), AuctionShare: settings.Limits.AuctionShare, Runner: policy.NewPrintingRunner(cmd.ErrOrStderr())}
	defer c.Runner.Close()
	if err := policy.Check(c.Policy); err != nil {
		return result, usageErrorf("--policy: %w", err)
	}
	if c.Store, err = query.open(settings); err != nil {
		return result, err
	}
	defer c.Store.Close()
	if c.Match, err = query.find(cmd.Context(), c.Store, settings); err != nil {
		return result, err
	}
	if flags.recipes != "" {
		c.Recipes, err = readRecipes(flags.recipes)
	} else if c.Recipes, err = c.Store.Recipes(cmd.Context(), c.Match.ID); errors.Is(err, store.ErrNotFound) {
		c.Recipes, err = recipesOfGame(cmd.Context(), settings.Game)
	}
	if err != nil {
		return result, err
	}
	return backtest.Run(cmd.Context(), c)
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
