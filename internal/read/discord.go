package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wary/wary/internal/message"
)

// discord reads the JSON of DiscordChatExporter.
type discord struct{ *chat }

func (d *document) discord(about object) dialect {
	c := d.chat(about["channel"].Get("name").Str)
	c.group = about["channel"].Get("type").Str != "DirectTextChat"
	return discord{c}
}

// discordNotices are the types of message whose content the exporter made up.
var discordNotices = []string{
	"RecipientAdd", "RecipientRemove", "Call", "ChannelNameChange", "ChannelIconChange", "ChannelPinnedMessage", "GuildMemberJoin", "ThreadCreated",
}

func (d discord) finish() error { return d.flush() }

func (d discord) add(m message.Message, e object) error {
	if slices.Contains(discordNotices, e["type"].Str) {
		return nil
	}
	author := e["author"]
	var handles []string
	// A name is unique only since the four digits after it were dropped.
	if digits := author.Get("discriminator").Str; strings.Trim(digits, "0") == "" {
		handles = append(handles, author.Get("name").Str)
	} else {
		handles = append(handles, author.Get("name").Str+"#"+digits)
	}
	d.in.setAuthor(&m, "discord", scalar(author.Get("id")), cmp.Or(author.Get("nickname").Str, author.Get("name").Str), handles...)
	m.ID, m.Time = scalar(e["id"]), mailTime(e["timestamp"].Str)
	for _, id := range list(e["mentions"].Get("#.id")) {
		m.Mentions = append(m.Mentions, account("discord", id))
	}
	if m.Text, m.Quoted = discordContent(&m, e); m.Text == "" {
		m.Text, m.Quoted = m.Quoted, ""
	}
	if e["forwardedMessage"].IsObject() {
		text, embeds := discordContent(&m, objectOf(e["forwardedMessage"]))
		m.Quoted = paragraphs(m.Quoted, text, embeds)
	} else {
		m.InReplyTo = scalar(e["reference"].Get("messageId"))
	}
	return d.chat.add(m)
}

func discordContent(m *message.Message, e object) (text, embeds string) {
	text = unmask(m, e["content"].Str)
	var parts []string
	for _, embed := range e["embeds"].Array() {
		title, author := embed.Get("title").Str, embed.Get("author.name").Str
		addLink(m, embed.Get("url").Str, title)
		addLink(m, embed.Get("author.url").Str, author)
		parts = append(parts, author, title, embed.Get("description").Str)
		parts = append(append(parts, stringsIn(embed.Get("fields"))...), embed.Get("footer.text").Str)
	}
	for _, name := range list(e["attachments"].Get("#.fileName")) {
		addAttachment(m, name)
	}
	return text, unmask(m, joinLines(parts...))
}

var maskedLink = pattern(`\[([^\[\]]+)\]\(\s*<?(\w+://[^\s>)]+)>?\s*\)`)

// unmask turns each Markdown link into the label that is shown, and keeps its target.
func unmask(m *message.Message, text string) string {
	if !strings.Contains(text, "](") {
		return text
	}
	for _, link := range maskedLink().FindAllStringSubmatch(text, -1) {
		addLink(m, link[2], link[1])
	}
	return maskedLink().ReplaceAllString(text, "$1")
}
