package console_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/intel/graph"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/store"
)

func firstTenMinutes(b *browser) {
	b.open("/")
	b.fill("[name=token]", "wrong")
	b.load(click("main button"))
	b.see(".problem", "not known")
	b.signIn(store.Admin)
	b.see("main", "Nothing has come in yet")

	b.load(click(".welcome a"))
	b.fill("#text", giftCards+"\n"+hostile)
	b.load(click("[action='/check'] button"))
	b.see("#result", "looks like an attack", "not stored", "<script>", "hxxps://lure[.]example")
	b.see("#advice", "What to do")
	if b.eval("document.querySelectorAll('#result mark').length") == "0" {
		b.Error("no evidence is highlighted")
	}

	var export strings.Builder
	for _, m := range week() {
		fmt.Fprintf(&export, "%s\n", must(json.Marshal(m)))
	}
	b.eval(`(files => (files.items.add(new File([%s], %s)), document.body.dispatchEvent(
		new DragEvent('drop', {dataTransfer: files, bubbles: true, cancelable: true}))))(new DataTransfer())`,
		must(json.Marshal(export.String()+"{broken\n")), must(json.Marshal("<img id=injected>.jsonl")))
	b.load(click("#import button"))
	b.see("main", "12 read", "1 leaks", "1 not readable", "<img id=injected>.jsonl:12")
	b.load(click("#review"))
	b.see(".card", "Campaign", "Leak", "<img id=injected")

	b.ingest(message.Message{Sender: "tester", Text: "Your parcel is held. Pay the customs fee now at http://parcel-fee.example/pay or it will be destroyed."})
	b.eval("lookForNews()")
	b.await("!document.querySelector('[data-revision]').hidden")
	b.load(click("[data-revision] a"))
	b.see(".card", "tester")

	b.load(click("footer form button"))
	b.see("h1", "Sign in")
}

func eachDay(b *browser) {
	results := b.ingest(week()...)
	campaign, leak, nasty := results[0].Stored.Alert, results[9].Stored.Alert, results[10].Stored
	feedback := func(id int64, want store.Feedback) {
		b.Helper()
		if got := must(b.Store.Alert(b.ctx, id)).Feedback; got != want {
			b.Errorf("alert %d has %+v, want %+v", id, got, want)
		}
	}
	b.signIn(store.Admin)
	b.see("h1", "Queue 3")

	// With nothing in focus, a key rules on nothing.
	b.do(press("r"))
	b.load(press("j"), enter)
	b.see("#ledger .attack", "secret")
	b.see(".restored", "your password")
	b.see("aside", "Do this now", "Replies that you can send")
	b.see("#reached", "gave secret")
	if points, page := b.eval("document.querySelectorAll('.timeline circle').length"), b.eval("document.body.innerText"); points != "3" || strings.Contains(page, password) {
		b.Errorf("the timeline has %s points, on the page\n%s", points, page)
	}
	b.load(press("sr"))
	feedback(leak, store.Feedback{Ruling: trust.Real, OnSender: true})
	b.see("h1", "Queue 2")

	b.await(fmt.Sprintf("document.activeElement.id === 'alert-%d'", campaign))
	again := func() float64 {
		return must(b.Check(b.ctx, message.Message{Sender: "boss@mail.example", Text: giftCards + " Thanks"}))[0].Verdict.Risk
	}
	before := again()
	b.load(press("tf"))
	feedback(campaign, store.Feedback{Ruling: trust.Fine, Teach: true})
	if after := again(); after >= before {
		b.Errorf("a near-duplicate of a fine message went from %v to %v", before, after)
	}
	b.load(press("u"))
	feedback(campaign, store.Feedback{})
	b.see(".toast", "open again")

	// The rest is done on a phone.
	b.do(chromedp.EmulateViewport(360, 740))
	b.load(click(fmt.Sprintf("#alert-%d h2 a", campaign)))
	b.see("#reached li:first-child", "staff0@", "replied")
	b.load(click(".turn a"))
	b.see("table", "staff5@")
	b.open(fmt.Sprint("/alerts/", nasty.Alert))
	b.see(".turn", "<script>", "Quoted", "Hidden", "Link", "File")
	b.load(click(".turn a"))
	b.see("table", "<img id=injected")
	b.load(click(".listing a"))
	b.load(press("gc"))
	b.open("/messages")
	b.load(press("gt"))
	b.see(".tiles", "11 messages")

	b.load(press("gl"))
	b.fill("#block textarea", "lure.example\n<img/id=injected>")
	b.load(click("#block button"))
	b.see("#block li", "lure[.]example", "<img/id=injected>")
	b.load(click("#block li button"))
	if block := must(b.Policy(b.ctx)).Block; !slices.Equal(block, []string{"lure.example"}) {
		b.Errorf("the block list is %q", block)
	}

	b.load(press("gr"))
	b.fill("[name=rules]", morningRule)
	b.load(click("[name=replay]"))
	b.see("#replay", "Good morning!", "morning")
	if must(b.Policy(b.ctx)).Rules != "" {
		b.Error("a replay saved the rules")
	}
	b.load(click("[name=save]"))
	if rules := must(b.Policy(b.ctx)).Rules; rules != morningRule {
		b.Errorf("the stored rules are %q", rules)
	}
	b.load(click("footer a"))
	b.see(".listing", "undo ruling", "edit policy")
	b.load(press("gq"))
	b.load(click(fmt.Sprintf("#alert-%d .real", nasty.Alert)))
	feedback(nasty.Alert, store.Feedback{Ruling: trust.Real})
}

