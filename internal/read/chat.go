package read

import (
	"slices"
	"strings"

	"github.com/wary/wary/internal/message"
)

// chat is one conversation of an export. It scopes ids, so that those of two exports never meet, and names the
// recipient of each message between two people.
type chat struct {
	in   *input
	name string
	// people lists the first three known to take part. Two make a direct chat, unless group is set.
	people []string
	group  bool
	// held keeps the first messages back until the people are known.
	held      []message.Message
	heldBytes int
	settled   bool
}

func (in *input) chat(title string) *chat {
	if title == "" {
		return &chat{in: in, name: in.source}
	}
	return &chat{in: in, name: in.source + "#" + strings.ToValidUTF8(title[:min(len(title), 200)], "")}
}

func (c *chat) meet(people ...string) {
	for _, person := range people {
		if person != "" && len(c.people) < 3 && !slices.Contains(c.people, person) {
			c.people = append(c.people, person)
		}
	}
	c.group = c.group || len(c.people) > 2
}

func (c *chat) scoped(id string) string {
	if id == "" {
		return ""
	}
	return c.name + "/" + id
}

func (c *chat) add(m message.Message) error {
	m.Conversation, m.ID, m.InReplyTo = c.name, c.scoped(m.ID), c.scoped(m.InReplyTo)
	if m.Channel == "" {
		m.Channel = message.Chat
	}
	m.Links, m.Mentions = distinct(m.Links), distinct(m.Mentions)
	c.meet(m.Sender)
	c.held = append(c.held, m)
	if c.heldBytes += weight(&m); !c.settled && !c.group && c.heldBytes < mebibyte {
		return nil
	}
	return c.flush()
}

func (c *chat) flush() error {
	held := c.held
	c.held, c.settled = c.held[:0], true
	for _, m := range held {
		if at := slices.Index(c.people, m.Sender); !c.group && len(c.people) == 2 && at >= 0 {
			m.Recipients = []string{c.people[1-at]}
		}
		if err := c.in.emit(m); err != nil {
			return err
		}
	}
	return nil
}

// account names a user of a service, whose ids may equal another service's.
func account(service, id string) string {
	if id == "" {
		return ""
	}
	return service + ":" + id
}

// setAuthor fills in the sender. Anyone can take a display name, so only an id or a unique handle makes a message own.
func (in *input) setAuthor(m *message.Message, service, id, name string, handles ...string) {
	m.Sender, m.SenderName = account(service, id), name
	if id == "" {
		m.Sender = name
	}
	m.Own = in.isMe(m.Sender, id) || in.isMe(handles...)
	if !m.Own && in.isMe(name) {
		in.noteOnce("%s: anyone can take the display name %q: if %s is the protected person, give that to --me", in.source, name, m.Sender)
	}
}

func addLink(m *message.Message, url, label string) {
	if url != "" {
		m.Links = append(m.Links, message.Link{URL: url, Label: label})
	}
}

// addAttachment keeps a file's name and drops its folder or address, which may hold an access token.
func addAttachment(m *message.Message, location string) {
	if strings.Contains(location, "://") {
		location, _, _ = strings.Cut(location, "?")
	}
	if name := location[strings.LastIndexByte(location, '/')+1:]; name != "" {
		m.Attachments = append(m.Attachments, name)
	}
}
