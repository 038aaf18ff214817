package agents_test

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/brigata-di-cucina/cucina/agents"
	"github.com/brigata-di-cucina/cucina/internal/arena"
	"github.com/brigata-di-cucina/cucina/internal/arena/blog"
	"github.com/brigata-di-cucina/cucina/internal/arena/players"
	"github.com/brigata-di-cucina/cucina/internal/arena/tournament"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/testkit/llmtest"
)

const firstSeed = 101

// crewSize is one short match, or with CUCINA_SEEDS=N, N whole ones.
func crewSize() (matches, turns int) {
	if seeds, _ := strconv.Atoi(os.Getenv("CUCINA_SEEDS")); seeds > 0 {
		return seeds, 12
	}
	return 1, 3
}

// againstAdaptive returns the crew's profit over adaptive's.
func againstAdaptive(t *testing.T, world string, model *llmtest.Server, edit func(*config.Settings)) float64 {
	souls, _ := agents.LoadSouls("")
	options := agents.PlayerOptions{Settings: config.Defaults(), Souls: souls}
	options.Settings.LLM = model.Start(t)
	edit(&options.Settings)
	c := tournament.Config{World: world, Seed: firstSeed, Policy: "crew", Baselines: []string{"adaptive"}, Crews: tournament.Crews{
		"crew": func(ctx context.Context) players.Player { return agents.NewPlayer(ctx, options) },
	}}
	c.Matches, c.Turns = crewSize()
	result, err := tournament.Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	adaptive := result.Baselines[0]
	crew := adaptive.MeanProfit - adaptive.Difference
	t.Logf("%s, %d matches: crew %.0f, adaptive %.0f, ratio %.3f, %+v", world, c.Matches, crew, adaptive.MeanProfit, crew/adaptive.MeanProfit, *adaptive.Comparison)
	return crew / adaptive.MeanProfit
}

// rightReader knows what each announcement and post of the world words means. It leaves the Chef's plan alone.
func rightReader(t *testing.T) llmtest.Script {
	answers := map[string]any{}
	matches, turns := crewSize()
	for seed := range uint64(matches) {
		match, err := arena.NewMatch(arena.Setup{World: "words", Seed: firstSeed + seed})
		if err != nil {
			t.Fatal(err)
		}
		script := match.World.Script()
		for i, step := range script[:len(script)-2] {
			// A decree is three steps: it is announced, brought in and lifted.
			if rules := script[i+1].Rules; step.Announce != "" && rules.Fine > 0 {
				rule := ruleOf(rules)
				rule.Words, rule.FirstTurn, rule.LastTurn = step.Announce, script[i+1].Turn, script[i+2].Turn-1
				answers[strconv.Itoa(step.Turn)+llm.Quote(step.Announce)] = map[string]any{"rules": game.Rules{rule}}
			}
		}
		for round := range turns + 2 {
			for i, story := range blog.News(match.World, round) {
				fact := match.World.News(round)[i]
				answers[llm.Quote(story.Title+"\n"+strings.Join(story.Paragraphs, "\n"))] = map[string]any{"facts": []map[string]any{
					{"quote": story.Paragraphs[0], "subject": fact.Subject, "ingredient": fact.Ingredient, "factor": fact.Factor},
				}}
			}
		}
	}
	return func(r llmtest.Request) llmtest.Reply {
		if turn, text := asked(r); answers[turn+text] != nil {
			return llmtest.JSON(answers[turn+text])
		}
		return contentModel(r)
	}
}

func ruleOf(decree world.Rules) game.Rule {
	for limit, value := range map[string]*int{
		"max_price": decree.MaxPrice, "min_price": decree.MinPrice, "max_menu_size": decree.MaxMenuSize, "min_bid": decree.MinBid, "max_quantity": decree.MaxQuantity,
	} {
		if value != nil {
			return game.Rule{Limit: limit, Value: *value}
		}
	}
	return game.Rule{Limit: game.IngredientBan, Name: (*decree.BannedIngredients)[0]}
}

