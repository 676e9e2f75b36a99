package api_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
	"github.com/wary/wary/internal/store/storetest"
)

func TestEveryRouteRefusesAMissingOrLesserToken(t *testing.T) {
	s := start(t)
	roles, tokens := []store.Role{store.Ingest, store.Reviewer, store.Admin}, map[store.Role]string{}
	for _, role := range roles {
		tokens[role] = must(s.Store.CreateToken(t.Context(), "test", string(role), role))
	}
	revoked := must(s.Store.CreateToken(t.Context(), "test", "gone", store.Admin))
	if err := s.Store.RevokeToken(t.Context(), "test", "gone"); err != nil {
		t.Fatal(err)
	}
	// Opening a route, or handing stored messages to a mere sender, must be done on purpose.
	allowed := map[store.Role][]string{
		store.Anyone: {"GET /healthz", "GET /session", "POST /session", "POST /session/end", "GET /d/{token}"},
		store.Ingest: {
			"POST /v1/messages", "POST /v1/messages/batch", "POST /v1/queue", "POST /v1/check", "POST /v1/restore", "POST /v1/extract",
			"GET /metrics", "GET /openapi.json",
		},
	}
	document := call[struct{ Paths map[string]map[string]any }](s, "GET /openapi.json", nil)
	for _, route := range s.Routes() {
		if list, limited := allowed[route.Role]; limited && !slices.Contains(list, route.Pattern) {
			t.Errorf("%s is open to %s", route.Pattern, route.Role)
		}
		method, path, _ := strings.Cut(route.Pattern, " ")
		if strings.HasPrefix(path, "/v1/") && document.Paths[path][strings.ToLower(method)] == nil {
			t.Errorf("%s is not in the OpenAPI document", route.Pattern)
		}
		if route.Role == store.Anyone {
			continue
		}
		line := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(route.Pattern, "1") + "?after=never"
		for _, header := range []string{"", "Bearer ", "Bearer wrong", "Bearer " + revoked, "Basic " + tokens[store.Admin]} {
			if got := s.send(line, nil, "Authorization", header).status; got != http.StatusUnauthorized {
				t.Errorf("%s with %q: %d", line, header, got)
			}
		}
		for rank, role := range roles {
			for name, prefix := range map[string]string{"Authorization": "Bearer ", "Cookie": "wary_session="} {
				got, lesser := s.send(line, nil, name, prefix+tokens[role]).status, rank < slices.Index(roles, route.Role)
				if (got == http.StatusForbidden) != lesser || got == http.StatusUnauthorized || got == http.StatusInternalServerError {
					t.Errorf("%s as %s by %s: %d", line, role, name, got)
				}
			}
		}
	}
}

func TestASessionServesOnlyItsOwnSite(t *testing.T) {
	s := start(t)
	signIn := s.send("GET /session?token="+must(s.Store.CreateToken(t.Context(), "test", "me", store.Admin)), nil)
	cookie := must(http.ParseSetCookie(signIn.header.Get("Set-Cookie")))
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || !strings.Contains(signIn.header.Get("Content-Security-Policy"), "default-src 'none'") {
		t.Errorf("headers: %v", signIn.header)
	}
	for site, want := range map[string]int{"same-origin": http.StatusOK, "same-site": http.StatusForbidden, "cross-site": http.StatusForbidden} {
		if got := s.send("POST /v1/check", strings.NewReader(`{"text":"hi"}`), "Cookie", cookie.Name+"="+cookie.Value, "Sec-Fetch-Site", site); got.status != want {
			t.Errorf("%s: %+v", site, got)
		}
	}
	if wrong := s.send("GET /session?token=wrong", nil); wrong.status != http.StatusUnauthorized || wrong.header.Get("Set-Cookie") != "" {
		t.Errorf("got %+v", wrong)
	}
}

