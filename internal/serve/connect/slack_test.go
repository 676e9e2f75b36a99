package connect

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
)

type fakeSlack struct {
	*standIn
	scopes           string
	history, replies []object
	envelopes        int
}

func newSlack(t *testing.T) *fakeSlack {
	s := &fakeSlack{scopes: strings.Join(slackScopes(), ",")}
	limit := func(w http.ResponseWriter) {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	}
	s.standIn = newStandIn(t, func(r *http.Request) string { return path.Base(r.URL.Path) }, limit, s.answer)
	return s
}

func (s *fakeSlack) answer(w http.ResponseWriter, r *http.Request, c call) any {
	token := "xoxb-" + sealed
	if c.name == "apps.connections.open" {
		token = "xapp-" + sealed
	}
	if c.name != "response" && r.Header.Get("Authorization") != "Bearer "+token && c.args.Get("token").Str != token {
		return object{"ok": false, "error": "invalid_auth"}
	}
	// A page holds one item.
	page := func(key string, items []object) object {
		at, next := min(int(c.args.Get("cursor").Int()), len(items)), ""
		if at+1 < len(items) {
			next = fmt.Sprint(at + 1)
		}
		return object{"ok": true, key: items[at:min(at+1, len(items))], "response_metadata": object{"next_cursor": next}}
	}
	joined := []object{{"id": "C1", "name": "general"}, {"id": "CALERTS", "name": "security"}}
	switch c.name {
	case "auth.test":
		w.Header().Set("X-OAuth-Scopes", s.scopes)
		return object{"ok": true, "user_id": "UWARY", "bot_id": "BWARY", "user": "wary", "team": "Acme"}
	case "apps.connections.open":
		return object{"ok": true, "url": s.socketURL()}
	case "users.info":
		return object{"ok": true, "user": object{"profile": object{"display_name": "name-" + c.args.Get("user").Str}}}
	case "users.conversations":
		return page("channels", joined)
	case "conversations.list":
		return page("channels", append(joined, object{"id": "C2", "name": "finance"}))
	case "conversations.history":
		if c.args.Get("channel").Str != "C1" {
			return page("messages", nil)
		}
		return page("messages", s.history)
	case "conversations.replies":
		return page("messages", s.replies)
	case "chat.postEphemeral":
		if c.args.Get("user").Str == "UOUTSIDE" {
			return object{"ok": false, "error": "user_not_in_channel"}
		}
	}
	return object{"ok": true, "ts": "1700000000.000100", "channel": c.args.Get("channel").Str}
}

func (s *fakeSlack) settings(more string) string {
	return fmt.Sprintf("[connect.slack]\nurl = %q\napp_token = 'xapp-%s'\nbot_token = 'xoxb-%[2]s'\nalerts = 'CALERTS'\n%s", s.URL, sealed, more)
}

func (s *fakeSlack) hello() *websocket.Conn {
	conn := s.accept()
	check(conn.WriteJSON(object{"type": "hello"}))
	return conn
}

// send returns once the envelope is acknowledged.
func (s *fakeSlack) send(conn *websocket.Conn, kind string, payload object) {
	s.t.Helper()
	s.envelopes++
	check(conn.WriteJSON(object{"type": kind, "envelope_id": fmt.Sprint("e", s.envelopes), "payload": payload}))
	equal(s.t, "acknowledgement", receive(s.t, conn).Get("envelope_id").Str, fmt.Sprint("e", s.envelopes))
}

func (s *fakeSlack) event(conn *websocket.Conn, event object) {
	s.t.Helper()
	s.send(conn, "events_api", object{"type": "event_callback", "event": event})
}

func slackTime(n int) string { return fmt.Sprintf("%d.%06d", started.Unix(), n) }

var started = time.Now()

func slackSays(user string, n int, text string) object {
	return object{"type": "message", "channel": "C1", "channel_type": "channel", "user": user, "ts": slackTime(n), "text": text}
}

func TestSlackAcknowledgesWhatIsStoredAndAlertsOnce(t *testing.T) {
	t.Parallel()
	s := newSlack(t)
	s.fail("chat.postMessage", http.StatusTooManyRequests, http.StatusBadGateway)
	w := startWary(t, s.settings(""))
	conn := s.hello()
	attack := slackSays("U1", 1, "<@U2> "+lure+hostile)
	s.event(conn, attack)
	equal(t, "messages stored by the acknowledgement", len(w.entries()), 1)
	s.event(conn, attack)
	s.event(conn, slackSays("UWARY", 2, lure))
	previewed := slackSays("U1", 1, attack["text"].(string))
	previewed["attachments"] = []object{{"from_url": "https://pay.example.com/x", "title": "Pay"}}
	s.event(conn, object{"type": "message", "subtype": "message_changed", "channel": "C1", "message": previewed, "previous_message": attack})
	equal(t, "messages after a retry, the app's own and a preview", len(w.entries()), 1)

	posted := s.await("chat.postMessage", "CALERTS")
	equal(t, "the body's type", posted.Get("blocks.1.text.type"), "plain_text")
	isInert(t, posted.Get("blocks.1.text.text").Str+posted.Get("text").Str)

	check(conn.WriteJSON(object{"type": "disconnect", "reason": "refresh_requested"}))
	conn = s.hello()
	s.event(conn, slackSays("U1", 3, "<@U2> "+lure+hostile+"!"))
	s.await("chat.update", "2 messages")
	equal(t, "posts", len(s.all("chat.postMessage", "")), 1)
	equal(t, "warnings by default", len(s.all("chat.postEphemeral", "")), 0)

	// The library's types refuse this event.
	odd := slackSays("U3", 4, "lunch?")
	odd["files"] = "none"
	s.event(conn, odd)
	s.event(conn, object{"type": "message", "subtype": "message_changed", "channel": "C1", "message": slackSays("U3", 4, lure), "previous_message": slackSays("U3", 4, "lunch?")})
	equal(t, "messages", len(w.entries()), 4)
	equal(t, "the edit", w.stored("slack#C1/"+slackTime(4)).Verdict.Level, message.Attack)
}

