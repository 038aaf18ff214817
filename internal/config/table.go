package config

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/brigata-di-cucina/cucina/strategy"
)

// table lists every setting, in the order of the manual.
var table = []setting{
	define("GAME_BASE_URL", func(s *Settings) *string { return &s.Game.BaseURL }, parseWebURL).alias("BASE_URL").unquoted(),
	define("TEAM_ID", func(s *Settings) *int { return &s.Game.TeamID }, parseInt(1, 1<<31-1)).unquoted(),
	define("TEAM_API_KEY", func(s *Settings) *Secret { return &s.Game.APIKey }, parseKey).unquoted(),
	define("GAME_RATE_LIMIT", func(s *Settings) *float64 { return &s.Game.RateLimit }, parseNumber(0, 1e6)),
	define("GAME_SPEED", func(s *Settings) *float64 { return &s.Game.Speed }, parseNumber(0.01, 1e5)),

	define("STRATEGY", func(s *Settings) *string { return &s.Strategy }, parseChoice(strategy.Names()...)).live(),
	define("WARM_START_MATCH", func(s *Settings) *string { return &s.WarmStart }, parseText),
	define("MAX_AUCTION_SHARE", func(s *Settings) *float64 { return &s.Limits.AuctionShare }, parseShare).live(),
	define("MAX_MARKET_SHARE", func(s *Settings) *float64 { return &s.Limits.MarketShare }, parseShare).live(),
	define("MAX_EDIT_SPEND", func(s *Settings) *float64 { return &s.Limits.EditSpend }, parseShare).live(),
	define("MAX_EDIT_PRICE", func(s *Settings) *float64 { return &s.Limits.EditPrice }, parseShare).live(),
	define("MAX_EDIT_LOSS", func(s *Settings) *float64 { return &s.Limits.EditLoss }, parseShare).live(),

	define("ENABLE_MARKET_BUYING", func(s *Settings) *bool { return &s.Flags.MarketBuying }, parseSwitch).live(),
	define("ENABLE_MARKET_SELLING", func(s *Settings) *bool { return &s.Flags.MarketSelling }, parseSwitch).live(),
	define("ENABLE_SCALPING", func(s *Settings) *bool { return &s.Flags.Scalping }, parseSwitch).live(),
	define("ENABLE_PROACTIVE_OUTREACH", func(s *Settings) *bool { return &s.Flags.ProactiveOutreach }, parseSwitch).live(),
	define("ENABLE_EMERGENCY_BUY", func(s *Settings) *bool { return &s.Flags.EmergencyBuy }, parseSwitch).live(),
	define("REQUIRE_APPROVAL", func(s *Settings) *bool { return &s.Approvals }, parseSwitch).live(),

	define("LLM_MODE", func(s *Settings) *string { return &s.LLM.Mode }, parseMode).live(),
	define("LLM_BASE_URL", func(s *Settings) *string { return &s.LLM.BaseURL }, parseModelURL).alias("REGOLO_BASE_URL").unquoted(),
	define("LLM_API_KEY", func(s *Settings) *Secret { return &s.LLM.APIKey }, parseKey).alias(regoloKey).unquoted(),
	define("LLM_MODEL", func(s *Settings) *string { return &s.LLM.Model }, parseText).alias("REGOLO_MODEL").live(),
	define("LLM_TIMEOUT", func(s *Settings) *time.Duration { return &s.LLM.Timeout }, parseDuration(time.Millisecond)).live(),
	define("LLM_CONCURRENCY", func(s *Settings) *int { return &s.LLM.Concurrency }, parseInt(1, 256)).live(),
	define("LLM_TURN_TOKENS", func(s *Settings) *int { return &s.LLM.TurnTokens }, parseInt(1, 1<<31-1)).live(),
	define("SOULS_DIR", func(s *Settings) *string { return &s.LLM.SoulsDir }, parsePath).live(),

	define("BLOG_URL", func(s *Settings) *string { return &s.BlogURL }, parseWebURL).unquoted(),
	define("INTEL_INTERVAL", func(s *Settings) *time.Duration { return &s.IntelInterval }, parseDuration(10*time.Millisecond)),
	define("DATABASE_URL", func(s *Settings) *Secret { return &s.DatabaseURL }, parseDatabaseURL).unquoted(),
	define("DATA_DIR", func(s *Settings) *string { return &s.DataDir }, parsePath),

	define("HTTP_ADDR", func(s *Settings) *string { return &s.HTTPAddr }, parseListenAddress),
	define("HTTP_TOKEN", func(s *Settings) *Secret { return &s.HTTPToken }, parseKey).unquoted(),
	define("LOG_LEVEL", func(s *Settings) *string { return &s.LogLevel }, parseLevel).live(),
	define("LOG_FORMAT", func(s *Settings) *string { return &s.LogFormat }, parseFormat),
	define("SHUTDOWN_GRACE", func(s *Settings) *time.Duration { return &s.ShutdownGrace }, parseDuration(0)).live(),
}

// setting ties a name to a field of Settings.
type setting struct {
	names     []string // its own name first, then its aliases
	reloads   bool     // takes effect without a restart
	sensitive bool     // a bad value may hold a secret, so errors do not quote it

	set  func(s *Settings, text string) error
	get  func(s *Settings) any
	copy func(to, from *Settings)
}

func define[T comparable](name string, field func(*Settings) *T, parse func(string) (T, error)) setting {
	return setting{
		names: []string{name},
		set: func(s *Settings, text string) error {
			value, err := parse(text)
			if err == nil {
				*field(s) = value
			}
			return err
		},
		get:  func(s *Settings) any { return *field(s) },
		copy: func(to, from *Settings) { *field(to) = *field(from) },
	}
}

func (d setting) alias(name string) setting { d.names = append(d.names, name); return d }
func (d setting) live() setting             { d.reloads = true; return d }
func (d setting) unquoted() setting         { d.sensitive = true; return d }

func (d setting) name() string { return d.names[0] }

// show writes a setting's value for people to read. Secrets come out as stars.
func (d setting) show(s *Settings) string {
	switch value := d.get(s); value {
	case true:
		return "on"
	case false:
		return "off"
	default:
		return fmt.Sprint(value)
	}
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
