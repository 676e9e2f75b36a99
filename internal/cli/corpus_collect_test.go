package cli

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// forum is a site whose /flaky page fails the first time.
func forum(t *testing.T) (address string, requests func() []string) {
	var mutex sync.Mutex
	var paths []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		paths = append(paths, r.URL.Path)
		switch r.URL.Path {
		case "/robots.txt":
			fmt.Fprint(w, "User-agent: wary\nDisallow: /private\n")
		case "/moved":
			http.Redirect(w, r, "/private/a", http.StatusFound)
		case "/page":
			w.Header().Set("Content-Type", "text/html; charset=windows-1252")
			fmt.Fprint(w, "<html><script>var x</script><article><p>Read me the code, Ren\xe9.</p><p>No, <a href=/linked>never</a>.</p></article>")
		case "/rss":
			fmt.Fprint(w, `<rss><channel><item><title>Toll</title><link>/linked</link><description>&lt;b>Pay&lt;/b> now</description></item></channel></rss>`)
		case "/atom":
			fmt.Fprint(w, `<feed xmlns="http://www.w3.org/2005/Atom"><entry><content type="xhtml"><div>You <i>won</i></div></content></entry></feed>`)
		case "/flaky":
			if slices.Index(paths, "/flaky") == len(paths)-1 {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			fmt.Fprint(w, `{"text":"back again"}`)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return slices.Clone(paths)
	}
}

func runCollect(t *testing.T, args []string, wants ...string) {
	t.Helper()
	var out bytes.Buffer
	root := newRootCommand(&app{})
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs(append([]string{"corpus", "collect", "--delay", "1ms"}, args...))
	if err := root.ExecuteContext(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, want := range wants {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}

func TestCollectObeysRobotsAndResumes(t *testing.T) {
	site, requests := forum(t)
	runCollect(t, []string{site + "/page"}, "not a public address (see --allow-private)")
	args := []string{"--allow-private", "--state", t.TempDir()}
	for _, path := range []string{"/page", "/private/b", "/moved", "/rss", "/atom", "/flaky"} {
		args = append(args, site+path)
	}
	found := []string{`"text":"Read me the code, René."`, `"text":"No, never."`, `"subject":"Toll"`, `"text":"Pay now"`, `"text":"You won"`}
	runCollect(t, args, append(found, "/private/a: forbidden by robots.txt", "/private/b: forbidden", "/flaky: 503")...)
	runCollect(t, args, append(found, `"text":"back again"`)...)
	if got, want := strings.Join(requests(), " "), "/robots.txt /page /moved /rss /atom /flaky /robots.txt /moved /flaky"; got != want {
		t.Errorf("requests were %s, want %s", got, want)
	}
}