func TestBadRequestsSayWhy(t *testing.T) {
	s := start(t)
	huge := `{"text":"` + strings.Repeat("a", serve.MaxBody) + `"}`
	for _, c := range []struct {
		line, body string
		status     int
		detail     string
	}{
		{"POST /v1/messages", `{"text":`, 400, "invalid JSON"},
		{"POST /v1/messages", ``, 400, "invalid JSON"},
		{"POST /v1/messages", strings.Repeat("[", 100_000), 400, "depth"},
		{"POST /v1/messages", `[]`, 400, "/v1/messages/batch"},
		{"POST /v1/messages/batch", `[{"text":"a"}, 3]`, 400, "message 2"},
		{"POST /v1/messages/batch", "[" + strings.Repeat("{},", serve.MaxBatch) + "{}]", 413, "at most 1000"},
		{"POST /v1/queue", `[{"text":"a"}]`, 503, "unavailable"},
		{"PUT /v1/alerts/1/feedback", `{"rulng":"real"}`, 400, "rulng"},
		{"PUT /v1/alerts/1/feedback", `{"ruling":"real"}`, 404, "not found"},
		{"PATCH /v1/lists/block", `{"add":["a,b"]}`, 400, "not one account"},
		{"PUT /v1/rules", `{"rules":"[rule.x]\nwhen = 'nonsense('"}`, 400, "line 2"},
		{"GET /v1/alerts?limit=-1", ``, 400, "limit"},
		{"GET /v1/conversations/none", ``, 404, "not found"},
	} {
		if got := s.try(c.line, c.body); got.status != c.status || !strings.Contains(got.body, c.detail) {
			t.Errorf("%s %.40s: %d %s", c.line, c.body, got.status, got.body)
		}
	}
	// A reader of unknown length is sent in chunks.
	for _, body := range []io.Reader{strings.NewReader(huge), io.MultiReader(strings.NewReader(huge))} {
		if got := s.send("POST /v1/messages", body, "Authorization", "Bearer "+adminToken); got.status != http.StatusRequestEntityTooLarge {
			t.Errorf("oversized: %+v", got)
		}
	}
	if stored := must(s.Store.Latest(t.Context(), store.Page{})); len(stored) != 0 {
		t.Errorf("a refused request stored %+v", stored)
	}
	if v := call[message.Verdict](s, "POST /v1/messages", "{\n \"id\": 7,\n \"text\": null\n}"); v.ID != "7" || v.Level == message.Safe {
		t.Errorf("a message without text must fail closed: %+v", v)
	}
}

// begin sends the start of a request, and no more.
func (s *server) begin(text string) net.Conn {
	conn := must(net.Dial("tcp", strings.TrimPrefix(s.URL, "http://")))
	s.t.Cleanup(func() { conn.Close() })
	must(io.WriteString(conn, text))
	return conn
}

func head(token string, length int) string {
	return fmt.Sprintf("POST /v1/messages HTTP/1.1\r\nHost: wary\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", token, length)
}

func TestASlowClientIsCutOff(t *testing.T) {
	s := startOn(t, storetest.Open(t), 300*time.Millisecond, func(*serve.Service) {})
	dripping := s.begin(head(adminToken, 10_000))
	go func() {
		for serve.Sleep(t.Context(), 50*time.Millisecond) {
			fmt.Fprint(dripping, " ")
		}
	}()
	for conn, want := range map[net.Conn]string{
		s.begin("GET /healthz HTTP/1.1\r\n"): "", s.begin(head(adminToken, 100)): "408", s.begin(head("wrong", 100)): "401", dripping: "408",
	} {
		if err := conn.SetReadDeadline(time.Now().Add(30 * time.Second)); err != nil {
			t.Fatal(err)
		}
		if line, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(line, want) || err != nil && err != io.EOF {
			t.Errorf("got %q, %v; want %q", line, err, want)
		}
	}
}

func TestOverloadIsRefusedAndPasses(t *testing.T) {
	hello := message.Message{Text: "hello"}
	expectBusy := func(s *server) {
		t.Helper()
		for deadline := time.Now().Add(20 * time.Second); ; {
			got := s.try("POST /v1/messages", hello)
			if got.status == http.StatusTooManyRequests && got.header.Get("Retry-After") != "" && s.send("GET /healthz", nil).status == http.StatusOK {
				return
			}
			if time.Now().After(deadline) {
				t.Fatalf("got %+v", got)
			}
		}
	}
	s, free := startOn(t, storetest.Open(t), 200*time.Millisecond, func(*serve.Service) {}), make(chan struct{})
	for range runtime.GOMAXPROCS(0) {
		go s.OnCore(t.Context(), func() error { <-free; return nil }) //nolint:errcheck // expectBusy tells.
	}
	expectBusy(s)
	close(free)
	s.post(hello)

	s = start(t)
	for range 8 {
		defer s.begin(head(adminToken, serve.MaxBody)).Close()
		time.Sleep(20 * time.Millisecond)
	}
	expectBusy(s)
}
