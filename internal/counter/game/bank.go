package game

import (
	"math/rand/v2"
	"slices"

	"github.com/wary/wary/internal/counter/policy"
	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/nn"
)

// bank holds dialogues by source. Each source is drawn from equally often, whatever its size.
type bank struct {
	attacks, honest [][]*script
	byMove          map[Move][]*policy.Sign
	// support counts the dialogues that have a message of each state.
	support [policy.States]int
}

// script is a dialogue, ready to be drawn from.
type script struct {
	turns  []Turn
	byMove map[Move][]*policy.Sign
}

func newBank(dialogues []Dialogue) *bank {
	b := &bank{byMove: make(map[Move][]*policy.Sign)}
	for _, group := range bySource(dialogues) {
		var scripts []*script
		for _, d := range group {
			s := &script{d.Turns, make(map[Move][]*policy.Sign)}
			states := make(map[int]bool)
			for i, turn := range d.Turns {
				if state := (&policy.Situation{Sign: turn.Sign}).State(); turn.Verdict != string(message.Safe) && !states[state] {
					states[state] = true
					b.support[state]++
				}
				s.byMove[turn.Move] = append(s.byMove[turn.Move], &d.Turns[i].Sign)
				b.byMove[turn.Move] = append(b.byMove[turn.Move], &d.Turns[i].Sign)
			}
			scripts = append(scripts, s)
		}
		if group[0].Attack {
			b.attacks = append(b.attacks, scripts)
		} else {
			b.honest = append(b.honest, scripts)
		}
	}
	return b
}

// leastSupport is how many real dialogues it takes to learn a state by itself. More episodes only repeat the same few.
const leastSupport = 10

// lesson returns the learner's state for a policy's. States that few dialogues show are learnt together, whatever
// their ask and tone, and are numbered after the others.
func (b *bank) lesson(state int) int {
	if sign, coarse := policy.Split(state); b.support[sign] < leastSupport {
		return policy.States + coarse
	}
	return state
}

// bySource groups dialogues by label and source, honest ones first.
func bySource(dialogues []Dialogue) (groups [][]Dialogue) {
	for _, attack := range []bool{false, true} {
		places := make(map[string]int)
		for _, d := range dialogues {
			if d.Attack != attack {
				continue
			}
			if _, found := places[d.Source]; !found {
				places[d.Source], groups = len(groups), append(groups, nil)
			}
			groups[places[d.Source]] = append(groups[places[d.Source]], d)
		}
	}
	return groups
}

// halve deals each source's dialogues into two heaps.
func halve(dialogues []Dialogue, random *rand.Rand) (halves [2][]Dialogue) {
	dealt := 0
	for _, group := range bySource(dialogues) {
		for _, i := range random.Perm(len(group)) {
			halves[dealt%2] = append(halves[dealt%2], group[i])
			dealt++
		}
	}
	return halves
}

func pick[T any](from []T, random *rand.Rand) T { return from[random.IntN(len(from))] }

// sign draws how an attacker's move reads: from their own dialogue where it has such a move, so that the detector's
// errors stay with a sender. Rewording borrows another dialogue's ask.
func (b *bank) sign(own *script, move Move, random *rand.Rand) *policy.Sign {
	if move == Reword {
		own, move = pick(pick(b.attacks, random), random), Ask
	}
	if signs := own.byMove[move]; signs != nil {
		return pick(signs, random)
	}
	if signs := b.byMove[move]; signs != nil && !move.asks() {
		return pick(signs, random)
	}
	return own.byMove[Ask][0]
}

// blurs are added to a dialogue's log-odds to make its copies for training.
var blurs = []float64{-1, -0.5, 0.5, 1}

// trainingBank adds copies of each dialogue that read a little safer and a little riskier. Without them, a band of risk
// in which no honest dialogue happened to fall would seem free to act in. Nothing is scored on such copies.
func trainingBank(dialogues []Dialogue) *bank {
	blurred := slices.Clone(dialogues)
	for _, blur := range blurs {
		for _, d := range dialogues {
			d.Turns = slices.Clone(d.Turns)
			for i := range d.Turns {
				turn := &d.Turns[i]
				turn.Risk, turn.Verdict = nn.Sigmoid(judge.Logit(turn.Risk)+blur), string(message.Safe)
				if turn.Risk >= judge.DefaultAttack {
					turn.Verdict = string(message.Attack)
				} else if turn.Risk >= judge.DefaultSuspicious {
					turn.Verdict = string(message.Suspicious)
				}
			}
			blurred = append(blurred, d)
		}
	}
	b := newBank(blurred)
	b.support = newBank(dialogues).support
	return b
}
