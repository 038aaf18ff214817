package intel

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	blogMaxIndexPages = 500
	// blogNewsLife is the age from which news is about some earlier turn.
	blogNewsLife = time.Hour
)

// fetchAll is one cycle: the news, and then the bios.
func (b *Blog) fetchAll(ctx context.Context) {
	if !b.awaitMatch(ctx) {
		return
	}
	b.load(ctx)
	defer b.readDue.ring() // a new turn has new tokens
	for _, kind := range []store.BlogKind{store.BlogNews, store.BlogBio} {
		err := b.walk(ctx, kind)
		if err != nil && ctx.Err() == nil {
			b.log.Warn("blog_index_failed", zap.String("index", string(kind)), zap.Error(err))
		}
		if errors.Is(err, errBlogBusy) || !b.fetchListed(ctx, kind) {
			return
		}
	}
}

// awaitMatch waits for what a fact needs: a match to belong to, and the
// ingredients' names.
func (b *Blog) awaitMatch(ctx context.Context) bool {
	for {
		changed := b.options.Board.Changed()
		if view := b.options.Board.View(); view.Match != "" && len(view.Catalogue.Recipes()) > 0 {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// walk lists an index's posts. The newest come first, so once it has been
// followed to its end, a page with nothing new is as far as it need go.
func (b *Blog) walk(ctx context.Context, kind store.BlogKind) error {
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
		if added := b.shelf.list(kind, slugs); len(seen) == before || known && added == 0 {
			break
		}
	}
	b.walked[kind] = true
	return nil
}

// fetchListed fetches the posts that are due, and reports whether the cycle
// may go on. The backlog of bios gives way to a new cycle, which may bring news.
func (b *Blog) fetchListed(ctx context.Context, kind store.BlogKind) bool {
	started := time.Now()
	for _, page := range b.shelf.toFetch(kind) {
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
		if kind == store.BlogBio && (len(b.fetchDue) > 0 || time.Since(started) > b.options.Settings.Get().IntelInterval) {
			b.Nudge()
			return false
		}
	}
	return true
}

func (b *Blog) fetch(ctx context.Context, page store.BlogPage) error {
	now := b.options.Board.Moment()
	post, err := b.site.post(ctx, page.Slug)
	if err != nil {
		return err
	}
	page.Match, page.Turn, page.FetchedAt, page.Title, page.Text = now.Match, now.Turn, time.Now(), post.title, post.text
	if post.kind != "" {
		page.Kind = post.kind // an index may also show the other's latest posts
	}
	if page.Kind == store.BlogNews && !post.published.IsZero() && time.Since(post.published) > blogNewsLife {
		page.Turn = 0
	}
	page.Processed = !b.options.Extractor.HasModel()
	b.publish(page, b.options.Extractor.Skim(Article{Kind: page.Kind, Title: page.Title, Text: page.Text}), "keywords")
	if page.Kind == store.BlogNews {
		b.readDue.ring()
	}
	return nil
}
