package judge

import (
	"fmt"

	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/message"
)

// Weights in log-odds.
const (
	contactRelief   = 0.3
	solicitedRelief = 1.2
	vouchedRelief   = 0.3
	distantWeight   = 0.3
	newcomerWeight  = 0.4
	strangerWeight  = 0.7
	ignoredWeight   = 0.7
)

// graphScores are SEAD's: nothing after an earlier exchange, and more with each hop.
var graphScores = map[social.Relation]float64{
	social.Known: 0, social.Solicited: 0, social.Answered: 0, social.Vouched: 0.25, social.Acquainted: 0.5,
	social.Distant: 0.75, social.Established: 1, social.Newcomer: 1, social.Stranger: 1,
}

func circle(h *history.Snapshot) *social.Circle {
	return &social.Circle{Sender: h.Sender.Person, Reader: h.Reader.Person, Room: h.Room}
}

// learn adds a message to the graph, unless its sender is known to be forged.
func learn(m *message.Message, h *history.Snapshot) {
	if !m.IsIndependent() && m.Auth != message.AuthFail {
		next := circle(h).After(&h.Approach)
		h.Sender.Person, h.Reader.Person, h.Room = next.Sender, next.Reader, next.Room
	}
}

func (q *inquiry) weighTie(tie social.Tie, sender *social.Person) {
	switch tie.Relation {
	case social.Known:
		q.offer("contact", "The reader already knows this sender.", contactRelief)
	case social.Solicited:
		q.offer("solicited", "The sender is answering the reader.", solicitedRelief)
	case social.Vouched:
		q.offer("vouched", fmt.Sprintf("%d of the reader's contacts know this sender.", tie.Mutual), vouchedRelief)
	}
	if !q.isNotable() {
		return
	}
	words := q.orWords(message.Span{})
	switch tie.Relation {
	case social.Distant:
		q.add("distant", "The sender is three steps from the reader.", distantWeight, words)
	case social.Newcomer:
		q.add("newcomer", "The sender is new to this group.", newcomerWeight, words)
	case social.Stranger:
		q.add("stranger", "The reader has never written to this sender, and they share no contact.", strangerWeight, words)
		if made, answered := sender.Approaches(); sender.IsIgnored() && !q.isNewsletter() {
			q.add("cold_approaches", fmt.Sprintf("The sender wrote first to %d people, and %d answered.", made, answered), ignoredWeight, words)
		}
	}
}
