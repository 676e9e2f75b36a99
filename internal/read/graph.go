package read

import (
	"cmp"

	"github.com/wary/wary/internal/message"
)

// maxReplyDepth bounds replies to replies. Services allow two or three levels.
const maxReplyDepth = 10

// graph reads posts and comments as the Graph API of Facebook and Instagram returns them.
type graph struct{ in *input }

func (graph) finish() error { return nil }

// add makes a conversation of each post with its comments.
func (g graph) add(m message.Message, e object) error {
	c := g.in.chat(cmp.Or(scalar(e["parent"].Get("id")), scalar(e["id"])))
	c.group = true
	m.InReplyTo = scalar(e["parent"].Get("id"))
	return g.addPost(c, m, e, 0)
}

func (g graph) addPost(c *chat, m message.Message, e object, depth int) error {
	username := cmp.Or(e["username"].Str, e["from"].Get("username").Str)
	g.in.setAuthor(&m, "meta", cmp.Or(scalar(e["from"].Get("id")), username), cmp.Or(e["from"].Get("name").Str, username), username)
	m.ID, m.Channel = scalar(e["id"]), message.Social
	m.Time = mailTime(cmp.Or(scalar(e["created_time"]), scalar(e["timestamp"])))
	m.Text = cmp.Or(e["message"].Str, e["text"].Str, e["caption"].Str, e["story"].Str)
	addLink(&m, e["link"].Str, e["name"].Str)
	cards := []string{e["description"].Str}
	for _, card := range append(e["attachments"].Get("data").Array(), e["attachment"].Array()...) {
		addLink(&m, cmp.Or(card.Get("unshimmed_url").Str, card.Get("url").Str), card.Get("title").Str)
		cards = append(cards, card.Get("title").Str, card.Get("description").Str)
	}
	m.Quoted = joinLines(cards...)
	for _, id := range list(e["message_tags"].Get("#.id")) {
		m.Mentions = append(m.Mentions, account("meta", id))
	}
	replies := append(e["comments"].Get("data").Array(), e["replies"].Get("data").Array()...)
	if depth == maxReplyDepth && len(replies) > 0 {
		m.Unreadable, replies = "its replies nest too deep", nil
	}
	err := c.add(m)
	for _, reply := range replies {
		if err == nil {
			err = g.addPost(c, message.Message{Line: m.Line, InReplyTo: m.ID}, objectOf(reply), depth+1)
		}
	}
	return err
}
