package blog

import (
	"fmt"
	"html"
	"net/http"
	"strings"
)

// frame takes a page's title and its content.
const frame = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s - Cronache dal Cosmo</title>
<link rel="stylesheet" href="/assets/built/screen.css">
<link rel="alternate" type="application/rss+xml" href="/rss/">
</head>
<body>
<header class="gh-navigation">
<a class="gh-navigation-logo" href="/">Cronache dal Cosmo</a>
<nav><a href="/tag/news/">News</a> <a href="/tag/bio/">Biographies</a> <a href="#/portal/signup">Subscribe</a></nav>
</header>
<main class="gh-main">
%s</main>
<footer class="gh-footer">
<a href="/rss/">RSS</a> <a href="/author/redazione/">The editors</a> <a href="/page/2/">Archive</a>
<a href="/assets/built/screen.css">Theme</a> <a href="https://ghost.invalid/powered-by/">Powered by Ghost</a>
</footer>
</body>
</html>
`

// page is the content of one page, as HTML.
type page struct{ strings.Builder }

// add fills the markup with texts, each of them escaped.
func (p *page) add(markup string, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = html.EscapeString(text)
	}
	fmt.Fprintf(p, markup+"\n", escaped...)
}

func (p *page) send(w http.ResponseWriter, title string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, frame, html.EscapeString(title), p.String())
}

// writeIndex lists posts, with links to the newer and older pages unless those are empty.
func writeIndex(w http.ResponseWriter, title string, posts []post, newer, older string) {
	var p page
	p.add(`<h1>%s</h1>
<div class="gh-feed">`, title)
	for _, post := range posts {
		p.add(`<article class="gh-card post tag-%s">
<a class="gh-card-link" href="/%s/"><h3 class="gh-card-title">%s</h3></a>
<a class="gh-card-author" href="/author/redazione/">La Redazione</a>
</article>`, post.Tag, post.Slug, post.Title)
	}
	p.add(`</div>
<nav class="pagination">`)
	if newer != "" {
		p.add(`<a class="newer-posts" rel="prev" href="%s">Newer posts</a>`, newer)
	}
	if older != "" {
		p.add(`<a class="older-posts" rel="next" href="%s">Older posts</a>`, older)
	}
	p.add(`</nav>`)
	p.send(w, title)
}

func writeArticle(w http.ResponseWriter, post post) {
	var p page
	p.add(`<article class="gh-article post tag-%[1]s no-image">
<header class="gh-article-header gh-canvas">
<a class="gh-article-tag" href="/tag/%[1]s/">%[1]s</a>
<h1 class="gh-article-title">%[2]s</h1>
</header>
<section class="gh-content gh-canvas">`, post.Tag, post.Title)
	for _, paragraph := range post.Paragraphs {
		p.add(`<p>%s</p>`, paragraph)
	}
	p.add(`</section>
</article>`)
	p.send(w, post.Title)
}
