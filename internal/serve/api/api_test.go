package api_test

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wary/wary/internal/counter/decoy"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/evaluate"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/serve/api"
	"github.com/wary/wary/internal/store"
	"github.com/wary/wary/internal/store/storetest"
	"github.com/wary/wary/internal/store/storetest/rig"
)

func lure(n int) message.Message {
	return message.Message{
		ID: fmt.Sprint("lure", n), Conversation: fmt.Sprint("dm", n), Sender: "eve@example.net", Recipients: []string{fmt.Sprintf("user%d@example.com", n)}, Text: rig.Lure,
	}
}

func has(v message.Verdict, code string) bool {
	return slices.ContainsFunc(v.Evidence, func(e message.Evidence) bool { return e.Code == code })
}

func TestRedeliveryEditAndCheck(t *testing.T) {
	s := start(t)
	m := message.Message{ID: "1", Conversation: "a/b c", Sender: "eve", Text: "hello"}
	if first, again := s.post(m), s.post(m); !reflect.DeepEqual(first, again) {
		t.Errorf("%+v, then %+v", first, again)
	}
	m.Text = rig.Lure
	if call[message.Verdict](s, "POST /v1/check", m).Level != message.Attack || len(s.queue()) != 0 {
		t.Error("a check should find the lure, and raise nothing")
	}
	s.post(m)
	if draft := (message.Message{Conversation: m.Conversation, Own: true, Text: "the code is 482913"}); !call[message.Verdict](s, "POST /v1/check", draft).Leak {
		t.Error("a draft should be judged after its conversation")
	}
	for range 2 {
		s.post(message.Message{Conversation: m.Conversation, Text: "no id"})
	}
	c := call[serve.Conversation](s, "GET /v1/conversations/a%2Fb%20c", nil)
	if len(c.Messages) != 3 || c.Messages[0].ID != "1" || c.Messages[0].Message.Text != rig.Lure || len(c.Messages[0].Earlier) != 1 {
		t.Errorf("got %+v", c)
	}
	page := call[serve.Conversation](s, "GET /v1/conversations/"+c.Key.String()+"?by=key&limit=2", nil)
	if rest := call[serve.Conversation](s, fmt.Sprint("GET /v1/conversations/a%2Fb%20c?before=", page.Before), nil); len(rest.Messages) != 1 || rest.Before != 0 {
		t.Errorf("%+v, then %+v", page, rest)
	}
}

func TestARaidIsOneAlertThatShowsWhoGaveIn(t *testing.T) {
	s := start(t)
	request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/v1/alerts/events", nil))
	request.Header.Set("Authorization", "Bearer "+adminToken)
	stream, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Body.Close()
	const raid = 30
	for n := range raid {
		s.post(lure(n))
	}
	s.post(message.Message{Conversation: "dm27", Own: true, Sender: "user27@example.com", Text: "ok, my password is Tr0ub4dor&3"})
	queue := s.queue()
	if len(queue) != 1 || queue[0].Campaign == "" || queue[0].Messages != raid+1 || queue[0].Leaks != 1 {
		t.Fatalf("queue: %+v", queue)
	}
	for _, target := range call[serve.Case](s, fmt.Sprint("GET /v1/alerts/", queue[0].ID), nil).Targets {
		if gave := target.Conversation == "dm27"; target.Replied != gave || len(target.Given) > 0 != gave {
			t.Errorf("target: %+v", target)
		}
	}
	if n := call[serve.Neighbourhood](s, "GET /v1/senders/EVE@example.net", nil); len(n.Neighbours) != raid || n.Neighbours[0].Account != "user27@example.com" {
		t.Errorf("neighbourhood: %+v", n)
	}
	var seen store.Alert
	for lines := bufio.NewScanner(stream.Body); seen.Revision != queue[0].Revision; {
		if !lines.Scan() {
			t.Fatalf("the stream ended at %+v", seen)
		}
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok && (json.Unmarshal([]byte(data), &seen) != nil || seen.ID != queue[0].ID) {
			t.Fatalf("event: %s", data)
		}
	}
}

func TestAnEarlyLeakIsNotBuried(t *testing.T) {
	s := start(t)
	messages := []message.Message{lure(0), {Conversation: "dm0", Own: true, Text: "ok, my password is Tr0ub4dor&3"}}
	for n := range 2 * store.MaxListed {
		messages = append(messages, lure(n+1), message.Message{Conversation: "dm0", Sender: "eve@example.net", Text: "nice weather"})
	}
	call[api.Verdicts](s, "POST /v1/messages/batch", messages)
	if first := call[serve.Case](s, fmt.Sprint("GET /v1/alerts/", s.queue()[0].ID), nil).Targets[0]; first.Conversation != "dm0" || len(first.Given) == 0 {
		t.Errorf("got %+v", first)
	}
}