const morningRule = `# </textarea><img id=injected>
[rule.morning]
when = 'text contains "good morning"'
verdict = "suspicious"
match = ["Good morning"]
no_match = ["Good night"]
`

func labelling(b *browser) {
	text := "👩‍💻\r\nthe VPN login " + hostile
	b.write("todo.jsonl", fmt.Sprintf(`{"id": "one", "text": %s, "note": "kept"}`, must(json.Marshal(text))))
	label := func(role store.Role, want labelled.Span, steps func()) {
		b.signIn(role)
		b.open("/corpus/annotate?file=todo.jsonl")
		b.fill("#tag", want.Label)
		steps()
		b.load(press("s"))
		b.see("#progress", "1 saved")
		saved := must(labelled.Load(filepath.Join(b.corpus, "todo.by-"+string(role)+".jsonl")))[0]
		if !slices.Equal(saved.Spans, []labelled.Span{want}) || saved.Text != text {
			b.Errorf("%s saved %+v", role, saved)
		}
	}
	// The emoji is three code points, and five units in a browser.
	label(store.Reviewer, labelled.Span{Start: 9, End: 18, Label: "password", Category: "IT"}, func() {
		b.do(click("[data-start='9']"), click("[data-start='13']"), click("#mark"))
	})
	label(store.Admin, labelled.Span{Start: 9, End: 12, Label: "network", Category: "IT"}, func() {
		b.await("document.activeElement.matches('.pieces')")
		b.do(press(strings.Repeat(kb.ArrowRight, 3)), enter, enter)
	})

	b.load(press("ga"))
	b.load(click("[action='/corpus/adjudicate'] button"))
	b.see("#dispute", "network 9-12 VPN", "password 9-18 VPN login")
	b.load(press("b"))
	b.see("main", "Nothing is left to settle")
	b.expect(b.eval("document.getElementById('gold').getAttribute('href')"), nil, http.StatusOK, `"end":18,"label":"password"`, `"note":"kept"`)
}

func pivoting(b *browser) {
	b.signIn(store.Reviewer)
	b.load(press("gk"))
	b.see("main", "no graph yet")
	db := must(graph.Open(b.graph, true))
	defer db.Close()
	add := func(source graph.Source) {
		if err := db.Add(source); err != nil {
			b.Fatal(err)
		}
		b.open("/graph")
	}
	domain, actor := graph.Node{ID: "domain", Type: "Domain", Hostile: true}, graph.Node{ID: hostile, Type: "Threat_Actor", Aliases: []string{hostile}}
	domain.Name, actor.Name = "lure.example", hostile
	add(graph.Source{ID: "one", Title: "First", Nodes: []graph.Node{domain}})
	b.see(".listing", "0 relations")
	add(graph.Source{ID: "two", Title: hostile, Nodes: []graph.Node{domain, actor}, Edges: []graph.Edge{{Head: domain.ID, Type: "indicates", Tail: actor.ID, Sentence: hostile}}})
	b.fill("[name=find]", "LURE[.]example")
	b.load(click("[role=search] button"))
	b.see(".listing li:first-child", "lure[.]example", "hostile", "1 relation")
	b.load(press("j"), enter)
	b.see("main", "indicates", "Named in 2 sources")
	b.load(click(".picture circle"))
	b.see("h1", "<img id=injected")
}

// anotherSite posts a form from another port, to which the browser does send the session's cookie.
func anotherSite(b *browser) {
	alert := b.ingest(message.Message{Text: giftCards})[0].Stored.Alert
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form method=post action="%s/alerts/%d/ruling"><button name=ruling value=fine>Win</button></form>`, b.address, alert)
	}))
	defer other.Close()
	b.signIn(store.Admin)
	b.do(chromedp.Navigate(other.URL))
	response := must(chromedp.RunResponse(b.ctx, click("button")))
	if ruling := must(b.Store.Alert(b.ctx, alert)).Ruling; response.Status != http.StatusForbidden || ruling != trust.Withdrawn {
		b.Errorf("another site's form got %d and ruled %q", response.Status, ruling)
	}

	b.open("/")
	b.eval(`document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))`)
	if b.eval("window.ran") != "undefined" {
		b.Error("the CSP let an inline script run")
	}
	b.open("/")
	requests, faults := b.seen.take()
	// This also shows that the other paths would notice an outside request or a violation.
	if !slices.Contains(requests, other.URL+"/") || len(faults) == 0 {
		b.Errorf("the listener saw only %q and %q", requests, faults)
	}
	b.open("/")
}
