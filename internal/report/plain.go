package report

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
	"github.com/wary/wary/internal/text/mask"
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
	secrets := mask.Secrets(m, v)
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
