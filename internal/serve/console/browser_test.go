package console_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/wary/wary/internal/store"
)

// TestBrowser shares one Chromium among the paths, since starting it is most of the cost.
func TestBrowser(t *testing.T) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	var seen traffic
	tab, closeTab := chromedp.NewContext(allocator, chromedp.WithListener(seen.note))
	defer closeTab()
	if err := chromedp.Do(tab); err != nil {
		t.Fatal(err)
	}
	for name, path := range map[string]func(*browser){
		"first ten minutes": firstTenMinutes, "each day": eachDay, "labelling": labelling, "pivoting": pivoting, "another site": anotherSite,
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(tab, time.Minute)
			defer cancel()
			b := &browser{newSite(t), ctx, &seen}
			b.do(chromedp.Navigate("about:blank"), chromedp.EmulateViewport(1200, 900))
			seen.take()
			path(b)
			b.checkTraffic()
		})
	}
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("WARY_NO_SKIP") == "1" {
		t.Fatal("Chromium is not on the PATH, and WARY_NO_SKIP is set")
	}
	t.Skip("Chromium is not on the PATH")
	return ""
}

// traffic gathers what pages requested, and the script errors and CSP violations that they caused.
type traffic struct {
	sync.Mutex
	requests, faults []string
}

func (t *traffic) note(event any) {
	t.Lock()
	defer t.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		t.requests = append(t.requests, e.Request.URL)
	case *runtime.EventExceptionThrown:
		t.faults = append(t.faults, string(must(json.Marshal(e.ExceptionDetails))))
	case *log.EventEntryAdded:
		if e.Entry.Source == "security" {
			t.faults = append(t.faults, e.Entry.Text)
		}
	}
}

func (t *traffic) take() (requests, faults []string) {
	t.Lock()
	defer t.Unlock()
	requests, faults, t.requests, t.faults = t.requests, t.faults, nil, nil
	return requests, faults
}

type browser struct {
	*site
	ctx  context.Context
	seen *traffic
}

type action = chromedp.Action[chromedp.Void]

func (b *browser) checkTraffic() {
	requests, faults := b.seen.take()
	if len(requests) == 0 || len(faults) > 0 {
		b.Errorf("%d requests, and the faults %q", len(requests), faults)
	}
	for _, address := range requests {
		if !strings.HasPrefix(address, b.address+"/") && !strings.HasPrefix(address, "data:") || strings.HasSuffix(address, "/injected") {
			b.Errorf("a page requested %s", address)
		}
	}
}

func (b *browser) do(steps ...action) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b *browser) eval(script string, values ...any) string {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+fmt.Sprintf(script, values...)+")"))
	if err != nil {
		b.Fatal(err)
	}
	return result
}

// pageFaults lists what must hold of every page: inert text, named controls and nothing wider than the window.
const pageFaults = `[
	(window.injected || document.getElementById('injected')) && 'a message became markup',
	/https?:\/\/lure|\u202e/.test([...document.querySelectorAll('main *')].filter(e => !e.closest('#editor'))
		.flatMap(e => [...e.childNodes].filter(n => n.nodeType === 3).map(n => n.data)).join(' ')) && 'a live link or a direction override is shown',
	[...document.links].some(a => new URL(a.href).origin !== location.origin) && 'a link leads outside',
	[...document.querySelectorAll('input:not([type=hidden]), select, textarea')].some(c => !c.labels.length && !c.ariaLabel) && 'a control has no label',
	document.querySelectorAll('h1').length !== 1 && 'there is not one h1',
	document.documentElement.scrollWidth > document.documentElement.clientWidth && 'the page scrolls sideways',
].filter(Boolean)`

// load takes steps that lead to a new page, and checks it.
func (b *browser) load(steps ...action) {
	b.Helper()
	if _, err := chromedp.RunResponse(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
	if faults := b.eval("%s", pageFaults); faults != "" {
		b.Errorf("%s: %s", b.eval("location"), faults)
	}
}

func (b *browser) open(path string) { b.Helper(); b.load(chromedp.Navigate(b.address + path)) }

func (b *browser) signIn(role store.Role) { b.Helper(); b.open("/session?token=" + b.tokens[role]) }

func (b *browser) fill(selector, text string) {
	b.Helper()
	b.eval("document.querySelector(%q).value = %s", selector, must(json.Marshal(text)))
}

// see checks the text of everything that a selector finds.
func (b *browser) see(selector string, wants ...string) {
	b.Helper()
	text := b.eval("[...document.querySelectorAll(%q)].map(e => e.textContent).join(' ')", selector)
	for _, want := range wants {
		if !strings.Contains(text, want) {
			b.Errorf("%s: %s lacks %q: %s", b.eval("location"), selector, want, strings.Join(strings.Fields(text), " "))
		}
	}
}

// await waits for a condition that a page meets after it has loaded.
func (b *browser) await(condition string) {
	b.Helper()
	b.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := chromedp.Poll[bool](condition, chromedp.WithPollingTimeout(10*time.Second))(ctx, target)
		return err
	}))
}

func click(selector string) action { return chromedp.Click(chromedp.CSS(selector)) }

func press(keys string) action { return chromedp.KeyEvent(keys) }

// enter is one event, as from a keyboard. press would send the character even after a script had taken the key.
var enter = chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
	_, err := chromedp.Call(ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", Text: "\r"})
	return err
})
