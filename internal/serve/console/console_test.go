package console_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

func TestRoutesRefuseLesserTokensAndOtherSites(t *testing.T) {
	s := newSite(t)
	open := regexp.MustCompile(`^/(login|static/.*|session.*|healthz|d/.*)$`)
	for _, route := range s.Routes() {
		method, path, _ := strings.Cut(strings.TrimSuffix(route.Pattern, "{$}"), " ")
		path = regexp.MustCompile(`\{.*\}`).ReplaceAllString(path, "1")
		want := func(status int, role store.Role, headers ...string) {
			if got, _ := s.send(role, method, path, nil, headers...); got != status {
				t.Errorf("%s as %s with %q: status %d, want %d", route.Pattern, role, headers, got, status)
			}
		}
		if method == http.MethodPost {
			want(http.StatusForbidden, store.Admin, "Sec-Fetch-Site", "same-site")
			want(http.StatusForbidden, store.Admin, "Origin", "https://other.example")
		}
		if open.MatchString(path) {
			continue
		}
		want(http.StatusUnauthorized, store.Anyone)
		if path != "/metrics" {
			want(http.StatusForbidden, store.Ingest)
		}
		if path == "/audit" || route.Pattern == "POST /lists" || route.Pattern == "POST /rules" {
			want(http.StatusForbidden, store.Reviewer)
		}
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	s := newSite(t)
	s.write("bad.jsonl", `{"text": "fine"}`+"\n"+`{"text": "a", "spans": [{"start": 0, "end": 9, "label": "password"}]}`)
	outside := url.QueryEscape("../" + filepath.Base(s.corpus) + "/bad.jsonl")
	for _, path := range []string{
		"/alerts/7", "/alerts/x", "/messages/99999999999999999999", "/conversations/zz", "/conversations/1", "/?tab=x",
		"/corpus/annotate?file=" + outside, "/corpus/gold.jsonl?a=" + outside + "&b=bad.jsonl",
	} {
		s.expect(path, nil, http.StatusNotFound, "not found")
	}
	s.expect("/?at=-1", nil, http.StatusOK)
	s.expect("/sender?account=nobody", nil, http.StatusOK, "No messages")
	s.expect("/corpus/annotate?file=bad.jsonl", nil, http.StatusBadRequest, "bad.jsonl:2")
	s.expect("/check", url.Values{"text": {" "}}, http.StatusBadRequest, "paste a message")
	s.expect("/import", url.Values{}, http.StatusBadRequest, "could not be read")
	s.expect("/alerts/1/ruling", url.Values{}, http.StatusBadRequest, "no ruling")
	// What was typed comes back with the error.
	s.expect("/lists", url.Values{"list": {"allow"}, "add": {"a,b"}}, http.StatusBadRequest, "is not one account", ">a,b</textarea>")
	s.expect("/rules", url.Values{"rules": {"[rule.x"}}, http.StatusBadRequest, "line 1", "[rule.x</textarea>")
	s.expect("/rules", url.Values{"rules": {"# mine"}, "base": {"stale"}, "save": {""}}, http.StatusBadRequest, "somebody changed", "# mine</textarea>")
}

func TestCheckStoresOnlyWhenAsked(t *testing.T) {
	s := newSite(t)
	form := url.Values{"text": {codeLure + " My password is " + password}}
	for stored, says := range []string{"not stored", "in the queue"} {
		if page := s.expect("/check", form, http.StatusOK, says); strings.Contains(page, "Tr0ub4dor") {
			t.Error("the page shows the password")
		}
		if got := len(must(s.Store.Latest(t.Context(), store.Page{}))); got != stored {
			t.Errorf("%d messages are stored, want %d", got, stored)
		}
		form.Set("keep", "on")
	}
}

func TestImportingTwiceStoresOnce(t *testing.T) {
	s := newSite(t)
	for _, known := range []int{0, 250} {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		file := must(form.CreateFormFile("file", "chat.csv"))
		fmt.Fprintln(file, "sender,text")
		for i := range 250 {
			fmt.Fprintf(file, "ann,lunch in room %d\n", i)
		}
		form.Close()
		r, w := httptest.NewRequest(http.MethodPost, "/import", &body), httptest.NewRecorder()
		r.Header.Set("Content-Type", form.FormDataContentType())
		r.Header.Set("Authorization", "Bearer "+s.tokens[store.Reviewer])
		s.Handler().ServeHTTP(w, r)
		if page := w.Body.String(); !strings.Contains(page, "<b>250</b> read") || !strings.Contains(page, fmt.Sprintf("<b>%d</b> already", known)) {
			t.Error(page)
		}
	}
}

func TestPagesReachEveryRow(t *testing.T) {
	s := newSite(t)
	var messages []message.Message
	for i := range 120 {
		messages = append(messages, message.Message{Conversation: "room", Sender: "ann", Text: fmt.Sprintf("lunch in room no%d!", i)})
	}
	key := s.ingest(messages...)[0].Stored.Conversation
	older, text := regexp.MustCompile(`href="\?([^"]*before=\d+)"`), regexp.MustCompile(`dir="auto">lunch in room no\d+!`)
	for path, query := range map[string]string{"/messages": "", "/sender": "account=ann", "/conversations/" + key.String(): ""} {
		rows := 0
		for {
			page := s.expect(path+"?"+strings.ReplaceAll(query, "&amp;", "&"), nil, http.StatusOK)
			rows += len(text.FindAllString(page, -1))
			link := older.FindStringSubmatch(page)
			if link == nil {
				break
			}
			query = link[1]
		}
		if rows != len(messages) {
			t.Errorf("%s showed %d rows of %d", path, rows, len(messages))
		}
	}
}

func TestAlertShowsItsLureAfterEditsAndChatter(t *testing.T) {
	s := newSite(t)
	lure := message.Message{ID: "lure", Conversation: "room", Sender: "eve", Text: giftCards}
	alert := fmt.Sprint("/alerts/", s.ingest(lure)[0].Stored.Alert)
	lure.Text = "Never mind"
	s.ingest(lure)
	s.expect(alert, nil, http.StatusOK, "Never mind", "1 earlier version", "Tell nobody", "What to do")
	for i := range 30 {
		s.ingest(message.Message{Conversation: "room", Sender: "ann", Text: fmt.Sprint("lunch in room ", i)})
	}
	s.expect(alert, nil, http.StatusOK, "Tell nobody", "What to do")
}

func TestAnnotationKeepsWhatItDoesNotEdit(t *testing.T) {
	s := newSite(t)
	s.write("todo.jsonl", `{"id": "d", "turns": [{"role": "outsider", "text": "hi"}, {"role": "target", "text": "my password is abc", "discloses": ["secret"],`+
		`"spans": [{"start": 3, "end": 11, "label": "password"}, {"start": 15, "end": 18, "label": "password"}], "relations": [{"type": "IS", "from": 0, "to": 1}]}]}`)
	version := regexp.MustCompile(`name="version" value="(\w+)"`).FindStringSubmatch(s.expect("/corpus/annotate?file=todo.jsonl", nil, http.StatusOK))[1]
	form := url.Values{"file": {"todo.jsonl"}, "version": {version}, "label": {"attack"}, "spans": {
		"[]", `[{"start":0,"end":2,"label":"email"},{"start":3,"end":11,"label":"password"},{"start":15,"end":18,"label":"password"}]`,
	}}
	s.expect("/corpus/annotate", form, http.StatusSeeOther)
	form["spans"][0] = `[{"start":0,"end":9,"label":"email"}]`
	s.expect("/corpus/annotate", form, http.StatusBadRequest, "span")
	form.Set("version", "stale")
	s.expect("/corpus/annotate", form, http.StatusBadRequest, "changed since")
	saved := string(must(os.ReadFile(filepath.Join(s.corpus, "todo.by-admin.jsonl"))))
	for _, want := range []string{`"label":"attack"`, `"discloses":["secret"]`, `"from":1,"to":2`} {
		if !strings.Contains(saved, want) {
			t.Errorf("%s lacks %s", saved, want)
		}
	}
}

func TestEvidenceDeepInALongMessageIsShown(t *testing.T) {
	s := newSite(t)
	if err := s.EditPolicy(t.Context(), "test", "block", func(p *serve.Policy) { p.Block = []string{"lure.example"} }); err != nil {
		t.Fatal(err)
	}
	filler := strings.Repeat("Le café est prêt. ", 2000)
	alert := s.ingest(message.Message{Text: filler + "Sign in at lure.example now. " + filler})[0].Stored.Alert
	for _, path := range []string{"/messages", fmt.Sprint("/alerts/", alert), "/messages/1"} {
		page := s.expect(path, nil, http.StatusOK)
		if !regexp.MustCompile(`<mark>[^<]*lure\[\.\]example`).MatchString(page) || len(page) > len(filler) != (path == "/messages/1") {
			t.Errorf("%s has %d bytes: %.3000s", path, len(page), page)
		}
	}
}
