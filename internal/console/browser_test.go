package console_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// startChromium returns a context from which tabs can be opened.
func startChromium(t testing.TB) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Getuid() == 0))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(release)
	browser, stop := chromedp.NewContext(allocator)
	t.Cleanup(stop)
	check(t, chromedp.Do(browser))
	return browser
}

func findChromium(t testing.TB) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CUCINA_REQUIRE_ALL") == "1" {
		t.Fatal("Chromium is not on the PATH, and CUCINA_REQUIRE_ALL=1")
	}
	t.Skip("skipping the dashboard's tests: Chromium is not on the PATH")
	return ""
}

type tab struct {
	t   testing.TB
	ctx context.Context
}

// openTab fails the test on any exception in the page, or breach of its security policy.
func openTab(t testing.TB, browser context.Context, url string) tab {
	ctx, closeTab := chromedp.NewContext(browser)
	page := tab{t: t, ctx: ctx}
	check(t, chromedp.Do(ctx))
	var watching sync.WaitGroup
	messages := chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range messages {
			// Some tests take away the daemon or its database on purpose.
			if err == nil && !strings.HasPrefix(message.Text, "Failed to load resource") {
				t.Errorf("the page says: %s", message)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		watching.Wait()
	})
	page.do(chromedp.EmulateViewport(1366, 800), chromedp.Navigate(url))
	return page
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, time.Minute)
	defer cancel()
	check(p.t, chromedp.Do(ctx, actions...))
}

func evaluate[T any](p tab, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	check(p.t, err)
	return value
}

func (p tab) text(selector string) string {
	p.t.Helper()
	return evaluate[string](p, fmt.Sprintf(`document.querySelector(%q)?.textContent ?? ""`, selector))
}

func (p tab) count(selector string) int {
	p.t.Helper()
	return evaluate[int](p, fmt.Sprintf(`document.querySelectorAll(%q).length`, selector))
}

func (p tab) await(selector, text string) {
	p.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(p.text(selector), text); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("%s never showed %q, only %q", selector, text, p.text(selector))
		}
	}
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// photograph saves the page, for a person to look at, if CUCINA_SCREENSHOTS names a folder.
func (p tab) photograph(name string) {
	if folder := os.Getenv("CUCINA_SCREENSHOTS"); folder != "" {
		png, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
		check(p.t, err)
		check(p.t, os.WriteFile(filepath.Join(folder, name+".png"), png, 0o600))
	}
}
