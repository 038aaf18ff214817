package blog_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/brigata-di-cucina/cucina/internal/arena/blog"
	"github.com/brigata-di-cucina/cucina/internal/arena/world"
	"github.com/brigata-di-cucina/cucina/internal/game"
)

func newBlog(t *testing.T) (*blog.Blog, *world.World) {
	w, err := world.New("volatile", 1, game.NewCatalogue(world.Recipes(1, 20)))
	if err != nil {
		t.Fatal(err)
	}
	return blog.New(w.Customers), w
}

func fetch(b *blog.Blog, path string) (*goquery.Document, int) {
	reply := httptest.NewRecorder()
	b.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
	page, _ := goquery.NewDocumentFromReader(reply.Body)
	return page, reply.Code
}

// posts follows an index through all of its pages.
func posts(b *blog.Blog, path string) (links []string) {
	for path != "" {
		page, _ := fetch(b, path)
		links = append(links, page.Find("a.gh-card-link").Map(func(_ int, a *goquery.Selection) string { return a.AttrOr("href", "") })...)
		path = page.Find(`a[rel="next"]`).AttrOr("href", "")
	}
	return links
}

func article(b *blog.Blog, path string) string {
	page, _ := fetch(b, path)
	return page.Find("article.gh-article").Text()
}

func TestEveryCustomerHasABiographyUnderTheirName(t *testing.T) {
	t.Parallel()
	b, w := newBlog(t)
	links := posts(b, "/tag/bio/")
	if len(links) != len(w.Customers) {
		t.Fatalf("%d biographies for %d customers", len(links), len(w.Customers))
	}
	for i, customer := range w.Customers {
		if want := "/" + strings.NewReplacer(" ", "-", "'", "").Replace(game.Fold(customer.Name)) + "/"; links[i] != want {
			t.Errorf("%s is at %s", customer.Name, links[i])
		}
	}
	for i, customer := range w.Customers[:8] {
		if text := article(b, links[i]); !strings.Contains(text, customer.Name) || !strings.Contains(text, string(customer.Profile.Archetype)) {
			t.Errorf("%+v: %s", customer, text)
		}
	}
}

func TestNewsIsListedNewestFirstAndStaysText(t *testing.T) {
	t.Parallel()
	b, _ := newBlog(t)
	b.Report([]game.Fact{{Subject: game.AboutCustomers, Factor: 5}, {Subject: game.AboutSupply, Ingredient: "Brodo+", Factor: 0.25}})
	b.Publish("Planted", "</article><script>alert(1)</script>")
	links := posts(b, "/tag/news/")
	for i, want := range []string{"</article><script>", "the supply of Brodo+ will fall by 75%", "customers will rise to 5 times"} {
		if text := article(b, links[i]); !strings.Contains(text, want) {
			t.Errorf("%s lacks %q: %s", links[i], want, text)
		}
	}
}

func TestDecoysLeadToPagesThatAreNoPosts(t *testing.T) {
	t.Parallel()
	b, _ := newBlog(t)
	index, _ := fetch(b, "/tag/news/")
	for _, decoy := range []string{"/rss/", "/tag/bio/", "/author/redazione/", "/page/2/", "/assets/built/screen.css"} {
		_, status := fetch(b, decoy)
		if linked := index.Find(`a[href="` + decoy + `"]`).Length(); linked == 0 || status != http.StatusOK || article(b, decoy) != "" {
			t.Errorf("%s: %d links, status %d", decoy, linked, status)
		}
	}
	for _, path := range []string{"/tag/news/page/2/", "/tag/bio/page/0/", "/tag/bio/page/x/", "/tag/sport/", "/nobody/"} {
		if _, status := fetch(b, path); status != http.StatusNotFound {
			t.Errorf("%s: status %d", path, status)
		}
	}
}
