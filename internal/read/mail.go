package read

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"net/textproto"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/emersion/go-msgauth/authres"
	"github.com/jhillyerd/enmime/v2"
	"golang.org/x/net/html/charset"

	"github.com/wary/wary/internal/message"
)

// letter is a mail taken apart, whether it came as MIME or from Outlook.
type letter struct {
	header textproto.MIMEHeader
	// plain is shown beside the HTML, and alternative in place of it.
	plain, alternative string
	html               []string
	attachments        []string
	attached           []*letter
	// bounce is true for a delivery report, whose attached mail is not being forwarded.
	bounce  bool
	problem string
}

func (l *letter) addPlain(text string, alternative bool) {
	if alternative {
		l.alternative = paragraphs(l.alternative, text)
	} else {
		l.plain = paragraphs(l.plain, text)
	}
}

func (l *letter) name(attachment string) {
	if attachment != "" {
		l.attachments = append(l.attachments, attachment)
	}
}

// mailbox turns the mails of one file into messages.
type mailbox struct {
	*input
	seed maphash.Seed
	seen map[uint64]bool
}

func (in *input) mailbox() *mailbox { return &mailbox{in, maphash.MakeSeed(), map[uint64]bool{}} }

func (b *mailbox) emitRaw(data []byte, cut bool, line int) error {
	if len(bytes.TrimSpace(data)) == 0 && !cut {
		return nil
	}
	l := parseMail(data, 0)
	if cut {
		l.problem = tooLarge("the mail", maxMail)
	}
	return b.emitLetter(l, line)
}

func (b *mailbox) emitLetter(l *letter, line int) error {
	for _, m := range b.unwrap(l) {
		// The sender picks the id, and a repeated one would pass for an edit that wipes the first mail's findings.
		key := maphash.String(b.seed, m.ID)
		if b.seen[key] {
			m.ID = ""
		}
		b.seen[key], m.Line = true, line
		if err := b.emit(m); err != nil {
			return err
		}
	}
	return nil
}

// message reads a mail as it stands, without regard to what it forwards.
func (b *mailbox) message(l *letter) message.Message {
	m := message.Message{
		Channel: message.Email, ID: firstID(l.header.Get("Message-Id")), InReplyTo: firstID(l.header.Get("In-Reply-To")),
		Subject: headerText(l.header.Get("Subject")), Attachments: l.attachments, Auth: b.auth(l.header), Unreadable: l.problem,
	}
	m.Conversation = cmp.Or(firstID(l.header.Get("References")), m.InReplyTo, m.ID)
	m.Sender, m.SenderName = mailAddress(l.header.Get("From"))
	for _, address := range mailAddresses(l.header.Get("Reply-To")) {
		if address != m.Sender {
			m.ReplyTo = address
		}
	}
	m.Recipients = mailAddresses(l.header.Get("To") + "," + l.header.Get("Cc"))
	m.Time = mailTime(l.header.Get("Date"))
	// Anyone can write the protected person's address into From. Mail that they sent has passed no server on its way here.
	m.Own = b.isMe(m.Sender) && (m.Auth == message.AuthPass || m.Auth == "" && l.header.Get("Received") == "")
	l.fillBody(&m)
	return m
}

// fillBody shows the HTML, as mail programs do. A plain version that says something else is judged too, as Quoted.
func (l *letter) fillBody(m *message.Message) {
	var shown, hidden []string
	for _, source := range l.html {
		page := renderHTML(source)
		shown, hidden, m.Links = append(shown, page.text), append(hidden, page.hidden), append(m.Links, page.links...)
	}
	m.Links = distinct(m.Links)
	m.Text, m.Hidden = paragraphs(shown...), tidy(paragraphs(hidden...))
	if alternative := tidy(l.alternative); m.Text == "" {
		m.Text = alternative
	} else if saysMore(alternative, m.Text+" "+m.Hidden) {
		m.Quoted = alternative
	}
	m.Text = tidy(paragraphs(m.Text, l.plain))
}

// mailText decodes text whose character set is not declared, or not truly, as a browser would.
func mailText(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	likely, _, _ := charset.DetermineEncoding([]byte(text), "")
	return strings.ToValidUTF8(decode(likely, []byte(text)), "\uFFFD")
}

func tidy(text string) string { return strings.TrimSpace(unixLines(mailText(text))) }