func TestFeedbackActsAtOnceAndCanBeUndone(t *testing.T) {
	s := start(t)
	s.post(lure(1))
	feedback := fmt.Sprintf(" /v1/alerts/%d/feedback", s.queue()[0].ID)
	copied, greeting := lure(2), lure(3)
	copied.Sender, greeting.Text = "other@example.org", "good morning"
	type effects struct{ open, cleared, confirmed, bad, taught bool }
	for _, step := range []struct {
		method string
		body   any
		want   effects
	}{
		{"PUT", store.Feedback{Ruling: trust.Fine}, effects{cleared: true}},
		{"PUT", store.Feedback{Ruling: trust.Real, OnSender: true}, effects{confirmed: true, bad: true}},
		{"PUT", store.Feedback{Ruling: trust.Real, Teach: true}, effects{confirmed: true, taught: true}},
		{"DELETE", nil, effects{open: true}},
	} {
		call[store.Alert](s, step.method+feedback, step.body)
		check := func(m message.Message) message.Verdict { return call[message.Verdict](s, "POST /v1/check", m) }
		got := effects{
			len(s.queue()) == 1, check(lure(2)).Level == message.Safe, has(check(copied), "confirmed_duplicate"), check(greeting).Standing == "bad",
			strings.Contains(s.try("GET /v1/labels", nil).body, `"label":"attack"`),
		}
		if got != step.want {
			t.Errorf("after %+v: %+v", step.body, got)
		}
	}
	if log := call[[]store.Event](s, "GET /v1/audit", nil); len(log) != 4 || log[0].Action != "undo ruling" || log[0].Actor != "WARY_TOKEN" {
		t.Errorf("audit: %+v", log)
	}
}

func TestListsAndRulesLastAndCanBeTriedFirst(t *testing.T) {
	db := storetest.Open(t)
	s := startOn(t, db, 0, func(*serve.Service) {})
	pelican, blocked := message.Message{Text: "the pelican has landed"}, message.Message{Sender: "eve@example.net", Text: "hello"}
	s.post(pelican)
	rules := "[rule.pelican]\nwhen = 'text contains \"pelican\"'\nverdict = 'attack'\nmatch = 'a pelican'\nno_match = 'a gull'\n"
	if totals := must(s.TryRules(t.Context(), rules, time.Time{}, func(*evaluate.Change) error { return nil })); totals.Raised != 1 {
		t.Errorf("replay: %+v", totals)
	}
	if got := s.try("PUT /v1/rules", api.Rules{Rules: new(strings.Replace(rules, "a gull", "my pelican", 1))}); got.status != http.StatusBadRequest {
		t.Errorf("a rule that fails its example: %+v", got)
	}
	call[serve.Policy](s, "PUT /v1/rules", api.Rules{Rules: &rules})
	call[serve.Policy](s, "PATCH /v1/lists/block", api.ListEdit{Add: []string{"example.net"}})
	for _, s := range []*server{s, startOn(t, db, 0, func(*serve.Service) {})} {
		if !has(s.post(pelican), "rule:pelican") || s.post(blocked).Standing != "blocked" {
			t.Error("the policy is not in force")
		}
	}
	if call[serve.Policy](s, "PATCH /v1/lists/block", api.ListEdit{Remove: []string{"example.net"}}); s.post(blocked).Standing == "blocked" {
		t.Error("the entry was not removed")
	}
}

// everythingIn returns every byte of an SQLite store's files, or of a copy of a PostgreSQL one.
func everythingIn(t *testing.T, db *store.Store, location string) (all string) {
	t.Helper()
	if store.IsPostgres(location) {
		if location = filepath.Join(t.TempDir(), "copy"); db.Backup(t.Context(), location) != nil {
			t.Fatal("no backup")
		}
	}
	for _, path := range must(filepath.Glob(location + "*")) {
		all += string(must(os.ReadFile(path)))
	}
	return all
}

