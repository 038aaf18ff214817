package agents

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/agents/internal/announcements"
	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/guard/money"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
	"github.com/brigata-di-cucina/cucina/strategy/policy"
)

// patience replaces the deadlines of live play, since a match in memory waits for its player.
const patience = 30 * time.Minute

// PlayerOptions is what a Player needs. Cache and Transport may be nil.
type PlayerOptions struct {
	Settings  config.Settings
	Souls     *Souls
	Cache     *llm.Cache
	Transport http.RoundTripper
}

// Player is the tournament's `crew`: adaptive, with the daemon's own code for the
// Chef's model, the news and the announcements. It plays one match in memory, and
// does on one goroutine what the daemon's actors do.
type Player struct {
	ctx     context.Context
	kitchen *Kitchen
	reader  announcements.Reader

	posts    []post // not read yet
	facts    []game.Fact
	warnings []string
}

type post struct {
	turn    int
	article intel.Article
}

// NewPlayer returns a player whose requests end with ctx.
func NewPlayer(ctx context.Context, o PlayerOptions) *Player {
	o.Settings.Paused, o.Settings.LLM.Timeout = false, max(o.Settings.LLM.Timeout, patience)
	p, board, settings := &Player{ctx: ctx}, state.New(0), config.NewLive(o.Settings)
	board.Load(func(v *state.View) { v.Match, v.Operator.Bounds = "tournament", o.Settings.Bounds })
	p.kitchen = &Kitchen{
		Settings: settings, Board: board, Souls: o.Souls, Policies: policy.NewRunner(zap.NewNop()), Journal: p, Log: zap.NewNop(),
		Model: llm.New(llm.Options{Settings: settings, Transport: o.Transport, Cache: o.Cache, Journal: p, Moment: board.Moment}),
		Propose: func(game.Rules) {
			p.warn("Announced rules waited for a Confirm that nobody gives in a tournament. ANNOUNCEMENTS=follow has them take hold.")
		},
	}
	p.reader = p.kitchen.announcementReader(func(context.Context) error { return nil }) // each snapshot has the names
	return p
}

// Hear keeps an announcement for the next Bids to read.
func (p *Player) Hear(turn int, notice game.Notice) {
	if notice.IsAnnouncement() {
		p.reader.Hear(game.Announcement{Moment: game.Moment{Match: p.kitchen.Board.Moment().Match, Turn: turn}, Text: notice.Text})
	}
}

// Read keeps a news post for the next Bids to read.
func (p *Player) Read(turn int, title, text string) {
	p.posts = append(p.posts, post{turn, intel.Article{Kind: record.BlogNews, Title: title, Text: text}})
}

// Bids plays the speaking phase and the auction.
func (p *Player) Bids(s strategy.Snapshot) []game.Bid {
	board := p.kitchen.Board
	p.beginTurn(s)
	for errors.Is(p.reader.ReadUnread(p.ctx), llm.ErrBadReply) { // it gives up after a few tries
	}
	s.Facts, s.Limits = p.readNews(s), board.View().Limits
	s.Seed, s.MaxAuctionShare = uint64(s.Self), p.kitchen.Settings.Get().Limits.AuctionShare // as the Patron plans
	p.plan(s)
	p.review(game.Speaking)
	if s.Proposal = board.View().Proposal; s.Proposal != nil {
		p.plan(s)
	}
	board.Load(func(v *state.View) { v.Bids, v.EngineBids, v.Forecast = v.Plan.Bids(), v.Plan.Bids(), v.Plan.Forecast })
	p.review(game.ClosedBid)
	return board.View().Bids
}

// Menu plays the waiting phase.
func (p *Player) Menu(stock game.Stock) game.Menu {
	board := p.kitchen.Board
	view := board.View()
	view.Won = stock
	menu := view.Policy.Menu(stock)
	forecast := view.ForecastMenu(menu, stock)
	board.Load(func(v *state.View) {
		v.Me.Inventory, v.Won, v.Forecast = stock, stock, forecast
		v.Menu, v.RulesMenu, v.MenuFinal, v.NothingToCook = menu, menu, true, len(menu) == 0
	})
	p.review(game.Waiting)
	return board.View().Menu
}