// saysMore reports whether some line of a text is mostly words that the other lacks. Links do not count.
func saysMore(text, other string) bool {
	words := func(s string) []string {
		return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) })
	}
	known := map[string]bool{}
	for _, word := range words(other) {
		known[word] = true
	}
	for line := range strings.Lines(text) {
		prose := slices.DeleteFunc(strings.Fields(line), func(field string) bool { return strings.Contains(field, "://") })
		all := words(strings.Join(prose, " "))
		count := len(all)
		if strange := len(slices.DeleteFunc(all, func(word string) bool { return known[word] })); strange >= 3 && strange*2 >= count {
			return true
		}
	}
	return false
}

func distinct[T comparable](items []T) []T {
	if len(items) < 2 {
		return items
	}
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

var base64Word = pattern(`(=\?[^?]+\?[bB]\?)([A-Za-z0-9+/]*)=*\?=`)

// headerText decodes a header. Mail programs forgive wrong base64 padding, which would otherwise hide the words.
func headerText(value string) string {
	return tidy(enmime.DecodeRFC2047(base64Word().ReplaceAllStringFunc(value, func(word string) string {
		parts := base64Word().FindStringSubmatch(word)
		return parts[1] + parts[2] + strings.Repeat("=", -len(parts[2])&3) + "?="
	})))
}

func firstID(value string) string {
	for id := range strings.FieldsSeq(value) {
		return tidy(strings.Trim(id, "<>,"))
	}
	return ""
}

var (
	anyAddress   = pattern(`[^\s<>,;:"'()\[\]]+@[^\s<>,;:"'()\[\]]+`)
	angleAddress = pattern(`(?:<|\[mailto:)\s*(?:mailto:)?([^\s<>\]]+@[^\s<>\]]+)[\s>\]]*`)
)

// mailAddress splits a From line. In a broken one the last address in brackets counts, since a name may hold a decoy.
func mailAddress(value string) (address, name string) {
	if list, err := enmime.ParseAddressList(value); err == nil && len(list) == 1 && strings.Contains(list[0].Address, "@") {
		return strings.ToLower(tidy(list[0].Address)), headerText(list[0].Name)
	}
	value = headerText(value)
	name = value
	if all := angleAddress().FindAllStringSubmatch(value, -1); all != nil {
		address, name = all[len(all)-1][1], angleAddress().ReplaceAllStringFunc(value, func(found string) string {
			if strings.Contains(found, all[len(all)-1][1]) {
				return ""
			}
			return found
		})
	} else if address = anyAddress().FindString(value); address != "" {
		name = strings.Replace(value, address, "", 1)
	}
	return strings.ToLower(address), strings.Trim(name, " \t\"'<>(),*")
}

func mailAddresses(value string) []string {
	return distinct(anyAddress().FindAllString(strings.ToLower(tidy(value)), -1))
}

func mailTime(value string) (t time.Time) {
	if t, ok := exactTime(strings.TrimSpace(value)); ok && plausible(t) {
		return t
	}
	if s, ok := parseStamp(value); ok && s.order != "" {
		if t, ok := s.in(s.order); ok {
			return t
		}
	}
	return t
}

// auth believes the topmost Authentication-Results of a configured server. Any below it came with the mail.
func (b *mailbox) auth(header textproto.MIMEHeader) string {
	for _, value := range header.Values("Authentication-Results") {
		value = headerComment().ReplaceAllString(value, "")
		server, _, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(value, ";", " ")), " ")
		if !slices.ContainsFunc(b.MailServers, func(s string) bool { return strings.EqualFold(s, server) }) {
			continue
		}
		_, results, _ := authres.Parse(value) // what it understood before an error still counts
		return authVerdict(results)
	}
	return ""
}

var headerComment = pattern(`\([^()]*\)`)

// authVerdict passes on DMARC alone, since SPF and DKIM pass for any domain that an attacker owns.
func authVerdict(results []authres.Result) string {
	failed, signed := false, false
	for _, result := range results {
		switch r := result.(type) {
		case *authres.DMARCResult:
			switch r.Value {
			case authres.ResultPass:
				return message.AuthPass
			case authres.ResultFail:
				return message.AuthFail
			}
		case *authres.SPFResult:
			failed = failed || r.Value == authres.ResultFail
		case *authres.DKIMResult:
			signed = signed || r.Value == authres.ResultPass
		}
	}
	if failed && !signed {
		return message.AuthFail
	}
	return ""
}
