package connect

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"
)

type fakeDiscord struct {
	*standIn
	history  []object
	flags    int
	sequence int
}

func newDiscord(t *testing.T) *fakeDiscord {
	s := &fakeDiscord{flags: 1 << 19}
	limit := func(w http.ResponseWriter) {
		w.WriteHeader(http.StatusTooManyRequests)
		fmt.Fprint(w, `{"message":"You are being rate limited.","retry_after":1.05,"global":false}`)
	}
	s.standIn = newStandIn(t, func(r *http.Request) string { return r.Method + " " + r.URL.Path }, limit, s.answer)
	return s
}

func (s *fakeDiscord) answer(w http.ResponseWriter, r *http.Request, c call) any {
	if r.Header.Get("Authorization") != "Bot "+sealed {
		w.WriteHeader(http.StatusUnauthorized)
		return object{"message": "401: Unauthorized"}
	}
	switch c.name {
	case "GET /gateway/bot":
		return object{"url": s.socketURL(), "session_start_limit": object{"remaining": 999}}
	case "GET /applications/@me":
		return object{"flags": s.flags}
	case "GET /users/@me/guilds":
		return []object{{"id": "1", "name": "Guild", "permissions": "8"}}
	case "GET /guilds/1/channels":
		last := snowflake(len(s.history))
		return []object{{"id": "10", "name": "general", "last_message_id": last}, {"id": "11", "name": "staff", "last_message_id": last}, {"id": "12", "type": 4}}
	case "GET /channels/11", "GET /channels/11/messages":
		w.WriteHeader(http.StatusForbidden)
		return object{"code": discordNoAccess, "message": "Missing Access"}
	case "GET /channels/10/messages":
		page := slices.DeleteFunc(slices.Clone(s.history), func(m object) bool { return gjson.Parse(m["id"].(string)).Uint() <= c.args.Get("after").Uint() })
		page = page[:min(len(page), int(c.args.Get("limit").Int()))]
		slices.Reverse(page)
		return page
	case "DELETE /channels/10/messages/" + snowflake(1):
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset-After", "0.3")
		s.limited["DELETE /channels/10/messages/"+snowflake(2)] = time.Now().Add(300 * time.Millisecond)
	}
	return object{"id": "900", "name": "mods"}
}

func (s *fakeDiscord) settings() string {
	return fmt.Sprintf("[connect.discord]\nurl = %q\ntoken = %q\nservers = [1]\nalerts = '20'\nmoderators = ['7']", s.URL, sealed)
}

func snowflake(n int) string { return fmt.Sprint((started.UnixMilli()-1420070400000)<<22 + int64(n)) }

func discordSays(user string, n int, text string) object {
	return object{"id": snowflake(n), "guild_id": "1", "channel_id": "10", "content": text, "author": object{"id": user, "username": "sam"}}
}

// hello returns the connection and its first frame that is no heartbeat.
func (s *fakeDiscord) hello(interval int) (*websocket.Conn, gjson.Result) {
	conn := s.accept()
	check(conn.WriteJSON(object{"op": opHello, "d": object{"heartbeat_interval": interval}}))
	for {
		if frame := receive(s.t, conn); frame.Get("op").Int() != opHeartbeat {
			return conn, frame
		}
	}
}

func (s *fakeDiscord) dispatch(conn *websocket.Conn, event string, data object) {
	s.sequence++
	check(conn.WriteJSON(object{"op": opDispatch, "t": event, "s": s.sequence, "d": data}))
}

func (s *fakeDiscord) ready() *websocket.Conn {
	conn, frame := s.hello(41250)
	equal(s.t, "identify", frame.Get("[op,d.token,d.intents]"), `[2,"`+sealed+`",37377]`)
	s.sequence = 0
	s.dispatch(conn, "READY", object{"session_id": "session", "resume_gateway_url": s.socketURL(), "user": object{"id": "99"}})
	return conn
}

