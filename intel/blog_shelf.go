package intel

import (
	"cmp"
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/game"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/store"
)

const (
	blogMaxPosts  = 5000 // of each kind; the real blog had under 800 in all
	blogSaveBatch = 100
	blogStoreTime = 5 * time.Second
	blogSaveEvery = 2 * time.Second
)

// blogShelf is every post known in this match, in memory, so that none is fetched
// twice while the database is away. It is safe for concurrent use.
type blogShelf struct {
	mu      sync.Mutex
	match   string
	pages   map[string]store.BlogPage
	listed  map[store.BlogKind][]string // slugs, as they were found
	earlier map[string]earlierPost      // as other matches saw them, by slug
	unsaved map[string]store.BlogPost
}

// earlierPost is enough of a post to tell whether it has changed since.
type earlierPost struct {
	match     string
	fetchedAt time.Time
	processed bool
	digest    [sha256.Size]byte
}

func digestOf(page store.BlogPage) [sha256.Size]byte {
	return sha256.Sum256([]byte(store.CleanText(page.Title + "\n" + page.Text)))
}

func newBlogShelf() *blogShelf {
	return &blogShelf{earlier: map[string]earlierPost{}, unsaved: map[string]store.BlogPost{}}
}

func (s *blogShelf) startMatch(match string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.match, s.pages, s.listed = match, map[string]store.BlogPage{}, map[store.BlogKind][]string{}
}

// unchanged returns an earlier fetch of a post, if it had the same title and text.
func (s *blogShelf) unchanged(page store.BlogPage) (earlierPost, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	earlier := s.earlier[page.Slug]
	return earlier, earlier.digest == digestOf(page)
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

// restore takes the stored pages, except where memory has come further. It returns
// the slugs of those that were fetched from this site in this match.
func (s *blogShelf) restore(pages []store.BlogPage, site string) (current map[string]bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	current = map[string]bool{}
	for _, page := range pages {
		held, listed := s.pages[page.Slug]
		if _, known := s.earlier[page.Slug]; !known {
			s.remember(page)
		}
		if page.Match != s.match || page.Site != site || !held.FetchedAt.IsZero() {
			continue
		}
		if !listed {
			s.listed[page.Kind] = append(s.listed[page.Kind], page.Slug)
		}
		s.hold(page)
		current[page.Slug] = true
	}
	return current
}

func (s *blogShelf) remember(page store.BlogPage) {
	s.earlier[page.Slug] = earlierPost{page.Match, page.FetchedAt, page.Processed, digestOf(page)}
}

func (s *blogShelf) hold(page store.BlogPage) {
	if page.Processed {
		page.Text = ""
	}
	s.pages[page.Slug] = page
}

// put takes a post that is to be saved, unless another match has begun since it was fetched.
func (s *blogShelf) put(post store.BlogPost) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if post.Match != s.match {
		return
	}
	// A fetch that failed must not replace the text of an earlier one.
	if !post.FetchedAt.IsZero() || s.earlier[post.Slug].fetchedAt.IsZero() {
		s.markUnsaved(post)
		s.remember(post.BlogPage)
	}
	s.hold(post.BlogPage)
}

// pass marks a post as done in this match, and leaves it stored as an earlier one's.
func (s *blogShelf) pass(page store.BlogPage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	page.Processed = true
	s.hold(page)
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

// toRead returns the latest news that the model has not read.
func (s *blogShelf) toRead() (store.BlogPage, bool) {
	if news := s.due(store.BlogNews, true); len(news) > 0 {
		return slices.MaxFunc(news, func(a, b store.BlogPage) int { return a.Turn - b.Turn }), true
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
	pages, pagesErr := b.options.Store.BlogPages(ctx)
	profiles, err := b.options.Store.Profiles(ctx)
	if err = cmp.Or(pagesErr, err); err != nil {
		b.log.Debug("blog_not_loaded", zap.Error(err))
		return
	}
	current := b.shelf.restore(pages, game.Site(b.site.base))
	for _, profile := range profiles {
		if current[profile.Slug] {
			b.options.Archive.addProfile(profile)
		}
	}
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
