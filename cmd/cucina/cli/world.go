package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/platform/table"
)

func newWorldCommand() *cobra.Command {
	var seed uint64
	cmd := &cobra.Command{
		Use:   "world [NAME | FILE]",
		Short: "List the built-in worlds, or print one as a file to start from",
		Long: `A world is what players cannot see: how customers choose, and how much the auction
has to sell. With a name, world prints that one as YAML, which you can change and
give to --world. With a file, it checks the file and prints it as it was read.

The list does not describe the held-out worlds, so that you can tune a policy
without having seen them.`,
		Example: `  cucina world
  cucina world logit > mine.yaml
  cucina tournament --world mine.yaml`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: world.All,
	}
	cmd.Flags().Uint64Var(&seed, "seed", 1, "the seed of a world that is drawn, such as contest")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return listWorlds(cmd)
		}
		spec, err := readWorld(args[0])
		if err != nil {
			return err
		}
		if spec == nil {
			builtIn, _ := world.BuiltIn(args[0], seed)
			spec = &builtIn
		}
		return spec.Write(cmd.OutOrStdout())
	}
	return cmd
}

func listWorlds(cmd *cobra.Command) error {
	var worlds table.Table
	for _, name := range world.All {
		spec, _ := world.BuiltIn(name, 1)
		switch {
		case slices.Contains(world.HeldOut, name):
			worlds.Add(name, world.HeldOutHalf, "")
		case slices.Contains(world.Tuning, name):
			worlds.Add(name, world.TuningHalf, spec.About)
		default:
			worlds.Add(name, "", spec.About)
		}
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), worlds)
	return err
}

// readWorld reads the file that a --world flag names. It returns nil for a built-in world.
func readWorld(name string) (*world.Spec, error) {
	_, unknown := world.BuiltIn(name, 0)
	if unknown == nil {
		return nil, nil
	}
	file, err := openPath(name)
	if os.IsNotExist(err) && !strings.ContainsAny(name, "./") {
		return nil, usageErrorf("%w, or give a file", unknown)
	} else if err != nil {
		return nil, usageErrorf("cannot read the world: %w", err)
	}
	defer file.Close()
	spec, err := world.Read(file)
	if err != nil {
		return nil, usageErrorf("%s: %w", name, err)
	}
	// A world's file gets passed around, so playing one must not run anything.
	if slices.ContainsFunc(spec.Rivals, isProgram) {
		return nil, usageErrorf("%s: rivals cannot start a program from a file: give exec:COMMAND to --rivals instead", name)
	}
	if _, err := players.Named(spec.Rivals, 0, 0); err != nil {
		return nil, usageErrorf("%s: rivals: %w", name, err)
	}
	return &spec, nil
}
