package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
)

// The risks that split each verdict in two.
const (
	verySuspicious = 0.6
	surelyAttack   = 0.95
)

// States is how many kinds of situation a learnt table tells apart.
const States = 4 * 4 * 2 * 2 * 2

// axes name the parts of a state, the most significant first.
var axes = [][]string{
	{"suspicious", "suspicious+", "attack", "attack+"},
	{"nothing", "data", "money", "other"},
	{"calm", "pressing"},
	{"first", "again"},
	{"one", "many"},
}

// Table holds an action for each state, or "" where nothing was learnt.
type Table [States]message.Action

// State returns the row of a table for a message that is not safe.
func (s *Situation) State() int {
	band := bit(s.Risk >= verySuspicious)
	if s.Verdict == string(message.Attack) {
		band = 2 + bit(s.Risk >= surelyAttack)
	}
	ask := 0
	switch {
	case s.WantsData():
		ask = 1
	case slices.Contains(s.Asks, ontology.Money):
		ask = 2
	case len(s.Asks) > 0:
		ask = 3
	}
	pressing, again := s.Arousal+s.NegativeAffect+s.Control > 0, s.EarlierRisk >= judge.DefaultSuspicious
	return band<<5 | ask<<3 | bit(pressing)<<2 | bit(again)<<1 | bit(s.ManyTargets)
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// StateWords names a state, a word for each axis.
func StateWords(state int) []string {
	words := make([]string, len(axes))
	for i, names := range slices.Backward(axes) {
		words[i], state = names[state%len(names)], state/len(names)
	}
	return words
}

func stateOf(words []string) (int, error) {
	if len(words) != len(axes) {
		return 0, fmt.Errorf("expected %d words after \"in\", such as: %s", len(axes), strings.Join(StateWords(0), " "))
	}
	state := 0
	for i, names := range axes {
		at := slices.Index(names, words[i])
		if at < 0 {
			return 0, fmt.Errorf("%q is none of %s", words[i], strings.Join(names, ", "))
		}
		state = state*len(names) + at
	}
	return state, nil
}

// Floor returns the action for a state when nothing else is said: warn of an attack, and watch the rest.
func Floor(state int) message.Action {
	if state >= States/2 {
		return message.Warn
	}
	return message.Watch
}

// Split returns the part of a state that one message decides, and the part that is left without its ask and tone.
func Split(state int) (sign, coarse int) { return state &^ 0b11, state &^ 0b11100 }

// Example returns a typical situation of a state.
func Example(state int) Situation {
	band := state >> 5
	return Situation{
		Sign: Sign{
			Risk:    []float64{0.5, 0.7, 0.9, 0.99}[band],
			Verdict: string([]message.Level{message.Suspicious, message.Attack}[band/2]),
			Asks:    [][]string{nil, {ontology.Secret}, {ontology.Money}, {ontology.Click}}[state>>3&3],
			Clarity: 1, Arousal: float64(state >> 2 & 1),
		},
		EarlierRisk: verySuspicious * float64(state>>1&1), ManyTargets: state&1 == 1,
	}
}
