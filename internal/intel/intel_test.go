package intel_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wary/wary/internal/fetch"
	"github.com/wary/wary/internal/intel"
	"github.com/wary/wary/internal/intel/document"
	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/intel/feed"
	"github.com/wary/wary/internal/intel/gazetteer"
	"github.com/wary/wary/internal/intel/graph"
	"github.com/wary/wary/internal/intel/wikidata"
	"github.com/wary/wary/models"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func reader() intel.Reader {
	return intel.Reader{Entities: must(extract.Load("", models.Entities)), Events: must(extract.Load("", models.Events))}
}

func store(t *testing.T) *graph.Store {
	s := must(graph.Open(filepath.Join(t.TempDir(), "a b?.db"), true))
	t.Cleanup(func() { s.Close() })
	return s
}

func TestWikidataChoosesTheHackerGroupAndCaches(t *testing.T) {
	item := func(id, label, description, class string) string {
		return fmt.Sprintf(`%q:{"labels":{"mul":{"value":%q}},"descriptions":{"en":{"value":%q}},"claims":{"P31":[{"mainsnak":{"datavalue":{"value":{"id":%q}}}}]}}`,
			id, label, description, class)
	}
	requests := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests++; r.FormValue("action") == "wbsearchentities" {
			fmt.Fprint(w, `{"search":[{"id":"Q1"},{"id":"Q2"},{"id":"Q3"},{"id":"Q19284445"}]}`)
			return
		}
		fmt.Fprintf(w, `{"entities":{%s,%s,%s,%s}}`, item("Q1", "Lazarus", "biblical figure", "Q5"), item("Q2", "Lazarus", "programming software", "Q7397"),
			item("Q3", "Lazarus Group", "rock band", "Q32178211"), item("Q19284445", "Lazarus Group", "cybercrime organization", "Q2801262"))
	}))
	defer server.Close()
	linker := wikidata.Linker{Endpoint: server.URL, Client: fetch.New(fetch.Policy{AllowPrivate: true}), Cache: store(t)}
	var after []int
	for range 2 {
		r := reader().Read(document.Document{Text: "Lazarus was behind the WannaCry attack"})
		if err := linker.Link(t.Context(), r.Text, r.Entities); err != nil {
			t.Fatal(err)
		}
		if e := r.Entities[0]; e.Type != entity.Actor || e.Wikidata != "Q19284445" {
			t.Fatalf("got %+v", r.Entities)
		}
		after = append(after, requests)
	}
	if after[0] != after[1] {
		t.Errorf("requests after each run: %v", after)
	}
}

func TestWikidataWaitsOutLag(t *testing.T) {
	t.Parallel()
	for wait, wantRequests := range map[string]int{"1": 2, "3600": 1} {
		var asked []time.Time
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if asked = append(asked, time.Now()); len(asked) == 1 && r.FormValue("maxlag") != "" {
				w.Header().Set("Retry-After", wait)
				fmt.Fprint(w, `{"error":{"code":"maxlag","info":"lagged"}}`)
				return
			}
			fmt.Fprint(w, `{"search":[]}`)
		}))
		linker := wikidata.Linker{Endpoint: server.URL, Client: fetch.New(fetch.Policy{AllowPrivate: true}), Cache: store(t)}
		err := linker.Link(t.Context(), "Zorblat", []entity.Entity{{End: 7, Type: entity.Actor, Value: "Zorblat"}})
		server.Close()
		if len(asked) != wantRequests || (err != nil) != (wantRequests == 1) {
			t.Fatalf("told to wait %s s: %d requests, error %v", wait, len(asked), err)
		}
		if err == nil && asked[1].Sub(asked[0]) < time.Second {
			t.Error("asked again too soon")
		}
	}
}

