package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/brigata-di-cucina/cucina/internal/config"
)

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings",
		Args:  cobra.NoArgs,
	}
	addSettingsFlags(cmd)
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		loaded, err := config.Load(settingsSource(cmd))
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, loaded.Values())
		}
		for _, value := range loaded.Values() {
			fmt.Fprintf(cmd.OutOrStdout(), "%s=%s\n", value.Name, value.Value)
		}
		return nil
	}
	return cmd
}
