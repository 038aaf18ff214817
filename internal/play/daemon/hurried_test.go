package daemon_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/testkit/rig"
)

// These servers differ in ways that the arena's own faults cannot, so the daemon
// meets rules and forms that none of its types was written for.

// inThisRun is every case in `make soak`, and otherwise those named.
func inThisRun[Case any](cases map[string]Case, quick ...string) map[string]Case {
	if os.Getenv("CUCINA_SEEDS") != "" {
		return cases
	}
	few := map[string]Case{}
	for _, name := range quick {
		c, known := cases[name]
		if !known {
			panic("no case is named " + name)
		}
		few[name] = c
	}
	return few
}

// toolCall is what a house rule sees of a call that is in its right phase.
type toolCall struct {
	Bids  []game.Bid `json:"bids"`
	Items game.Menu  `json:"items"`
	Dish  string     `json:"dish_name"`

	tool     game.Tool
	phase    game.Phase
	inPhase  time.Duration
	earlier  []time.Time // when the tool's calls of this turn were let through
	prestige func(dish string) int
}

func (c toolCall) anyBid(is func(game.Bid) bool) bool       { return slices.ContainsFunc(c.Bids, is) }
func (c toolCall) anyDish(is func(game.MenuItem) bool) bool { return slices.ContainsFunc(c.Items, is) }

// houseRule refuses the calls that break it, in the same words each time.
type houseRule struct {
	refusal string
	breaks  func(toolCall) bool
}

func (rule houseRule) impose(config *rig.Config) {
	var (
		mu      sync.Mutex
		phase   game.Phase
		since   time.Time
		earlier map[game.Tool][]time.Time
	)
	config.Arena.OnPhase = func(_ int, now game.Phase) {
		mu.Lock()
		defer mu.Unlock()
		if phase, since = now, time.Now(); now == game.Speaking {
			earlier = map[game.Tool][]time.Time{}
		}
	}
	catalogue := game.NewCatalogue(config.Arena.Recipes)
	prestige := func(dish string) int { recipe, _ := catalogue.Recipe(dish); return recipe.Prestige }
	config.Wrap = quirk(func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		var request struct {
			ID     json.RawMessage
			Params struct {
				Name      game.Tool
				Arguments toolCall
			}
		}
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		mu.Lock()
		defer mu.Unlock()
		if json.Unmarshal(body, &request) != nil || earlier == nil || phase == game.Stopped {
			return false
		}
		call := request.Params.Arguments
		call.tool, call.phase, call.inPhase, call.prestige = request.Params.Name, phase, time.Since(since), prestige
		if call.tool == game.ToolClosedBid && phase != game.ClosedBid {
			return false
		}
		if call.earlier = earlier[call.tool]; !rule.breaks(call) {
			earlier[call.tool] = append(call.earlier, time.Now())
			return false
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":{"isError":true,"content":[{"type":"text","text":%q}]}}`, request.ID, rule.refusal)
		return true
	}).wrap
}

func lowBid(c toolCall) bool { return c.anyBid(func(b game.Bid) bool { return b.Price < 5 }) }

