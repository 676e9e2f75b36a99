package serve

import (
	"slices"
	"strings"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/secret"
)

// mostValues bounds the values that are looked for again in other fields, which keeps masking linear.
const mostValues = 64

// Mask returns copies of a message and its verdict with an asterisk for each code point of a secret, so offsets hold.
func Mask(m *message.Message, v *message.Verdict) (message.Message, message.Verdict) {
	masked, verdict := *m, *v
	var values []string
	hide := func(text string, secrets []secret.Secret) string {
		for _, s := range secrets[:min(len(secrets), mostValues-len(values))] {
			values = append(values, text[s.Start:s.End])
		}
		return secret.Mask(text, secrets)
	}
	isAnswer := m.Own || m.Conversation != ""
	masked.Text = hide(m.Text, secretsIn(m.Text, isAnswer, v.Tags))
	if verdict.Restored = masked.Text; v.Restored != m.Text {
		verdict.Restored = hide(v.Restored, secretsIn(v.Restored, isAnswer, nil))
	}

	masked.Links, masked.Attachments, verdict.Evidence = slices.Clone(m.Links), slices.Clone(m.Attachments), slices.Clone(v.Evidence)
	others := []*string{&masked.Subject, &masked.Quoted, &masked.Hidden}
	for i := range masked.Links {
		others = append(others, &masked.Links[i].URL, &masked.Links[i].Label)
	}
	for i := range masked.Attachments {
		others = append(others, &masked.Attachments[i])
	}
	for i := range verdict.Evidence {
		others = append(others, &verdict.Evidence[i].Detail)
	}
	if v.Claim != nil {
		verdict.Claim = new(*v.Claim)
		others = append(others, &verdict.Claim.Claimed, &verdict.Claim.Addressed, &verdict.Claim.Wanted)
	}
	for _, field := range others {
		*field = hide(*field, secret.Find(*field))
	}
	for _, value := range values {
		stars := secret.Mask(value, []secret.Secret{{End: len(value)}})
		for _, field := range append(others, &masked.Text, &verdict.Restored) {
			*field = strings.ReplaceAll(*field, value, stars)
		}
	}
	return masked, verdict
}

// secretsIn finds secrets by their form, by the model's tags, and as the whole of an answer.
func secretsIn(text string, isAnswer bool, tags []message.Tag) []secret.Secret {
	secrets := secret.Find(text)
	if start, end, ok := secret.Bare(text); ok && isAnswer {
		secrets = append(secrets, secret.Secret{Start: start, End: end})
	}
	if len(tags) > 0 {
		offsets := message.NewOffsets(text)
		for _, tag := range tags {
			s := secret.Secret{Start: offsets.Byte(tag.Start), End: offsets.Byte(tag.End)}
			// A digit tells a value from a mention.
			if tag.Field == message.FieldText && slices.Contains(secretLabels, tag.Label) && s.End-s.Start > len("2FA") &&
				strings.ContainsAny(text[s.Start:s.End], "0123456789") {
				secrets = append(secrets, s)
			}
		}
	}
	slices.SortFunc(secrets, func(a, b secret.Secret) int { return a.Start - b.Start })
	return secrets
}

var secretLabels = []string{secret.Password, secret.Code, secret.Card, secret.BankAccount, secret.Key, secret.GovernmentID, secret.GiftCard}
