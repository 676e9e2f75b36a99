// Package labelled reads the JSON Lines files that Wary learns from and is scored on.
package labelled

import (
	"strconv"

	"github.com/wary/wary/internal/message"
)

// Values of Record.Label. Spam is unwanted advertising, or a source's mixture of that and attacks.
const (
	Attack = "attack"
	Benign = "benign"
	Spam   = "spam"
)

// Values of Record.Split.
const (
	Train = "train"
	Dev   = "dev"
	Test  = "test"
)

// Splits are in order, from the least to the most held back.
var Splits = []string{Train, Dev, Test}

// Values of Turn.Role. The outsider is the party being judged.
const (
	Outsider = "outsider"
	Target   = "target"
)

// Record is one message, or one dialogue when it has Turns.
type Record struct {
	ID       string `json:"id,omitempty"`
	Label    string `json:"label,omitempty"`
	Class    string `json:"class,omitempty"`
	Pretext  string `json:"pretext,omitempty"`
	Scenario string `json:"scenario,omitempty"`
	Channel  string `json:"channel,omitempty"`
	Lang     string `json:"lang,omitempty"`
	Source   string `json:"source,omitempty"`
	Split    string `json:"split,omitempty"`
	Subject  string `json:"subject,omitempty"`
	Quoted   string `json:"quoted,omitempty"`
	// Conversation, Sender, SenderName and Own are those of the message that the record was collected from.
	Conversation string `json:"conversation,omitempty"`
	Sender       string `json:"sender,omitempty"`
	SenderName   string `json:"sender_name,omitempty"`
	Own          bool   `json:"own,omitempty"`
	// Origin is the ID of the record that this one is a variant or an excerpt of.
	Origin string `json:"origin,omitempty"`
	// Risk is a model's opinion, not a label.
	Risk *float64 `json:"risk,omitempty"`
	Passage
	Turns []Turn `json:"turns,omitempty"`
	// FirstAsk and Leak are turns, counted from 0.
	FirstAsk *int  `json:"first_ask,omitempty"`
	Leak     *int  `json:"leak,omitempty"`
	Extra    Extra `json:"-"`
}

// Turn is one message of a dialogue.
type Turn struct {
	Role    string `json:"role"`
	Speaker string `json:"speaker,omitempty"`
	Passage
	// Lure marks an attacker's turn that is alarming even when read alone.
	Lure  bool  `json:"lure,omitempty"`
	Extra Extra `json:"-"`
}

// Passage is a text and its annotations.
type Passage struct {
	Text string `json:"text,omitempty"`
	Annotations
	Sentences []Sentence `json:"sentences,omitempty"`
}

// Annotations are what corpus/GUIDELINES.md defines for a passage.
type Annotations struct {
	Asks       []string   `json:"asks,omitempty"`
	Discloses  []string   `json:"discloses,omitempty"`
	Refuses    []string   `json:"refuses,omitempty"`
	Tone       []string   `json:"tone,omitempty"`
	Principles []string   `json:"principles,omitempty"`
	Reports    bool       `json:"reports,omitempty"`
	Spans      []Span     `json:"spans,omitzero"`
	Relations  []Relation `json:"relations,omitempty"`
}

// Relation joins two spans, by their indices.
type Relation = message.Relation

// Span labels code points of a text, end exclusive.
type Span struct {
	Start    int    `json:"start"`
	End      int    `json:"end"`
	Label    string `json:"label"`
	Category string `json:"category,omitempty"`
}

// StandOff labels a record that is kept elsewhere. It either replaces the record's Label, or annotates the passage
// between two code points of its text. Spans count from the start of that passage.
type StandOff struct {
	ID    string `json:"id"`
	Label string `json:"label,omitempty"`
	Start int    `json:"start,omitempty"`
	End   int    `json:"end,omitempty"`
	Annotations
}

// Passages returns the turns of a dialogue, or the one passage of a message.
func (r *Record) Passages() []*Passage {
	if len(r.Turns) == 0 {
		return []*Passage{&r.Passage}
	}
	passages := make([]*Passage, len(r.Turns))
	for i := range r.Turns {
		passages[i] = &r.Turns[i].Passage
	}
	return passages
}

// PassageID names one of Passages: a message by its ID, and a turn as ID#3.
func (r *Record) PassageID(i int) string {
	if len(r.Turns) == 0 {
		return r.ID
	}
	return r.ID + "#" + strconv.Itoa(i)
}
