package intel

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/time/rate"

	"github.com/brigata-di-cucina/cucina/internal/platform/config"
	"github.com/brigata-di-cucina/cucina/internal/platform/wait"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	blogPagesPerSecond = 5
	blogMaxPageBytes   = 1 << 20
	blogMaxRedirects   = 5
	blogTimeout        = 15 * time.Second
	// blogRest is how long a busy blog is left alone, unless it asks for longer.
	blogRest        = 30 * time.Second
	blogLongestRest = time.Hour
)

var (
	errBlogNotFound = errors.New("404 Not Found")
	errBlogBusy     = errors.New("the blog asked for a pause")
)

// blogSite fetches pages from the blog's host, politely. Only the fetching
// loop uses it.
type blogSite struct {
	base      string
	game      config.Game
	client    *http.Client
	pace      *rate.Limiter
	restUntil time.Time
}

func newBlogSite(settings config.Settings, transport http.RoundTripper) *blogSite {
	s := &blogSite{
		base: settings.BlogURL, game: settings.Game,
		pace: rate.NewLimiter(rate.Limit(blogPagesPerSecond*settings.Game.Speed), 1),
	}
	s.client = &http.Client{Transport: transport, Timeout: blogTimeout, CheckRedirect: s.checkRedirect}
	return s
}

// dropPaceForArena reads at full speed if the blog is on the game's own machine. A game
// in lockstep stands still meanwhile, which at the polite pace would be for minutes.
func (s *blogSite) dropPaceForArena() {
	blog, blogErr := url.Parse(s.base)
	arena, arenaErr := url.Parse(s.game.BaseURL)
	if blogErr == nil && arenaErr == nil && blog.Hostname() == arena.Hostname() {
		s.pace.SetLimit(rate.Inf)
	}
}

func (s *blogSite) checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case !blogSameHost(next.URL, via[0].URL):
		return fmt.Errorf("a redirect leaves the blog's host for %q", next.URL.Host)
	case len(via) > blogMaxRedirects:
		return errors.New("too many redirects")
	}
	return s.pace.Wait(next.Context())
}

// index returns the slugs that a page of an index links to.
func (s *blogSite) index(ctx context.Context, kind record.BlogKind, number int) ([]string, error) {
	path := fmt.Sprintf("/tag/%s/", kind)
	if number > 1 {
		path += fmt.Sprintf("page/%d/", number)
	}
	page, err := s.get(ctx, path)
	if err != nil {
		return nil, err
	}
	base, _ := url.Parse(s.base) // the request was made from it
	return blogSlugs(page, base), nil
}

func (s *blogSite) post(ctx context.Context, slug string) (blogPost, error) {
	page, err := s.get(ctx, "/"+url.PathEscape(slug)+"/")
	if err != nil {
		return blogPost{}, err
	}
	return readBlogPost(page)
}

func (s *blogSite) get(ctx context.Context, path string) (*goquery.Document, error) {
	if time.Now().Before(s.restUntil) {
		return nil, errBlogBusy
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.base+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "cucina")
	if err := s.pace.Wait(ctx); err != nil {
		return nil, err
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if err := s.checkStatus(response); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, blogMaxPageBytes+1))
	if err != nil {
		return nil, err
	}
	if len(body) > blogMaxPageBytes {
		return nil, errors.New("the page is larger than 1 MiB")
	}
	page, err := goquery.NewDocumentFromReader(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	page.Url = response.Request.URL
	return page, nil
}

func (s *blogSite) checkStatus(response *http.Response) error {
	switch code := response.StatusCode; code {
	case http.StatusOK:
		return nil
	case http.StatusNotFound:
		return errBlogNotFound
	case http.StatusTooManyRequests:
		asked := wait.RetryAfter(response.Header, blogLongestRest)
		s.restUntil = time.Now().Add(max(asked, s.game.Scale(blogRest)))
		return errBlogBusy
	default:
		return fmt.Errorf("%d %s", code, http.StatusText(code))
	}
}

// ProbeBlog counts the posts on the first page of each index.
func ProbeBlog(ctx context.Context, blogURL string) (news, bios int, err error) {
	settings := config.Defaults()
	settings.BlogURL = blogURL
	site := newBlogSite(settings, nil)
	newsSlugs, newsErr := site.index(ctx, record.BlogNews, 1)
	bioSlugs, bioErr := site.index(ctx, record.BlogBio, 1)
	// An index with no posts yet does not exist, but one of the two must.
	switch {
	case newsErr != nil && (bioErr != nil || !errors.Is(newsErr, errBlogNotFound)):
		return 0, 0, fmt.Errorf("/tag/news/: %w", newsErr)
	case bioErr != nil && !errors.Is(bioErr, errBlogNotFound):
		return 0, 0, fmt.Errorf("/tag/bio/: %w", bioErr)
	}
	return len(newsSlugs), len(bioSlugs), nil
}
