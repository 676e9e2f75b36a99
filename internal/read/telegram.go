package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/message"
)

type telegram struct {
	*chat
	// owner made the export, and peer is the other side of a direct chat. Either may be unknown.
	owner, peer string
}

func (d *document) telegram(about object) dialect {
	id := scalar(about["id"])
	t := telegram{
		chat:  d.chat(strings.TrimSpace(id + " " + about["name"].Str)),
		owner: telegramID(d.top["personal_information"].Get("user_id")),
	}
	kind := about["type"].Str
	if t.group = kind != "personal_chat" && kind != "bot_chat" && kind != ""; !t.group && kind != "" {
		t.peer = telegramID(about["id"])
		t.meet(account("telegram", t.owner))
		if t.owner != "" {
			t.meet(account("telegram", t.peer))
		}
	}
	return t
}

// telegramID spells the numbers of old exports as new ones do.
func telegramID(id gjson.Result) string {
	if id.Type == gjson.Number {
		return "user" + id.Raw
	}
	return id.Str
}

func (t telegram) finish() error { return t.flush() }

func (t telegram) add(m message.Message, e object) error {
	if e["type"].Str == "service" {
		return nil
	}
	id := telegramID(e["from_id"])
	t.in.setAuthor(&m, "telegram", id, e["from"].Str, strings.TrimPrefix(id, "user"))
	// Exports with numeric senders number their chats in another way, so the peer is not known there.
	m.Own = m.Own || id != "" && (id == t.owner || t.peer != "" && id != t.peer && e["from_id"].Type == gjson.String)
	m.ID = scalar(e["id"])
	if !e.has("reply_to_peer_id") {
		m.InReplyTo = scalar(e["reply_to_message_id"])
	}
	if m.Time = unixTime(e["date_unixtime"].Float()); m.Time.IsZero() {
		m.Time = mailTime(e["date"].Str)
	}
	parts := []string{telegramText(&m, e["text"])}
	for _, extra := range []string{"rich_message", "poll", "contact_information"} {
		eachString(e[extra], func(key, text string) {
			if key == "href" || key == "url" {
				addLink(&m, text, "")
			} else if !slices.Contains([]string{"type", "id", "document_id", "language"}, key) {
				parts = append(parts, text)
			}
		})
	}
	for _, row := range e["inline_bot_buttons"].Array() {
		for _, button := range row.Array() {
			label := button.Get("text").Str
			if parts = append(parts, label); strings.Contains(button.Get("data").Str, "://") {
				addLink(&m, button.Get("data").Str, label)
			}
		}
	}
	if m.Text = joinLines(parts...); e.has("forwarded_from") {
		m.Text, m.Quoted = "", m.Text
	}
	if file := cmp.Or(e["file_name"].Str, e["file"].Str, e["photo"].Str); e.has("file_name") || !strings.HasPrefix(file, "(") {
		addAttachment(&m, file)
	}
	return t.chat.add(m)
}

func telegramText(m *message.Message, text gjson.Result) string {
	if !text.IsArray() {
		return text.Str
	}
	var joined strings.Builder
	for _, run := range text.Array() {
		if run.Type == gjson.String {
			joined.WriteString(run.Str)
			continue
		}
		words := run.Get("text").Str
		joined.WriteString(words)
		addLink(m, run.Get("href").Str, words)
		if user := telegramID(run.Get("user_id")); user != "" {
			m.Mentions = append(m.Mentions, account("telegram", user))
		} else if run.Get("type").Str == "mention" {
			m.Mentions = append(m.Mentions, account("telegram", words))
		}
	}
	return joined.String()
}
