package connect

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/store"
)

const group, moderatorsChat, moderatorID = -1001000000001, -1001000000002, 7

type fakeTelegram struct {
	*standIn
	// waiting holds each update until an offset confirms it.
	waiting []object
	last    int
	status  string
	// refusals has the description with which a method fails.
	refusals map[string]string
}

func newTelegram(t *testing.T) *fakeTelegram {
	s := &fakeTelegram{status: "administrator", refusals: map[string]string{}}
	limit := func(w http.ResponseWriter) {
		w.WriteHeader(http.StatusTooManyRequests)
		fmt.Fprint(w, `{"ok":false,"error_code":429,"description":"Too Many Requests","parameters":{"retry_after":1}}`)
	}
	s.standIn = newStandIn(t, func(r *http.Request) string { return path.Base(r.URL.Path) }, limit, s.answer)
	return s
}

func (s *fakeTelegram) answer(w http.ResponseWriter, r *http.Request, c call) any {
	if text := s.refusals[c.name]; text != "" || !strings.HasPrefix(r.URL.Path, "/bot1:"+sealed+"/") {
		w.WriteHeader(http.StatusBadRequest)
		return object{"ok": false, "error_code": 400, "description": text + " at " + r.URL.Path}
	}
	var result any = true
	switch c.name {
	case "getUpdates":
		s.waiting = slices.DeleteFunc(s.waiting, func(u object) bool { return u["update_id"].(int) < int(c.args.Get("offset").Int()) })
		for len(s.waiting) == 0 && r.Context().Err() == nil {
			s.Unlock()
			time.Sleep(5 * time.Millisecond)
			s.Lock()
		}
		result = s.waiting[:min(len(s.waiting), 100)]
	case "getMe":
		result = object{"id": 1, "username": "wary_bot"}
	case "getChat":
		result = object{"title": "Gardeners"}
	case "getChatMember":
		result = object{"status": s.status, "can_delete_messages": true, "can_restrict_members": true}
	case "sendMessage", "editMessageText":
		result = object{"message_id": 900}
	}
	return object{"ok": true, "result": result}
}

func (s *fakeTelegram) settings(more string) string {
	return fmt.Sprintf("[connect.telegram]\nurl = %q\ntoken = '1:%s'\ngroups = [%d]\nalerts = %d\nmoderators = [%d]\n%s", s.URL, sealed, group, moderatorsChat, moderatorID, more)
}

func (s *fakeTelegram) push(kind string, item object) {
	s.do(func() { s.last++; s.waiting = append(s.waiting, object{"update_id": s.last, kind: item}) })
}

func (s *fakeTelegram) awaitConfirmed() {
	s.t.Helper()
	eventually(s.t, "confirmation", func() (empty bool) { s.do(func() { empty = len(s.waiting) == 0 }); return empty })
}

func (s *fakeTelegram) press(w *wary, user int, v verb) {
	id := s.await("sendMessage", "callback_data").Get("reply_markup.inline_keyboard.0.0.callback_data").Str[len("delete:"):]
	eventually(s.t, "file", func() bool {
		return strings.Contains(must(w.store.Get(w.Context(), "connect/telegram/alert/"+id)), "900")
	})
	s.push("callback_query", object{"id": "q", "from": object{"id": user}, "message": object{"chat": object{"id": moderatorsChat}}, "data": string(v) + ":" + id})
}

func telegramSays(user, id int, text string) object {
	return object{
		"message_id": id, "date": started.Unix(), "text": text, "from": object{"id": user, "first_name": "Sam"},
		"chat": object{"id": group, "type": "supergroup", "title": "Gardeners"},
	}
}

func telegramID(id int) string { return fmt.Sprint("telegram#", group, "/", id) }

// makeRegular has a user chat two days ago.
func (s *fakeTelegram) makeRegular(user int) {
	for i := range 5 {
		old := telegramSays(user, 1000+i, fmt.Sprint("lunch at ", i+1, "?"))
		old["date"] = started.AddDate(0, 0, -2).Unix()
		s.push("message", old)
	}
}

