// Package testbrowser drives Chromium in tests. A tab fails its test if its page throws,
// logs an error, fails to load something or breaks its content security policy.
package testbrowser

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/botarena/botarena/internal/testenv"
)

// patience bounds each step. It allows for a heavily loaded machine.
const patience = 90 * time.Second

// closedEarly is what Chromium says when a page no longer wants a socket that is still connecting.
const closedEarly = "WebSocket is closed before the connection is established"

// Pixels is a JavaScript expression for the canvas's pixels. It reads a copy, since Chromium warns of a canvas that is read twice.
const Pixels = `((canvas) => {
	const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
	copy.drawImage(canvas, 0, 0);
	return new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
})(document.querySelector("canvas"))`

// Browser is one Chromium. It is slow to start, so share it between subtests.
type Browser struct{ ctx context.Context }

// Options start a program as a headless Chromium that reaches only this machine.
func Options(program string) []chromedp.ExecAllocatorOption {
	return append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // the sandbox does not start as root
		chromedp.Flag("allow-pre-commit-input", true),  // or keys and pointers are dropped until a new page is first painted
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
	)
}

// Start starts a browser that lasts as long as the test, which is skipped under -short.
func Start(t testing.TB) *Browser {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a browser")
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), Options(testenv.Program(t, "chromium"))...)
	t.Cleanup(stop)
	ctx, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting the browser: %v", err)
	}
	return &Browser{ctx}
}

// Tab is one visitor: a window with its own storage. Its methods end the test when they fail.
type Tab struct {
	t   testing.TB
	ctx context.Context

	mu      sync.Mutex
	allowed []string
}

// Open opens a page in a tab that lasts as long as the test. Steps are done before it loads.
func (b *Browser) Open(t testing.TB, url string, steps ...chromedp.Action[chromedp.Void]) *Tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext())
	return open(ctx, t, closeTab, url, steps...)
}

// Sibling opens another tab of the same visitor, which shares this one's storage.
func (tab *Tab) Sibling(url string) *Tab {
	tab.t.Helper()
	ctx, closeTab := chromedp.NewContext(tab.ctx)
	return open(ctx, tab.t, closeTab, url)
}

// DownloadTo saves the visitor's downloads in a folder.
func (tab *Tab) DownloadTo(folder string) {
	tab.t.Helper()
	params := browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder, BrowserContextID: chromedp.FromContext(tab.ctx).BrowserContextID}
	tab.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, params)
		return err
	}))
}

func open(ctx context.Context, t testing.TB, closeTab func(), url string, steps ...chromedp.Action[chromedp.Void]) *Tab {
	t.Helper()
	tab := &Tab{t: t, ctx: ctx, allowed: []string{closedEarly}}
	var listening sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		listening.Wait()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("opening a tab: %v", err)
	}
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			tab.judge(message)
		}
	})
	tab.Do(chromedp.Steps(steps...), chromedp.Navigate(url))
	return tab
}

func (tab *Tab) judge(message chromedp.ConsoleMessage) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	bad := message.IsException() || message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleWarning
	if bad && !slices.ContainsFunc(tab.allowed, func(text string) bool { return strings.Contains(message.Text, text) }) {
		tab.t.Errorf("the console says: %.600s (%.100s:%d)", message.Text, message.URL, message.Line+1)
	}
}

// Allow lets the console show errors that contain a text.
func (tab *Tab) Allow(text string) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.allowed = append(tab.allowed, text)
}

// Run runs an action in a tab, and returns its result.
func Run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		tab.t.Fatal(err)
	}
	return result
}

// Do runs steps.
func (tab *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	Run(tab, chromedp.Steps(steps...))
}

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return Run(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Await waits for a JavaScript expression to be truthy. The page may change meanwhile.
func (tab *Tab) Await(expression string) {
	tab.t.Helper()
	poll[bool](tab, "Boolean("+expression+") || null")
}

// poll returns the first value of a JavaScript expression that is not null.
func poll[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	for ctx.Err() == nil {
		// An error is that of a page that is not there yet.
		value, err := chromedp.Run(ctx, chromedp.Evaluate[*T](expression))
		if err == nil && value != nil {
			return *value
		}
		time.Sleep(25 * time.Millisecond)
	}
	tab.t.Fatalf("waited in vain for %s; the page says:\n%s", expression, Eval[string](tab, "document.body.innerText"))
	panic("unreachable")
}

// AwaitText waits for an element to show a text.
func (tab *Tab) AwaitText(selector, text string) {
	tab.t.Helper()
	tab.Await(fmt.Sprintf("[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.innerText.includes(%q))", selector, text))
}

// Text waits for an element, and returns what it shows.
func (tab *Tab) Text(selector string) string {
	tab.t.Helper()
	return poll[string](tab, fmt.Sprintf("document.readyState == 'loading' ? null : document.querySelector(%q).innerText", selector))
}

// Click waits for a visible element that shows a text, which may be "", and clicks it. Both
// happen in one step of the page, so it may replace the element at any time.
func (tab *Tab) Click(selector, text string) {
	tab.t.Helper()
	tab.Await(fmt.Sprintf("[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && !e.disabled && e.innerText.includes(%q) && !void e.click())", selector, text))
}

// Screenshot saves a PNG of the window.
func (tab *Tab) Screenshot(path string) {
	tab.t.Helper()
	if err := os.WriteFile(path, Run(tab, chromedp.CaptureScreenshot()), 0o644); err != nil {
		tab.t.Fatal(err)
	}
}