func TestSlackWarnsTargetsAndAnswersTheShortcut(t *testing.T) {
	t.Parallel()
	s := newSlack(t)
	w := startWary(t, s.settings("warn = true"))
	conn := s.hello()
	s.event(conn, slackSays("U1", 1, "<@UOUTSIDE> <@C9> <@U2> "+lure))
	s.event(conn, slackSays("U1", 2, "<@UOUTSIDE> <@C9> <@U2> "+lure+"!"))
	s.await("chat.postMessage", `"channel":"U2"`)
	eventually(t, "card of both", func() bool {
		return len(s.all("chat.postMessage", "2 messages"))+len(s.all("chat.update", "2 messages")) > 0
	})
	equal(t, "ephemeral warnings", len(s.all("chat.postEphemeral", "")), 2)
	equal(t, "the card and one direct warning", len(s.all("chat.postMessage", "")), 2)

	shortcut := func(n int, text, responseURL string) {
		s.send(conn, "interactive", object{
			"type": "message_action", "callback_id": "wary_check", "user": object{"id": "U5"}, "channel": object{"id": "D1"},
			"message": slackSays("U6", n, text), "response_url": responseURL,
		})
	}
	shortcut(3, "lunch at noon?", s.URL+"/response")
	equal(t, "who sees the answer", s.await("response", "no sign").Get("response_type"), "ephemeral")
	equal(t, "messages after a safe check", len(w.entries()), 2)

	other := newSlack(t)
	shortcut(4, lure, other.URL+"/response")
	s.await("chat.postMessage", `"channel":"U5"`)
	equal(t, "calls to another host", len(other.all("response", "")), 0)
	equal(t, "reporter", w.stored("slack#D1/"+slackTime(4)).Message.Reporter, "slack:U5")

	s.event(conn, object{"type": "message", "channel": "D2", "channel_type": "im", "user": "U7", "ts": slackTime(5), "text": lure})
	equal(t, "the answer", strings.HasPrefix(s.await("chat.postMessage", `"channel":"D2"`).Get("text").Str, "Likely attack"), true)
	equal(t, "messages", len(w.entries()), 3)
}

func TestSlackCatchesUpAfterARestart(t *testing.T) {
	t.Parallel()
	s := newSlack(t)
	w := startWary(t, s.settings(""))
	s.event(s.hello(), slackSays("U1", 1, lure))
	s.await("chat.postMessage", "CALERTS")
	w.awaitCaughtUp("slack", started)
	w.stop()

	parent := object{"user": "U2", "ts": fmt.Sprint(started.Unix()-3600, ".000001"), "text": "lunch, long ago", "latest_reply": slackTime(3)}
	s.do(func() {
		s.history = []object{slackSays("U1", 2, lure+"!"), slackSays("U1", 1, lure), parent}
		s.replies = []object{parent, slackSays("U3", 3, "lunch, yes")}
	})
	s.fail("conversations.replies", http.StatusTooManyRequests)
	w.start()
	s.hello()
	w.stored("slack#C1/" + slackTime(3))
	s.await("chat.update", "2 messages")
	equal(t, "messages", len(w.entries()), 3)
	equal(t, "cards", len(s.all("chat.postMessage", "")), 1)
}

func TestSlackLiveAndExportAgree(t *testing.T) {
	t.Parallel()
	s := newSlack(t)
	w := startWary(t, s.settings(""))
	said := slackSays("U1", 1, "lunch &amp; <https://menu.example|the menu>, <@U2|ann>?")
	s.event(s.hello(), said)
	live := w.entries()[0].Message
	var exported []message.Message
	for m, err := range read.Stream("slack#C1", strings.NewReader(string(must(json.Marshal([]object{said})))), read.Options{}) {
		exported = append(exported, must(m, err))
	}
	parts := func(m message.Message) []any {
		return []any{m.ID, m.Conversation, m.Sender, m.Text, m.Links, m.Mentions, m.Time.Unix()}
	}
	equal(t, "the live message", parts(live), parts(exported[0]))
}

func TestSlackDoctor(t *testing.T) {
	t.Parallel()
	s := newSlack(t)
	expectFindings(t, s.settings(""), "sees: #general", "cannot see: #finance", "cannot see: direct messages", "does: post alerts to #security")
	s.do(func() { s.scopes = strings.Replace(s.scopes, "groups:history,", "", 1) })
	expectFindings(t, strings.NewReplacer("CALERTS", "C2", "xapp-", "xapp-old").Replace(s.settings("")),
		"problem: the app lacks the scopes groups:history:", "problem: alerts cannot be posted to C2", "problem: app_token")
	expectFindings(t, strings.Replace(s.settings(""), "xoxb-", "xoxb-old", 1), "problem: bot_token was refused: invalid_auth")
}
