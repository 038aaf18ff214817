// Package config reads the settings from flags, the environment and an env
// file, strictly, and swaps them while the daemon runs.
package config

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
)

// Settings is every setting, parsed and checked.
type Settings struct {
	Game   Game
	LLM    LLM
	Limits Limits
	Flags  Flags

	// Bounds is MIN_PRICE, MAX_PRICE, MAX_MENU_SIZE, MIN_BID, MAX_BID,
	// BANNED_DISHES and BANNED_INGREDIENTS.
	Bounds      game.Limits
	Paused      bool // PAUSED
	ChefDecides bool // CHEF_AUTHORITY is decide, not edit

	BlogURL       string        // BLOG_URL
	IntelInterval time.Duration // INTEL_INTERVAL
	DatabaseURL   Secret        // DATABASE_URL
	DataDir       string        // DATA_DIR
	Strategy      string        // STRATEGY
	WarmStart     string        // WARM_START_MATCH
	Approvals     bool          // REQUIRE_APPROVAL
	HTTPAddr      string        // HTTP_ADDR; empty when it is "off"
	HTTPToken     Secret        // HTTP_TOKEN
	LogLevel      string        // LOG_LEVEL
	LogOrders     bool          // LOG_ORDERS
	LogFormat     string        // LOG_FORMAT
	ShutdownGrace time.Duration // SHUTDOWN_GRACE
	Announcements Announcements // ANNOUNCEMENTS
	NotifyURL     Secret        // NOTIFY_URL

	// WriteToken is what a write over HTTP needs when there is no HTTP_TOKEN. It is
	// no setting: the daemon makes it.
	WriteToken Secret

	// Standard holds the proxy, certificate and OTEL_* variables, which
	// libraries read from the environment. See Export.
	Standard map[string]Secret
}

// Announcements says what becomes of the rules that the organisers announce.
type Announcements string

// The values of ANNOUNCEMENTS.
const (
	ProposeAnnouncements Announcements = "propose" // they wait for Confirm
	FollowAnnouncements  Announcements = "follow"  // they take hold by themselves
	ShowAnnouncements    Announcements = "show"    // they change nothing
)

// Game says where the game is and who we are in it.
type Game struct {
	BaseURL   string  // GAME_BASE_URL, with no trailing slash
	TeamID    int     // TEAM_ID
	APIKey    Secret  // TEAM_API_KEY
	RateLimit float64 // GAME_RATE_LIMIT, at speed 1
	Speed     float64 // GAME_SPEED: how many times faster than the real game
}

// ID names the game that these settings play.
func (g Game) ID() game.ID { return game.NewID(g.BaseURL, g.TeamID) }

// Tag names the game in the names of its files in the data folder.
func (g Game) Tag() string { return fmt.Sprintf("%d-%.4x", g.TeamID, sha256.Sum256([]byte(g.ID()))) }

// Scale shortens a span of the real game's time to this game's speed.
func (g Game) Scale(d time.Duration) time.Duration {
	return time.Duration(float64(d) / g.Speed)
}

// LLM says which model to use and how much of it.
type LLM struct {
	Mode        string        // LLM_MODE, as written
	Live        bool          // LLM_MODE, with auto resolved
	BaseURL     string        // LLM_BASE_URL
	APIKey      Secret        // LLM_API_KEY
	Model       string        // LLM_MODEL
	Timeout     time.Duration // LLM_TIMEOUT
	Concurrency int           // LLM_CONCURRENCY
	TurnTokens  int           // LLM_TURN_TOKENS
	SoulsDir    string        // SOULS_DIR

	ReasoningEffort string   // LLM_REASONING_EFFORT; empty is auto, which suits the model
	MaxTokens       int      // LLM_MAX_TOKENS, for one reply
	Temperature     *float64 // LLM_TEMPERATURE; nil is auto

	Models      Models  // see ModelFor
	MatchTokens int     // LLM_MATCH_TOKENS; 0 is no budget
	InputPrice  float64 // LLM_INPUT_PRICE, for a million tokens; 0 is no price
	OutputPrice float64 // LLM_OUTPUT_PRICE, likewise
}

