package intel

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// blogStoreTime is how long a cycle waits for the database.
const blogStoreTime = 5 * time.Second

// blogShelf is every post known in this match, in memory, so that none is fetched
// twice while the database is away. It is safe for concurrent use.
type blogShelf struct {
	mu     sync.Mutex
	match  string
	pages  map[string]record.BlogPage
	listed map[record.BlogKind][]string // slugs, as they were found
	// news is a match that each piece of news was read in, by the digest of its words.
	news map[[sha256.Size]byte]string
}

func digestOf(page record.BlogPage) [sha256.Size]byte {
	return sha256.Sum256([]byte(store.CleanText(page.Title + "\n" + page.Text)))
}

func (s *blogShelf) startMatch(match string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.match, s.pages, s.listed = match, map[string]record.BlogPage{}, map[record.BlogKind][]string{}
}

// readInAnotherMatch reports whether another match has read news of the same title and text.
func (s *blogShelf) readInAnotherMatch(page record.BlogPage) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	match, read := s.news[digestOf(page)]
	return read && match != page.Match
}

// list notes the posts of an index page, and returns how many were new.
func (s *blogShelf) list(kind record.BlogKind, slugs ...string) (added int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, slug := range slugs {
		if _, known := s.pages[slug]; !known {
			s.pages[slug], s.listed[kind] = record.BlogPage{Slug: slug, Kind: kind}, append(s.listed[kind], slug)
			added++
		}
	}
	return added
}

// put takes a page as it stands now. Of another match's, it keeps only the digest.
func (s *blogShelf) put(page record.BlogPage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if digest := digestOf(page); page.Kind == record.BlogNews && s.news[digest] == "" {
		s.news[digest] = page.Match
	}
	if page.Processed {
		page.Text = ""
	}
	if page.Match == s.match {
		s.pages[page.Slug] = page
	}
}

// due lists the pages of an index that are waiting at a stage, and not resting
// after a failure. Those that have failed least come first.
func (s *blogShelf) due(kind record.BlogKind, fetched bool) (due []record.BlogPage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, slug := range s.listed[kind] {
		if page := s.pages[slug]; !page.Processed && page.FetchedAt.IsZero() != fetched && !page.NextAttempt.After(time.Now()) {
			due = append(due, page)
		}
	}
	slices.SortStableFunc(due, func(a, b record.BlogPage) int { return a.Attempts - b.Attempts })
	return due
}

// load takes up what earlier runs have read: this match's posts from this site, and
// other matches' news. Until that succeeds each cycle tries again, and goes on from memory.
func (b *Blog) load(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, blogStoreTime)
	defer cancel()
	earlier, newsErr := b.options.Store.NewsOfOtherMatches(ctx, b.match)
	pages, pagesErr := b.options.Store.BlogPages(ctx, b.match)
	profiles, err := b.options.Store.Profiles(ctx, b.match)
	if err = errors.Join(newsErr, pagesErr, err); err != nil {
		b.log.Debug("blog_not_loaded", zap.Error(err))
		return
	}
	for _, page := range earlier {
		b.shelf.put(page)
	}
	site, restored := game.Site(b.site.base), map[string]bool{}
	for _, page := range pages {
		if cmp.Or(page.Site, site) == site && b.shelf.list(page.Kind, page.Slug) > 0 {
			b.shelf.put(page)
			restored[page.Slug] = true
		}
	}
	for _, profile := range profiles {
		if restored[profile.Slug] {
			b.options.Archive.addProfile(profile)
		}
	}
	b.loaded = true
}
