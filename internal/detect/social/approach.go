package social

import (
	"slices"

	"github.com/wary/wary/internal/message"
)

// maxReaders is the most recipients of a message that is still personal. Writing to a crowd makes no contacts.
const maxReaders = 8

// Approach is one message as the graph sees it.
type Approach struct {
	Sender ID
	Name   Name
	// Words are those of the sender's display name.
	Words []string
	// Readers are the recipients other than the sender or, in a group, the one account that is mentioned.
	Readers []ID
	// Crowd is true when there are too many recipients to list.
	Crowd bool
	Place ID
	At    Stamp
	Own   bool
}

// NewApproach returns who wrote a message to whom. place names its conversation, scoped by the source.
func NewApproach(m *message.Message, place string) Approach {
	a := Approach{Sender: IDOf(m.Sender), Words: NameWords(m.SenderName), At: StampOf(m.Time), Own: m.Own}
	a.Name = nameOf(a.Words)
	if m.Conversation != "" {
		a.Place = Hash(place)
	}
	readers := m.Recipients
	if len(readers) == 0 && len(m.Mentions) == 1 {
		readers = m.Mentions
	}
	if a.Crowd = len(readers) > maxReaders; a.Crowd {
		return a
	}
	for _, reader := range readers {
		if id := IDOf(reader); id != 0 && id != a.Sender && !slices.Contains(a.Readers, id) {
			a.Readers = append(a.Readers, id)
		}
	}
	return a
}

// Circle is the records that bear on an approach. Reader is that of the first reader.
type Circle struct {
	Sender, Reader Person
	Room           Room
}

// After returns the records with what an approach teaches.
func (c Circle) After(a *Approach) Circle {
	if a.Place != 0 && (a.Sender != 0 || a.Own) {
		c.Room = c.Room.joined(a)
	}
	if a.Sender == 0 {
		return c
	}
	c.Sender.Since = c.Sender.Since.first(a.At)
	if c.Room.isGroup() {
		c.Sender = c.Sender.visited(a.Place)
	}
	for _, reader := range a.Readers {
		c.Sender = c.Sender.wrote(reader, a.At)
	}
	if len(a.Readers) > 0 {
		c.Reader = c.Reader.heard(a.Sender, a.Name, a.At)
	} else if partner, pair := c.Room.partner(a.Sender); pair && !a.Crowd && partner.ID != 0 {
		if c.Room.Members[0].ID == a.Sender {
			c.Sender = c.Sender.wrote(partner.ID, a.At)
		}
		c.Sender = c.Sender.heard(partner.ID, partner.Name, partner.Since).wrote(partner.ID, a.At)
	}
	return c
}
