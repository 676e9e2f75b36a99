// Package history is what the judge may know of earlier messages, and how it is kept between them.
package history

import (
	"slices"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/campaign"
	"github.com/wary/wary/internal/detect/dialogue"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/message"
)

// Snapshot is the bounded part of history that bears on one message. The judge takes one, and returns the next.
type Snapshot struct {
	Conversation dialogue.Conversation
	Thread       dialogue.Thread
	Room         social.Room
	// Reader is the message's first recipient.
	Sender, Reader Person
	Buckets        []campaign.Bucket

	// Approach and Print are not stored. Records works them out from the message, as it needs them for the keys.
	Approach social.Approach
	Print    campaign.Print
}

// Person is the record of one account, whichever source it writes in.
type Person struct {
	social.Person
	trust.Standing
}

// MaxRecords is the most records that one message has.
const MaxRecords = 5 + campaign.MaxBuckets

// Key names a record. Stored databases hold these, so a kind is never renamed.
type Key struct{ Kind, ID string }

// Record points at one field of a Snapshot. Its value is stored as JSON, or as it is in memory, so code replaces a
// record's slices and maps and never changes them in place.
type Record struct {
	Key   Key
	Value any
}

// Store keeps records between messages.
type Store interface {
	// Load fills the values that it has, and leaves the others alone.
	Load([]Record) error
	Save([]Record) error
}

// Records lists the parts of an empty snapshot that a message reads and may change. No key comes twice.
func (s *Snapshot) Records(m *message.Message, f *analyze.Findings) []Record {
	if m.IsIndependent() {
		return nil
	}
	conversation := ConversationOf(m)
	s.Approach = social.NewApproach(m, conversation)
	records := append(make([]Record, 0, MaxRecords), Record{Key{"conversation", conversation}, &s.Conversation})
	if !m.Own {
		records = append(records, Record{Key{"thread", conversation + "\x1f" + m.Sender}, &s.Thread})
	}
	if m.Conversation != "" {
		records = append(records, Record{Key{"room", conversation}, &s.Room})
	}
	if s.Approach.Sender != 0 {
		records = append(records, personRecord(s.Approach.Sender, &s.Sender))
		if len(s.Approach.Readers) > 0 {
			records = append(records, personRecord(s.Approach.Readers[0], &s.Reader))
		}
	}
	if campaign.Applies(m, f) {
		s.Print = campaign.NewPrint(m, f)
		keys := s.Print.Keys()
		if kind := campaign.KindKey(f); kind != "" {
			keys = append(keys, kind)
		}
		records, s.Buckets = appendBuckets(records, keys)
	}
	return records
}

func personRecord(id social.ID, p *Person) Record { return Record{Key{"person", id.String()}, p} }

func appendBuckets(records []Record, keys []string) ([]Record, []campaign.Bucket) {
	buckets := make([]campaign.Bucket, len(keys))
	for i, key := range keys {
		records = append(records, Record{Key{"bucket", key}, &buckets[i]})
	}
	return records, buckets
}

// Advance replaces s with the snapshot that the judge returned, and cuts s's records down to those that changed.
func (s *Snapshot) Advance(next *Snapshot, records []Record) []Record {
	buckets := s.Buckets
	records = slices.DeleteFunc(records, func(r Record) bool {
		switch r.Value {
		case &s.Conversation:
			return s.Conversation == next.Conversation
		case &s.Thread:
			return false
		case &s.Room:
			return slices.Equal(s.Room.Members, next.Room.Members)
		case &s.Sender:
			return s.Sender.Equal(&next.Sender.Person)
		case &s.Reader:
			return s.Reader.Equal(&next.Reader.Person)
		}
		// The judge either leaves the buckets alone or replaces them all.
		return &buckets[0] == &next.Buckets[0]
	})
	copy(buckets, next.Buckets)
	*s = *next
	s.Buckets = buckets
	return records
}

// ConversationOf returns a message's conversation, scoped by its source. Without one, a sender's messages make one.
func ConversationOf(m *message.Message) string {
	if m.Conversation == "" {
		return m.Source + "\x1f\x1f" + m.Sender
	}
	return m.Source + "\x1f" + m.Conversation
}

// ReadOnly is a Store that saves nothing.
type ReadOnly struct{ Store }

// Save implements Store.
func (ReadOnly) Save([]Record) error { return nil }
