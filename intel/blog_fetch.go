package intel

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	blogMaxIndexPages = 500
	// blogNewsLife is the age from which news is about some earlier turn.
	blogNewsLife = time.Hour
)

// fetchAll is one cycle: the news, and then the bios.
func (b *Blog) fetchAll(ctx context.Context) {
	// A fact needs a match to belong to, and the ingredients' names.
	var match string
	if !b.options.Board.Await(ctx, func(v state.View) bool {
		match = v.Match
		return match != "" && v.HasRecipes() && !v.Unsure && !v.Standby
	}) {
		return
	}
	if match != b.match {
		b.match, b.walked, b.oldNews = match, map[record.BlogKind]bool{}, nil
		b.shelf.startMatch(match)
	}
	if !b.loaded {
		b.load(ctx)
	}
	began := b.options.Board.Moment()
	if b.options.Board.View().Lockstep {
		b.site.dropPaceForArena()
	}
	defer func() {
		if len(b.fetchDue) == 0 {
			b.fetchedIn.Store(&began)
		}
		b.readDue.ring() // a new turn has new tokens
	}()
	for _, kind := range []record.BlogKind{record.BlogNews, record.BlogBio} {
		err := b.walk(ctx, kind)
		if err != nil && ctx.Err() == nil {
			b.log.Warn("blog_index_failed", zap.String("index", string(kind)), zap.Error(err))
		}
		if errors.Is(err, errBlogBusy) || !b.fetchListed(ctx, kind) {
			return
		}
	}
}

// walk lists an index's posts. The newest come first, so once it has been
// followed to its end, a page with nothing new is as far as it need go.
func (b *Blog) walk(ctx context.Context, kind record.BlogKind) error {
	known := b.walked[kind]
	b.walked[kind] = false
	seen := map[string]bool{}
	for number := 1; number <= blogMaxIndexPages; number++ {
		slugs, err := b.site.index(ctx, kind, number)
		if errors.Is(err, errBlogNotFound) {
			break // Ghost has no page for a tag with no posts yet, nor for one past the last
		}
		if err != nil {
			return fmt.Errorf("page %d: %w", number, err)
		}
		before := len(seen)
		for _, slug := range slugs {
			seen[slug] = true
		}
		if added := b.shelf.list(kind, slugs...); len(seen) == before || known && added == 0 {
			break
		}
	}
	if b.walked[kind] = true; kind == record.BlogNews && b.oldNews == nil {
		b.oldNews = seen
	}
	return nil
}

// fetchListed fetches the posts that are due, and reports whether the cycle
// may go on. The backlog of bios gives way to a new cycle, which may bring news.
func (b *Blog) fetchListed(ctx context.Context, kind record.BlogKind) bool {
	started := time.Now()
	for _, page := range b.shelf.due(kind, false) {
		if b.options.Board.Moment().Match != b.match {
			b.Nudge()
			return false
		}
		page.Match, page.Site = b.match, game.Site(b.site.base)
		err := b.fetch(ctx, page)
		switch {
		case ctx.Err() != nil:
			return false
		case errors.Is(err, errBlogBusy):
			b.log.Warn("blog_busy", zap.Error(err))
			return false
		case err != nil:
			b.postpone(page, err)
		}
		if kind == record.BlogBio && (len(b.fetchDue) > 0 || time.Since(started) > b.options.Settings.Get().IntelInterval) {
			b.Nudge()
			return false
		}
	}
	return true
}

func (b *Blog) fetch(ctx context.Context, page record.BlogPage) error {
	turn := b.options.Board.Moment().Turn
	post, err := b.site.post(ctx, page.Slug)
	if err != nil {
		return err
	}
	page.Turn, page.FetchedAt, page.Title, page.Text = turn, time.Now(), post.title, post.text
	if post.kind != "" {
		page.Kind = post.kind // an index may also show the other's latest posts
	}
	if page.Kind == record.BlogNews && !post.published.IsZero() && time.Since(post.published) > blogNewsLife {
		page.Turn = 0
	}
	// News is stale if it was already listed when this match began, and an earlier match has read it.
	stale := page.Kind == record.BlogNews && (b.oldNews == nil || b.oldNews[page.Slug]) && b.shelf.readInAnotherMatch(page)
	if page.Processed = stale || page.Kind == record.BlogBio || !b.options.Extractor.HasModel(); stale {
		b.save(record.BlogPost{BlogPage: page})
		return nil
	}
	b.publish(page, b.options.Extractor.Skim(Article{Kind: page.Kind, Title: page.Title, Text: page.Text}), "keywords")
	b.readDue.ring()
	return nil
}