func TestTelegramRaidIsOneCardThatModeratorsActOn(t *testing.T) {
	t.Parallel()
	const raiders, regular = 120, 50
	s := newTelegram(t)
	s.fail("sendMessage", http.StatusTooManyRequests)
	s.makeRegular(regular)
	for i := range raiders {
		s.push("message", telegramSays(100+i, 1+i, lure+hostile))
	}
	s.push("message", telegramSays(regular, 500, lure+hostile))
	w := startWary(t, s.settings(""))
	eventually(t, "card of all", func() bool {
		return len(s.all("editMessageText", "121 messages"))+len(s.all("sendMessage", "121 messages")) > 0
	})
	posted := s.await("sendMessage", "")
	pre := posted.Get("entities.1")
	body := string(utf16.Decode(utf16.Encode([]rune(posted.Get("text").Str))[pre.Get("offset").Int():][:pre.Get("length").Int()]))
	isInert(t, body)
	equal(t, "what is preformatted", []any{pre.Get("type"), strings.Contains(body, "gift cards"), posted.Get("parse_mode").Exists()}, "[pre true false]")
	equal(t, "actions by default", len(s.all("deleteMessage", ""))+len(s.all("restrictChatMember", "")), 0)

	s.press(w, 666, verbBan)
	s.await("answerCallbackQuery", "Only the moderators")
	equal(t, "bans by an outsider", len(s.all("banChatMember", "")), 0)

	// The order outlives a restart.
	s.fail("banChatMember", slices.Repeat([]int{http.StatusBadGateway}, 50)...)
	s.press(w, moderatorID, verbBan)
	w.logged("502")
	w.stop()
	s.fail("banChatMember")
	w.start()
	s.await("editMessageText", "Banned 120 senders")
	equal(t, "bans", len(s.all("banChatMember", "")), raiders)
	equal(t, "bans of the regular", len(s.all("banChatMember", `"50"`)), 0)

	s.do(func() { s.refusals["deleteMessage"] = "not enough rights" })
	s.press(w, moderatorID, verbDelete)
	isInert(t, strings.Split(s.await("editMessageText", "not enough rights").Get("text").Str, "http://console.test")[0])

	s.press(w, moderatorID, verbUndo)
	s.await("editMessageText", "were lifted")
	equal(t, "unbans", len(s.all("unbanChatMember", `"only_if_banned":"true"`)), raiders)
	equal(t, "cards", len(s.all("sendMessage", "")), 1)
	equal(t, "messages", len(w.entries()), 5+raiders+1)
	equal(t, "the last actor", must(w.store.AuditLog(t.Context(), store.Page{}))[0].Actor, "telegram:7")
}

func TestTelegramMutesStrangersWhenToldTo(t *testing.T) {
	t.Parallel()
	s := newTelegram(t)
	s.makeRegular(50)
	forward := telegramSays(61, 3, lure)
	forward["forward_origin"] = object{"type": "hidden_user"}
	for _, m := range []object{telegramSays(50, 1, lure), telegramSays(moderatorID, 2, lure), forward, telegramSays(60, 4, lure)} {
		s.push("message", m)
	}
	w := startWary(t, s.settings("on_attack = 'mute'"))
	mute := s.await("restrictChatMember", "")
	equal(t, "who is muted", mute.Get("user_id"), 60)
	equal(t, "hours", time.Until(time.Unix(mute.Get("until_date").Int(), 0)).Round(time.Hour), muteSpan)
	equal(t, "deleted", []any{len(s.all("deleteMessage", "")), s.await("deleteMessage", "").Get("message_id")}, "[1 4]")

	// A removed card is posted again.
	s.await("sendMessage", "")
	s.do(func() { s.refusals["editMessageText"] = "Bad Request: message to edit not found" })
	s.press(w, moderatorID, verbFine)
	s.await("restrictChatMember", `"can_send_messages":true`)
	s.await("sendMessage", "Marked fine")
}

