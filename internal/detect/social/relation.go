package social

import "slices"

// Relation is how a sender stands to the reader. Only what other people did brings a sender nearer.
type Relation string

// The relations, from near to far.
const (
	Unknown Relation = ""
	// Solicited senders answer a reader who has just written to them, and who either knows them or wrote first.
	Solicited Relation = "solicited"
	// Known senders are neighbours in an imported graph, or were written to by the reader at least a day ago.
	Known Relation = "contact"
	// Answered senders wrote first, and got their first answer less than a day ago.
	Answered Relation = "answered"
	// Vouched senders are known to two of the reader's contacts.
	Vouched Relation = "vouched"
	// Acquainted senders share one contact or a place with the reader, or have written to them for a week.
	Acquainted Relation = "acquainted"
	// Distant senders are three hops away in an imported graph.
	Distant Relation = "distant"
	// Established senders have no tie to the reader, but have long exchanged messages with others.
	Established Relation = "established"
	// Newcomers began to write today, in a group that is older.
	Newcomer Relation = "newcomer"
	// Strangers have no tie to a reader whose ties are known.
	Stranger Relation = "stranger"
)

const (
	// settling keeps the answers that a con draws from earning it trust.
	settling = Day
	familiar = 7 * Day
	// knownFrom is how many people a reader must have written to before the lack of a tie means anything.
	knownFrom = 3
	// ignoredFrom is how many approaches it takes to be ignored, and one in how many must be answered not to be.
	ignoredFrom = 8
)

// Tie is what the graph says of an approach.
type Tie struct {
	Relation Relation
	// Mutual counts the reader's contacts who know the sender, when the reader does not.
	Mutual int
	// Namesake is true when the sender shows the name of another account, which the reader or the group already knows.
	Namesake bool
}

// Tie relates an approach's sender to its readers, from the records before it and an imported graph, which may be nil.
func (c *Circle) Tie(a *Approach, imported *Graph) Tie {
	if a.Sender == 0 {
		return Tie{}
	}
	var tie Tie
	if len(a.Readers) > 0 {
		tie = c.toReaders(a, imported)
	} else if !a.Crowd {
		tie = c.inRoom(a, imported)
	}
	tie.Namesake = tie.Relation != Known && tie.Relation != Solicited && c.hasNamesake(a)
	return tie
}

func (c *Circle) toReaders(a *Approach, imported *Graph) Tie {
	reader := a.Readers[0]
	mine, theirs := c.Reader.contact(a.Sender), c.Sender.contact(reader)
	wrote := mine.Wrote.first(theirs.Heard)
	known := wrote.precedes(a.At, settling) || imported.joins(a.Sender, reader)
	var tie Tie
	switch {
	case known && mine.Latest.isRecent(a.At), !known && (mine.Opened || c.wasInvited(a)):
		tie = Tie{Relation: Solicited}
	case known:
		tie = Tie{Relation: Known}
	case wrote != 0:
		tie = Tie{Relation: Answered}
	default:
		tie = c.through(a, imported)
	}
	// One friendly recipient must not speak for the others, or an accomplice would do.
	for _, other := range a.Readers[1:] {
		if tie.Relation != Stranger && !c.Sender.contact(other).Heard.precedes(a.At, settling) && !imported.joins(a.Sender, other) {
			return Tie{}
		}
	}
	return tie
}

// through looks for a path by way of other people.
func (c *Circle) through(a *Approach, imported *Graph) Tie {
	reader := a.Readers[0]
	mutual, written := 0, 0
	others := c.Sender.Contacts
	for _, mine := range c.Reader.Contacts {
		written += int(min(mine.Wrote, 1))
		for len(others) > 0 && others[0].ID < mine.ID {
			others = others[1:]
		}
		if len(others) > 0 && others[0].ID == mine.ID && mine.Wrote.precedes(a.At, settling) && others[0].Heard.precedes(a.At, settling) {
			mutual++
		}
	}
	switch mutual = max(mutual, imported.mutual(a.Sender, reader)); {
	case mutual > 1:
		return Tie{Relation: Vouched, Mutual: mutual}
	case mutual == 1:
		return Tie{Relation: Acquainted, Mutual: 1}
	case c.Reader.contact(a.Sender).Heard.precedes(a.At, familiar), imported.sharePlace(a.Sender, reader),
		slices.ContainsFunc(c.Sender.Places, func(place ID) bool { return slices.Contains(c.Reader.Places, place) }):
		return Tie{Relation: Acquainted}
	case imported.withinThree(a.Sender, reader):
		return Tie{Relation: Distant}
	case written < knownFrom && !imported.knows(reader):
		return Tie{}
	case c.Sender.isEstablished(a.At):
		return Tie{Relation: Established}
	}
	return Tie{Relation: Stranger}
}

// isEstablished reports whether somebody has long written to the person, who does not mostly write to the unwilling.
func (p *Person) isEstablished(now Stamp) bool {
	return !p.IsIgnored() && slices.ContainsFunc(p.Contacts, func(c Contact) bool { return c.Heard.precedes(now, settling) })
}

// IsIgnored reports whether the person wrote first to many, and hardly anybody answered.
func (p *Person) IsIgnored() bool {
	made, answered := p.Approaches()
	return made >= ignoredFrom && answered*ignoredFrom < made
}

// wasInvited reports whether the protected person opened a conversation that only the sender has joined.
func (c *Circle) wasInvited(a *Approach) bool {
	partner, pair := c.Room.partner(a.Sender)
	return pair && partner.Own && c.Room.Members[0] == partner
}

// inRoom relates a sender to a conversation whose messages name no recipient.
func (c *Circle) inRoom(a *Approach, imported *Graph) Tie {
	if partner, pair := c.Room.partner(a.Sender); pair && partner.Own {
		known := partner.Since.precedes(a.At, settling) || c.Sender.contact(partner.ID).Heard.precedes(a.At, settling) || imported.joins(a.Sender, partner.ID)
		switch {
		// Without times this may be the transcript of a call, which the person who was rung opens.
		case partner.Latest.isRecent(a.At) && (known || c.wasInvited(a)):
			return Tie{Relation: Solicited}
		case known:
			return Tie{Relation: Known}
		}
		return Tie{Relation: Answered}
	}
	if c.Room.isGroup() && c.Room.Members[0].Since.precedes(a.At, familiar) && !c.Sender.Since.precedes(a.At, settling) && !imported.knows(a.Sender) {
		return Tie{Relation: Newcomer}
	}
	return Tie{}
}

func (c *Circle) hasNamesake(a *Approach) bool {
	if a.Name == 0 || c.Reader.contact(a.Sender).Heard.precedes(a.At, familiar) {
		return false
	}
	if slices.ContainsFunc(c.Reader.Contacts, func(known Contact) bool { return known.Name == a.Name && known.ID != a.Sender && known.Wrote != 0 }) {
		return true
	}
	first := slices.IndexFunc(c.Room.Members, func(m Member) bool { return m.Name == a.Name })
	return first >= 0 && c.Room.Members[first].ID != a.Sender && !c.Sender.Since.precedes(a.At, familiar)
}
