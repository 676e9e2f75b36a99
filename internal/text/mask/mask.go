// Package mask decides what must be hidden before a message is shown, stored or sent on.
package mask

import (
	"slices"
	"strings"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/restore"
	"github.com/wary/wary/internal/text/secret"
)

var (
	secretLabels = []string{secret.Password, secret.Code, secret.Card, secret.BankAccount, secret.Key, secret.GovernmentID, secret.GiftCard}
	mentions     = []string{"password", "passcode", "code"}
)

// Secrets returns, in order, the secrets of a message's text: those found by form, those that show once a disguise is
// undone, and the values that the verdict tags.
func Secrets(m *message.Message, v *message.Verdict) []secret.Secret {
	secrets := append(ByForm(m, m.Text), tagged(m, v.Tags)...)
	if v.Restored != m.Text {
		if disguised := ByForm(m, v.Restored); len(disguised) > 0 {
			result := restore.Text(m.Text)
			for _, s := range disguised {
				s.Start, s.End = result.Original(s.Start, s.End)
				secrets = append(secrets, s)
			}
		}
	}
	return inOrder(secrets)
}

// ByForm returns, in order, the secrets in some text of a message. A value alone is a secret only as an answer.
func ByForm(m *message.Message, text string) []secret.Secret {
	secrets := secret.Find(text)
	if m.Own || m.Conversation != "" {
		// Three digits beside a word are mostly an amount, but in an own answer they may be a card's security code.
		if start, end, bare := secret.Bare(text); bare && (m.Own || end-start > 3 || end-start == len(text)) {
			secrets = append(secrets, secret.Secret{Start: start, End: end})
		}
	}
	return inOrder(secrets)
}

func inOrder(secrets []secret.Secret) []secret.Secret {
	slices.SortFunc(secrets, func(a, b secret.Secret) int { return a.Start - b.Start })
	return secrets
}

// tagged returns the tags that mark a secret's value. A digit tells "hunter2" from the mention "password", but an
// outsider's "passw0rd" is a disguised mention, and evidence.
func tagged(m *message.Message, tags []message.Tag) (values []secret.Secret) {
	if len(tags) == 0 {
		return nil
	}
	offsets := message.NewOffsets(m.Text)
	for _, tag := range tags {
		if tag.Field != message.FieldText || !slices.Contains(secretLabels, tag.Label) {
			continue
		}
		s := secret.Secret{Start: offsets.Byte(tag.Start), End: offsets.Byte(tag.End)}
		words := m.Text[s.Start:s.End]
		if len(words) > len("2FA") && strings.ContainsAny(words, "0123456789") &&
			(m.Own || !slices.Contains(mentions, strings.ToLower(restore.Text(words).Text))) {
			values = append(values, s)
		}
	}
	return values
}