func TestSecretsForgottenPeopleAndExpiredTextLeaveNoTrace(t *testing.T) {
	location := storetest.Location(t)
	s := startOn(t, storetest.OpenAt(t, location), 0, func(*serve.Service) {})
	token := must(s.Store.CreateToken(t.Context(), "test", "bot", store.Ingest))
	s.post(lure(1))
	for _, m := range []message.Message{
		{Own: true, Text: "ök my password is Tr0ub4dor&3"},
		{Own: true, Text: "482913"},
		{Sender: "colleague", Text: "its 739154"},
		{Sender: "eve@example.net", Text: "see below", Subject: "card 4111 1111 1111 1111", Quoted: "my password is c0rrect-H0rse", Hidden: "PIN: 90817"},
		{Sender: "eve@example.net", Text: "my pаssword is Zebr4!9x", Links: []message.Link{{URL: "https://example.com/?p=Zebr4!9x"}}},
	} {
		m.Conversation = "dm1"
		if v := s.post(m); !v.Obfuscated && v.Restored != m.Text {
			t.Errorf("the sender should get its own text back: %q", v.Restored)
		}
	}
	if got := call[serve.Conversation](s, "GET /v1/conversations/dm1", nil).Messages[1].Message.Text; got != "ök my password is ***********" {
		t.Errorf("stored %q", got)
	}
	s.post(message.Message{Conversation: "dm1", Sender: "Dana@example.org", Text: rig.Lure + " Signed, Quillfeather"})
	s.post(message.Message{Conversation: "team", Sender: "bob", Recipients: []string{"dana@example.org"}, Text: "ask dana@example.org about the marmalade"})
	s.post(message.Message{Conversation: "other", Sender: "bob", Text: "the gooseberries are ripe"})
	if erased := call[store.Erased](s, "DELETE /v1/senders/dana@example.org", nil); erased != (store.Erased{Deleted: 1, Rewritten: 1}) {
		t.Errorf("erased %+v", erased)
	}
	expect := func(present bool, texts ...string) {
		t.Helper()
		all := strings.ToLower(everythingIn(t, s.Store, location))
		for _, text := range texts {
			if strings.Contains(all, strings.ToLower(text)) != present {
				t.Errorf("%q in the database: %t", text, !present)
			}
		}
	}
	expect(false, token, "Tr0ub4dor", `482913"`, `739154"`, "4111 1111", "H0rse", "PIN: 90817", "Zebr4", "dana@", "Quillfeather")
	expect(true, "marmalade", "gooseberries")
	must(s.Store.Expire(t.Context(), time.Now().Add(time.Hour)))
	expect(false, "marmalade", "gooseberries")
	expect(true, "see below")
}

func TestWebhooksAreSignedRetriedAndOutliveARestart(t *testing.T) {
	const secret = "a secret of some length"
	var up atomic.Bool
	tries := make(chan *serve.AlertEvent, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !up.Load() {
			w.WriteHeader(http.StatusBadGateway)
			tries <- nil
			return
		}
		body, mac, event := must(io.ReadAll(r.Body)), hmac.New(sha256.New, []byte(secret)), new(serve.AlertEvent)
		fmt.Fprintf(mac, "%s.%s.%s", r.Header.Get("webhook-id"), r.Header.Get("webhook-timestamp"), body)
		if r.Header.Get("webhook-signature") != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) || json.Unmarshal(body, event) != nil {
			t.Errorf("bad delivery: %v %s", r.Header, body)
		}
		tries <- event
	}))
	defer receiver.Close()
	db, attach := storetest.Open(t), func(s *serve.Service) {
		if s.Webhook(receiver.URL, "short") == nil || s.Webhook(receiver.URL, secret) != nil {
			t.Error("only the long secret should do")
		}
	}
	s := startOn(t, db, 0, attach)
	for n := range 5 {
		s.post(lure(n))
	}
	<-tries
	<-tries
	s.stop()
	up.Store(true)
	startOn(t, db, 0, attach)
	for event := range tries {
		if event != nil {
			if event.Data.Messages != 5 {
				t.Errorf("got %+v", event)
			}
			return
		}
	}
}

func TestADecoyThatComesBackRaisesAnAlert(t *testing.T) {
	s := start(t)
	link := call[decoy.Decoy](s, "POST /v1/decoys", api.DecoyRequest{Kind: decoy.Link, Conversation: "dm1"})
	unknown := s.send("GET /d/hj0000000000", nil)
	if len(s.queue()) != 0 {
		t.Error("an unknown link raised an alert")
	}
	for range 5 {
		if known := s.send("GET "+strings.TrimPrefix(link.Value, s.URL), nil); known.status != unknown.status || known.body != unknown.body {
			t.Errorf("a visitor can tell %+v from %+v", known, unknown)
		}
	}
	if queue := s.queue(); len(queue) != 1 || queue[0].Level != message.Attack || queue[0].Messages > 2 {
		t.Errorf("queue: %+v", queue)
	}
	if v := s.post(message.Message{Sender: "x", Text: "my staff number is " + link.Token}); !has(v, "decoy") {
		t.Errorf("got %+v", v)
	}
}

func TestRestoreExtractAndMetrics(t *testing.T) {
	s := start(t)
	if got := call[api.Restored](s, "POST /v1/restore", message.Message{Text: "your pаsswоrd"}); got.Restored != "your password" || !got.Obfuscated {
		t.Errorf("got %+v", got)
	}
	got := call[api.Extracted](s, "POST /v1/extract", message.Message{Text: "é 192.0.2[.]7"})
	if len(got.Entities) != 1 || got.Entities[0].Start != 2 || got.Entities[0].Value != "192.0.2.7" {
		t.Errorf("got %+v", got)
	}
	s.post(lure(1))
	if page := s.try("GET /metrics", nil).body; !strings.Contains(page, `wary_messages_total{verdict="attack"} 1`) {
		t.Errorf("metrics: %s", page)
	}
	if trends := call[[]store.Trend](s, "GET /v1/trends", nil); len(trends) != 1 || trends[0].Level != message.Attack {
		t.Errorf("trends: %+v", trends)
	}
}