// beginTurn puts on the board what the router, the reader and the Evaluator would.
func (p *Player) beginTurn(s strategy.Snapshot) {
	p.warnings = nil
	p.kitchen.Board.Load(func(v *state.View) {
		if len(s.History) > 0 && v.Opening != nil {
			last := s.History[len(s.History)-1]
			v.Restaurants, v.LastSummary = last.Restaurants, summarise(last, s.Self, *v.Opening)
		}
		v.Turn, v.Round, v.Phase = s.Turn, v.Round+1, game.Speaking
		v.Catalogue, v.SchemaLimits, v.Me = s.Catalogue, s.Limits, game.Restaurant{ID: s.Self, Balance: s.Balance}
	})
}

func summarise(turn strategy.TurnRecord, self, opening int) *game.Summary {
	summary := &game.Summary{Turn: turn.Turn, Orders: len(turn.Meals[self])}
	for _, meal := range turn.Meals[self] {
		if meal.Status == game.MealServed {
			summary.Served++
		}
	}
	if i := slices.IndexFunc(turn.Restaurants, func(r game.Restaurant) bool { return r.ID == self }); i >= 0 {
		summary.Profit = turn.Restaurants[i].Balance - opening
	}
	return summary
}

// readNews returns the facts to plan on. Most worlds hand every player the news
// ready read, and then there is nothing for a model to add.
func (p *Player) readNews(s strategy.Snapshot) []game.Fact {
	posts, stagista := p.posts, NewStagista(p.kitchen)
	if p.posts = nil; len(s.Facts) > 0 {
		return s.Facts
	}
	for _, post := range posts {
		reading, err := stagista.Read(p.ctx, post.article)
		if err != nil {
			reading = stagista.Skim(post.article)
		}
		for _, fact := range reading.Facts {
			fact.Turn = post.turn
			p.facts = append(p.facts, fact)
		}
	}
	return p.facts
}

func (p *Player) plan(s strategy.Snapshot) {
	fitted := p.kitchen.Policies.Fit(p.ctx, "adaptive", s, patience)
	plan := fitted.Plan()
	p.kitchen.Board.Load(func(v *state.View) { v.Policy, v.Plan, v.Snapshot, v.Opening = fitted, &plan, &s, &s.Balance })
}

// review has the Chef's model take its step, with the guard's rules about money in place of the guard.
func (p *Player) review(phase game.Phase) {
	board := p.kitchen.Board
	board.Load(func(v *state.View) { v.Phase = phase })
	p.kitchen.adviser().Review(p.ctx, func(call game.Call) (err error) {
		rules := money.Rules{View: board.View(), Settings: p.kitchen.Settings.Get()}
		switch call := call.(type) {
		case game.PlaceBids:
			err = rules.CheckBids(call.Bids, game.FromModel)
		case game.SaveMenu:
			err = rules.CheckMenu(call.Items, game.FromModel)
		}
		if err == nil {
			board.Calls.Accepted(rules.View.Round, call, game.FromModel)
		}
		return err
	})
}

// Add takes the journal's place. A model that fails leaves adaptive's play, which
// would pass for the model's own without a warning.
func (p *Player) Add(r record.Record) {
	if call, ok := r.(record.ModelCall); ok && call.Error != "" && p.ctx.Err() == nil {
		p.warn("A request to the model failed: " + llm.Clip(call.Error, 200))
	}
}

func (p *Player) warn(warning string) { p.warnings = append(p.warnings, warning) }

// Warnings is what went wrong in this turn.
func (p *Player) Warnings() []string {
	return slices.Concat(p.kitchen.Board.View().Plan.Warnings, p.warnings)
}

// ExpectedCustomers is the forecast for this turn's menu.
func (p *Player) ExpectedCustomers() (customers float64, ok bool) {
	return p.kitchen.Board.View().Forecast.Customers, true
}

// Spent is the match's tokens, and their cost if the settings give prices.
func (p *Player) Spent() (tokens int, cost float64) {
	usage := p.kitchen.Model.Usage()
	cost, _ = llm.Cost(p.kitchen.Settings.Get().LLM, usage.Prompt, usage.Completion)
	return usage.Tokens(), cost
}
