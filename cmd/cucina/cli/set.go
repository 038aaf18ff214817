package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/logging"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

func newSetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set [NAME=VALUE]...",
		Short: "Change live settings of the running daemon, or list them",
		Long: `Set changes settings while the daemon plays, and says when each change takes hold.
The changes are made together, or, if one is bad, not at all. They outrank every
other source, and last in this game until 'cucina unset', or for --turns.
It shows the forecast profit of a turn before and after. --dry-run changes nothing.

It takes only live settings, and never a secret, an address, a path or a program.
With no argument it lists those that it takes, with their values and sources.`,
		Example: `  cucina set MAX_PRICE=300
  cucina set 'BANNED_INGREDIENTS=Carne di Drago; Uova di Fenice'
  cucina set MAX_PRICE=400 --turns 3
  cucina set PAUSED=on --service
  cucina set MIN_BID=2 MAX_BID=40 --dry-run`,
		ValidArgsFunction: completeSettings("="),
	}
	apply := addEditFlags(cmd)
	turns := cmd.Flags().Int("turns", 0, "hold for `N` turns of this match, from the first whose menu can still change")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case cmd.Flags().Changed("turns") && (len(args) == 0 || *turns < 1 || *turns > control.MaxTurns):
			return usageErrorf("--turns needs a number from 1 to %d, and a NAME=VALUE", control.MaxTurns)
		case len(args) == 0:
			return listSettings(cmd)
		}
		edit := control.Edit{Set: map[string]string{}, Turns: *turns}
		for i, arg := range args {
			name, value, ok := strings.Cut(arg, "=")
			if !ok {
				return usageErrorf("argument %d is not NAME=VALUE; put quotes around a value that has spaces or semicolons", i+1)
			}
			if _, twice := edit.Set[name]; twice {
				return usageErrorf("argument %d names a setting for the second time", i+1)
			}
			edit.Set[name] = value
		}
		return apply(edit)
	}
	return cmd
}

// addEditFlags adds the flags of set and unset, and returns what sends their edit.
func addEditFlags(cmd *cobra.Command) func(control.Edit) error {
	addDaemonFlags(cmd)
	asJSON := addJSONFlag(cmd)
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would change, and change nothing")
	return func(edit control.Edit) error {
		daemon, err := findDaemon(cmd)
		if err != nil {
			return err
		}
		route := "/api/settings"
		if *dryRun {
			route += "/preview"
		}
		var result control.Result
		if err := daemon.Post(cmd.Context(), route+"?via=terminal", edit, &result); err != nil {
			return err
		}
		if *dryRun {
			result.Warnings = append(result.Warnings, "this was a dry run, so nothing has changed")
		}
		return printResult(cmd, result, *asJSON)
	}
}

func printResult(cmd *cobra.Command, result control.Result, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, result)
	}
	// The unit files a line that has no priority as an error, and it runs reload.
	priority := logging.Priorities(cmd.OutOrStdout())[zap.InfoLevel]
	for _, sentence := range result.Sentences() {
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), priority+table.Line(sentence)); err != nil {
			return err
		}
	}
	return nil
}

func listSettings(cmd *cobra.Command) error {
	daemon, err := findDaemon(cmd)
	if err != nil {
		return err
	}
	var answer struct {
		Settings []control.Setting `json:"settings"`
	}
	if err := daemon.Get(cmd.Context(), "/api/settings", &answer); err != nil {
		return err
	}
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return printJSON(cmd, answer)
	}
	list := table.Table{Columns: []string{"setting", "value", "source"}}
	for _, setting := range answer.Settings {
		source := setting.Source
		for _, timed := range setting.Timed {
			source += "; " + timed.Value + " " + timed.When()
		}
		list.Add(setting.Name, setting.Value, source)
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), strings.TrimPrefix(list.Terminal(), "\n"))
	return err
}

func completeSettings(suffix string) cobra.CompletionFunc {
	var names []cobra.Completion
	for _, name := range config.Names() {
		if help := config.Help(name); help != "" {
			names = append(names, cobra.CompletionWithDesc(name+suffix, help))
		}
	}
	return cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoSpace|cobra.ShellCompDirectiveNoFileComp)
}
