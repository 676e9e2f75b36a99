package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/dialogue"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/link"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ontology"
)

// Weights in log-odds. docs/trust.md lists them.
const (
	blockedWeight       = 4
	mentionWeight       = 1.5
	badStandingWeight   = 2.5
	impersonationWeight = 3
	possibleWeight      = 1
	namesakeWeight      = 2.5

	allowedRelief      = 3
	allowedLinkRelief  = 1
	memberRelief       = 1
	goodStandingRelief = 0.75
	// mostEarned bounds the relief from rulings.
	mostEarned = 2.25
	// doubtfulSigns is the weight of link and header evidence from which a familiar sender may be forged or stolen.
	doubtfulSigns = 1
)

// costly asks are those for which accounts get stolen.
var costly = dialogue.KindsOf(ontology.Costly...)

// inquiry weighs who sent one message.
type inquiry struct {
	*tally
	settings *Settings
	m        *message.Message
	f        *analyze.Findings
	asks     dialogue.Kinds
	// accused is true once something speaks against the source. No trust counts after that.
	accused bool
	// relief is the strongest reason to trust the sender. Reasons overlap, so they do not add up.
	relief message.Evidence
}

// source is what the rest of the judgement needs to know of an inquiry.
type source struct {
	blocked bool
	// cleared is true when a person ruled that this sender's same message was fine.
	cleared bool
}

// weighSource adds what lists, rulings, the graph and like messages say, and fills in the verdict's components.
func (j *Judge) weighSource(m *message.Message, f *analyze.Findings, h *history.Snapshot, v *message.Verdict, t *tally) source {
	v.Components.Text = nn.Sigmoid(t.logit)
	words := h.Approach.Words
	if m.IsIndependent() && m.SenderName != "" {
		words = social.NameWords(m.SenderName)
	}
	q := inquiry{tally: t, settings: &j.settings, m: m, f: f, asks: dialogue.KindsOf(f.Asks...)}
	screening := j.settings.Screen.Check(m, f.Indicators, words)
	tie := circle(h).Tie(&h.Approach, j.settings.Graph)
	v.Standing, v.Relation = standing(&screening, h.Sender.Standing), string(tie.Relation)
	if tie.Relation != social.Unknown {
		v.Components.Graph = new(graphScores[tie.Relation])
	}

	q.weighTie(tie, &h.Sender.Person)
	q.weighStanding(&screening, h.Sender.Standing)
	q.weighImpersonation(&screening, tie)
	q.weighLists(&screening)
	if q.accused {
		v.Components.Source = 1
	}
	q.grantRelief()
	cleared := q.weighLookalikes(h, v)
	return source{screening.Blocked || screening.BlockedIndicator.Found() && !f.Reports, cleared}
}

const standingMember = "member"

func standing(s *trust.Screening, ruled trust.Standing) string {
	switch {
	case s.Blocked:
		return "blocked"
	case isBad(ruled):
		return "bad"
	case s.Allowed:
		return "allowed"
	case len(ruled.Fine) > len(ruled.Real):
		return "good"
	case s.Member:
		return standingMember
	}
	return ""
}

func isBad(s trust.Standing) bool { return len(s.Real) > 0 && len(s.Real) >= len(s.Fine) }

// accuse adds a reason against the source, heavy enough to bring the message to a least risk unless that is 0.
func (q *inquiry) accuse(code, detail string, weight, least float64, span message.Span) {
	if least > 0 {
		weight = max(weight, Logit(least)-q.logit+1e-9)
	}
	q.accused = true
	q.add(code, detail, weight, q.orWords(span))
}

// orWords gives a reason that has no place in the message that of the words which it bears on.
func (q *inquiry) orWords(span message.Span) message.Span {
	if span.Empty() {
		return q.f.Terms[0].Span
	}
	return span
}

func (q *inquiry) offer(code, detail string, relief float64) {
	if -relief < q.relief.Weight {
		q.relief = message.Evidence{Code: code, Detail: detail, Weight: -relief}
	}
}

func (q *inquiry) weighStanding(s *trust.Screening, ruled trust.Standing) {
	if isBad(ruled) {
		weight := badStandingWeight * float64(len(ruled.Real)) / float64(len(ruled.Real)+len(ruled.Fine))
		q.accuse("bad_standing", "An earlier message from this sender was confirmed as an attack.", weight, q.settings.Suspicious, message.Span{})
	} else if good := len(ruled.Fine) - 2*len(ruled.Real); good > 0 {
		q.offer("good_standing", "Earlier messages from this sender were confirmed as fine.", min(goodStandingRelief*float64(good), mostEarned))
	}
	// Anybody can write a colleague's address in a From line.
	if s.Member && (q.m.Auth == message.AuthPass || q.m.Channel != message.Email && trust.HostOf(q.m.Sender) == "") {
		q.offer("member", "The sender belongs to your organisation.", memberRelief)
	}
	if s.Allowed {
		q.offer("allowed_sender", "The sender is on the allow list.", allowedRelief)
	}
}