func TestResolveLinksVariantsButNotFragmentsOrSharedAliases(t *testing.T) {
	for _, c := range []struct{ kind, mention, want string }{
		{entity.Malware, "X-Agent", "S0023"},
		{entity.Malware, "X", ""},
		{entity.Malware, "DNSMessenger", ""},
		{entity.Actor, "Sofacy", "G0007"},
		{entity.Malware, "NetwiredRC", "S0198"},
		{entity.Malware, "BazarLoader", "S0534"},
		{entity.Actor, "Sandworm", "G0034"},
		{entity.Actor, "APT281", ""},
	} {
		if got := gazetteer.Resolve(c.kind, c.mention); got.Attack != c.want {
			t.Errorf("%s %q: got %+v, want %q", c.kind, c.mention, got, c.want)
		}
	}
}

func TestNamesAreWholeAndKeepTheirType(t *testing.T) {
	for _, c := range []struct{ text, name, kind string }{
		{"APT28 uses X-Agent. X-Agent connects to a server. X-Agent is a variant of Sedreco.", "X-Agent", entity.Malware},
		{"We found a backdoor dubbed Marmalade. Marmalade was signed. Customers asked about Marmalade.", "Marmalade", entity.Malware},
		{"The Quorvex ransomware spread. Quorvex released an update.", "Quorvex", entity.Malware},
		{"UNC9876 was quiet. See the notes on UNC9876.", "UNC9876", entity.Actor},
	} {
		found := reader().Read(document.Document{Text: c.text}).Entities
		found = slices.DeleteFunc(found, func(e entity.Entity) bool { return e.Value != c.name || e.Type != c.kind })
		if len(found) != strings.Count(c.text, c.name) {
			t.Errorf("%q: got %+v", c.text, found)
		}
	}
}

func TestFeedsDeliverOnceAndRetryWhatFailed(t *testing.T) {
	broken, unchanged, requests := true, 0, 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch requests++; {
		case r.Header.Get("If-None-Match") == "v1":
			unchanged++
			w.WriteHeader(http.StatusNotModified)
		case r.URL.Path == "/rss":
			w.Header().Set("ETag", "v1")
			fmt.Fprint(w, `<rss><channel><item><link>/b</link></item><item><link>/a</link></item><item><link>/a#top</link></item></channel></rss>`)
		case r.URL.Path == "/b" && broken:
			w.WriteHeader(http.StatusInternalServerError)
		default:
			fmt.Fprint(w, "Article ", r.URL.Path)
		}
	}))
	defer server.Close()
	var texts []string
	skipped := 0
	p := feed.Poller{Client: fetch.New(fetch.Policy{}), Memory: store(t), Skip: func(error) { skipped++ }}
	p.Deliver = func(d document.Document) error { texts = append(texts, d.Text); return nil }
	if err := p.Poll(t.Context(), server.URL+"/rss"); err != nil || skipped != 1 || requests != 0 {
		t.Fatalf("loopback was not refused: %v, %d skipped, %d requests", err, skipped, requests)
	}
	p.Client = fetch.New(fetch.Policy{AllowPrivate: true})
	for range 3 {
		if err := p.Poll(t.Context(), server.URL+"/rss"); err != nil {
			t.Fatal(err)
		}
		broken = false
	}
	if !slices.Equal(texts, []string{"Article /a", "Article /b"}) || skipped != 2 || unchanged != 1 {
		t.Errorf("got %q, %d skipped, %d unchanged", texts, skipped, unchanged)
	}
}

func TestParagraphsBreakWhereTheTopicDoes(t *testing.T) {
	text := strings.Repeat("The implant calls example[.]com hourly. ", 4) + strings.Repeat("Patches fix printer drivers. ", 4)
	if got := feed.Paragraphs(text); len(got) != 2 || strings.Count(got[0], "example[.]com") != 4 || strings.Contains(got[0], "Patches") {
		t.Errorf("got %q", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`APT28 (aka Foo) uses C:\a b\c.exe, ports 1, 2 and hxxp://example[.]com/%zz. The group did it.`)
	r := reader()
	f.Fuzz(func(t *testing.T, text string) {
		report, end := r.Read(document.Document{Text: text}), 0
		for _, e := range report.Entities {
			if e.Start < end || e.End <= e.Start || e.End > len(text) {
				t.Fatalf("%+v after %d", e, end)
			}
			end = e.End
		}
		graph.FromReport(report)
		feed.Paragraphs(text)
	})
}
