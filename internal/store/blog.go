package store

import (
	"context"
	"time"

	"github.com/brigata-di-cucina/cucina/internal/store/engine"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
	"github.com/brigata-di-cucina/cucina/internal/store/tables"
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

// BlogPages returns every known post. Those that are processed come without their text.
func (s *Store) BlogPages(ctx context.Context) ([]BlogPage, error) {
	return selectAll(ctx, s, func(p *BlogPage) []any {
		return []any{&p.Slug, &p.Kind, &p.Match, &p.Turn, &p.Title, &p.Text,
			asTime(&p.FetchedAt), &p.Attempts, asTime(&p.NextAttempt), &p.LastError, &p.Processed}
	}, `SELECT slug, kind, match_id, turn_id, title, CASE WHEN processed THEN '' ELSE text END,
			fetched_at, attempts, next_attempt_at, last_error, processed
		FROM intel_blog_pages ORDER BY fetched_at, slug`)
}

// SaveBlogPosts writes posts in one transaction, so that no page is marked as
// processed without what was read from it.
func (s *Store) SaveBlogPosts(ctx context.Context, posts []BlogPost) error {
	var rows []engine.Statement
	for _, p := range posts {
		if p.Kind == BlogNews && p.Records != nil {
			rows = append(rows, engine.NewStatement(tables.Facts.Name, `DELETE FROM intel_blog_facts WHERE match_id = $1 AND slug = $2`, p.Match, p.Slug))
		}
		rows = append(rows, tables.BlogPages.Upsert(p.Slug, string(p.Kind), p.Match, p.Turn, p.Title, p.Text,
			tables.Micros(p.FetchedAt), p.Attempts, tables.Micros(p.NextAttempt), p.LastError, p.Processed))
		for _, r := range p.Records {
			rows = append(rows, tables.Encode(r).Rows...)
		}
	}
	return s.Apply(ctx, rows)
}
