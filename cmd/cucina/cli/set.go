package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/operator/control"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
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
	addDryRunFlag(cmd)
	turns := addCountFlag(cmd, "turns", "hold for `N` turns of this match, from the first whose menu can still change")
	return withDaemon(cmd, func(daemon *control.Client, args []string) error {
		if len(args) == 0 && *turns == 0 {
			return listSettings(cmd, daemon)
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
		return sendEdit(cmd, daemon, edit)
	})
}

func addDryRunFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("dry-run", false, "show what would change, and change nothing")
}

func sendEdit(cmd *cobra.Command, daemon *control.Client, edit control.Edit) error {
	route, notes := "/api/settings", []string{}
	if dryRun, _ := cmd.Flags().GetBool("dry-run"); dryRun {
		route, notes = route+"/preview", []string{"this was a dry run, so nothing has changed"}
	}
	var result control.Result
	if err := daemon.Post(cmd.Context(), route+"?via=terminal", edit, &result); err != nil {
		return err
	}
	result.Warnings = append(result.Warnings, notes...)
	return show(cmd, result, lines("", result.Sentences()...))
}

func listSettings(cmd *cobra.Command, daemon *control.Client) error {
	var answer struct {
		Settings []control.Setting `json:"settings"`
	}
	if err := daemon.Get(cmd.Context(), "/api/settings", &answer); err != nil {
		return err
	}
	list := table.Table{Columns: []string{"setting", "value", "source"}}
	for _, setting := range answer.Settings {
		for _, timed := range setting.Timed {
			setting.Source += "; " + timed.Value + " " + timed.When()
		}
		list.Add(setting.Name, setting.Value, setting.Source)
	}
	return show(cmd, answer, list.String())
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
