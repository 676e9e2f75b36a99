package read

import (
	"slices"
	"strings"

	"github.com/wary/wary/internal/message"
)

// maxNote is the longest covering note of a forward that is not a message in its own right.
const maxNote = 600

var (
	forwardSubject = pattern(`(?i)^(?:\[[^\]]*\]\s*)*\[?(?:fwd?|wg|tr|rv|enc|doorst|vb|转发|転送)\s*[:：]`)
	replySubject   = pattern(`(?i)^(?:\[[^\]]*\]\s*)*(?:re|aw|sv|antw|res|回复)\s*[:：]`)
	forwardMark    = pattern(`(?i)^[-_ ]*(?:(?:begin )?forwarded message|weitergeleitete nachricht|message transféré|mensaje reenviado|` +
		`mensagem encaminhada|messaggio inoltrato|doorgestuurd bericht)[-_: ]*$`)
	attribution = pattern(`(?i)(?:wrote|writes|schrieb.*|a écrit ?|escribió|escreveu|ha scritto|schreef.*):$`)
)

// inlineHeaders maps the labels of a quoted header block to the headers that they stand for.
var inlineHeaders = map[string]string{
	"from": "from", "von": "from", "de": "from", "da": "from", "van": "from",
	"to": "to", "an": "to", "à": "to", "para": "to", "a": "to", "aan": "to", "cc": "cc", "reply-to": "reply-to",
	"subject": "subject", "betreff": "subject", "objet": "subject", "asunto": "subject", "assunto": "subject", "oggetto": "subject", "onderwerp": "subject",
	"date": "date", "sent": "date", "datum": "date", "gesendet": "date", "envoyé": "date", "fecha": "date", "enviado": "date",
	"enviado el": "date", "data": "date", "inviato": "date", "verzonden": "date",
}

// unwrap returns the messages of a mail: itself, or those that it forwards.
func (b *mailbox) unwrap(l *letter) []message.Message {
	outer := b.message(l)
	var originals []message.Message
	for _, attached := range l.attached {
		originals = append(originals, b.unwrap(attached)...)
	}
	if l.bounce {
		for _, returned := range originals {
			absorb(&outer, returned)
		}
		return []message.Message{outer}
	}
	if len(originals) == 0 {
		originals = cutInlineForwards(&outer)
	}
	if len(originals) == 0 {
		cutQuotes(&outer)
		return []message.Message{outer}
	}
	for i := range originals {
		// A forward is only the forwarder's word, so nothing in it can vouch for its sender.
		m := &originals[i]
		if m.Reporter, m.Own = outer.Sender, false; m.Auth == message.AuthPass {
			m.Auth = ""
		}
	}
	if !b.isCoveringNote(outer) {
		return append([]message.Message{outer}, originals...)
	}
	absorb(&originals[0], outer)
	return originals
}

// isCoveringNote tells a report from a mail whose own sender must answer for it: a stranger who adds words, links or
// files, anyone who adds many words, and a sender who fails authentication or diverts replies.
func (b *mailbox) isCoveringNote(outer message.Message) bool {
	if outer.Auth == message.AuthFail || outer.ReplyTo != "" || len(outer.Text) > maxNote {
		return false
	}
	_, domain, _ := strings.Cut(outer.Sender, "@")
	colleague := b.isMe(outer.Sender) || slices.ContainsFunc(outer.Recipients, func(to string) bool { return strings.HasSuffix(to, "@"+domain) })
	return colleague || outer.Text == "" && len(outer.Links)+len(outer.Attachments) == 0
}

// absorb puts all that other says where it is judged as part of m.
func absorb(m *message.Message, other message.Message) {
	subject := strings.TrimSpace(forwardSubject().ReplaceAllString(other.Subject, ""))
	if subject == m.Subject {
		subject = ""
	}
	m.Quoted = paragraphs(m.Quoted, subject, other.Text, other.Quoted)
	m.Hidden = paragraphs(m.Hidden, other.Hidden)
	m.Links = distinct(append(m.Links, other.Links...))
	m.Attachments = append(m.Attachments, other.Attachments...)
	if m.Time.IsZero() {
		m.Time = other.Time
	}
	markUnreadable(m, other.Unreadable)
}

// headerBlock is the header of a mail as another mail's text shows it. It spans the lines from start to end.
type headerBlock struct {
	start, end int
	marked     bool
	fields     map[string]string
}

func bareLine(line string) string { return strings.TrimSpace(strings.TrimLeft(line, "> ")) }

func inlineHeader(line string) (name, value string) {
	label, value, found := strings.Cut(bareLine(line), ":")
	if !found || len(label) > 20 {
		return "", ""
	}
	return inlineHeaders[strings.ToLower(strings.Trim(label, "* \u00a0"))], strings.Trim(value, "* \u00a0")
}

