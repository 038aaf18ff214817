package store

import (
	"context"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// BlogKind is the index that a post is listed in.
type BlogKind string

// The two indexes, named as in their addresses.
const (
	BlogNews BlogKind = "news"
	BlogBio  BlogKind = "bio"
)

// BlogPage is a post, and how far the reading of it has come.
type BlogPage struct {
	Slug      string
	Kind      BlogKind
	Site      string // as game.Site names it; empty if it is not known
	Match     string // with Turn, when it was fetched
	Turn      int
	Title     string
	Text      string
	FetchedAt time.Time // zero until it is

	Attempts    int // that failed, at the present stage
	NextAttempt time.Time
	LastError   string
	Processed   bool // nothing is left to do
}

// BlogPost is a page with all that has been read from it.
type BlogPost struct {
	BlogPage
	// Records are its facts or its profile. They replace the earlier ones,
	// unless they are nil.
	Records []record.Record
}

// BlogPages returns every known post.
func (s *Store) BlogPages(ctx context.Context) ([]BlogPage, error) {
	return selectAll(ctx, s.from(blogPages.name).then("ORDER BY fetched_at, slug"), blogPages.columns)
}

// SaveBlogPosts writes posts in one transaction, so that no page is marked as
// processed without what was read from it.
func (s *Store) SaveBlogPosts(ctx context.Context, posts []BlogPost) error {
	var changes []*change
	for _, p := range posts {
		page := &change{}
		if p.Kind == BlogNews && p.Records != nil {
			page.Rows = []statement{{facts.name, `DELETE FROM intel_blog_facts WHERE match_id = $1 AND slug = $2`, cleanAll([]any{p.Match, p.Slug})}}
		}
		blogPages.put(page, p.BlogPage)
		changes = append(changes, page)
		for _, r := range p.Records {
			changes = append(changes, encode(r))
		}
	}
	return s.apply(ctx, changes...)
}