// Models holds LLM_MODEL_CHEF and the rest. Each is a model's name, ModelOff,
// or empty for LLM_MODEL.
type Models struct {
	Chef, Maitre, PR, Magazzini, Evaluator, Stagista, Chat string
}

// ModelOff keeps one agent from the model.
const ModelOff = "off"

// ModelFor names an agent's model, and says whether the agent may use one at
// all, which LLM_MODE decides too. An agent outside the crew is the chat.
func (m LLM) ModelFor(agent game.Agent) (name string, on bool) {
	own := map[game.Agent]string{
		game.Chef: m.Models.Chef, game.Maitre: m.Models.Maitre, game.PR: m.Models.PR, game.Magazzini: m.Models.Magazzini,
		game.Evaluator: m.Models.Evaluator, game.Stagista: m.Models.Stagista,
	}[agent]
	if !slices.Contains(game.Crew, agent) {
		own = m.Models.Chat
	}
	if own == ModelOff {
		return "", false
	}
	return cmp.Or(own, m.Model), m.Live
}

// Limits bound what may be spent, and how far a model may move a plan. All are
// fractions.
type Limits struct {
	AuctionShare float64 // MAX_AUCTION_SHARE, of the balance
	MarketShare  float64 // MAX_MARKET_SHARE, of the balance, in one turn
	EditSpend    float64 // MAX_EDIT_SPEND, of the plan's spend
	EditPrice    float64 // MAX_EDIT_PRICE, of a dish's planned price
	EditLoss     float64 // MAX_EDIT_LOSS, of the plan's expected profit
}

// Flags are the owner's feature switches.
type Flags struct {
	MarketBuying      bool `json:"ENABLE_MARKET_BUYING"`
	MarketSelling     bool `json:"ENABLE_MARKET_SELLING"`
	Scalping          bool `json:"ENABLE_SCALPING"`
	ProactiveOutreach bool `json:"ENABLE_PROACTIVE_OUTREACH"`
	EmergencyBuy      bool `json:"ENABLE_EMERGENCY_BUY"`
}

// Defaults returns the settings that hold when none is given.
func Defaults() Settings {
	return Settings{
		Game:          Game{RateLimit: 4, Speed: 1},
		LLM:           LLM{Mode: "auto", Model: "gpt-oss-120b", Timeout: 30 * time.Second, Concurrency: 4, TurnTokens: 100_000, MaxTokens: 4096},
		Limits:        Limits{AuctionShare: 0.2, MarketShare: 0.1, EditSpend: 0.25, EditPrice: 0.2, EditLoss: 0.01},
		Flags:         Flags{MarketBuying: true},
		IntelInterval: 5 * time.Minute,
		Strategy:      "adaptive",
		Announcements: ProposeAnnouncements,
		HTTPAddr:      "127.0.0.1:8790",
		LogLevel:      "info",
		LogOrders:     true,
		LogFormat:     "auto",
		ShutdownGrace: 20 * time.Second,
	}
}

// Secret is text that prints and encodes as stars.
type Secret string

// Reveal returns the text, for the one place that must send it.
func (s Secret) Reveal() string { return string(s) }

func (s Secret) String() string {
	if s == "" {
		return ""
	}
	return "***"
}

// GoString keeps the text out of %#v.
func (s Secret) GoString() string { return s.String() }

// MarshalText keeps the text out of JSON.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Live holds the settings in force. Read it at each use, so that a reload
// takes effect.
type Live struct {
	current atomic.Pointer[version]
}

type version struct {
	settings Settings
	replaced chan struct{}
}

// NewLive starts with the given settings in force.
func NewLive(settings Settings) *Live {
	live := &Live{}
	live.Set(settings)
	return live
}

// Get returns the settings in force.
func (l *Live) Get() Settings { return l.current.Load().settings }

// Set puts new settings in force.
func (l *Live) Set(settings Settings) {
	if old := l.current.Swap(&version{settings, make(chan struct{})}); old != nil {
		close(old.replaced)
	}
}

// Changed returns a channel that is closed at the next Set.
func (l *Live) Changed() <-chan struct{} { return l.current.Load().replaced }
