package read

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/message"
)

func readJSONLines(in *input) error {
	lines := in.lines()
	dates := in.dater(in.emit)
	dates.hurried = in.live
	for lines.next() {
		if blank(lines.text) && !lines.cut {
			continue
		}
		m := lines.message()
		when := in.decodeRecord(&m, strings.TrimRight(strings.TrimPrefix(lines.text, "\ufeff"), ", "))
		if err := dates.add(m, when); err != nil {
			return err
		}
	}
	return cmp.Or(dates.flush(), lines.err())
}

func validJSON(text string) bool {
	// gjson is the faster, but only encoding/json bounds how deep it recurses.
	if len(text) < 10_000 {
		return gjson.Valid(text)
	}
	return json.Valid([]byte(text))
}

// decodeRecord fills m from a JSON message and returns its time as written.
func (in *input) decodeRecord(m *message.Message, raw string) (when string) {
	record := gjson.Parse(raw)
	if !validJSON(raw) {
		markUnreadable(m, "not valid JSON")
		// Where the text ends is in doubt, so all of the record is judged.
		m.ID, m.Text = scalar(record.Get("id")), raw
		return ""
	}
	if record.Type == gjson.String {
		m.Text = record.Str
		return ""
	}
	var text, otherText, source, line gjson.Result
	textField := cmp.Or(in.TextColumn, "text")
	record.ForEach(func(key, value gjson.Result) bool {
		switch name := strings.ToLower(key.Str); {
		case strings.EqualFold(name, textField):
			text = value
		case name == "time":
			when = scalar(value)
		case name == "source":
			source = value
		case name == "line":
			line = value
		case !setField(m, name, value) && value.Type == gjson.String && isTextName(name):
			otherText = value
		}
		return true
	})
	if !text.Exists() {
		text = otherText
	}
	if m.Text = scalar(text); text.Type == gjson.Null || text.Type == gjson.JSON {
		markUnreadable(m, fmt.Sprintf("no %q field with a string (--text-column names another field)", textField))
		m.Text = joinLines(stringsIn(record)...)
	}
	// Only "wary read" writes both. A "source" alone is somebody else's field.
	if source.Str != "" && line.Type == gjson.Number {
		m.Source, m.Line = source.Str, int(line.Int())
	}
	m.Own = m.Own || m.Channel != message.Email && in.isMe(m.Sender)
	return when
}

// setField sets the field of a message that has the given JSON name, and reports whether there is one.
func setField(m *message.Message, name string, value gjson.Result) bool {
	switch name {
	case "id":
		m.ID = scalar(value)
	case "subject":
		m.Subject = scalar(value)
	case "channel":
		m.Channel = channelNamed(value.Str)
	case "conversation":
		m.Conversation = scalar(value)
	case "sender":
		m.Sender = scalar(value)
	case "sender_name":
		m.SenderName = scalar(value)
	case "recipients":
		m.Recipients = list(value)
	case "own":
		m.Own = value.Bool() || strings.EqualFold(value.Str, "yes")
	case "quoted":
		m.Quoted = scalar(value)
	case "links":
		for _, link := range value.Array() {
			if url := cmp.Or(link.Str, link.Get("url").Str); url != "" {
				m.Links = append(m.Links, message.Link{URL: url, Label: link.Get("label").Str})
			}
		}
	case "mentions":
		m.Mentions = list(value)
	case "in_reply_to":
		m.InReplyTo = scalar(value)
	case "reply_to":
		m.ReplyTo = scalar(value)
	case "hidden":
		m.Hidden = value.Str
	case "attachments":
		m.Attachments = list(value)
	case "auth":
		if value.Str == message.AuthPass || value.Str == message.AuthFail {
			m.Auth = value.Str
		}
	case "reporter":
		m.Reporter = scalar(value)
	case "unreadable":
		markUnreadable(m, value.Str)
	default:
		return false
	}
	return true
}

func channelNamed(name string) string {
	switch name = strings.ToLower(strings.TrimSpace(name)); name {
	case message.Chat, message.SMS, message.Email, message.Social:
		return name
	case "mail", "e-mail":
		return message.Email
	}
	return ""
}

// scalar returns a string, number or boolean as it is written, so that a long id never passes through a float.
func scalar(value gjson.Result) string {
	if value.Type == gjson.Null || value.Type == gjson.JSON {
		return ""
	}
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

// list reads an array of scalars, or one scalar alone.
func list(value gjson.Result) []string {
	var items []string
	for _, item := range value.Array() {
		if text := scalar(item); text != "" {
			items = append(items, text)
		}
	}
	return items
}

// stringsIn returns the strings of a JSON value, at any depth.
func stringsIn(value gjson.Result) []string {
	var found []string
	eachString(value, func(_, text string) { found = append(found, text) })
	return found
}

// eachString visits the strings of a valid JSON value, each with the key before it, in one pass however deep they lie.
func eachString(value gjson.Result, visit func(key, text string)) {
	key := ""
	for rest := value.Raw; ; {
		at := strings.IndexByte(rest, '"')
		if at < 0 {
			return
		}
		text := gjson.Parse(rest[at:])
		rest = strings.TrimLeft(rest[at+len(text.Raw):], " \t\r\n")
		if strings.HasPrefix(rest, ":") {
			key = text.Str
		} else {
			visit(key, text.Str)
		}
	}
}

// textNames are what the text's column or field is called, best first.
var textNames = []string{
	"text", "message_text", "text_body", "body", "message_body", "body_text", "email_text", "email_body", "sms_text",
	"full_text", "message_content", "content", "contents", "message", "msg", "sms", "comment", "tweet", "post", "texts",
	"messages", "nachricht", "mensaje", "mensagem", "messaggio", "texte", "texto",
}

func isTextName(name string) bool { return slices.Contains(textNames, name) }
