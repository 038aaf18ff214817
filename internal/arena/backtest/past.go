package backtest

import (
	"cmp"
	"context"
	"slices"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/strategy"
)

// past builds each turn's snapshot from what was known when it was planned.
type past struct {
	match     store.Match
	share     float64
	catalogue *game.Catalogue
	history   []strategy.TurnRecord

	// These hold the whole match's, the future's included.
	facts    []record.Fact
	profiles []record.Profile
	pages    map[string]record.BlogPage // by slug
}

func newPast(ctx context.Context, c Config) (_ *past, err error) {
	p := &past{match: c.Match, share: c.AuctionShare, catalogue: game.NewCatalogue(c.Recipes), pages: map[string]record.BlogPage{}}
	if p.facts, err = c.Store.Facts(ctx, c.Match.ID); err != nil {
		return nil, err
	}
	if p.profiles, err = c.Store.Profiles(ctx, c.Match.ID); err != nil {
		return nil, err
	}
	pages, err := c.Store.BlogPages(ctx, c.Match.ID)
	for _, page := range pages {
		p.pages[page.Slug] = page
	}
	return p, err
}

func (p *past) add(turn strategy.TurnRecord) {
	p.history = strategy.Trim(append(p.history, turn), p.match.TeamID)
}

func (p *past) snapshot(played playedTurn) strategy.Snapshot {
	if len(played.recipes) > 0 {
		p.catalogue = game.NewCatalogue(played.recipes)
	}
	s := strategy.Snapshot{
		Self: p.match.TeamID, Turn: played.summary.Turn, Seed: uint64(p.match.TeamID),
		Balance: played.summary.Accounts.Opening, MaxAuctionShare: p.share, Limits: played.plan.Limits,
		Catalogue: p.catalogue, History: slices.Clone(p.history), Profiles: map[string]game.Profile{},
	}
	if budget := played.plan.MaxAuctionBudget; budget > 0 && s.Balance > 0 && budget != s.Budget() {
		s.MaxAuctionShare = float64(budget) / float64(s.Balance)
	}
	for _, fact := range p.facts {
		page, known := p.pages[fact.Slug], fact.Fact.Turn < s.Turn
		if page.Match == p.match.ID && !played.plannedAt.IsZero() {
			known = page.FetchedAt.Before(played.plannedAt)
		}
		if known {
			s.Facts = append(s.Facts, fact.Fact)
		}
	}
	for _, profile := range p.profiles {
		if page, ok := p.pages[profile.Slug]; ok && page.FetchedAt.Before(cmp.Or(played.plannedAt, p.match.StartedAt)) {
			s.Profiles[game.Fold(profile.Customer)] = profile.Profile
		}
	}
	return s
}
