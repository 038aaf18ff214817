package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/agents"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/llm/scorecard"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

func newScoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score",
		Short: "Score the language model on each agent's scenarios",
		Long: `Score puts labelled scenarios to each agent, once by its rules alone and once with
the model, and prints how often the outcome was right. Of the questions that
reached the model, it gives the share of right answers, of replies that could
not be used, and of fallbacks to the rules, with the median latency and the mean
tokens. It needs no game. Ctrl-C prints what it has. The Chef has no scenarios:
measure it in money, with cucina tournament --policy crew.`,
		Example: `  cucina score
  cucina score --agent maitre --json       # with each scenario's answer
  cucina score --compare my-prompts        # the prompts in use against those in a folder
  cucina score --patient --limit 10        # a slow model, on a sample
  cucina score --cache answers             # a second run is free, and the same`,
		Args: cobra.NoArgs,
	}
	addSettingsFlags(cmd)
	asJSON := addJSONFlag(cmd)
	var other, cacheDir string
	names := cmd.Flags().StringSlice("agent", nil, "score only these `agents` (default all)")
	limit := cmd.Flags().Int("limit", 0, "take only the first `N` scenarios of each agent")
	cmd.Flags().Var(config.PathValue(&other), "compare", "score the prompts in this `folder` too, on the same scenarios")
	patient := cmd.Flags().Bool("patient", false, "wait for the model a hundred times longer than in a match")
	cmd.Flags().Var(config.PathValue(&cacheDir), "cache", "keep the model's answers in this `folder`, and use them again")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		scenarios, err := chooseScenarios(*names, *limit)
		if err != nil {
			return err
		}
		settings, err := loadSettings(cmd)
		if err != nil {
			return err
		}
		if !settings.LLM.Live {
			return &exitError{error: errors.New("there is no model to score: set LLM_BASE_URL, and do not set LLM_MODE=off"), code: exitSettings}
		}
		if settings.Game.Speed = 1; *patient {
			settings.Game.Speed, settings.LLM.Timeout = 0.01, max(100*settings.LLM.Timeout, time.Hour)
		}
		folders := []string{settings.LLM.SoulsDir}
		if other != "" {
			folders = append(folders, other)
		}
		cache, err := llm.OpenCache(cacheDir)
		if err != nil {
			return err
		}
		scores, err := scorePrompts(cmd, settings, cache, scenarios, folders)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, scores)
		}
		return scores.Print(cmd.OutOrStdout())
	}
	return cmd
}

func chooseScenarios(names []string, limit int) (scenarios []scorecard.Scenario, err error) {
	if limit < 0 {
		return nil, usageErrorf("--limit cannot be negative")
	}
	var chosen []game.Agent
	for _, name := range names {
		if chosen = append(chosen, game.Agent(game.Fold(name))); !slices.Contains(scorecard.Agents, chosen[len(chosen)-1]) {
			return nil, usageErrorf("%q has no scenarios; those that have are %s, and `cucina tournament --policy crew` measures the Chef",
				name, strings.Trim(fmt.Sprint(scorecard.Agents), "[]"))
		}
	}
	for _, agent := range scorecard.Agents {
		if all := scorecard.Scenarios(agent); chosen == nil || slices.Contains(chosen, agent) {
			scenarios = append(scenarios, all[:min(len(all), cmp.Or(limit, len(all)))]...)
		}
	}
	return scenarios, nil
}

// scorePrompts reads every folder first, so that a bad one is reported before a long run.
func scorePrompts(cmd *cobra.Command, settings config.Settings, cache *llm.Cache, scenarios []scorecard.Scenario, folders []string) (scorecard.Report, error) {
	var solvers []scorecard.Solver
	for _, folder := range folders {
		souls, err := agents.LoadSouls(folder)
		if err != nil {
			return scorecard.Report{}, err
		}
		solvers = append(solvers, agents.Solver(souls))
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	step, end := progress(len(folders)*len(scenarios), "scenarios")
	defer end()

	var cards []scorecard.Card
	for i, solve := range solvers {
		card, err := scorecard.Run(ctx, settings, cache, scenarios, solve, step)
		if err != nil {
			return scorecard.Report{}, err
		}
		card.Prompts = cmp.Or(folders[i], "built-in")
		cards = append(cards, card)
	}
	return scorecard.NewReport(cards), nil
}
