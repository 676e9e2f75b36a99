package campaign

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/wary/wary/internal/detect/social"
)

const (
	maxGroups = 8
	// MaxPeople is as far as a group's readers are counted.
	MaxPeople = 16

	// Two lures are one when they have these shares of their words in common: the higher one by itself, and the lower
	// one when they also ask for the same kind of thing.
	copiedFrom, rewordedFrom = 0.5, 0.33
	// fewestShared keeps short texts from matching by chance.
	fewestShared = 4
	// A short lure is also reworded when it has a few of the words and its vector is near. Long texts' vectors are all near.
	paraphrasedFrom, nearFrom = 0.1, 0.75
	// nearForSender is near enough when the sender is the same.
	nearForSender = 0.65
)

// Settings say what makes a campaign. The zero value is the default.
type Settings struct {
	// People is how many must get a lure.
	People int `toml:"people"`
	// Window is the longest pause between two of a campaign's messages.
	Window time.Duration `toml:"window"`
}

// WithDefaults fills in and checks the settings.
func (s Settings) WithDefaults() (Settings, error) {
	s.People, s.Window = cmp.Or(s.People, 3), cmp.Or(s.Window, 72*time.Hour)
	switch {
	case s.People < 2 || s.People > MaxPeople:
		return s, errors.New("a campaign's people must lie between 2 and 16")
	case s.Window < time.Minute:
		return s, errors.New(`a campaign's window must be at least a minute: write it as "72h"`)
	}
	return s, nil
}

// Bucket is the record of one key.
type Bucket struct {
	Groups []Group `json:"groups,omitempty"`
	Marks  []Mark  `json:"marks,omitempty"`
}

// Group is a run of like messages. Each bucket that one of them touched has a copy, with that message's hook. The
// words stay those of the first message, so that a group cannot drift from one lure into another.
type Group struct {
	ID social.ID `json:"id"`
	Print
	// Vector is the fast model's, for a short text, with a signed byte for each number. Groups lapse, so none long outlives
	// its model.
	Vector []byte       `json:"vector,omitempty"`
	Last   social.Stamp `json:"last"`
	// Audiences stand for the recipients of each message or, without any, for its conversation.
	Audiences []uint32 `json:"audiences"`
	// Sender wrote the first message, and Senders is true once another account has written one.
	Sender  social.ID `json:"sender,omitempty"`
	Senders bool      `json:"senders,omitempty"`
	// Risk is the mean of the risks with which the audiences were reached.
	Risk float32 `json:"risk"`
}

// Sighting is a message that may be a lure.
type Sighting struct {
	Print
	// Vector has unit length, or is nil.
	Vector           []float32
	Sender, Audience social.ID
	At               social.Stamp
	Risk             float64
}

// Gather finds or founds a sighting's group, and files it in the buckets. It replaces their slices.
func (s Settings) Gather(buckets []Bucket, seen *Sighting) Group {
	window := social.Stamp(s.Window / time.Minute)
	// Files come in any order, so a group from later on is as much out of reach as a lapsed one.
	lapsed := func(g Group) bool { return max(g.Last, seen.At)-min(g.Last, seen.At) > window }
	var group Group
	closest := unlike
	for _, b := range buckets {
		for _, g := range b.Groups {
			// Among equals the largest wins, so that groups which began apart grow together.
			like := g.likeness(seen)
			if like != unlike && !lapsed(g) && cmp.Or(int(like-closest), len(g.Audiences)-len(group.Audiences)) > 0 {
				group, closest = g, like
			}
		}
	}
	if group.ID == 0 {
		group = Group{ID: seen.id(), Print: seen.Print, Vector: seen.compact(), Sender: seen.Sender}
	}
	group.Hook, group.Asks = seen.Hook, group.Asks|seen.Asks
	group.Last, group.Senders = max(group.Last, seen.At), group.Senders || seen.Sender != group.Sender
	if audience := uint32(seen.Audience); len(group.Audiences) < MaxPeople && !slices.Contains(group.Audiences, audience) {
		group.Audiences = slices.Concat(group.Audiences, []uint32{audience})
		group.Risk += (float32(seen.Risk) - group.Risk) / float32(len(group.Audiences))
	}
	for i := range buckets {
		groups := append(make([]Group, 0, len(buckets[i].Groups)+1), buckets[i].Groups...)
		groups = slices.DeleteFunc(groups, func(g Group) bool { return g.ID == group.ID || lapsed(g) })
		if len(groups) >= maxGroups {
			// Of the older half the smallest goes, so one-off lures do not push a campaign out and new ones get their chance.
			smallest := slices.MinFunc(groups[:maxGroups/2], func(a, b Group) int { return len(a.Audiences) - len(b.Audiences) })
			groups = slices.DeleteFunc(groups, func(g Group) bool { return g.ID == smallest.ID })
		}
		groups = append(groups, group)
		buckets[i].Groups = groups
	}
	return group
}

func (s *Sighting) id() social.ID {
	id := s.Hook ^ s.Sender*3 ^ s.Audience*5 ^ social.ID(s.At)
	for _, word := range s.Words {
		id = id*1099511628211 + social.ID(word)
	}
	return social.Hash(id.String())
}

// Name returns the group's id as verdicts show it.
func (g *Group) Name() string { return "c" + (g.ID>>16 | 1<<47).String() }

// vectorScale maps a unit vector's numbers, which hardly ever pass a half, onto bytes.
const vectorScale = 254

func (s *Sighting) compact() []byte {
	if len(s.Words) == sketchWords || s.Asks == 0 {
		return nil
	}
	compact := make([]byte, len(s.Vector))
	for i, x := range s.Vector {
		compact[i] = byte(int8(min(max(x*vectorScale, -127), 127)))
	}
	return compact
}

type likeness int

const (
	unlike likeness = iota
	paraphrased
	same
)

func (g *Group) likeness(seen *Sighting) likeness {
	if g.Hook != 0 && g.Hook == seen.Hook {
		return same
	}
	share, both := overlap(g.Words, seen.Words)
	switch asksAlike := g.Asks&seen.Asks != 0; {
	case both >= fewestShared && (share >= copiedFrom || share >= rewordedFrom && asksAlike), share == 1 && both > 1:
		return same
	case !asksAlike || both == 0 || len(g.Vector) != len(seen.Vector) || len(seen.Words) == sketchWords:
		return unlike
	}
	var cosine float32
	for i, x := range seen.Vector {
		cosine += x * float32(int8(g.Vector[i]))
	}
	// Lures of one genre are near too, so those that lead to different places stay apart unless one sender wrote them.
	if cosine /= vectorScale; g.Sender == seen.Sender && cosine >= nearForSender || g.Hook == seen.Hook && share >= paraphrasedFrom && cosine >= nearFrom {
		return paraphrased
	}
	return unlike
}
