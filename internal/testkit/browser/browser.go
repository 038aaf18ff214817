// Package browser drives pages in Chromium, for tests.
package browser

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

// Start returns a context from which tabs can be opened.
func Start(t testing.TB) context.Context {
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
	t.Skip("skipping a page's tests: Chromium is not on the PATH")
	return ""
}

// Tab is one open page.
type Tab struct {
	t   testing.TB
	Ctx context.Context
}

// Open fails the test on any exception in the page, or breach of its security policy.
func Open(t testing.TB, browser context.Context, url string) Tab {
	ctx, closeTab := chromedp.NewContext(browser)
	page := Tab{t: t, Ctx: ctx}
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
	page.Do(chromedp.EmulateViewport(1366, 800), chromedp.Navigate(url))
	return page
}

// Do runs actions in the tab.
func (p Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.Ctx, time.Minute)
	defer cancel()
	check(p.t, chromedp.Do(ctx, actions...))
}

// Evaluate is the value of a JavaScript expression.
func Evaluate[T any](p Tab, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.Ctx, chromedp.Evaluate[T](expression))
	check(p.t, err)
	return value
}

// Text is the text of the first element that matches, if any.
func (p Tab) Text(selector string) string {
	p.t.Helper()
	return Evaluate[string](p, fmt.Sprintf(`document.querySelector(%q)?.textContent ?? ""`, selector))
}

// Count is how many elements match.
func (p Tab) Count(selector string) int {
	p.t.Helper()
	return Evaluate[int](p, fmt.Sprintf(`document.querySelectorAll(%q).length`, selector))
}

// Await waits until the first element that matches holds the text.
func (p Tab) Await(selector, text string) {
	p.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(p.Text(selector), text); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("%s never showed %q, only %q", selector, text, p.Text(selector))
		}
	}
}

// Click clicks the first element that matches.
func (p Tab) Click(selector string) {
	p.t.Helper()
	p.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Photograph saves the page, for a person to look at, if CUCINA_SCREENSHOTS names a folder.
func (p Tab) Photograph(name string) {
	if folder := os.Getenv("CUCINA_SCREENSHOTS"); folder != "" {
		png, err := chromedp.Run(p.Ctx, chromedp.FullScreenshot(100))
		check(p.t, err)
		check(p.t, os.WriteFile(filepath.Join(folder, name+".png"), png, 0o600))
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