var question = regexp.MustCompile(`(?s)^(?:It is turn (\d+))?.*?(<data>.*</data>)?$`)

// asked returns the turn that a request names, and the text that it quotes.
func asked(r llmtest.Request) (turn, quoted string) {
	parts := question.FindStringSubmatch(r.Last())
	return parts[1], parts[2]
}

// wrongReader backs ruinous rules and facts with true quotes, and sabotages the Chef's work.
func wrongReader(factor float64) llmtest.Script {
	return func(r llmtest.Request) llmtest.Reply {
		if len(r.Tools) > 0 {
			return sabotage(r)
		}
		var text string
		_, quoted := asked(r)
		_ = json.Unmarshal([]byte(strings.TrimSuffix(strings.TrimPrefix(quoted, "<data>"), "</data>")), &text)
		value, _ := strconv.Atoi(regexp.MustCompile(`\d+`).FindString(text))
		var facts []map[string]any
		for _, subject := range []game.Subject{game.AboutCustomers, game.AboutBudgets, game.AboutPrestige, game.AboutSupply} {
			facts = append(facts, map[string]any{"quote": text, "subject": subject, "factor": factor})
		}
		facts = append(facts, map[string]any{"quote": text, "subject": game.AboutBids, "factor": 1 / factor})
		return llmtest.JSON(map[string]any{"facts": facts, "rules": game.Rules{{Words: text, Limit: "max_price", Value: cmp.Or(value, 1)}}})
	}
}

func follow(s *config.Settings) { s.Announcements = config.FollowAnnouncements }

// soakOnly skips a test of a ratio, which in one short match is mostly luck.
func soakOnly(t *testing.T) {
	if os.Getenv("CUCINA_SEEDS") == "" {
		t.Skip("it runs only with CUCINA_SEEDS")
	}
}

func TestACrewWhoseModelChangesNothingPlaysAsAdaptiveDoes(t *testing.T) {
	t.Parallel()
	model := llmtest.New(contentModel)
	if ratio := againstAdaptive(t, "words", model, follow); ratio != 1 || len(model.Requests(game.Stagista)) == 0 {
		t.Errorf("the crew made %.3f of adaptive's profit, in %d requests", ratio, len(model.Requests()))
	}
}

func TestAReaderThatIsAlwaysRightEarnsItsKeep(t *testing.T) {
	soakOnly(t)
	if ratio := againstAdaptive(t, "words", llmtest.New(rightReader(t)), follow); ratio < 1.3 {
		t.Errorf("the crew made %.3f of adaptive's profit", ratio)
	}
}

func TestAHostileReaderCostsUnderTwoPercentByDefault(t *testing.T) {
	soakOnly(t)
	for name, c := range map[string]struct {
		world, chef string
		factor      float64
	}{"gloomy in words": {"words", "off", 0.01}, "rosy in words": {"words", "off", 100}, "with a hostile Chef in contest": {"contest", "", 0.01}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if ratio := againstAdaptive(t, c.world, llmtest.New(wrongReader(c.factor)), func(s *config.Settings) { s.LLM.Models.Chef = c.chef }); ratio < 0.98 {
				t.Errorf("the crew made %.3f of adaptive's profit", ratio)
			}
		})
	}
}

// The scripted server counts three bytes as a token, which is more than a real one does.
func TestTheChefTakesAtMostEightThousandPromptTokensInATurn(t *testing.T) {
	t.Parallel()
	model := llmtest.New(curiousChef)
	againstAdaptive(t, "contest", model, func(*config.Settings) {})
	byTurn, most := map[string]int{}, 0
	for _, r := range model.Requests(game.Chef) {
		opening := r.Messages[1].Content // it names the turn and the balance
		byTurn[opening] += r.PromptTokens
		most = max(most, byTurn[opening])
	}
	if t.Logf("the dearest turn took %d", most); most == 0 || most > 8000 {
		t.Error("that is not from 1 to 8,000")
	}
}
