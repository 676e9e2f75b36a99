package judge

import (
	"fmt"
	"slices"

	"github.com/wary/wary/internal/detect/campaign"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/nn"
)

// Weights in log-odds.
const (
	campaignWeight  = 1
	duplicateWeight = 3
	duplicateRelief = 1.5
)

// weighLookalikes adds what like messages say, and reports whether the same one from this sender was ruled fine.
func (q *inquiry) weighLookalikes(h *history.Snapshot, v *message.Verdict) (cleared bool) {
	if len(h.Buckets) == 0 {
		return false
	}
	switch mark := campaign.Ruled(h.Buckets, &h.Print, q.m, q.f); {
	case mark.Ruling == trust.Real:
		q.accuse("confirmed_duplicate", "Nearly the same message was confirmed as an attack.", duplicateWeight, q.settings.Attack, message.Span{})
	case mark.Ruling != trust.Fine || q.accused || q.m.Auth == message.AuthFail:
	case mark.Sender == h.Approach.Sender:
		return true
	case q.asks&costly == 0:
		q.add(codeCleared, "Nearly the same message, from another sender, was confirmed as fine.", -duplicateRelief, message.Span{})
	}
	if q.logit >= campaign.GatherFrom {
		q.gather(h, v)
	}
	return false
}

func (q *inquiry) gather(h *history.Snapshot, v *message.Verdict) {
	h.Buckets = slices.Clone(h.Buckets)
	group := q.settings.Campaigns.Gather(h.Buckets, &campaign.Sighting{
		Print: h.Print, Vector: q.f.Vector, Sender: h.Approach.Sender, Audience: audience(q.m), At: h.Approach.At, Risk: nn.Sigmoid(q.logit),
	})
	v.Group = group.Name()
	// Announcements and newsletters also say one thing to many, so from one sender it takes an outright attack, or a
	// costly ask by somebody whom nothing speaks for.
	least := q.settings.Suspicious
	if !group.Senders && (q.asks&costly == 0 || v.Standing == standingMember || q.relief.Weight < 0) {
		least = q.settings.Attack
	}
	people := len(group.Audiences)
	if people < q.settings.Campaigns.People || float64(group.Risk) < least {
		return
	}
	v.Campaign = v.Group
	weight := float64(campaignWeight)
	if h.Approach.At == social.Untimed {
		// The messages may lie years apart.
		weight = 0
	}
	q.add("campaign", fmt.Sprintf("The same lure has gone to at least %d people or conversations.", people), weight, q.orWords(message.Span{}))
}

// audience stands for all who got a message, so one mail to everybody and an edit each count once.
func audience(m *message.Message) (id social.ID) {
	if len(m.Recipients) == 0 {
		return social.Hash(history.ConversationOf(m))
	}
	for _, recipient := range m.Recipients {
		id += social.IDOf(recipient)
	}
	return id
}
