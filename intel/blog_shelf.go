package intel

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	blogMaxPosts  = 5000 // of each kind; the real blog had under 800 in all
	blogSaveBatch = 100
	blogStoreTime = 5 * time.Second
	blogSaveEvery = 2 * time.Second
)

// blogShelf is every known post, in memory, so that none is fetched twice
// while the database is away. It is safe for concurrent use.
type blogShelf struct {
	mu      sync.Mutex
	pages   map[string]store.BlogPage
	listed  map[store.BlogKind][]string // slugs, as they were found
	unsaved map[string]store.BlogPost
}

func newBlogShelf() *blogShelf {
	return &blogShelf{pages: map[string]store.BlogPage{}, listed: map[store.BlogKind][]string{}, unsaved: map[string]store.BlogPost{}}
}

// list notes the posts of an index page, and returns how many were new.
func (s *blogShelf) list(kind store.BlogKind, slugs []string) (added int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, slug := range slugs {
		if _, known := s.pages[slug]; !known && len(s.listed[kind]) < blogMaxPosts {
			s.pages[slug], s.listed[kind] = store.BlogPage{Slug: slug, Kind: kind}, append(s.listed[kind], slug)
			added++
		}
	}
	return added
}

// restore takes the stored pages, except where memory has come further.
func (s *blogShelf) restore(pages []store.BlogPage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, page := range pages {
		held, known := s.pages[page.Slug]
		if !known {
			s.listed[page.Kind] = append(s.listed[page.Kind], page.Slug)
		}
		if held.FetchedAt.IsZero() {
			s.pages[page.Slug] = page
		}
	}
}

func (s *blogShelf) put(post store.BlogPost) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.markUnsaved(post)
	if post.Processed {
		post.Text = ""
	}
	s.pages[post.Slug] = post.BlogPage
}

func (s *blogShelf) markUnsaved(post store.BlogPost) {
	if post.Records == nil {
		post.Records = s.unsaved[post.Slug].Records
	}
	s.unsaved[post.Slug] = post
}

// due lists the pages of an index that are waiting at a stage, and not resting
// after a failure.
func (s *blogShelf) due(kind store.BlogKind, fetched bool) []store.BlogPage {
	s.mu.Lock()
	defer s.mu.Unlock()
	var due []store.BlogPage
	now := time.Now()
	for _, slug := range s.listed[kind] {
		if page := s.pages[slug]; !page.Processed && page.FetchedAt.IsZero() != fetched && !page.NextAttempt.After(now) {
			due = append(due, page)
		}
	}
	return due
}

// toFetch puts the posts that have never failed first.
func (s *blogShelf) toFetch(kind store.BlogKind) []store.BlogPage {
	due := s.due(kind, false)
	slices.SortStableFunc(due, func(a, b store.BlogPage) int { return a.Attempts - b.Attempts })
	return due
}

// toRead returns the latest news that the model has not read, or else a bio.
func (s *blogShelf) toRead() (store.BlogPage, bool) {
	if news := s.due(store.BlogNews, true); len(news) > 0 {
		return slices.MaxFunc(news, func(a, b store.BlogPage) int { return a.Turn - b.Turn }), true
	}
	if bios := s.due(store.BlogBio, true); len(bios) > 0 {
		return slices.MinFunc(bios, func(a, b store.BlogPage) int { return a.Attempts - b.Attempts }), true
	}
	return store.BlogPage{}, false
}

// takeUnsaved removes a batch from the posts that wait for the database.
func (s *blogShelf) takeUnsaved() []store.BlogPost {
	s.mu.Lock()
	defer s.mu.Unlock()
	var batch []store.BlogPost
	for _, slug := range slices.Sorted(maps.Keys(s.unsaved))[:min(len(s.unsaved), blogSaveBatch)] {
		batch = append(batch, s.unsaved[slug])
		delete(s.unsaved, slug)
	}
	return batch
}

// giveBack returns a batch that was not saved, under any newer versions.
func (s *blogShelf) giveBack(batch []store.BlogPost) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, post := range batch {
		newer, changed := s.unsaved[post.Slug]
		s.unsaved[post.Slug] = post
		if changed {
			s.markUnsaved(newer)
		}
	}
}

// load learns which posts an earlier run has fetched. Until that succeeds,
// each cycle tries again, and goes on from memory.
func (b *Blog) load(ctx context.Context) {
	if b.loaded {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, blogStoreTime)
	defer cancel()
	pages, err := b.options.Store.BlogPages(ctx)
	if err != nil {
		b.log.Debug("blog_not_loaded", zap.Error(err))
		return
	}
	b.shelf.restore(pages)
	b.loaded = true
}

// saveAll writes what has changed. It pauses first, so that a backlog goes in
// batches rather than in a transaction for each post.
func (b *Blog) saveAll(ctx context.Context) {
	if wait.Sleep(ctx, b.options.Settings.Get().Game.Scale(blogSaveEvery)) == nil {
		b.flush(ctx)
	}
}

func (b *Blog) flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, blogStoreTime)
	defer cancel()
	for batch := b.shelf.takeUnsaved(); len(batch) > 0; batch = b.shelf.takeUnsaved() {
		if err := b.options.Store.SaveBlogPosts(ctx, batch); err != nil {
			b.shelf.giveBack(batch)
			b.log.Debug("blog_not_saved", zap.Error(err)) // the journal reports the outage
			return
		}
	}
}

// replaceFacts is AddFacts for a second reading of a post, which may find fewer.
func (a *Archive) replaceFacts(slug string, facts []record.Fact) {
	a.AddFacts(facts...)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.facts = slices.DeleteFunc(a.facts, func(old record.Fact) bool { return old.Slug == slug && old.Number >= len(facts) })
}