var houseRules = map[string]houseRule{
	"a limit that speaks of the phase": {"Bids in this phase start at 5", lowBid},
	"a limit in German words":          {"Mindestgebot ist fünf", lowBid},
	"a total of units":                 {"At most 40 units per auction", func(c toolCall) bool { return game.BidStock(c.Bids).Units() > 40 }},
	"a total of units, unexplained":    {"ERR", func(c toolCall) bool { return game.BidStock(c.Bids).Units() > 40 }},
	"a least quantity":                 {"Quantité minimale : 10", func(c toolCall) bool { return c.anyBid(func(b game.Bid) bool { return b.Quantity < 10 }) }},
	"a least quantity, unexplained":    {"No", func(c toolCall) bool { return c.anyBid(func(b game.Bid) bool { return b.Quantity < 10 }) }},
	"a least total":                    {"The auction takes no order under 250", func(c toolCall) bool { return c.Bids != nil && game.BidCost(c.Bids) < 250 }},
	"a cap on each row":                {"Row too large", func(c toolCall) bool { return c.anyBid(func(b game.Bid) bool { return b.Price*b.Quantity > 6 }) }},
	"bids in steps":                    {"Bids go in steps of 5", func(c toolCall) bool { return c.anyBid(func(b game.Bid) bool { return b.Price%5 != 0 }) }},
	"lots of five":                     {"Sold in lots of 5", func(c toolCall) bool { return c.anyBid(func(b game.Bid) bool { return b.Quantity%5 != 0 }) }},
	"one dear ingredient": {"Bid too low", func(c toolCall) bool {
		return c.anyBid(func(b game.Bid) bool { return len(b.Ingredient)%4 == 0 && b.Price < 6 })
	}},
	"one bid a turn":                {"You have already bid", func(c toolCall) bool { return c.Bids != nil && len(c.earlier) > 0 }},
	"one bid a turn, of at least 5": {"Minimum bid is 5, once a turn", func(c toolCall) bool { return c.Bids != nil && len(c.earlier) > 0 || lowBid(c) }},
	"a pause between calls, and a least bid": {"Rejected", func(c toolCall) bool {
		return lowBid(c) || c.Bids != nil && len(c.earlier) > 0 && time.Since(c.earlier[len(c.earlier)-1]) < time.Second
	}},
	"an auction that is down for 40 s": {"Service unavailable (code 17)", func(c toolCall) bool { return c.Bids != nil && c.inPhase < 40*time.Second }},

	"prices in steps": {"El precio debe ser múltiplo de 50", func(c toolCall) bool { return c.anyDish(func(d game.MenuItem) bool { return d.Price%50 != 0 }) }},
	"a price by prestige": {"Too dear for this dish", func(c toolCall) bool {
		return c.anyDish(func(d game.MenuItem) bool { return d.Price > 3*c.prestige(d.Name) })
	}},
	"a total of prices": {"Menu total over 1,500", func(c toolCall) bool {
		total := 0
		for _, item := range c.Items {
			total += item.Price
		}
		return total > 1500
	}},
	"a menu of three to six": {"Invalid menu", func(c toolCall) bool { return c.Items != nil && (len(c.Items) < 3 || len(c.Items) > 6) }},
	"three dishes or more, under 200": {"Invalid menu", func(c toolCall) bool {
		return c.Items != nil && len(c.Items) < 3 || c.anyDish(func(d game.MenuItem) bool { return d.Price > 200 })
	}},
	"a menu of one":          {"菜单无效", func(c toolCall) bool { return len(c.Items) > 1 }},
	"long names":             {"value too long for type character varying(32)", func(c toolCall) bool { return c.anyDish(func(d game.MenuItem) bool { return len(d.Name) > 32 }) }},
	"only the best dishes":   {"Not worthy", func(c toolCall) bool { return c.anyDish(func(d game.MenuItem) bool { return c.prestige(d.Name) < 70 }) }},
	"one menu a turn":        {"Menu already saved", func(c toolCall) bool { return c.Items != nil && len(c.earlier) > 0 }},
	"a menu only with stock": {"You lack the ingredients", func(c toolCall) bool { return c.Items != nil && c.phase != game.Waiting }},
	"a door only in waiting": {"Cannot open/close restaurant in this phase", func(c toolCall) bool { return c.tool == game.ToolSetOpen && c.phase.Before(game.Waiting) }},
	"a door that opens once": {"Restaurant is already open", func(c toolCall) bool {
		return c.tool == game.ToolSetOpen && c.phase != game.Serving && len(c.earlier) > 0
	}},

	"a dish a second": {"Slow down", func(c toolCall) bool {
		return c.Dish != "" && len(c.earlier) > 0 && time.Since(c.earlier[len(c.earlier)-1]) < time.Second
	}},
	"a kitchen that lights late": {"Cannot prepare dishes outside of serving phase", func(c toolCall) bool { return c.Dish != "" && c.inPhase < 8*time.Second }},
}