func findHeaderBlock(lines []string) (block headerBlock, found bool) {
	for i := 0; i < len(lines); i++ {
		if name, _ := inlineHeader(lines[i]); name == "" {
			continue
		}
		block = headerBlock{start: i, fields: map[string]string{}}
		for ; i < len(lines); i++ {
			name, value := inlineHeader(lines[i])
			if _, repeated := block.fields[name]; name == "" || repeated {
				break
			}
			block.fields[name] = value
		}
		if block.end = i; block.fields["from"] == "" || len(block.fields) < 2 && !isMarked(lines[:block.start]) {
			continue
		}
		block.marked = isMarked(lines[:block.start])
		for block.start > 0 && isDivider(lines[block.start-1]) {
			block.start--
		}
		return block, true
	}
	return block, false
}

func isDivider(line string) bool {
	line = bareLine(line)
	return forwardMark().MatchString(line) || strings.Trim(line, "-_ ") == "" || strings.EqualFold(strings.Trim(line, "-_ "), "original message")
}

func isMarked(before []string) bool {
	return slices.ContainsFunc(before[max(0, len(before)-3):], func(line string) bool { return forwardMark().MatchString(bareLine(line)) })
}

// cutInlineForwards leaves only the covering note in outer, and returns the mail that its text forwards. Where that is
// a forward too, the first sender's mail comes last.
func cutInlineForwards(outer *message.Message) []message.Message {
	var originals []message.Message
	for carrier := outer; len(originals) < maxMIMEDepth; carrier = &originals[len(originals)-1] {
		original, ok := cutInlineForward(carrier)
		if !ok {
			break
		}
		if len(originals) > 0 && carrier.Text == "" {
			absorb(&original, *carrier)
			originals = originals[:len(originals)-1]
		}
		originals = append(originals, original)
	}
	return originals
}

func cutInlineForward(outer *message.Message) (message.Message, bool) {
	lines := strings.Split(outer.Text, "\n")
	block, found := findHeaderBlock(lines)
	if !found || replySubject().MatchString(outer.Subject) || !block.marked && !forwardSubject().MatchString(outer.Subject) {
		return message.Message{}, false
	}
	body := lines[block.end:]
	if strings.HasPrefix(lines[block.end-1], ">") {
		for i, line := range body {
			body[i] = strings.TrimPrefix(strings.TrimPrefix(line, ">"), " ")
		}
	}
	m := message.Message{
		Channel: message.Email, Subject: block.fields["subject"], Text: strings.TrimSpace(strings.Join(body, "\n")),
		Recipients: mailAddresses(block.fields["to"] + "," + block.fields["cc"]), Time: mailTime(block.fields["date"]),
		Hidden: outer.Hidden, Attachments: outer.Attachments, Unreadable: outer.Unreadable,
	}
	m.Sender, m.SenderName = mailAddress(block.fields["from"])
	if replyTo, _ := mailAddress(block.fields["reply-to"]); replyTo != m.Sender {
		m.ReplyTo = replyTo
	}
	for _, name := range []string{"to", "cc", "reply-to", "date"} {
		// Words tucked into these lines are shown to the reader, and no field of the message holds them.
		if value := block.fields[name]; (name != "date" || m.Time.IsZero()) && len(strings.Fields(value)) > 4*strings.Count(value, "@") {
			m.Quoted = joinLines(m.Quoted, value)
		}
	}
	m.Links, m.Quoted = outer.Links, paragraphs(m.Quoted, outer.Quoted)
	outer.Text = strings.TrimSpace(strings.Join(lines[:block.start], "\n"))
	outer.Links, outer.Attachments, outer.Hidden, outer.Quoted = nil, nil, "", ""
	return m, true
}

// cutQuotes moves the earlier mails that a reply repeats into Quoted.
func cutQuotes(m *message.Message) {
	if m.InReplyTo == "" && !replySubject().MatchString(m.Subject) {
		return
	}
	lines := strings.Split(m.Text, "\n")
	history := len(lines)
	if block, found := findHeaderBlock(lines); found && !strings.HasPrefix(lines[block.end-1], ">") {
		history = block.start
	}
	var own, quoted []string
	for i, line := range lines {
		introduces := attribution().MatchString(line) && slices.ContainsFunc(lines[i+1:min(i+3, len(lines))], isQuoteLine)
		if i >= history || isQuoteLine(line) || introduces {
			quoted = append(quoted, bareLine(line))
		} else {
			own = append(own, line)
		}
	}
	if text := tidy(strings.Join(own, "\n")); text != "" {
		m.Text, m.Quoted = text, paragraphs(tidy(strings.Join(quoted, "\n")), m.Quoted)
	}
}

func isQuoteLine(line string) bool { return strings.HasPrefix(line, ">") }
