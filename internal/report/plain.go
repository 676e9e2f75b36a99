package report

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
	"github.com/wary/wary/internal/text/secret"
)

// Plain makes hostile text safe to print on one line. Line breaks and tabs become spaces. Control characters,
// direction overrides and invalid bytes become U+FFFD, so that the reader sees that something was there.
func Plain(text string) string { return strings.Map(plainRune, text) }

func plainRune(r rune) rune {
	switch {
	case r >= ' ' && r < 0x7F:
		return r
	case unicode.IsSpace(r):
		return ' '
	case isActive(r):
		return utf8.RuneError
	}
	return r
}

// isActive tells the characters that command a terminal or reorder what it shows.
func isActive(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// inert is Plain with links defanged, those of unusual schemes too.
func inert(text string) string { return schemeBreaker.Replace(indicator.Defang(Plain(text))) }

var schemeBreaker = strings.NewReplacer("hxxp://", "hxxp://", "hxxps://", "hxxps://", "://", "[:]//")

// clip cuts text to so many code points.
func clip(text string, most int) string {
	for at := range text {
		if most--; most < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// masker hides one message's secrets wherever they would be shown.
type masker struct {
	off bool
	// text is the message's text, masked, and values are what was taken out of the message.
	text   string
	values []string
}

func newMasker(m *message.Message, v *message.Verdict, off bool) masker {
	if off {
		return masker{off: true, text: m.Text}
	}
	secrets := secret.Find(m.Text)
	// A value alone is a secret only as an answer.
	if start, end, ok := secret.Bare(m.Text); ok && (m.Own || m.Conversation != "") {
		secrets = append(secrets, secret.Secret{Start: start, End: end})
	}
	secrets = append(secrets, taggedValues(m.Text, v.Tags)...)
	slices.SortFunc(secrets, func(a, b secret.Secret) int { return a.Start - b.Start })
	k := masker{text: secret.Mask(m.Text, secrets)}
	k.remember(m.Text, secrets)
	k.remember(m.Subject, secret.Find(m.Subject))
	k.remember(m.Quoted, secret.Find(m.Quoted))
	return k
}

func (k *masker) remember(text string, secrets []secret.Secret) {
	const most = 64 // Keeps the cost of mask linear.
	for _, s := range secrets[:min(len(secrets), most)] {
		k.values = append(k.values, text[s.Start:s.End])
	}
}

// taggedValues returns the tags that mark a secret's value. A digit tells "hunter2" from the mention "password".
func taggedValues(text string, tags []message.Tag) (values []secret.Secret) {
	if len(tags) == 0 {
		return nil
	}
	offsets := message.NewOffsets(text)
	for _, tag := range tags {
		switch tag.Label {
		case secret.Password, secret.Code, secret.Card, secret.BankAccount, secret.Key, secret.GovernmentID, secret.GiftCard:
			start, end := offsets.Byte(tag.Start), offsets.Byte(tag.End)
			if tag.Field == message.FieldText && end-start > len("2FA") && strings.ContainsAny(text[start:end], "0123456789") {
				values = append(values, secret.Secret{Start: start, End: end})
			}
		}
	}
	return values
}

// mask hides the secrets in another part of the message, or in a sentence that may quote it.
func (k masker) mask(text string) string {
	if k.off {
		return text
	}
	text = secret.Mask(text, secret.Find(text))
	for _, value := range k.values {
		if strings.Contains(text, value) {
			text = strings.ReplaceAll(text, value, secret.Mask(value, []secret.Secret{{End: len(value)}}))
		}
	}
	return text
}

// Snippet returns the start of a message as one inert line, with its secrets masked.
func Snippet(m *message.Message, v *message.Verdict) string {
	return inert(clip(newMasker(m, v, false).text, turnSize))
}
