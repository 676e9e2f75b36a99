package relation

import (
	"slices"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/text/token"
)

// Phrase is a trigger, typed by its event, or an argument, typed by its role.
type Phrase struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Type  string `json:"type"`
	Text  string `json:"text"`
}

// Event is something that happened, by CASIE's scheme.
type Event struct {
	Phrase
	Arguments []Phrase `json:"arguments,omitempty"`
	Sentence  string   `json:"sentence"`
}

var roles = map[string][]string{
	"Databreach":            {"Attacker", "Victim", "Compromised-Data"},
	"Phishing":              {"Attacker", "Victim", "Trusted-Entity"},
	"Ransom":                {"Attacker", "Victim", "Price"},
	"DiscoverVulnerability": {"Vulnerability", "Vulnerable_System", "Discoverer"},
	"PatchVulnerability":    {"Vulnerability", "Vulnerable_System", "Releaser"},
}

// Events gives each of the event tagger's arguments to the nearest trigger in its sentence that has such a role.
func Events(text string, tagged []entity.Entity) []Event {
	var events []Event
	for start, end := range token.Sentences(text) {
		first, last := entity.Within(tagged, start, end)
		eventAt := make(map[int]int)
		for i := first; i < last; i++ {
			if t := tagged[i]; roles[t.Type] != nil {
				eventAt[i] = len(events)
				events = append(events, Event{Phrase: Phrase{t.Start, t.End, t.Type, t.Value}, Sentence: Quote(text, start, end, t.Start)})
			}
		}
		for i := first; i < last; i++ {
			for _, step := range []int{-1, 1, -2, 2, -3, 3, -4, 4} {
				if at, isEvent := eventAt[i+step]; isEvent && slices.Contains(roles[events[at].Type], tagged[i].Type) {
					t := tagged[i]
					events[at].Arguments = append(events[at].Arguments, Phrase{t.Start, t.End, t.Type, t.Value})
					break
				}
			}
		}
	}
	return events
}