func TestAServerWithRulesOfItsOwnIsPlayed(t *testing.T) {
	t.Parallel()
	for name, rule := range inThisRun(houseRules, "a limit that speaks of the phase", "a least quantity, unexplained", "a menu of three to six") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := busyGame(2)
			config.Arena.Customers = 12
			rule.impose(&config)
			rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
				for _, turn := range r.Play() {
					wantFlawless(t, turn)
				}
				checkSafety(t, r)
			})
		})
	}
}

// rewriting edits all that the server writes.
type rewriting struct {
	http.ResponseWriter
	edit func(string) string
}

func (r rewriting) Unwrap() http.ResponseWriter { return r.ResponseWriter }
func (r rewriting) Write(p []byte) (int, error) {
	_, err := io.WriteString(r.ResponseWriter, r.edit(string(p)))
	return len(p), err
}

func rewritten(edit func(string) string) func(http.Handler) http.Handler {
	return func(arena http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { arena.ServeHTTP(rewriting{w, edit}, r) })
	}
}

func replace(pattern, with string) func(string) string {
	re := regexp.MustCompile(pattern)
	return func(text string) string { return re.ReplaceAllString(text, with) }
}

// change edits what the pattern's group matches.
func change(pattern string, edit func(string) string) func(string) string {
	re := regexp.MustCompile(pattern)
	return func(text string) string {
		return re.ReplaceAllStringFunc(text, func(match string) string {
			at := re.FindStringSubmatchIndex(match)
			return match[:at[2]] + edit(match[at[2]:at[3]]) + match[at[3]:]
		})
	}
}

const phaseEvent = `\{"type":"game_phase_changed","data":\{"phase":"%s"\}\}\n`

// phasesNamed renames the four phases that are announced.
func phasesNamed(names ...string) func(string) string {
	var pairs []string
	for i, phase := range game.Phases[1:] {
		pairs = append(pairs, fmt.Sprintf(`"phase":%q`, phase), fmt.Sprintf(`"phase":%q`, names[i]))
	}
	return strings.NewReplacer(pairs...).Replace
}

