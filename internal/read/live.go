package read

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/message"
)

// Live reads messages as a service's API sends them, with the senders and ids that the service's export gives. Its
// methods return nothing for a notice, such as that somebody joined.
type Live struct {
	// Source and Chat scope ids, as an export's path and channel do.
	Source, Chat string
	// Me lists the protected accounts.
	Me []string
}

// Locate returns the Chat of a message that Live read, and the service's own id for it.
func Locate(m *message.Message) (chat, id string) {
	return strings.TrimPrefix(m.Conversation, m.Source+"#"), strings.TrimPrefix(m.ID, m.Conversation+"/")
}

func (l Live) collect(add func(*chat) error) (messages []message.Message) {
	r := &run{Options: Options{Me: l.Me}, noted: map[string]bool{}}
	r.yield = func(m message.Message, _ error) bool { messages = append(messages, m); return true }
	c := (&input{run: r, name: l.Source, source: l.Source}).chat(l.Chat)
	c.group = true
	_ = add(c) // fails only when yield stops it
	return messages
}

// Slack reads a message or a message event. nameOf gives a user's display name.
func (l Live) Slack(event gjson.Result, nameOf func(id string) string) []message.Message {
	const mostNames = 6
	current := event
	if event.Get("message").IsObject() {
		current = event.Get("message")
	}
	ids := []string{current.Get("user").Str}
	for _, tag := range slackTag().FindAllString(current.Get("text").Str, -1) {
		if id, isUser := strings.CutPrefix(strings.TrimSuffix(tag, ">"), "<@"); isUser && !strings.Contains(id, "|") {
			ids = append(ids, id)
		}
	}
	w := &workspace{users: map[string]slackUser{}}
	for _, id := range ids[:min(len(ids), mostNames)] {
		if id != "" {
			w.users[id] = slackUser{name: nameOf(id)}
		}
	}
	return l.collect(func(c *chat) error { return slack{c, w}.add(message.Message{}, objectOf(event)) })
}

// Graph reads a post, or a comment on the post that Chat names.
func (l Live) Graph(item gjson.Result) []message.Message {
	var m message.Message
	if scalar(item.Get("id")) != l.Chat {
		m.InReplyTo = cmp.Or(scalar(item.Get("parent.id")), l.Chat)
	}
	e := objectOf(item)
	delete(e, "comments")
	return l.collect(func(c *chat) error { return graph{c.in}.addPost(c, m, e, 0) })
}

// Discord reads a message object.
func (l Live) Discord(item gjson.Result) []message.Message {
	var m message.Message
	content := func(item gjson.Result) (text, cards string) {
		text, cards = discordContent(&m, objectOf(item))
		for _, name := range list(item.Get("attachments.#.filename")) {
			addAttachment(&m, name)
		}
		return text, paragraphs(cards, wordsIn(&m, item.Get("components")), wordsIn(&m, item.Get("poll")))
	}
	if m.Text, m.Quoted = content(item); m.Text == "" {
		m.Text, m.Quoted = m.Quoted, ""
	}
	if forwarded := item.Get("message_snapshots.0.message"); forwarded.IsObject() {
		text, cards := content(forwarded)
		m.Quoted = paragraphs(m.Quoted, text, cards)
	} else {
		m.InReplyTo = item.Get("message_reference.message_id").Str
	}
	for _, id := range list(item.Get("mentions.#.id")) {
		m.Mentions = append(m.Mentions, account("discord", id))
	}
	m.ID, m.Time = item.Get("id").Str, mailTime(item.Get("timestamp").Str)
	name := cmp.Or(item.Get("member.nick").Str, item.Get("author.global_name").Str, item.Get("author.username").Str)
	return l.finish(m, "discord", item.Get("author.id").Str, name)
}

// Telegram reads a message of the Bot API.
func (l Live) Telegram(item gjson.Result) []message.Message {
	m := message.Message{ID: item.Get("message_id").Raw, InReplyTo: item.Get("reply_to_message.message_id").Raw, Time: unixTime(item.Get("date").Float())}
	parts := []string{
		telegramEntities(&m, item.Get("text").Str, item.Get("entities")), telegramEntities(&m, item.Get("caption").Str, item.Get("caption_entities")),
	}
	for _, extra := range []string{"rich_message", "poll", "checklist", "contact", "venue", "invoice", "reply_markup", "link_preview_options"} {
		parts = append(parts, wordsIn(&m, item.Get(extra)))
	}
	if m.Text = joinLines(parts...); item.Get("forward_origin").Exists() {
		m.Text, m.Quoted = "", m.Text
	}
	// A quote from this chat was judged when it came, and whoever answers a lure is not its author.
	if item.Get("external_reply").Exists() {
		quote := telegramEntities(&m, item.Get("quote.text").Str, item.Get("quote.entities"))
		m.Quoted = paragraphs(m.Quoted, quote, wordsIn(&m, item.Get("external_reply.link_preview_options")))
	}
	for _, kind := range []string{"document", "audio", "video"} {
		addAttachment(&m, item.Get(kind+".file_name").Str)
	}
	id, name := "user"+item.Get("from.id").Raw, strings.TrimSpace(item.Get("from.first_name").Str+" "+item.Get("from.last_name").Str)
	if chat := item.Get("sender_chat"); chat.Exists() {
		id, name = "channel"+strconv.FormatInt(TelegramChannel(chat.Get("id").Int()), 10), chat.Get("title").Str
	}
	return l.finish(m, "telegram", id, name)
}

// TelegramChannel turns a channel's id in the Bot API into its id in an export, and back.
func TelegramChannel(id int64) int64 { return -1_000_000_000_000 - id }

func (l Live) finish(m message.Message, service, id, name string) []message.Message {
	if m.Text == "" && m.Quoted == "" && len(m.Links)+len(m.Attachments) == 0 {
		return nil
	}
	return l.collect(func(c *chat) error {
		c.in.setAuthor(&m, service, id, name)
		return c.add(m)
	})
}

// telegramEntities returns text, and adds the links and mentions that its entities mark in UTF-16 units.
func telegramEntities(m *message.Message, text string, entities gjson.Result) string {
	units := utf16.Encode([]rune(text))
	for _, entity := range entities.Array() {
		start := min(max(entity.Get("offset").Int(), 0), int64(len(units)))
		length := min(max(entity.Get("length").Int(), 0), int64(len(units))-start)
		words := string(utf16.Decode(units[start : start+length]))
		addLink(m, entity.Get("url").Str, words)
		if user := telegramID(entity.Get("user.id")); user != "" {
			m.Mentions = append(m.Mentions, account("telegram", user))
		} else if entity.Get("type").Str == "mention" {
			m.Mentions = append(m.Mentions, account("telegram", words))
		}
	}
	return text
}

// wordsIn returns what the buttons, polls and cards in a value show, and adds their links.
func wordsIn(m *message.Message, value gjson.Result) string {
	var words []string
	label := ""
	eachString(value, func(key, text string) {
		switch key {
		case "url", "href":
			addLink(m, text, label)
		case "type", "id", "custom_id", "callback_data", "document_id", "file_id", "file_unique_id", "language", "proxy_url", "expiry":
		default:
			label, words = text, append(words, text)
		}
	})
	return joinLines(words...)
}
