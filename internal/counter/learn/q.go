package learn

import (
	"math/rand/v2"
	"slices"
)

// End is the state after a game's last step.
const End = -1

// Settings shape a learner.
type Settings struct {
	States, Actions int
	// Opponents is how many actions the opponent has. With one, the learner is independent Q-learning, for which other
	// players are part of the world. With more, it is Littman's minimax-Q.
	Opponents int
	Discount  float64
	// Trace is the lambda of Q(lambda). Near 1 it trusts what really followed over the next state's value, which suits
	// states that hide part of the world.
	Trace float64
	// Recency is at least 1. At 1 all samples count alike, and above it later ones count more.
	Recency float64
}

// Step is one decision and what it earned.
type Step struct {
	State, Action, Opponent int
	Reward                  float64
}

// Q is a tabular learner.
type Q struct {
	settings Settings
	states   []state
}

type state struct {
	// payoffs and visits are indexed by action, then by the opponent's.
	payoffs, visits [][]float64
	strategy        []float64
	value           float64
	updates, solved int
}

// NewQ returns a learner that knows nothing.
func NewQ(settings Settings) *Q {
	q := &Q{settings, make([]state, settings.States)}
	for i := range q.states {
		s := &q.states[i]
		for range settings.Actions {
			s.payoffs = append(s.payoffs, make([]float64, settings.Opponents))
			s.visits = append(s.visits, make([]float64, settings.Opponents))
			s.strategy = append(s.strategy, 1/float64(settings.Actions))
		}
	}
	return q
}

// Learn takes consecutive steps, and the state that followed the last.
func (q *Q) Learn(steps []Step, next int) {
	future := 0.0
	if next != End {
		future = q.Value(next)
	}
	for _, step := range slices.Backward(steps) {
		s, target := &q.states[step.State], step.Reward+q.settings.Discount*future
		payoff, visits := &s.payoffs[step.Action][step.Opponent], &s.visits[step.Action][step.Opponent]
		*payoff += (target - *payoff) * q.settings.Recency / (q.settings.Recency + *visits)
		*visits++
		// Solving a matrix game is slow, so it waits until a state has a few percent more samples.
		if s.updates++; q.settings.Opponents == 1 || s.updates > s.solved+s.solved/16 {
			s.solve()
		}
		future = q.settings.Trace*target + (1-q.settings.Trace)*s.value
	}
}

func (s *state) solve() {
	s.solved = s.updates
	if len(s.payoffs[0]) > 1 {
		s.strategy, s.value = Minimax(s.payoffs)
		return
	}
	best := 0
	for action := range s.payoffs {
		if s.payoffs[action][0] > s.payoffs[best][0] {
			best = action
		}
	}
	clear(s.strategy)
	s.strategy[best], s.value = 1, s.payoffs[best][0]
}

// Value returns what a state is thought to be worth.
func (q *Q) Value(state int) float64 { return q.states[state].value }

// Likeliest returns the action that the strategy for a state plays most.
func (q *Q) Likeliest(state int) int {
	strategy := q.states[state].strategy
	return slices.Index(strategy, slices.Max(strategy))
}

// Visits returns how many steps a state was learnt from.
func (q *Q) Visits(state int) int { return q.states[state].updates }

// Choose draws from the strategy for a state, or with the chance explore from all actions alike.
func (q *Q) Choose(state int, explore float64, random *rand.Rand) int {
	if random.Float64() < explore {
		return random.IntN(q.settings.Actions)
	}
	return Draw(q.states[state].strategy, random)
}

// Draw returns an index with the probability that shares give it.
func Draw(shares []float64, random *rand.Rand) int {
	left := random.Float64()
	for i, share := range shares {
		if left -= share; left < 0 {
			return i
		}
	}
	return len(shares) - 1
}
