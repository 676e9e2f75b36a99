package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
)

// greetingBytes is how far into a message a name can be that of the person addressed.
const greetingBytes = 16

var (
	roleLeaves      = []string{"company", "department", "position", "employee_name"}
	selfIntroducers = []string{"i'm", "im", "i am", "it's", "its", "this is", "name is"}
	wantedLeaves    = map[string][]string{
		ontology.Secret:  {"password", "code", "key", "card", "bank_account", "security_answer", "username"},
		ontology.Details: {"government_id", "birth", "address", "employee_id", "document", "phone", "email", "network"},
		ontology.Money:   {"gift_card", "wallet", "bank_account"},
		ontology.Install: {"software", "wallet"},
	}
)

// claim returns SEAD's triple, from the tags where they say and from the heads otherwise.
func claim(m *message.Message, f *analyze.Findings) *message.Claim {
	first := func(leaves []string) (message.Tag, bool) {
		for _, leaf := range leaves {
			if i := slices.IndexFunc(f.Tags, func(tag message.Tag) bool { return tag.Label == leaf }); i >= 0 {
				return f.Tags[i], true
			}
		}
		return message.Tag{}, false
	}
	c := message.Claim{Claimed: cmp.Or(f.Pretext, m.SenderName), Addressed: "the reader"}
	if tag, found := first(roleLeaves); found {
		c.Claimed = m.Text[tag.Start:tag.End]
	}
	if len(m.Recipients) == 1 {
		c.Addressed = m.Recipients[0]
	}
	if tag, found := first([]string{"name"}); found && tag.Start <= greetingBytes {
		before := strings.ToLower(strings.TrimSpace(m.Text[:tag.Start]))
		if !slices.ContainsFunc(selfIntroducers, func(words string) bool { return strings.HasSuffix(before, words) }) {
			c.Addressed = m.Text[tag.Start:tag.End]
		}
	}
	if len(f.Asks) > 0 {
		c.Wanted = f.Asks[0]
		// The leaf, not the words, since those may be a secret's value.
		if tag, found := first(wantedLeaves[c.Wanted]); found {
			c.Wanted = tag.Label
		}
	}
	return &c
}
