package game

// FactKind is one of the six kinds of fact that news is read into.
type FactKind string

// The kinds of fact.
const (
	MarketTrend   FactKind = "market_trend"
	PricingSignal FactKind = "pricing_signal"
	DemandShift   FactKind = "demand_shift"
	NewsEvent     FactKind = "event"
	StrategyHint  FactKind = "strategy_hint"
	Regulation    FactKind = "regulation"
)

// Subject is the quantity that a fact says will move.
type Subject string

// The subjects of a fact.
const (
	AboutNothing   Subject = "none"
	AboutCustomers Subject = "customers" // how many come
	AboutBudgets   Subject = "budgets"   // what they will pay
	AboutPrestige  Subject = "prestige"  // how much they care for it
	AboutSupply    Subject = "supply"    // how much the auction has to sell
	AboutBids      Subject = "bids"      // what it takes to win a unit
)

// Fact is a claim of the blog, which may be false. It holds no free text, so
// it is safe to show to a model that has tools.
type Fact struct {
	Turn       int      `json:"turn"` // when it was read
	Kind       FactKind `json:"kind"`
	Subject    Subject  `json:"subject"`
	Ingredient string   `json:"ingredient,omitempty"` // a catalogue name; empty for all
	Factor     float64  `json:"factor"`               // from 0.1 to 10; 1 is no change
	Confidence float64  `json:"confidence"`           // from 0 to 1
}

// Archetype is one of the four kinds of customer. The zero value is unknown.
type Archetype string

// The archetypes.
const (
	Explorer   Archetype = "Esploratore Galattico"
	Astrobaron Archetype = "Astrobarone"
	Sage       Archetype = "Saggio del Cosmo"
	Family     Archetype = "Famiglia Orbitale"
)

// Level is how strong a customer's trait is. The zero value is unknown.
type Level string

// The levels.
const (
	Low    Level = "low"
	Medium Level = "medium"
	High   Level = "high"
)

// Profile is what a customer's biography says of them. Like Fact, it holds
// no free text.
type Profile struct {
	Archetype          Archetype `json:"archetype"`
	SpeedPreference    Level     `json:"speed_preference"`
	PriceSensitivity   Level     `json:"price_sensitivity"`
	QualityExpectation Level     `json:"quality_expectation"`
	RarityPreference   Level     `json:"rarity_preference"`
	CulturalDepth      Level     `json:"cultural_depth"`
}
