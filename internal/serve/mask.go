package serve

import (
	"slices"
	"strings"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/mask"
	"github.com/wary/wary/internal/text/restore"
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
	secrets := mask.Secrets(m, v)
	if len(secrets) > 0 {
		masked.Text = hide(m.Text, secrets)
		// Restoring can respell a secret, so it is done again on what is masked.
		if verdict.Restored = masked.Text; v.Restored != m.Text {
			verdict.Restored = restore.Text(masked.Text).Text
		}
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
