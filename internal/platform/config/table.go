package config

import (
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// The settings whose values are checked against what this package does not know.
const (
	BannedDishes      = "BANNED_DISHES"
	BannedIngredients = "BANNED_INGREDIENTS"
	strategySetting   = "STRATEGY"
)

// defaults is the table over the default settings. It must not be assigned to.
var defaults = new(Defaults()).table()

// table ties every setting to its field in s, in the order in which they are listed to people.
func (s *Settings) table() []setting {
	return []setting{
		define("GAME_BASE_URL", &s.Game.BaseURL, parseWebURL).alias(genericName).private(),
		define("TEAM_ID", &s.Game.TeamID, parseInt(1, 1<<31-1)).private(),
		define("TEAM_API_KEY", &s.Game.APIKey, parseKey).private(),
		define("GAME_RATE_LIMIT", &s.Game.RateLimit, parseNumber(0, 1e6)),
		define("GAME_SPEED", &s.Game.Speed, parseNumber(0.01, 1e5)),

		define("PAUSED", &s.Paused, parseSwitch).steered("Close the door, serve those who wait, and bid and trade no more"),
		define("MIN_PRICE", &s.Bounds.MinPrice, parseBound(game.MaxPrice)).orElse(none).steered("The least that a dish may cost"),
		define("MAX_PRICE", &s.Bounds.MaxPrice, parseBound(maxBound)).orElse(none).steered("The most that a dish may cost"),
		define("MAX_MENU_SIZE", &s.Bounds.MaxMenuSize, parseBound(maxBound)).orElse(none).steered("The most dishes on the menu"),
		define("MIN_BID", &s.Bounds.MinBid, parseBound(maxBound)).orElse(none).steered("The least that we bid for a unit"),
		define("MAX_BID", &s.Bounds.MaxBid, parseBound(maxBound)).orElse(none).steered("The most that we bid for a unit"),
		define(BannedDishes, &s.Bounds.BannedDishes, parseNames).orElse(none).steered("Dishes to keep off the menu, separated by ;"),
		define(BannedIngredients, &s.Bounds.BannedIngredients, parseNames).orElse(none).steered("Ingredients neither to buy nor to cook with, separated by ;"),

		define(strategySetting, &s.Strategy, parseText).steered("The policy that plans each turn"),
		define("CHEF_AUTHORITY", (*authority)(&s.ChefDecides), parseAuthority).steered("edit: the model adjusts the plan; decide: it writes the menu"),
		define("WARM_START_MATCH", &s.WarmStart, parseText),
		define("MAX_AUCTION_SHARE", &s.Limits.AuctionShare, parseShare).steered("The cap on an auction's bids, as a share of the balance"),
		define("MAX_MARKET_SHARE", &s.Limits.MarketShare, parseShare).steered("The cap on a turn's trades, as a share of the balance"),
		define("MAX_EDIT_SPEND", &s.Limits.EditSpend, parseShare).steered("How far the model may move the plan's spend, as a share"),
		define("MAX_EDIT_PRICE", &s.Limits.EditPrice, parseShare).steered("How far the model may move a dish's price, as a share"),
		define("MAX_EDIT_LOSS", &s.Limits.EditLoss, parseShare).steered("The share of expected profit that the model's edits may give up"),

		define("ENABLE_MARKET_BUYING", &s.Flags.MarketBuying, parseSwitch).steered("Buy missing ingredients on the market"),
		define("ENABLE_MARKET_SELLING", &s.Flags.MarketSelling, parseSwitch).steered("Offer surplus on the market"),
		define("ENABLE_SCALPING", &s.Flags.Scalping, parseSwitch).steered("Buy cheap lots to sell again"),
		define("ENABLE_PROACTIVE_OUTREACH", &s.Flags.ProactiveOutreach, parseSwitch).steered("Write to rivals who could cook with our surplus"),
		define("ENABLE_EMERGENCY_BUY", &s.Flags.EmergencyBuy, parseSwitch).steered("Buy what a waiting order lacks"),
		define("REQUIRE_APPROVAL", &s.Approvals, parseSwitch).steered("Trades and messages wait for Confirm"),
		define("ANNOUNCEMENTS", &s.Announcements, ParseChoice(ProposeAnnouncements, FollowAnnouncements, ShowAnnouncements)).steered("What to do with the organisers' rules: propose, follow or show"),

		define("LLM_MODE", &s.LLM.Mode, parseMode).steered("Whether to use the model: live, off or auto"),
		define("LLM_BASE_URL", &s.LLM.BaseURL, parseModelURL).alias("REGOLO_BASE_URL").private(),
		define("LLM_API_KEY", &s.LLM.APIKey, parseKey).alias(regoloKey).private(),
		define("LLM_MODEL", &s.LLM.Model, parseText).alias("REGOLO_MODEL").steered("The model's name on its server"),
		agentModel("CHEF", &s.LLM.Models.Chef),
		agentModel("MAITRE", &s.LLM.Models.Maitre),
		agentModel("PR", &s.LLM.Models.PR),
		agentModel("MAGAZZINI", &s.LLM.Models.Magazzini),
		agentModel("EVALUATOR", &s.LLM.Models.Evaluator),
		agentModel("STAGISTA", &s.LLM.Models.Stagista),
		agentModel("CHAT", &s.LLM.Models.Chat),
		define("LLM_TIMEOUT", &s.LLM.Timeout, parseDuration(time.Millisecond)).steered("How long one answer may take, such as 30s"),
		define("LLM_CONCURRENCY", &s.LLM.Concurrency, parseInt(1, 256)).steered("How many requests the model gets at once"),
		define("LLM_TURN_TOKENS", &s.LLM.TurnTokens, parseInt(1, 1<<31-1)).steered("The token budget of one turn"),
		define("LLM_MATCH_TOKENS", &s.LLM.MatchTokens, parseBound(1<<31-1)).orElse(none).steered("The token budget of one match"),
		define("LLM_INPUT_PRICE", &s.LLM.InputPrice, parseNumber(0, 1e6)).orElse(none).steered("What a million tokens of prompt cost"),
		define("LLM_OUTPUT_PRICE", &s.LLM.OutputPrice, parseNumber(0, 1e6)).orElse(none).steered("What a million tokens of reply cost"),
		define("LLM_MAX_TOKENS", &s.LLM.MaxTokens, parseInt(1, 1<<20)).steered("The most tokens in one reply, reasoning included"),
		define("LLM_REASONING_EFFORT", &s.LLM.ReasoningEffort, ParseChoice(auto, "none", "minimal", "low", "medium", "high")).orElse(auto).steered("none, minimal, low, medium or high; auto is low for gpt-oss, and otherwise left to the server"),
		define("LLM_TEMPERATURE", &s.LLM.Temperature, parseTemperature).orElse(auto).steered("From 0 to 2; auto is 1 for gpt-oss, and otherwise left to the server"),
		definePath("SOULS_DIR", &s.LLM.SoulsDir).live(),

		define("BLOG_URL", &s.BlogURL, parseWebURL).private(),
		define("INTEL_INTERVAL", &s.IntelInterval, parseDuration(10*time.Millisecond)),
		define("DATABASE_URL", &s.DatabaseURL, parseDatabaseURL).private(),
		definePath("DATA_DIR", &s.DataDir),

		define("HTTP_ADDR", &s.HTTPAddr, parseListenAddress),
		define("HTTP_TOKEN", &s.HTTPToken, parseKey).private(),
		define("NOTIFY_URL", &s.NotifyURL, parseWebhook).orElse(none).private(),
		define("LOG_LEVEL", &s.LogLevel, parseLevel).steered("debug, info, warn or error"),
		define("LOG_ORDERS", &s.LogOrders, parseSwitch).steered("Log a line for each order"),
		define("LOG_FORMAT", &s.LogFormat, parseFormat),
		define("SHUTDOWN_GRACE", &s.ShutdownGrace, parseDuration(0)).steered("How long a stop may wait for dishes that are cooking"),
	}
}

func agentModel(agent string, field *string) setting {
	return define("LLM_MODEL_"+agent, field, parseAgentModel).orElse("default").steered("This agent's own model, off for none, or default for LLM_MODEL")
}
