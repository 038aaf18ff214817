package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/game/gameapi"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

// patience is how long the game, the database or the blog may take.
const patience = 15 * time.Second

// askGame gives a check a client, and explains the failures that all such checks share.
func askGame(ctx context.Context, settings config.Game, ask func(context.Context, *gameapi.Client) (Check, error)) Check {
	if settings.BaseURL == "" || settings.TeamID == 0 || settings.APIKey == "" {
		return skipped("the game's settings are not all set")
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	client := gameapi.New(gameapi.Options{Game: settings})
	defer client.Close()

	check, err := ask(ctx, client)
	switch refusal := gameapi.AsSettingError(err); {
	case err == nil:
		return check
	case refusal != nil:
		return failed(errors.New(refusal.Problem), "correct "+refusal.Setting)
	case gameapi.StatusCode(err)/100 == 3:
		return failed(err, "a redirect to another host is not followed, to keep the key safe: set GAME_BASE_URL to the final address")
	case gameapi.StatusCode(err)/100 == 5:
		return failed(err, "the game's server is in trouble: try again; `cucina run` would wait for it")
	}
	return failed(err, "check that the game is running at GAME_BASE_URL, "+settings.BaseURL)
}

func checkGame(ctx context.Context, settings config.Settings) Check {
	return askGame(ctx, settings.Game, func(ctx context.Context, client *gameapi.Client) (Check, error) {
		me, err := client.Me(ctx)
		if err != nil {
			return Check{}, err
		}
		recipes, err := client.Recipes(ctx)
		return passed("the key opens restaurant %d, %q; balance %d; %d recipes", me.ID, me.Name, me.Balance, len(recipes)), err
	})
}

func checkTools(ctx context.Context, settings config.Settings) Check {
	return askGame(ctx, settings.Game, func(ctx context.Context, client *gameapi.Client) (Check, error) {
		offered, err := client.ListTools(ctx)
		if err != nil {
			return Check{}, err
		}
		var found []string
		for _, tool := range game.Tools {
			if schema, ok := offered[tool]; ok {
				found = append(found, differences(string(tool), tool.Schema(), schema)...)
			} else {
				found = append(found, fmt.Sprintf("%s is missing", tool))
			}
		}
		if len(found) > 0 {
			return failed(errors.New(strings.Join(found, "; ")),
				"this server speaks another version of the game: check GAME_BASE_URL, or upgrade cucina"), nil
		}
		return passed("all %d have the schemas that cucina expects", len(game.Tools)), nil
	})
}

// differences lists where the server's schema departs from ours. Descriptions,
// order and new optional arguments do not count.
func differences(path string, ours, theirs game.Schema) (found []string) {
	if want, got := limits(ours), limits(theirs); want != got {
		return []string{fmt.Sprintf("%s is %s, not %s", path, got, want)}
	}
	for _, name := range theirs.Required {
		if _, known := ours.Properties[name]; !known {
			found = append(found, fmt.Sprintf("%s.%s is required, and unknown to cucina", path, name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(ours.Properties)) {
		if property, ok := theirs.Properties[name]; ok {
			found = append(found, differences(path+"."+name, ours.Properties[name], property)...)
		} else {
			found = append(found, fmt.Sprintf("%s.%s is missing", path, name))
		}
	}
	if ours.Items != nil && theirs.Items != nil {
		found = append(found, differences(path+"[]", *ours.Items, *theirs.Items)...)
	}
	return found
}

// limits is a schema's type and bounds, without its parts.
func limits(s game.Schema) string {
	s.Description, s.Properties, s.Required, s.AdditionalProperties, s.Items = "", nil, nil, nil, nil
	s.Enum = slices.Sorted(slices.Values(s.Enum))
	return string(s.JSON())
}