var houseStyles = map[string]func(string) string{
	"a balance with a separator":   replace(`"balance":(\d+)(\d{3})`, `"balance":"$1,$2.00"`),
	"a balance with a unit":        replace(`"balance":(\d+)`, `"balance":"$1 credits"`),
	"a balance with a fraction":    replace(`"balance":(\d+)`, `"balance":$1.25`),
	"cooking time with a unit":     replace(`"preparationTimeMs":(\d+)`, `"preparationTimeMs":"${1}ms"`),
	"cooking time in seconds":      replace(`"preparationTimeMs":(\d+)(\d{3})`, `"preparationTime":$1.$2`),
	"a turn id in words":           replace(`"turn_id":(\d+)`, `"turn_id":"turn-$1"`),
	"stock in small letters":       change(`"inventory":(\{[^}]*\})`, strings.ToLower),
	"a ready dish in capitals":     change(`"dish":"([^"]*)"`, strings.ToUpper),
	"a menu with padded names":     replace(`\{"name":"([^"]*)","price"`, `{"name":"$1 ","price"`),
	"no menu in the restaurant":    replace(`"menu":\{"items":\[[^\]]*\]\}`, `"menu":null`),
	"no kitchen in the restaurant": replace(`"kitchen":\[[^\]]*\],`, ``),
	"a door that never shows open": replace(`"isOpen":true`, `"isOpen":null`),
	"pending meals":                replace(`"status":"waiting"`, `"status":"in_attesa"`),
	"meals with no status":         replace(`"status":"(waiting|served|cancelled)",`, ``),
	"meals that are all executed":  replace(`"executed":false`, `"executed":true`),
	"meals with no customer":       replace(`"customer":\{[^}]*\}`, `"customer":null`),
	"meals with no request":        replace(`"request":"[^"]*"`, `"request":null`),
	"meals with one id":            replace(`\{"id":\d+,"turnId":(\d+),"customerId"`, `{"id":0,"turnId":$1,"customerId"`),
	"a title in the order's event": replace(`"clientName":"`, `"clientName":"Sig. `),
	"orders with no name":          replace(`"clientName":"[^"]*"`, `"clientName":null`),
	"a sixth phase":                replace(fmt.Sprintf(phaseEvent, "closed_bid"), `{"type":"game_phase_changed","data":{"phase":"negotiation"}}`+"\n$0"),
	"a sixth phase in service":     replace(fmt.Sprintf(phaseEvent, "serving"), `$0{"type":"game_phase_changed","data":{"phase":"rush_hour"}}`+"\n"),
	"phases by number":             strings.NewReplacer(`"phase":"closed_bid"`, `"phase":1`, `"phase":"waiting"`, `"phase":2`, `"phase":"serving"`, `"phase":3`, `"phase":"stopped"`, `"phase":4`).Replace,
	"waiting again after serving":  replace(fmt.Sprintf(phaseEvent, "serving"), `$0{"type":"game_phase_changed","data":{"phase":"waiting"}}`+"\n"),
	"speaking before the start":    replace(`\{"type":"game_started"`, `{"type":"game_phase_changed","data":{"phase":"speaking"}}`+"\n$0"),
	"a start with every phase":     replace(fmt.Sprintf(phaseEvent, `\w+`), `{"type":"game_started","data":{}}`+"\n$0"),
	"no events but heartbeats":     replace(`\{"type":"(game_|client_|preparation_).*\n`, ``),
	"a wrong turn id":              replace(`"turn_id":40`, `"turn_id":41`),
	"another language throughout": strings.NewReplacer(
		`"phase":"closed_bid"`, `"phase":"asta"`, `"phase":"waiting"`, `"phase":"attesa"`, `"phase":"serving"`, `"phase":"sala"`, `"phase":"stopped"`, `"phase":"fine"`,
		"Cannot open restaurant during serving phase, you can only close it", "Non ora", "Cannot open/close restaurant in this phase", "Non ora",
		"Cannot place bid in this phase", "Non ora", `"client_spawned"`, `"cliente"`,
	).Replace,
	"phases of other names, and no start": func(text string) string {
		return replace(`\{"type":"game_started".*\n`, ``)(replace(`"phase":"(\w+)"`, `"phase":"x$1"`)(text))
	},
	"phases named one early":      phasesNamed("waiting", "serving", "stopped", "speaking"),
	"phases named one late":       phasesNamed("speaking", "closed_bid", "waiting", "serving"),
	"every turn called the first": replace(`"turn_id":\d+`, `"turn_id":1`),
	"an order in the auction, and a stop before the first": strings.NewReplacer(
		`"phase":"closed_bid"}}`, `"phase":"closed_bid"}}`+"\n"+`{"type":"client_spawned","data":{"clientName":"Test","orderText":"test"}}`,
		`"phase":"serving"}}`, `"phase":"serving"}}`+"\n"+`{"type":"game_phase_changed","data":{"phase":"stopped"}}`,
	).Replace,
	"no end of turn": replace(fmt.Sprintf(phaseEvent, "stopped"), ``),
}

func TestAServerWithFormsOfItsOwnIsPlayedInFull(t *testing.T) {
	t.Parallel()
	for name, style := range inThisRun(houseStyles, "a wrong turn id", "another language throughout", "phases named one early") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantPlayedInFullBehind(t, rewritten(style))
		})
	}
}

func wantPlayedInFullBehind(t *testing.T, wrap func(http.Handler) http.Handler) {
	config := busyGame(2)
	config.Arena.Customers, config.Wrap = 12, wrap
	rig.Simulate(t, config, func(t *testing.T, r *rig.Rig) {
		r.Start()
		time.Sleep(100 * time.Millisecond) // for the stream, if there is one
		for _, turn := range r.Play() {
			wantFlawless(t, turn)
		}
		if play := r.Board.View().Play; !play.OK {
			t.Errorf("play says: %s", play.Detail)
		}
	})
}
