package social

import (
	"cmp"
	"slices"
)

const (
	maxContacts = 64
	maxPlaces   = 16
	maxMembers  = 32
)

// Person is what traffic has shown of one account.
type Person struct {
	// Since is when the person first wrote.
	Since Stamp `json:"since,omitempty"`
	// Contacts are sorted by ID.
	Contacts []Contact `json:"contacts,omitempty"`
	// Places are the latest groups that the person began to write in.
	Places []ID `json:"places,omitempty"`
}

// Contact is somebody whom a person wrote to or heard from.
type Contact struct {
	ID   ID   `json:"id"`
	Name Name `json:"n,omitempty"`
	// Wrote is when the person first wrote to the contact, and Heard when the contact first wrote to the person.
	Wrote Stamp `json:"w,omitempty"`
	Heard Stamp `json:"h,omitempty"`
	// Latest is about when the person last wrote to the contact.
	Latest Stamp `json:"l,omitempty"`
	// Opened is true when the person wrote before hearing anything.
	Opened bool `json:"o,omitempty"`
}

// Equal reports whether two records say the same.
func (p *Person) Equal(other *Person) bool {
	return p.Since == other.Since && slices.Equal(p.Contacts, other.Contacts) && slices.Equal(p.Places, other.Places)
}

func (p *Person) find(id ID) (int, bool) {
	return slices.BinarySearchFunc(p.Contacts, id, func(c Contact, id ID) int { return cmp.Compare(c.ID, id) })
}

func (p *Person) contact(id ID) Contact {
	if at, found := p.find(id); found {
		return p.Contacts[at]
	}
	return Contact{ID: id}
}

func (p Person) wrote(to ID, at Stamp) Person {
	c := p.contact(to)
	c.Wrote, c.Latest, c.Opened = c.Wrote.first(at), c.Latest.latest(at), c.Opened || c.Heard == 0
	return p.with(c)
}

func (p Person) heard(from ID, name Name, at Stamp) Person {
	c := p.contact(from)
	c.Heard, c.Name = c.Heard.first(at), cmp.Or(c.Name, name)
	return p.with(c)
}

func (p Person) with(c Contact) Person {
	at, found := p.find(c.ID)
	switch {
	case found && p.Contacts[at] == c:
	case found:
		p.Contacts = slices.Clone(p.Contacts)
		p.Contacts[at] = c
	default:
		contacts := append(make([]Contact, 0, min(len(p.Contacts)+1, maxContacts)), p.Contacts...)
		if len(contacts) >= maxContacts {
			weakest := 0
			for i := range contacts {
				if contacts[i].worth() < contacts[weakest].worth() {
					weakest = i
				}
			}
			if contacts = slices.Delete(contacts, weakest, weakest+1); weakest < at {
				at--
			}
		}
		p.Contacts = slices.Insert(contacts, at, c)
	}
	return p
}

// worth ranks contacts for keeping. Those whom the person never wrote to go first, so a flood of strangers cannot push
// a friend out.
func (c *Contact) worth() uint64 {
	return uint64(2*min(c.Wrote, 1)+min(c.Heard, 1))<<32 | uint64(max(c.Latest, c.Heard))
}

func (p Person) visited(place ID) Person {
	if !slices.Contains(p.Places, place) {
		p.Places = slices.Concat(p.Places[max(len(p.Places)+1-maxPlaces, 0):], []ID{place})
	}
	return p
}

// Approaches counts the people whom the person wrote to first, and those of them who answered.
func (p *Person) Approaches() (made, answered int) {
	for _, c := range p.Contacts {
		if c.Opened {
			made++
			answered += int(min(c.Heard, 1))
		}
	}
	return made, answered
}

// Room lists the first people to write in a conversation, in order.
type Room struct {
	Members []Member `json:"members,omitempty"`
}

// Member is somebody who wrote in a conversation.
type Member struct {
	ID    ID    `json:"id"`
	Name  Name  `json:"n,omitempty"`
	Since Stamp `json:"since"`
	Own   bool  `json:"own,omitempty"`
	// Latest is about when a protected member last wrote.
	Latest Stamp `json:"latest,omitempty"`
}

func (r Room) index(id ID) int {
	return slices.IndexFunc(r.Members, func(m Member) bool { return m.ID == id })
}

func (r Room) joined(a *Approach) Room {
	switch at := r.index(a.Sender); {
	case at < 0 && len(r.Members) < maxMembers:
		r.Members = slices.Concat(r.Members, []Member{{a.Sender, a.Name, a.At, a.Own, a.At}})
	case at >= 0 && a.Own && r.Members[at].Latest.latest(a.At) != r.Members[at].Latest:
		r.Members = slices.Clone(r.Members)
		r.Members[at].Latest = a.At
	}
	return r
}

// partner returns the only other person to have written in the room.
func (r Room) partner(sender ID) (Member, bool) {
	at := r.index(sender)
	switch {
	case len(r.Members) == 1 && at < 0:
		return r.Members[0], true
	case len(r.Members) == 2 && at >= 0:
		return r.Members[1-at], true
	}
	return Member{}, false
}

func (r Room) isGroup() bool { return len(r.Members) > 2 }
