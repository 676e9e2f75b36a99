package read

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/message"
)

// teams reads chatMessage resources of Microsoft Graph, which lists the newest first and may mix conversations.
type teams struct {
	in *input
	timeline
	chats map[string]*chat
}

// finish does nothing, since an older page may follow.
func (*teams) finish() error { return nil }

func (t *teams) add(m message.Message, e object) error {
	for _, element := range append([]object{e}, objects(e["replies"])...) {
		if err := t.addOne(m, element); err != nil {
			return err
		}
	}
	return nil
}

func objects(array gjson.Result) (all []object) {
	for _, element := range array.Array() {
		all = append(all, objectOf(element))
	}
	return all
}

func (t *teams) addOne(m message.Message, e object) error {
	if kind := e["messageType"].Str; kind != "" && kind != "message" && !e["from"].IsObject() {
		return nil
	}
	author := e["from"].Get("user")
	if !author.IsObject() {
		author = e["from"].Get("application")
	}
	t.in.setAuthor(&m, "teams", author.Get("id").Str, author.Get("displayName").Str)
	m.ID, m.InReplyTo, m.Subject, m.Time = scalar(e["id"]), scalar(e["replyToId"]), e["subject"].Str, mailTime(e["createdDateTime"].Str)
	if m.Text = e["body"].Get("content").Str; e["body"].Get("contentType").Str == "html" {
		page := renderHTML(m.Text)
		m.Text, m.Hidden, m.Links = page.text, page.hidden, page.links
	}
	for _, id := range list(e["mentions"].Get("#.mentioned.user.id")) {
		m.Mentions = append(m.Mentions, account("teams", id))
	}
	var cards []string
	for _, attachment := range objects(e["attachments"]) {
		addAttachment(&m, attachment["name"].Str)
		addLink(&m, attachment["contentUrl"].Str, attachment["name"].Str)
		eachString(gjson.Parse(attachment["content"].Str), func(key, text string) {
			switch key {
			case "url":
				addLink(&m, text, "")
			case "messageId":
				m.InReplyTo = cmp.Or(m.InReplyTo, text)
			case "text", "title", "subtitle", "value", "messagePreview":
				cards = append(cards, unmask(&m, text))
			case "originalMessageContent":
				page := renderHTML(text)
				cards, m.Links = append(cards, page.text), append(m.Links, page.links...)
			}
		})
	}
	m.Quoted = joinLines(cards...)
	m.Conversation = cmp.Or(e["chatId"].Str, e["channelIdentity"].Get("channelId").Str)
	c := t.chatOf(m.Conversation)
	c.group = c.group || e["channelIdentity"].IsObject()
	c.meet(m.Sender)
	return t.timeline.add(m)
}

func (t *teams) chatOf(id string) *chat {
	if t.chats[id] == nil {
		c := t.in.chat(id)
		c.settled = true
		t.chats[strings.Clone(id)] = c
	}
	return t.chats[id]
}

func (t *teams) drain() error {
	return t.timeline.drain(func(m message.Message) error { return t.chatOf(m.Conversation).add(m) })
}
