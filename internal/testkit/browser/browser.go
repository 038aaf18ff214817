// Package browser drives pages in Chromium, for tests.
package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"
)

// patience is only ever used up by a test that fails.
const patience = 30 * time.Second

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

// A page fills each panel when its own request is answered, so that one panel is
// ready says nothing of the next. Whatever a test expects to appear, it must await.

// Await waits until the first element that matches holds all the texts.
func (p Tab) Await(selector string, texts ...string) {
	p.t.Helper()
	p.poll(func() string {
		have := p.Text(selector)
		if at := slices.IndexFunc(texts, func(text string) bool { return !strings.Contains(have, text) }); at >= 0 {
			return fmt.Sprintf("%s never showed %q, only %q", selector, texts[at], have)
		}
		return ""
	})
}

// AwaitExactly waits until the first element that matches holds the text and no more.
func (p Tab) AwaitExactly(selector, text string) {
	p.t.Helper()
	p.AwaitAll(func() map[string]string { return map[string]string{selector: text} })
}

// AwaitAll waits until each selector's first element holds exactly its text. It
// asks for the texts again at each try, since they may be moving too.
func (p Tab) AwaitAll(wanted func() map[string]string) {
	p.t.Helper()
	p.poll(func() string {
		want := wanted()
		selectors, _ := json.Marshal(slices.Collect(maps.Keys(want))) // strings always encode
		return cmp.Diff(want, Evaluate[map[string]string](p, fmt.Sprintf(`Object.fromEntries(%s.map((s) => [s, document.querySelector(s)?.textContent ?? ""]))`, selectors)))
	})
}

// AwaitCount waits until so many elements match.
func (p Tab) AwaitCount(selector string, count int) {
	p.t.Helper()
	AwaitValue(p, fmt.Sprintf(`document.querySelectorAll(%q).length`, selector), count)
}

// AwaitValue waits until a JavaScript expression has a value.
func AwaitValue[T any](p Tab, expression string, want T) {
	p.t.Helper()
	p.poll(func() string {
		if have := Evaluate[T](p, expression); !cmp.Equal(have, want) {
			return fmt.Sprintf("%s never was %#v, only %#v", expression, want, have)
		}
		return ""
	})
}

// poll looks at the page until nothing is amiss.
func (p Tab) poll(amiss func() string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		fault := amiss()
		if fault == "" {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatal(fault)
		}
	}
}

// Visit goes to another address within the page, such as #/turns/3.
func (p Tab) Visit(fragment string) {
	p.t.Helper()
	Evaluate[string](p, fmt.Sprintf("location.hash = %q", fragment))
}

// Type waits until an element can be seen, gives it the focus, and presses keys.
func (p Tab) Type(selector, keys string) {
	p.t.Helper()
	AwaitValue(p, fmt.Sprintf(`{ const e = document.querySelector(%q); e?.focus(); e === document.activeElement }`, selector), true)
	p.Do(chromedp.KeyEvent(keys))
}

// Emulate gives the tab a screen, and a theme: light or dark.
func (p Tab) Emulate(width, height int64, theme string) {
	p.t.Helper()
	p.Do(chromedp.EmulateViewport(width, height))
	_, err := chromedp.Call(p.Ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}},
	})
	check(p.t, err)
}

// Forget leaves the page and empties the cache, so that the next load is a first visit.
func (p Tab) Forget() {
	p.t.Helper()
	p.Do(chromedp.Navigate("about:blank"))
	_, err := chromedp.Call(p.Ctx, network.ClearBrowserCache, cdp.Empty{})
	check(p.t, err)
}

// TimeLoad loads another document, and returns how long after the start of
// navigation an element that matches had been laid out.
func (p Tab) TimeLoad(url, selector string) time.Duration {
	p.t.Helper()
	watch, err := chromedp.Call(p.Ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: fmt.Sprintf(`
		new MutationObserver(() => {
			if (document.querySelector(%q)?.getBoundingClientRect()) globalThis.drawnAt ??= performance.now();
		}).observe(document, { childList: true, subtree: true })`, selector)})
	check(p.t, err)
	p.Do(chromedp.Navigate(url))
	AwaitValue(p, `"drawnAt" in globalThis`, true)
	_, err = chromedp.Call(p.Ctx, cdppage.RemoveScriptToEvaluateOnNewDocument, cdppage.RemoveScriptToEvaluateOnNewDocumentParams(watch))
	check(p.t, err)
	return time.Duration(Evaluate[float64](p, "drawnAt") * float64(time.Millisecond))
}

// Click clicks the first element that matches.
func (p Tab) Click(selector string) {
	p.t.Helper()
	p.Do(chromedp.Click(chromedp.CSS(selector)))
}

// locate scrolls to an element, and returns a point halfway down it and a share of the way across.
func (p Tab) locate(selector string, across float64) (x, y float64) {
	p.t.Helper()
	AwaitValue(p, fmt.Sprintf(`!!document.querySelector(%q)?.checkVisibility()`, selector), true)
	point := Evaluate[[2]float64](p, fmt.Sprintf(`{
		const e = document.querySelector(%q);
		e.scrollIntoView({ block: "center" });
		const box = e.getBoundingClientRect();
		[box.left + box.width * %f, box.top + box.height / 2] }`, selector, across))
	return point[0], point[1]
}

// DoubleClick clicks twice where an element is, whatever the first click puts there.
func (p Tab) DoubleClick(selector string) {
	p.t.Helper()
	x, y := p.locate(selector, 0.5)
	p.Do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(1)), chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
}

// Tap touches an element, a share of the way across it.
func (p Tab) Tap(selector string, across float64) {
	p.t.Helper()
	x, y := p.locate(selector, across)
	for _, touch := range []input.DispatchTouchEventParams{
		{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: x, Y: y}}}, {Type: "touchEnd", TouchPoints: []*input.TouchPoint{}},
	} {
		_, err := chromedp.Call(p.Ctx, input.DispatchTouchEvent, touch)
		check(p.t, err)
	}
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
