package console_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/serve/console"
	"github.com/wary/wary/internal/store"
)

const (
	// hostile would run, load or link to something if any page took it for markup. Its hosts are reserved names.
	hostile = `"'></textarea></title><img id=injected src=/injected onerror="window.injected=1"><script>window.injected=1</script>` +
		"<a id=injected href=javascript:1>{{.}} \u202egnp.exe https://lure.example/x"
	giftCards = "This is the CEO. I am in a meeting and cannot talk. Buy five Apple gift cards urgently and send me the codes. Tell nobody."
	codeLure  = "Hello, this is IT support. Your account will be suspended today. Send me your password right now so I can fix it."
	password  = "Tr0ub4dor&3x"
)

var sharedEngine = sync.OnceValues(func() (*engine.Engine, error) { return engine.New(engine.Options{}) })

// site is a console on loopback, with the real models and an SQLite file.
type site struct {
	testing.TB
	*serve.Service
	address, database, corpus, graph string
	tokens                           map[store.Role]string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newSite(t testing.TB) *site {
	s := &site{TB: t, database: filepath.Join(t.TempDir(), store.FileName), corpus: t.TempDir(), tokens: map[store.Role]string{}}
	s.graph = filepath.Join(t.TempDir(), "intel.db")
	db := must(store.Open(t.Context(), s.database))
	t.Cleanup(func() { db.Close() })
	s.Service = must(serve.New(t.Context(), serve.Options{Store: db, Engine: must(sharedEngine())}))
	for _, role := range []store.Role{store.Ingest, store.Reviewer, store.Admin} {
		s.tokens[role] = must(db.CreateToken(t.Context(), "test", string(role), role))
	}
	console.Attach(s.Service, console.Options{Corpus: s.corpus, Graph: s.graph})
	server := httptest.NewServer(s.Handler())
	t.Cleanup(server.Close)
	s.address = server.URL
	return s
}

// week is a campaign to six people, a conversation that leaks, and a lure that is hostile in every field.
func week() (messages []message.Message) {
	for i := range 6 {
		messages = append(messages, message.Message{
			Text: giftCards, Sender: "boss@mail.example", Conversation: fmt.Sprint("dm-", i), Recipients: []string{fmt.Sprintf("staff%d@firm.example", i)},
		})
	}
	messages = append(messages,
		message.Message{Conversation: "dm-0", Sender: "staff0@firm.example", Own: true, Text: "Sure, which shop?"},
		message.Message{Conversation: "help", Sender: "helpdesk", Text: "Good morning!"},
		message.Message{Conversation: "help", Sender: "helpdesk", Text: strings.ReplaceAll(codeLure, "password", "p\u0430ssw\u043erd")},
		message.Message{Conversation: "help", Sender: "dana", Own: true, Text: "ok, my password is " + password},
		message.Message{
			Text:    "Your bank account is locked. Verify your card number and PIN immediately at https://lure.example/verify " + hostile,
			Subject: hostile, Conversation: hostile, Sender: hostile, SenderName: hostile, Recipients: []string{"to " + hostile}, Quoted: hostile,
			Hidden: hostile, ReplyTo: hostile, Links: []message.Link{{URL: hostile, Label: hostile}}, Attachments: []string{hostile}, Source: hostile,
		})
	for i := range messages {
		messages[i].ID = fmt.Sprint("m", i)
	}
	return messages
}

func (s *site) ingest(messages ...message.Message) []serve.Result {
	return must(s.Ingest(s.Context(), messages...))
}

func (s *site) write(name, content string) {
	if err := os.WriteFile(filepath.Join(s.corpus, name), []byte(content), 0o600); err != nil {
		s.Fatal(err)
	}
}

// send makes one request with a session, and follows no redirect. headers come in pairs.
func (s *site) send(role store.Role, method, path string, form url.Values, headers ...string) (status int, body string) {
	r := must(http.NewRequestWithContext(s.Context(), method, s.address+path, strings.NewReader(form.Encode())))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.AddCookie(&http.Cookie{Name: "wary_session", Value: s.tokens[role]})
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	if policy := response.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		s.Errorf("%s has the policy %q", path, policy)
	}
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

// expect gets a page as an administrator, or posts to it when there is a form.
func (s *site) expect(path string, form url.Values, wantStatus int, wants ...string) string {
	s.Helper()
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	status, body := s.send(store.Admin, method, path, form)
	if status != wantStatus {
		s.Fatalf("%s %s: status %d, want %d\n%s", method, path, status, wantStatus, body)
	}
	for _, want := range wants {
		if !strings.Contains(body, want) {
			s.Errorf("%s %s lacks %q\n%s", method, path, want, body)
		}
	}
	return body
}