func TestDiscordAlertsAndObeysItsModerators(t *testing.T) {
	t.Parallel()
	s := newDiscord(t)
	s.fail("POST /channels/20/messages", http.StatusTooManyRequests)
	w := startWary(t, s.settings())
	conn := s.ready()
	elsewhere, direct, forward := discordSays("2", 3, lure), discordSays("2", 4, lure), discordSays("3", 5, "lunch")
	elsewhere["guild_id"], direct["guild_id"], direct["channel_id"] = "2", "", "30"
	forward["message_snapshots"] = []object{{"message": object{"content": "[menu](https://a.example)", "attachments": []object{{"filename": "a.exe"}}}}}
	for _, m := range []object{discordSays("2", 1, lure+hostile), discordSays("2", 2, lure+hostile), elsewhere, direct, discordSays("99", 6, lure), forward} {
		s.dispatch(conn, "MESSAGE_CREATE", m)
	}
	m := w.stored("discord#1/10/" + snowflake(5)).Message
	equal(t, "the forward", []any{m.Sender, m.Quoted, m.Links, m.Attachments}, "[discord:3 menu [{https://a.example menu}] [a.exe]]")
	equal(t, "messages", len(w.entries()), 3)
	s.await("POST /channels/30/messages", "Likely attack")

	posted := s.await("POST /channels/20/messages", "")
	parts := strings.Split(posted.Get("content").Str, "```")
	equal(t, "fences, mentions and embeds", []any{len(parts), posted.Get("allowed_mentions.parse"), posted.Get("flags")}, "[3 [] 4]")
	isInert(t, parts[0]+parts[1])
	id := posted.Get("components.0.components.0.custom_id").Str[len("delete:"):]
	eventually(t, "file", func() bool {
		return strings.Contains(must(w.store.Get(t.Context(), "connect/discord/alert/"+id)), `"seen":2`)
	})
	press := func(v verb, result string) {
		s.dispatch(conn, "INTERACTION_CREATE", object{
			"type": 3, "id": "5", "token": string(v), "channel_id": "20", "member": object{"user": object{"id": "7"}}, "data": object{"custom_id": string(v) + ":" + id},
		})
		s.await("POST /interactions/5/"+string(v)+"/callback", "Noted")
		s.await("PATCH /channels/20/messages/900", result)
	}
	press(verbDelete, "Deleted 2 messages")
	press(verbMute, "Muted 1 sender")
	press(verbBan, "Banned 1 sender")
	press(verbUndo, "were lifted")
	equal(t, "bans", []int{len(s.all("PUT /guilds/1/bans/2", "")), len(s.all("DELETE /guilds/1/bans/2", ""))}, "[1 1]")
	equal(t, "timeouts, and those lifted", []int{len(s.all("PATCH /guilds/1/members/2", "")), len(s.all("PATCH /guilds/1/members/2", "null"))}, "[2 1]")
}

func TestDiscordResumesAndCatchesUp(t *testing.T) {
	t.Parallel()
	s := newDiscord(t)
	w := startWary(t, s.settings())
	conn := s.ready()
	s.dispatch(conn, "MESSAGE_CREATE", discordSays("2", 1, "lunch 1"))
	check(conn.WriteJSON(object{"op": opReconnect}))
	conn, frame := s.hello(100)
	equal(t, "resume", frame.Get("[op,d.session_id,d.seq]"), `[6,"session",2]`)
	equal(t, "heartbeat", receive(t, conn).Get("[op,d]"), "[1,2]")

	// No heartbeat is answered, so the connection is given up.
	conn, frame = s.hello(41250)
	equal(t, "resume", frame.Get("op"), opResume)
	check(conn.WriteJSON(object{"op": opInvalidSession, "d": false}))
	s.ready()
	w.awaitCaughtUp("discord", started)
	w.stop()

	s.do(func() {
		for n := 1; n <= 130; n++ {
			s.history = append(s.history, discordSays("2", n, fmt.Sprint("lunch ", n)))
		}
	})
	w.start()
	conn = s.ready()
	w.stored("discord#1/10/" + snowflake(130))
	for i, e := range w.entries() {
		equal(t, "message", e.Message.ID, "discord#1/10/"+snowflake(i+1))
	}
	check(conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(4014, "Disallowed intent(s).")))
	w.logged("stopped: the Message Content intent is off")
}

func TestDiscordDoctor(t *testing.T) {
	t.Parallel()
	s := newDiscord(t)
	expectFindings(t, s.settings(), "sees: #general in Guild", "cannot see: #staff", "does: post alerts to #mods")
	s.do(func() { s.flags = 0 })
	expectFindings(t, strings.Replace(s.settings(), "[1]", "[2]", 1), "problem: the Message Content intent", "problem: the bot is not in the server 2")
}
