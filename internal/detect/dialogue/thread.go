// Package dialogue remembers a conversation in bounded space, and says what a new turn means after the earlier ones.
// Its methods return new values and never change their receivers.
package dialogue

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// A thread keeps its opening turn, its worst ones and its latest ones.
	worstTurns  = 2
	latestTurns = 5
	maxTurns    = 1 + worstTurns + latestTurns
	gistBytes   = 480
	// memory is how long a turn bears on later ones.
	memory = 14 * 24 * time.Hour
)

// Thread is one outsider's part in a conversation.
type Thread struct {
	Turns []Turn `json:"turns,omitempty"`
}

// Turn is what is remembered of a message.
type Turn struct {
	// ID is a hash of the message's id, or 0 when it has none.
	ID   uint64    `json:"id,omitempty"`
	Time time.Time `json:"time,omitzero"`
	Gist string    `json:"gist"`
	// Alone is the message's own log-odds, and Judged its log-odds after the turns before it.
	Alone  float64 `json:"alone"`
	Judged float64 `json:"judged"`
	Asks   Kinds   `json:"asks,omitempty"`
	// Pressing turns hurry or blame the reader.
	Pressing bool `json:"pressing,omitempty"`
	// Valuable turns name something that a con is usually after.
	Valuable bool `json:"valuable,omitempty"`
	// Refusals is how often the protected person had refused when the turn came.
	Refusals int `json:"refusals,omitempty"`
	// Vector is kept for turns that ask.
	Vector []int8 `json:"vector,omitempty"`
}

// Before returns the turns that bear on a message: those not too old, and for an edit or a redelivery those before the
// original.
func (t Thread) Before(turn *Turn) Thread {
	turns := t.Turns
	if at := t.index(turn.ID); at >= 0 {
		turns = turns[:at]
	}
	for len(turns) > 0 && !turns[0].Time.IsZero() && turn.Time.Sub(turns[0].Time) > memory {
		turns = turns[1:]
	}
	return Thread{turns}
}

func (t Thread) index(id uint64) int {
	return slices.IndexFunc(t.Turns, func(turn Turn) bool { return id != 0 && turn.ID == id })
}

// With returns the thread after a turn, which replaces an earlier one with its id.
func (t Thread) With(turn Turn) Thread {
	turn.Gist = shorten(turn.Gist)
	if at := t.index(turn.ID); at >= 0 {
		turns := slices.Clone(t.Turns)
		turn.Refusals = turns[at].Refusals
		turns[at] = turn
		return Thread{turns}
	}
	turns := append(slices.Clip(t.Before(&turn).Turns), turn)
	if len(turns) > maxTurns {
		mildest := 1
		for i := 2; i <= 1+worstTurns; i++ {
			if turns[i].Judged < turns[mildest].Judged {
				mildest = i
			}
		}
		turns = slices.Delete(turns, mildest, mildest+1)
	}
	return Thread{turns}
}

// shorten keeps both ends of a long gist. It always copies, so that a turn does not keep its message in memory.
func shorten(gist string) string {
	if len(gist) <= gistBytes {
		return strings.Clone(gist)
	}
	head, tail := gistBytes/2, len(gist)-gistBytes/2
	for head > 0 && !utf8.RuneStart(gist[head]) {
		head--
	}
	for tail < len(gist) && !utf8.RuneStart(gist[tail]) {
		tail++
	}
	return gist[:head] + " " + gist[tail:]
}

// RecapTurns is the most turns that are read as one, the new one included.
const RecapTurns = 5

// Recap returns the gists to read before a new one, in order: the opening, the latest and the worst of the rest.
func (t Thread) Recap(gist string) []string {
	turns := slices.Clone(t.Turns)
	for len(turns) >= RecapTurns {
		mildest := 1
		for i := 2; i < len(turns)-1; i++ {
			if turns[i].Alone < turns[mildest].Alone {
				mildest = i
			}
		}
		turns = slices.Delete(turns, mildest, mildest+1)
	}
	var gists []string
	for _, turn := range turns {
		gists = append(gists, turn.Gist)
	}
	return append(gists, gist)
}