func (q *inquiry) weighImpersonation(s *trust.Screening, tie social.Tie) {
	least := q.settings.Suspicious
	if q.asks&costly != 0 {
		least = q.settings.Attack
	}
	// A well-known service sends its notices under the name of the person who caused them.
	relayed := slices.ContainsFunc(q.f.Evidence, func(e message.Evidence) bool { return e.Code == link.CodeSenderKnown })
	switch {
	case s.Member && q.m.Auth == message.AuthFail:
		q.accuse("forged_member", "The mail claims an address of your organisation, and failed the mail server's check.", impersonationWeight, least, message.Span{})
	case s.SenderImitates.Found():
		q.accuse("lookalike_domain", fmt.Sprintf("The sender's domain is made to look like %s.", s.SenderImitates.Name), impersonationWeight, least, s.SenderImitates.Span)
	case s.VIP.Found() && !s.MayBeVIP && !relayed:
		q.accuse("impersonation", fmt.Sprintf("Uses the name of %s, from an account that is not theirs.", s.VIP.Name), impersonationWeight, least, s.VIP.Span)
	case tie.Namesake && !relayed && q.isNotable():
		q.accuse("namesake", "Uses the name of somebody you know, from another account.", namesakeWeight, 0,
			message.Span{End: len(q.m.SenderName), Field: message.FieldSenderName})
	case q.asks == 0, tie.Relation == social.Known, tie.Relation == social.Solicited:
	case s.VIP.Found():
		q.add("vip_name", fmt.Sprintf("Uses the name of %s, from an account that is not listed.", s.VIP.Name), possibleWeight, q.orWords(s.VIP.Span))
	case s.Sibling.Found():
		q.add("sibling_domain", fmt.Sprintf("Uses a domain that differs from %s only in its ending.", s.Sibling.Name), possibleWeight, q.orWords(s.Sibling.Span))
	}
	if hit := s.LinkImitates; hit.Found() && !q.f.Reports {
		q.accuse("lookalike_link", fmt.Sprintf("Leads to a domain that is made to look like %s.", hit.Name), impersonationWeight, q.settings.Suspicious, hit.Span)
	}
}

func (q *inquiry) weighLists(s *trust.Screening) {
	if s.BlockedMention.Found() && !q.f.Reports {
		q.accuse("blocked_mention", "Mentions an account that is on the block list.", mentionWeight, 0, s.BlockedMention.Span)
	}
	if s.BlockedIndicator.Found() {
		weight, least := float64(blockedWeight), q.settings.Attack
		if q.f.Reports {
			weight, least = 0, q.settings.Suspicious
		}
		q.accuse("blocked_indicator", "Holds a link, address, number or wallet that is on the block list.", weight, least, s.BlockedIndicator.Span)
	}
	if s.Blocked {
		q.accuse("blocked_sender", "The sender is on the block list.", blockedWeight, q.settings.Attack, message.Span{})
	}
	if s.AllowedLinks && q.asks&costly == 0 {
		q.offer("allowed_link", "Every link, number and address is on the allow list.", allowedLinkRelief)
	}
}

// grantRelief lowers the risk for a trusted sender, unless the message is what a stolen or forged account would send.
// The sender of a reported mail is only a claim in its text.
func (q *inquiry) grantRelief() {
	switch {
	case q.relief.Weight == 0 || q.accused || q.m.Auth == message.AuthFail || q.m.Reporter != "":
	case q.asks&costly != 0 || q.f.Signs() >= doubtfulSigns && q.relief.Weight > -allowedRelief:
		q.add("trust_withheld", "You know the sender, but accounts get stolen, so that does not count here.", 0, message.Span{})
	case q.isNotable():
		q.add(q.relief.Code, q.relief.Detail, q.relief.Weight, message.Span{})
	}
}

// isNotable spares plainly harmless chat the reasons that could not change its verdict.
func (q *inquiry) isNotable() bool { return q.asks != 0 || q.logit >= notableFrom }

const notableFrom = -4.0

// isNewsletter tells mail that asks for no more than a click, which honest senders write to strangers in bulk.
func (q *inquiry) isNewsletter() bool {
	isMail := cmp.Or(q.m.Channel, message.Email) == message.Email && trust.HostOf(q.m.Sender) != ""
	return isMail && !slices.ContainsFunc(q.f.Asks, func(ask string) bool { return ask != ontology.Click })
}
