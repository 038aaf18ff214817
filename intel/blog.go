package intel

import (
	"context"
	"crypto/sha256"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/play/actor"
	"github.com/brigata-di-cucina/cucina/internal/play/state"
	"github.com/brigata-di-cucina/cucina/internal/store"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

// Article is a post's text, which a stranger wrote.
type Article struct {
	Kind  record.BlogKind
	Title string
	Text  string
}

// Reading is what an article says: facts for news, a profile for a bio.
type Reading struct {
	Facts   []game.Fact
	Profile game.Profile
	Summary string // for the operator alone
}

// ErrReadLater is an Extractor's error when the model cannot be asked now,
// through no fault of the article.
var ErrReadLater = errors.New("the model cannot read now")

// ErrUnreadable is an Extractor's error when asking again would get the same useless answer.
var ErrUnreadable = errors.New("the model cannot read this article")

// Extractor turns articles into typed, bounded fields. It is the Stagista.
type Extractor interface {
	// Skim reads by keywords, at once.
	Skim(Article) Reading
	// HasModel reports whether Read can do better.
	HasModel() bool
	// Read asks the model.
	Read(context.Context, Article) (Reading, error)
}

// BlogOptions is what a Blog needs. Transport is optional.
type BlogOptions struct {
	Settings  *config.Live
	Transport http.RoundTripper
	Board     *state.Board
	Archive   *Archive
	Store     *store.Store
	Journal   record.Sink
	Extractor Extractor
	Log       *zap.Logger
}

// Blog follows the game's blog. Each post is skimmed as it is fetched, and news is
// read again by the model when there is one. Fetching and reading run apart, so that
// a slow model does not delay the news. Only what was fetched from this site in this
// match is used, so each match fetches every post once more.
type Blog struct {
	options BlogOptions
	log     *zap.Logger
	site    *blogSite
	shelf   *blogShelf

	fetchDue, readDue bell
	fetchedIn         atomic.Pointer[game.Moment] // in which the latest cycle began that was not cut short

	// These belong to the fetching loop.
	match  string
	loaded bool
	walked map[record.BlogKind]bool // indexes that were last followed to their end
	// oldNews is the posts that the news index held when this match first saw it.
	oldNews map[string]bool
}

// NewBlog returns a reader of the blog at BLOG_URL.
func NewBlog(options BlogOptions) *Blog {
	return &Blog{
		options: options, log: options.Log.Named(string(game.Stagista)),
		site:     newBlogSite(options.Settings.Get(), options.Transport),
		shelf:    &blogShelf{news: map[[sha256.Size]byte]string{}},
		fetchDue: make(bell, 1), readDue: make(bell, 1),
	}
}

// Nudge has the blog looked at now. It never waits.
func (b *Blog) Nudge() { b.fetchDue.ring() }

// Serve reads the blog at once, then every INTEL_INTERVAL and at each Nudge,
// until ctx ends. Without BLOG_URL it only waits.
func (b *Blog) Serve(ctx context.Context) error {
	if b.options.Settings.Get().BlogURL == "" {
		<-ctx.Done()
		return ctx.Err()
	}
	b.Nudge()
	return <-actor.Supervise(ctx, b.log,
		actor.Service("blog fetcher", b.loop(b.fetchDue, b.fetchAll)), actor.Service("blog reader", b.loop(b.readDue, b.readAll)))
}

func (b *Blog) loop(due bell, cycle func(context.Context)) func(context.Context) error {
	return func(ctx context.Context) error {
		for {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-due:
			case <-time.After(b.options.Settings.Get().IntelInterval):
			}
			cycle(ctx)
		}
	}
}

// readAll gives the model each post that waits for it, latest first.
func (b *Blog) readAll(ctx context.Context) {
	if fetchedIn := b.fetchedIn.Load(); fetchedIn != nil {
		defer b.options.Archive.noteBlogRead(*fetchedIn)
	}
	for ctx.Err() == nil && b.options.Extractor.HasModel() {
		news := b.shelf.due(record.BlogNews, true)
		if len(news) == 0 {
			return
		}
		page := slices.MaxFunc(news, func(a, b record.BlogPage) int { return a.Turn - b.Turn })
		reading, err := b.options.Extractor.Read(ctx, Article{Kind: page.Kind, Title: page.Title, Text: page.Text})
		switch {
		case ctx.Err() != nil:
			return
		case errors.Is(err, ErrReadLater):
			b.log.Debug("blog_reading_paused", zap.Error(err))
			return
		case err != nil:
			// In the end the keyword reading has to do.
			page.Processed = errors.Is(err, ErrUnreadable) || page.Attempts+1 >= blogModelAttempts
			b.postpone(page, err)
		default:
			page.Processed = true
			b.publish(page, reading, "model")
		}
	}
}

const (
	blogModelAttempts = 5
	blogFirstRetry    = time.Minute
	blogLongestRetry  = 64 * blogFirstRetry
)

// postpone leaves a post that failed for a later cycle.
func (b *Blog) postpone(page record.BlogPage, cause error) {
	page.Attempts++
	pauses := backoff.ExponentialBackOff{InitialInterval: blogFirstRetry, Multiplier: 2, MaxInterval: blogLongestRetry}
	var pause time.Duration
	for range page.Attempts { // only the count outlasts a restart
		pause = pauses.NextBackOff()
	}
	page.NextAttempt, page.LastError = time.Now().Add(b.options.Settings.Get().Game.Scale(pause)), cause.Error()
	b.save(record.BlogPost{BlogPage: page})
	b.log.Warn("blog_post_failed", zap.String("slug", page.Slug), zap.Int("attempts", page.Attempts), zap.Error(cause))
}

// publish puts a reading to use, in place of any earlier one of that post.
func (b *Blog) publish(page record.BlogPage, reading Reading, source string) {
	page.Attempts, page.NextAttempt, page.LastError = 0, time.Time{}, ""
	post := record.BlogPost{BlogPage: page, Records: []record.Record{}}
	if page.Kind == record.BlogBio {
		profile := record.Profile{
			Match: page.Match, Slug: page.Slug, Customer: blogCustomer(page.Slug, page.Title),
			Profile: reading.Profile, Summary: reading.Summary, Source: source,
		}
		b.options.Archive.addProfile(profile)
		post.Records = append(post.Records, profile)
	} else {
		var facts []record.Fact
		for i, fact := range reading.Facts {
			fact.Turn = page.Turn
			facts = append(facts, record.Fact{Match: page.Match, Slug: page.Slug, Number: i, Fact: fact, Summary: reading.Summary, Source: source})
			post.Records = append(post.Records, facts[i])
		}
		b.options.Archive.addFacts(page.Match, page.Slug, facts)
		b.log.Info("news_read", zap.String("slug", page.Slug), zap.Int("facts", len(facts)), zap.String("source", source))
	}
	b.save(post)
}

func (b *Blog) save(post record.BlogPost) {
	b.shelf.put(post.BlogPage)
	b.options.Journal.Add(post)
}