func TestTelegramReadsEveryPartAndOnlyItsGroups(t *testing.T) {
	t.Parallel()
	s := newTelegram(t)
	s.fail("getUpdates", http.StatusConflict)
	w := startWary(t, s.settings(""))
	w.logged("another program polls")
	rich := telegramSays(136817688, 1, "")
	rich["sender_chat"], rich["caption"] = object{"id": -1001234567890, "title": "Deals"}, "😀 lunch here"
	rich["caption_entities"] = []object{{"type": "text_link", "offset": 9, "length": 4, "url": "https://a.example"}, {"type": "bold", "offset": 99, "length": -1}}
	rich["reply_markup"] = object{"inline_keyboard": [][]object{{{"text": "Claim", "url": "https://b.example"}}}}
	rich["external_reply"], rich["quote"] = object{}, object{"text": "from elsewhere"}
	s.push("message", rich)
	m := w.stored(telegramID(1)).Message
	equal(t, "the message", []any{m.Sender, m.Text, m.Quoted, m.Links}, "[telegram:channel1234567890 😀 lunch here\nClaim from elsewhere [{https://a.example here} {https://b.example Claim}]]")

	s.push("message", telegramSays(2, 2, "lunch?"))
	s.push("edited_message", telegramSays(2, 2, lure))
	strange, private := telegramSays(3, 3, lure), telegramSays(4, 4, lure)
	strange["chat"] = object{"id": -5, "type": "group", "title": "Other"}
	private["chat"], private["forward_origin"] = object{"id": 4, "type": "private"}, object{"type": "hidden_user"}
	s.push("message", strange)
	s.push("message", private)
	s.awaitConfirmed()
	w.logged("not watching -5")
	equal(t, "the answer", strings.HasPrefix(s.await("sendMessage", `"chat_id":"4"`).Get("text").Str, "Likely attack"), true)
	equal(t, "the edit", w.stored(telegramID(2)).Verdict.Level, message.Attack)
	equal(t, "messages", len(w.entries()), 3)
}

func TestTelegramConfirmsNothingThatIsNotStored(t *testing.T) {
	t.Parallel()
	s := newTelegram(t)
	w := startWary(t, s.settings(""))
	s.await("getUpdates", "")
	check(w.store.Close())
	s.push("message", telegramSays(2, 1, lure))
	w.logged("waiting to store")
	w.stop()
	s.do(func() { equal(t, "updates that Telegram still has", len(s.waiting), 1) })
	w.open()
	w.start()
	w.stored(telegramID(1))
}

func TestUnlikeAlertsFoldIntoOneCardAndOtherSourcesStayOut(t *testing.T) {
	t.Parallel()
	s := newTelegram(t)
	w := startWary(t, s.settings("alerts_for = ['forum']"))
	must(w.service.Ingest(t.Context(), message.Message{Source: "mail", Sender: "a", Text: "Private: " + lure}))
	for i := range 30 {
		// A ruling closes the alert, so the next message opens another however alike the texts are.
		result := must(w.service.Ingest(t.Context(), message.Message{Source: "forum", Sender: fmt.Sprint(i), Text: fmt.Sprint("gift cards ", i)}))
		id := result[0].Stored.Alert
		eventually(t, "file", func() bool { return must(w.store.Get(t.Context(), fmt.Sprint("connect/telegram/alert/", id))) != "" })
		must(w.service.Rule(t.Context(), "test", id, store.Feedback{Ruling: "real"}))
	}
	eventually(t, "raid card", func() bool { return len(s.all("editMessageText", "Raid: 25 more")) > 0 })
	equal(t, "cards", len(s.all("sendMessage", "")), mostCards+1)
	equal(t, "posts of another source", len(s.all("sendMessage", "Private"))+len(s.all("editMessageText", "Private")), 0)
}

func TestTelegramDoctor(t *testing.T) {
	t.Parallel()
	s := newTelegram(t)
	expectFindings(t, s.settings(""), "sees: Gardeners", "does: nothing to a message")
	s.do(func() { s.status = "member" })
	expectFindings(t, s.settings(""), "problem: privacy mode hides the messages of Gardeners")
	expectFindings(t, strings.Replace(s.settings(""), sealed, "old"+sealed, 1), "problem: getMe:  at /bot[secret]/getMe")
	equal(t, "updates taken", len(s.all("getUpdates", "")), 0)
}
