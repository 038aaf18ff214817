package intel

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/PuerkitoBio/goquery"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/store/record"
)

const (
	blogMaxTitleBytes = 200
	blogMaxTextBytes  = 6000
)

var (
	blogSlug = regexp.MustCompile(`^[\pL\pN_-]+$`)
	// blogFixtures are Ghost's own addresses, which look like slugs.
	blogFixtures = []string{"about", "assets", "author", "content", "ghost", "members", "page", "public", "rss", "signin", "signup", "tag"}
)

// blogSlugLength is Ghost's limit. As a count in blogSlug, it would compile to
// megabytes.
const blogSlugLength = 191

// blogSlugs lists the posts that a page links to, each once.
func blogSlugs(page *goquery.Document, base *url.URL) []string {
	page.Find("nav, body > footer").Remove()
	var slugs []string
	seen := map[string]bool{}
	for _, link := range page.Find("a[href]").EachIter() {
		target, err := page.Url.Parse(strings.TrimSpace(link.AttrOr("href", "")))
		if err != nil || !blogSameHost(target, base) {
			continue
		}
		slug, inside := strings.CutPrefix(strings.TrimSuffix(target.Path, "/"), base.Path+"/")
		if inside && !seen[slug] && utf8.RuneCountInString(slug) <= blogSlugLength && blogSlug.MatchString(slug) && !slices.Contains(blogFixtures, slug) {
			slugs, seen[slug] = append(slugs, slug), true
		}
	}
	return slugs
}

func blogSameHost(a, b *url.URL) bool { return strings.EqualFold(a.Host, b.Host) }

// blogPost is what a post's page shows.
type blogPost struct {
	title, text string
	kind        record.BlogKind // empty unless the page is tagged
	published   time.Time       // zero unless the page gives it
}

func readBlogPost(page *goquery.Document) (blogPost, error) {
	article := page.Find("article.gh-article").First()
	if article.Length() == 0 {
		return blogPost{}, errors.New(`the page has no <article class="gh-article">`)
	}
	article.Find("script, style, noscript, template").Remove()
	// Text() joins blocks with nothing between them.
	article.Find("h1, h2, h3, h4, p, li, div, tr, br").AfterHtml("\n")

	var post blogPost
	post.title = blogText(cmp.Or(article.Find("h1").First().Text(), page.Find("title").First().Text()), blogMaxTitleBytes)
	post.text = blogText(cmp.Or(article.Find(".gh-content").Text(), article.Text()), blogMaxTextBytes)
	post.published, _ = time.Parse(time.RFC3339, page.Find(`meta[property="article:published_time"]`).AttrOr("content", ""))
	for _, kind := range []record.BlogKind{record.BlogBio, record.BlogNews} {
		if article.HasClass("tag-" + string(kind)) {
			post.kind = kind
		}
	}
	return post, nil
}

// blogText keeps one line for each block, up to a limit.
func blogText(text string, limit int) string {
	var lines []string
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	text = strings.Join(lines, "\n")
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), limit)], ""))
}

// blogCustomer is the name that a bio's slug was made from. The slug has lost
// its apostrophes and hyphens, so the title's spelling is used if it has one.
func blogCustomer(slug, title string) string {
	letters := func(text string) string {
		return strings.Join(strings.FieldsFunc(game.Fold(text), blogNotInName), "")
	}
	words, wanted := strings.Fields(title), letters(slug)
	for from := range words {
		for to := from + 1; to <= len(words); to++ {
			if name := strings.Join(words[from:to], " "); letters(name) == wanted {
				return strings.TrimFunc(name, blogNotInName)
			}
		}
	}
	return strings.ReplaceAll(slug, "-", " ")
}

func blogNotInName(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
