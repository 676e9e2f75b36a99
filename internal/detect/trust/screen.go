package trust

import (
	"slices"
	"strings"
	"unicode"

	"github.com/wary/wary/internal/detect/link"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
)

// Screen is what an operator has said about sources. Its zero value says nothing.
type Screen struct {
	Organization Organization
	Block, Allow List
}

// Hit is a name that screening found, and where in the message.
type Hit struct {
	Name string
	message.Span
}

// Found reports whether there was a hit.
func (h Hit) Found() bool { return h.Name != "" }

// Screening is what a screen finds in one message. It weighs nothing.
type Screening struct {
	// Blocked, Allowed and Member describe the sender's account.
	Blocked, Allowed, Member bool
	// BlockedIndicator and BlockedMention are listed things that the message holds.
	BlockedIndicator, BlockedMention Hit
	// AllowedLinks is true when the message has links, numbers or wallets, and each is allowed.
	AllowedLinks bool

	// VIP is the listed person whose name an outside account shows.
	VIP Hit
	// MayBeVIP is true when that person has no account listed on this kind of service, or is the only recipient.
	MayBeVIP bool
	// SenderImitates and LinkImitates name the organisation's domain that the sender's or a link's is made to look like.
	SenderImitates, LinkImitates Hit
	// Sibling is the organisation's domain from which the sender's or a link's differs only in its ending.
	Sibling Hit
}

// Check screens a message. name holds the words of the sender's display name.
func (s *Screen) Check(m *message.Message, found []link.Found, name []string) (result Screening) {
	o := &s.Organization
	if s.Block.isEmpty() && s.Allow.isEmpty() && len(o.sites)+len(o.accounts) == 0 {
		return result
	}
	sender, replyTo := social.Account(m.Sender), social.Account(m.ReplyTo)
	shown := message.Span{End: len(m.SenderName), Field: message.FieldSenderName}
	result.Blocked = s.Block.hasAccount(sender) || s.Block.hasNumber(sender) || s.Block.hasAccount(replyTo)
	result.Allowed, result.Member = s.Allow.hasAccount(sender), o.includes(sender)
	if !result.Allowed && !result.Member {
		result.checkName(o, m, sender, name, shown)
		result.checkHost(o, HostOf(sender), shown, &result.SenderImitates)
	}
	if !s.Allow.hasAccount(replyTo) {
		result.checkHost(o, HostOf(replyTo), shown, &result.SenderImitates)
	}

	allowed, all := 0, 0
	EachIndicator(m, found, func(i indicator.Indicator, span message.Span) {
		all++
		switch {
		case s.Block.hasIndicator(i):
			result.BlockedIndicator = Hit{i.Value, span}
		case s.Allow.hasIndicator(i):
			allowed++
		default:
			result.checkHost(o, i.Host, span, &result.LinkImitates)
		}
	})
	result.AllowedLinks = all > 0 && allowed == all
	if !s.Block.isEmpty() {
		result.BlockedMention = s.Block.mentioned(m)
	}
	return result
}

func (r *Screening) checkName(o *Organization, m *message.Message, sender string, name []string, shown message.Span) {
	if len(o.byWord) == 0 {
		return
	}
	person := o.named(name)
	if local, _, _ := strings.Cut(sender, "@"); person == nil {
		person = o.named(social.NameWords(local))
	}
	if person != nil {
		r.VIP = Hit{person.name, shown}
		r.MayBeVIP = !person.isListedOn(sender) || len(m.Recipients) == 1 && slices.Contains(person.accounts, social.Account(m.Recipients[0]))
	}
}

func (r *Screening) checkHost(o *Organization, host string, span message.Span, imitation *Hit) {
	if domain, sibling := o.imitated(host); sibling {
		r.Sibling = Hit{domain, span}
	} else if domain != "" {
		*imitation = Hit{domain, span}
	}
}

// EachIndicator visits the indicators that were found in a message's text, and then the targets of its links.
func EachIndicator(m *message.Message, found []link.Found, visit func(indicator.Indicator, message.Span)) {
	for _, f := range found {
		visit(f.Indicator, message.Span{Start: f.Start, End: f.End, Field: f.Field})
	}
	for item, l := range m.Links {
		if targets := indicator.Scan(l.URL); len(targets) > 0 {
			visit(targets[0], message.Span{End: len(l.URL), Field: message.FieldLinks, Item: item})
		}
	}
}

// mentioned finds a listed account among a message's mentions, or written after an @ in its text.
func (l *List) mentioned(m *message.Message) Hit {
	for at := 0; ; {
		next := strings.IndexByte(m.Text[at:], '@')
		if next < 0 {
			break
		}
		start := at + next
		at = len(m.Text)
		if size := strings.IndexFunc(m.Text[start+1:], endsHandle); size >= 0 {
			at = start + 1 + size
		}
		handle := strings.TrimRight(m.Text[start:at], ".-")
		if (start == 0 || endsHandle(rune(m.Text[start-1]))) && l.names[social.Account(handle)] {
			return Hit{handle, message.Span{Start: start, End: start + len(handle)}}
		}
	}
	for _, mention := range m.Mentions {
		if l.hasAccount(social.Account(mention)) {
			return Hit{Name: mention}
		}
	}
	return Hit{}
}

func endsHandle(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' && r != '-'
}
