package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/brigata-di-cucina/cucina/agents"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/tournament"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// crewSettings are the further settings that are printed when a crew plays.
var crewSettings = []string{
	"LLM_MODEL", "LLM_MODEL_CHEF", "LLM_MODEL_STAGISTA", "SOULS_DIR", "ANNOUNCEMENTS", "CHEF_AUTHORITY", "MAX_EDIT_SPEND", "MAX_EDIT_PRICE", "MAX_EDIT_LOSS",
}

// newCrews prepares each of the named players that is a crew.
func newCrews(cmd *cobra.Command, usual config.LLM, names []string, cacheDir string) (tournament.Crews, error) {
	crews := tournament.Crews{}
	cache, err := llm.OpenCache(cacheDir)
	if err != nil {
		return nil, usageErrorf("--cache: %w", err)
	}
	for _, labelled := range names {
		label, name := players.SplitLabel(labelled)
		if !tournament.IsCrew(name) {
			continue
		}
		options, err := crewOptions(cmd, name)
		if err != nil {
			return nil, &exitError{code: exitSettings, error: fmt.Errorf("%s: %w", label, err)}
		}
		if own := &options.Settings.LLM; own.BaseURL != usual.BaseURL && own.APIKey == usual.APIKey {
			own.APIKey = "" // it belongs to the usual server
		}
		options.Cache = cache
		crews[name] = func(ctx context.Context) players.Player { return agents.NewPlayer(ctx, options) }
	}
	return crews, nil
}

// crewOptions reads the settings, under those in a name such as "crew:LLM_MODEL=small SOULS_DIR=mine".
func crewOptions(cmd *cobra.Command, name string) (o agents.PlayerOptions, err error) {
	_, changes, _ := strings.Cut(name, ":")
	words, err := shellquote.Split(changes)
	if err != nil {
		return o, err
	}
	source := settingsSource(cmd)
	source.Flags = pflag.NewFlagSet(name, pflag.ContinueOnError)
	for _, word := range words {
		setting, value, ok := strings.Cut(word, "=")
		setting = strings.ToUpper(setting)
		flag := config.FlagName(setting)
		switch {
		case !ok || !slices.Contains(config.Names(), setting) || source.Flags.Lookup(flag) != nil:
			return o, fmt.Errorf("write each setting once as NAME=VALUE, with spaces between them; %.40q is not one", setting)
		case strings.HasSuffix(setting, "_KEY"):
			return o, errors.New("a player's name is printed, so a key belongs in the environment or the env file")
		}
		source.Flags.String(flag, "", "")
		_ = source.Flags.Set(flag, value) // a string takes any text
	}
	loaded, err := config.Load(source)
	if err != nil {
		return o, err
	}
	_, chef := loaded.LLM.ModelFor(game.Chef)
	if _, stagista := loaded.LLM.ModelFor(game.Stagista); !chef && !stagista {
		return o, errors.New("this player needs a language model for the Chef or the Stagista: set LLM_BASE_URL, and leave LLM_MODE at auto or live")
	}
	o.Settings = loaded.Settings
	o.Souls, err = agents.LoadSouls(loaded.LLM.SoulsDir)
	return o, err
}
