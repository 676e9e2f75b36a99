// Package history is what the judge may know of earlier messages, and how it is kept between them.
package history

import (
	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/dialogue"
	"github.com/wary/wary/internal/message"
)

// Snapshot is the bounded part of history that bears on one message. The judge takes one, and returns the next.
type Snapshot struct {
	Conversation dialogue.Conversation
	Thread       dialogue.Thread
}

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

// Records lists the parts of s that a message reads and changes. A message without a conversation and a sender has none.
func (s *Snapshot) Records(m *message.Message, _ *analyze.Findings) []Record {
	if m.Conversation == "" && m.Sender == "" {
		return nil
	}
	conversation := ConversationOf(m)
	records := []Record{{Key{"conversation", conversation}, &s.Conversation}}
	if !m.Own {
		records = append(records, Record{Key{"thread", conversation + "\x1f" + m.Sender}, &s.Thread})
	}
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
