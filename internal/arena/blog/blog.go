// Package blog is the arena's "Cronache dal Cosmo": a site in the shape of
// Ghost's, with a biography for every customer, and news as the match goes on.
package blog

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

const postsPerPage = 15

// Blog is an http.Handler. It needs no key.
type Blog struct {
	routes *http.ServeMux
	// bios are written on first request, as most matches never read them.
	bios func() []post

	mu   sync.Mutex
	news []post // newest first; replaced whole, so readers may keep it
}

type post struct {
	Tag, Slug, Title string
	Paragraphs       []string
}

// New starts a blog about these customers, with no news yet.
func New(customers []world.Customer) *Blog {
	b := &Blog{routes: http.NewServeMux(), bios: sync.OnceValue(func() []post { return biographies(customers) })}
	for _, index := range []string{"", "/tag/{tag}", "/author/redazione"} {
		b.routes.HandleFunc("GET "+index+"/{$}", b.index)
		b.routes.HandleFunc("GET "+index+"/page/{page}/{$}", b.index)
	}
	b.routes.HandleFunc("GET /{slug}/{$}", b.article)
	b.routes.Handle("GET /rss/{$}", asset("application/rss+xml", `<?xml version="1.0"?><rss version="2.0"><channel><title>Cronache dal Cosmo</title></channel></rss>`))
	b.routes.Handle("GET /assets/built/screen.css", asset("text/css", "body{max-width:42rem;margin:2rem auto;padding:0 1rem;font:1.1rem/1.5 serif}"))
	return b
}

func (b *Blog) ServeHTTP(w http.ResponseWriter, r *http.Request) { b.routes.ServeHTTP(w, r) }

// Report publishes a story in English for each claim, true or not.
func (b *Blog) Report(claims []game.Fact) {
	for _, claim := range claims {
		story := englishStory(claim)
		b.Publish(story.Title, story.Paragraphs...)
	}
}

// Publish adds a news post.
func (b *Blog) Publish(title string, paragraphs ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	slug := slugOf(fmt.Sprintf("%s %d", title, len(b.news)+1))
	b.news = slices.Concat([]post{{"news", slug, title, paragraphs}}, b.news)
}

// tagged lists a tag's posts, or all of them for the empty tag.
func (b *Blog) tagged(tag string) (posts []post, known bool) {
	b.mu.Lock()
	news := b.news
	b.mu.Unlock()
	switch tag {
	case "news":
		return news, true
	case "bio":
		return b.bios(), true
	case "":
		return slices.Concat(news, b.bios()), true
	}
	return nil, false
}

func (b *Blog) index(w http.ResponseWriter, r *http.Request) {
	posts, known := b.tagged(r.PathValue("tag"))
	base, number := r.URL.Path, 1
	if page := r.PathValue("page"); page != "" {
		base = strings.TrimSuffix(base, "page/"+page+"/")
		number, _ = strconv.Atoi(page)
	}
	last := max(1, (len(posts)+postsPerPage-1)/postsPerPage)
	if !known || number < 1 || number > last {
		http.NotFound(w, r)
		return
	}
	var newer, older string
	if number > 1 {
		newer = pageURL(base, number-1)
	}
	if number < last {
		older = pageURL(base, number+1)
	}
	writeIndex(w, strings.TrimSpace("Archive "+r.PathValue("tag")), posts[(number-1)*postsPerPage:min(number*postsPerPage, len(posts))], newer, older)
}

func pageURL(base string, number int) string {
	if number == 1 {
		return base
	}
	return fmt.Sprintf("%spage/%d/", base, number)
}

func (b *Blog) article(w http.ResponseWriter, r *http.Request) {
	posts, _ := b.tagged("")
	i := slices.IndexFunc(posts, func(p post) bool { return p.Slug == r.PathValue("slug") })
	if i < 0 {
		http.NotFound(w, r)
		return
	}
	writeArticle(w, posts[i])
}

func asset(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// slugOf does as Ghost does: it drops accents and apostrophes, and joins the words.
func slugOf(title string) string {
	return strings.Trim(notInSlug.ReplaceAllString(strings.ReplaceAll(game.Fold(title), "'", ""), "-"), "-")
}
