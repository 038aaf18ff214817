package config

import (
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// The settings whose values are checked against what this package does not know.
const (
	BannedDishes      = "BANNED_DISHES"
	BannedIngredients = "BANNED_INGREDIENTS"
	strategySetting   = "STRATEGY"
)

// table lists every setting, in the order of the manual.
var table = []setting{
	define("GAME_BASE_URL", func(s *Settings) *string { return &s.Game.BaseURL }, parseWebURL).alias(genericName).private(),
	define("TEAM_ID", func(s *Settings) *int { return &s.Game.TeamID }, parseInt(1, 1<<31-1)).private(),
	define("TEAM_API_KEY", func(s *Settings) *Secret { return &s.Game.APIKey }, parseKey).private(),
	define("GAME_RATE_LIMIT", func(s *Settings) *float64 { return &s.Game.RateLimit }, parseNumber(0, 1e6)),
	define("GAME_SPEED", func(s *Settings) *float64 { return &s.Game.Speed }, parseNumber(0.01, 1e5)),

	define("PAUSED", func(s *Settings) *bool { return &s.Paused }, parseSwitch).
		steered("Close the door, serve those who wait, and bid and trade no more"),
	define("MIN_PRICE", func(s *Settings) *int { return &s.Bounds.MinPrice }, parseBound(game.MaxPrice)).orElse(none).
		steered("The least that a dish may cost"),
	define("MAX_PRICE", func(s *Settings) *int { return &s.Bounds.MaxPrice }, parseBound(maxBound)).orElse(none).
		steered("The most that a dish may cost"),
	define("MAX_MENU_SIZE", func(s *Settings) *int { return &s.Bounds.MaxMenuSize }, parseBound(maxBound)).orElse(none).
		steered("The most dishes on the menu"),
	define("MIN_BID", func(s *Settings) *int { return &s.Bounds.MinBid }, parseBound(maxBound)).orElse(none).
		steered("The least that we bid for a unit"),
	define("MAX_BID", func(s *Settings) *int { return &s.Bounds.MaxBid }, parseBound(maxBound)).orElse(none).
		steered("The most that we bid for a unit"),
	define(BannedDishes, func(s *Settings) *[]string { return &s.Bounds.BannedDishes }, parseNames).orElse(none).
		steered("Dishes to keep off the menu, separated by ;"),
	define(BannedIngredients, func(s *Settings) *[]string { return &s.Bounds.BannedIngredients }, parseNames).orElse(none).
		steered("Ingredients neither to buy nor to cook with, separated by ;"),

	define(strategySetting, func(s *Settings) *string { return &s.Strategy }, parseText).
		steered("The policy that plans each turn"),
	define("CHEF_AUTHORITY", func(s *Settings) *bool { return &s.ChefDecides }, parseAuthority).shownAs(showAuthority).
		steered("edit: the model adjusts the plan; decide: it writes the menu"),
	define("WARM_START_MATCH", func(s *Settings) *string { return &s.WarmStart }, parseText),
	define("MAX_AUCTION_SHARE", func(s *Settings) *float64 { return &s.Limits.AuctionShare }, parseShare).
		steered("The cap on an auction's bids, as a share of the balance"),
	define("MAX_MARKET_SHARE", func(s *Settings) *float64 { return &s.Limits.MarketShare }, parseShare).
		steered("The cap on a turn's trades, as a share of the balance"),
	define("MAX_EDIT_SPEND", func(s *Settings) *float64 { return &s.Limits.EditSpend }, parseShare).
		steered("How far the model may move the plan's spend, as a share"),
	define("MAX_EDIT_PRICE", func(s *Settings) *float64 { return &s.Limits.EditPrice }, parseShare).
		steered("How far the model may move a dish's price, as a share"),
	define("MAX_EDIT_LOSS", func(s *Settings) *float64 { return &s.Limits.EditLoss }, parseShare).
		steered("The share of expected profit that the model's edits may give up"),

	define("ENABLE_MARKET_BUYING", func(s *Settings) *bool { return &s.Flags.MarketBuying }, parseSwitch).
		steered("Buy missing ingredients on the market"),
	define("ENABLE_MARKET_SELLING", func(s *Settings) *bool { return &s.Flags.MarketSelling }, parseSwitch).
		steered("Offer surplus on the market"),
	define("ENABLE_SCALPING", func(s *Settings) *bool { return &s.Flags.Scalping }, parseSwitch).
		steered("Buy cheap lots to sell again"),
	define("ENABLE_PROACTIVE_OUTREACH", func(s *Settings) *bool { return &s.Flags.ProactiveOutreach }, parseSwitch).
		steered("Write to rivals who could cook with our surplus"),
	define("ENABLE_EMERGENCY_BUY", func(s *Settings) *bool { return &s.Flags.EmergencyBuy }, parseSwitch).
		steered("Buy what a waiting order lacks"),
	define("REQUIRE_APPROVAL", func(s *Settings) *bool { return &s.Approvals }, parseSwitch).
		steered("Trades and messages wait for Confirm"),
	define("ANNOUNCEMENTS", func(s *Settings) *Announcements { return &s.Announcements }, parseAnnouncements).
		steered("What to do with the organisers' rules: propose, follow or show"),

	define("LLM_MODE", func(s *Settings) *string { return &s.LLM.Mode }, parseMode).
		steered("Whether to use the model: live, off or auto"),
	define("LLM_BASE_URL", func(s *Settings) *string { return &s.LLM.BaseURL }, parseModelURL).alias("REGOLO_BASE_URL").private(),
	define("LLM_API_KEY", func(s *Settings) *Secret { return &s.LLM.APIKey }, parseKey).alias(regoloKey).private(),
	define("LLM_MODEL", func(s *Settings) *string { return &s.LLM.Model }, parseText).alias("REGOLO_MODEL").
		steered("The model's name on its server"),
	agentModel("CHEF", func(s *Settings) *string { return &s.LLM.Models.Chef }),
	agentModel("MAITRE", func(s *Settings) *string { return &s.LLM.Models.Maitre }),
	agentModel("PR", func(s *Settings) *string { return &s.LLM.Models.PR }),
	agentModel("MAGAZZINI", func(s *Settings) *string { return &s.LLM.Models.Magazzini }),
	agentModel("EVALUATOR", func(s *Settings) *string { return &s.LLM.Models.Evaluator }),
	agentModel("STAGISTA", func(s *Settings) *string { return &s.LLM.Models.Stagista }),
	agentModel("CHAT", func(s *Settings) *string { return &s.LLM.Models.Chat }),
	define("LLM_TIMEOUT", func(s *Settings) *time.Duration { return &s.LLM.Timeout }, parseDuration(time.Millisecond)).
		steered("How long one answer may take, such as 30s"),
	define("LLM_CONCURRENCY", func(s *Settings) *int { return &s.LLM.Concurrency }, parseInt(1, 256)).
		steered("How many requests the model gets at once"),
	define("LLM_TURN_TOKENS", func(s *Settings) *int { return &s.LLM.TurnTokens }, parseInt(1, 1<<31-1)).
		steered("The token budget of one turn"),
	define("LLM_MATCH_TOKENS", func(s *Settings) *int { return &s.LLM.MatchTokens }, parseBound(1<<31-1)).orElse(none).
		steered("The token budget of one match"),
	define("LLM_INPUT_PRICE", func(s *Settings) *float64 { return &s.LLM.InputPrice }, parseNumber(0, 1e6)).orElse(none).
		steered("What a million tokens of prompt cost"),
	define("LLM_OUTPUT_PRICE", func(s *Settings) *float64 { return &s.LLM.OutputPrice }, parseNumber(0, 1e6)).orElse(none).
		steered("What a million tokens of reply cost"),
	define("LLM_MAX_TOKENS", func(s *Settings) *int { return &s.LLM.MaxTokens }, parseInt(1, 1<<20)).
		steered("The most tokens in one reply, reasoning included"),
	define("LLM_REASONING_EFFORT", func(s *Settings) *string { return &s.LLM.ReasoningEffort }, parseEffort).orElse(auto).
		steered("none, minimal, low, medium or high; auto is low for gpt-oss, and otherwise left to the server"),
	define("LLM_TEMPERATURE", func(s *Settings) **float64 { return &s.LLM.Temperature }, parseTemperature).orElse(auto).
		steered("From 0 to 2; auto is 1 for gpt-oss, and otherwise left to the server"),
	define("SOULS_DIR", func(s *Settings) *string { return &s.LLM.SoulsDir }, ReadPath).live(),

	define("BLOG_URL", func(s *Settings) *string { return &s.BlogURL }, parseWebURL).private(),
	define("INTEL_INTERVAL", func(s *Settings) *time.Duration { return &s.IntelInterval }, parseDuration(10*time.Millisecond)),
	define("DATABASE_URL", func(s *Settings) *Secret { return &s.DatabaseURL }, parseDatabaseURL).private(),
	define("DATA_DIR", func(s *Settings) *string { return &s.DataDir }, ReadPath),

	define("HTTP_ADDR", func(s *Settings) *string { return &s.HTTPAddr }, parseListenAddress),
	define("HTTP_TOKEN", func(s *Settings) *Secret { return &s.HTTPToken }, parseKey).private(),
	define("NOTIFY_URL", func(s *Settings) *Secret { return &s.NotifyURL }, parseWebhook).orElse(none).private(),
	define("LOG_LEVEL", func(s *Settings) *string { return &s.LogLevel }, parseLevel).
		steered("debug, info, warn or error"),
	define("LOG_ORDERS", func(s *Settings) *bool { return &s.LogOrders }, parseSwitch).
		steered("Log a line for each order"),
	define("LOG_FORMAT", func(s *Settings) *string { return &s.LogFormat }, parseFormat),
	define("SHUTDOWN_GRACE", func(s *Settings) *time.Duration { return &s.ShutdownGrace }, parseDuration(0)).
		steered("How long a stop may wait for dishes that are cooking"),
}

func agentModel(agent string, field func(*Settings) *string) setting {
	return define("LLM_MODEL_"+agent, field, parseAgentModel).orElse("default").
		steered("This agent's own model, off for none, or default for LLM_MODEL")
}

// lookup finds a setting by its name or an alias.
func lookup(name string) (setting, bool) {
	i := slices.IndexFunc(table, func(d setting) bool { return slices.Contains(d.names, name) })
	if i < 0 {
		return setting{}, false
	}
	return table[i], true
}

// Names lists every setting's name and aliases.
func Names() []string {
	var names []string
	for _, d := range table {
		names = append(names, d.names...)
	}
	return names
}

// FlagName is the command-line flag that stands for a setting.
func FlagName(setting string) string {
	return strings.ToLower(strings.ReplaceAll(setting, "_", "-"))
}
