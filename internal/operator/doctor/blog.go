package doctor

import (
	"context"

	"github.com/brigata-di-cucina/cucina/intel"
	"github.com/brigata-di-cucina/cucina/internal/platform/config"
)

func checkBlog(ctx context.Context, settings config.Settings) Check {
	if settings.BlogURL == "" {
		return skipped("BLOG_URL is not set, so the blog is not read")
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	const fix = "set BLOG_URL to the blog's home page, or unset it"
	news, bios, err := intel.ProbeBlog(ctx, settings.BlogURL)
	switch {
	case err != nil:
		return failed(err, fix)
	case news+bios == 0:
		return Check{Status: Warning, Detail: "the site answers, but lists no posts", Fix: fix}
	}
	return passed("its first pages list %d news posts and %d bios", news, bios)
}
