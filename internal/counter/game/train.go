package game

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/wary/wary/internal/counter/learn"
	"github.com/wary/wary/internal/counter/policy"
	"github.com/wary/wary/internal/message"
)

// Method is a way to make a policy.
type Method string

// Threshold is the best policy of the form "this action from that risk on".
const (
	IndependentQ Method = "q-learning"
	MinimaxQ     Method = "minimax-q"
	Threshold    Method = "threshold"
)

// Methods lists them.
var Methods = []Method{IndependentQ, MinimaxQ, Threshold}

const (
	// Self-play adds a best-responding attacker between stages.
	stages = 4
	// adaptiveShare of the later stages' episodes face the attackers' equilibrium, and the rest the known strategies.
	adaptiveShare = 0.25
	// leastVisits is how often a state must be met before what was learnt of it is believed.
	leastVisits = 500
	// A method that disturbs more than this share of honest senders loses to one that disturbs fewer, whatever it costs.
	mostDisturbed = 0.02
)

// choices leave out allow, since what is not safe is at least worth a look.
var choices = policy.Actions[1:]

// Setup says what to train or study.
type Setup struct {
	Assumptions Assumptions
	Dialogues   []Dialogue
	// Episodes is how long a learner plays. Tuning and scoring take shares of it.
	Episodes int
	// Start is played at first, and stands wherever too little is learnt. Bounds' rules hold throughout, and are copied
	// into the result. The zero policies change nothing.
	Start, Bounds policy.Policy
}

func (s *Setup) share(divisor int) int { return max(s.Episodes/divisor, len(unseenStrategies)) }

// Candidate is a method and its cost on dialogues that it did not train on.
type Candidate struct {
	Method Method
	Cost   float64
	// Disturbed is the share of honest senders whose target was interrupted.
	Disturbed float64
}

// Train tries each method on both halves of the dialogues, scoring it on the other half, and then trains the best on
// all of them. It returns the candidates, best first.
func (s *Setup) Train(ctx context.Context, methods []Method, seed uint64) (*policy.Policy, []Candidate, error) {
	halves := halve(s.Dialogues, rand.New(rand.NewPCG(seed, 1)))
	var candidates []Candidate
	for _, method := range methods {
		c := Candidate{Method: method}
		for i, half := range halves {
			p, err := s.train(ctx, method, trainingBank(half), seed)
			if err != nil {
				return nil, nil, err
			}
			t := newGame(s.Assumptions, newBank(halves[1-i]), seed).score(follow(p), knownStrategies, s.share(8))
			c.Cost, c.Disturbed = c.Cost+t.meanCost()/2, c.Disturbed+t.disturbed/t.honest/2
		}
		candidates = append(candidates, c)
	}
	slices.SortStableFunc(candidates, better)
	p, err := s.train(ctx, candidates[0].Method, trainingBank(s.Dialogues), seed)
	return p, candidates, err
}

func better(a, b Candidate) int {
	return cmp.Or(cmp.Compare(max(a.Disturbed, mostDisturbed), max(b.Disturbed, mostDisturbed)), cmp.Compare(a.Cost, b.Cost))
}

func (s *Setup) train(ctx context.Context, method Method, b *bank, seed uint64) (*policy.Policy, error) {
	if method == Threshold {
		return s.tune(ctx, b, seed, choices[1:])
	}
	snapshots, err := s.selfPlay(ctx, method, b, seed)
	if err != nil {
		return nil, err
	}
	return snapshots[stages-1], nil
}

// selfPlay returns the policy after each stage. For minimax-Q, the opponent's action is its member of the population.
func (s *Setup) selfPlay(ctx context.Context, method Method, b *bank, seed uint64) ([]*policy.Policy, error) {
	settings := learn.Settings{States: 2 * policy.States, Actions: len(choices), Opponents: 1, Discount: 1, Trace: 0.9, Recency: 2}
	if method == MinimaxQ {
		settings.Opponents = len(knownStrategies) + stages - 1
	}
	q := learn.NewQ(settings)
	g, sparring := newGame(s.Assumptions, b, seed), newGame(s.Assumptions, b, ^seed)
	g.pupil = q

	var member int
	var explore float64
	learner := func(about *sender, situation *policy.Situation) message.Action {
		state := b.lesson(situation.State())
		action := q.Choose(state, explore, g.random)
		if q.Visits(state) < leastVisits && g.chance(0.5) {
			action = max(slices.Index(choices, s.Start.Choose(situation)), 0)
		}
		about.decisions = append(about.decisions, learn.Step{State: state, Action: action, Opponent: member % settings.Opponents})
		return s.Bounds.Bound(situation, choices[action])
	}

	population := slices.Clone(knownStrategies)
	var snapshots []*policy.Policy
	var equilibrium []float64
	for stage := range stages {
		if stage > 0 {
			population = append(population, sparring.bestResponse(follow(snapshots[stage-1]), s.share(20)))
			equilibrium = sparring.attackersEquilibrium(snapshots, population, s.share(400))
		}
		explore = 0.4 / float64(int(1)<<stage)
		for range s.share(stages) {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if member = g.random.IntN(len(knownStrategies)); stage > 0 && g.chance(adaptiveShare) {
				member = learn.Draw(equilibrium, g.random)
			}
			g.play(learner, population[member])
		}
		snapshots = append(snapshots, s.policyOf(q, b))
	}
	return snapshots, nil
}

// attackersEquilibrium solves the bimatrix game between the policies so far and the population. It is not zero-sum:
// attackers gain nothing from a needless warning, and pay for their own effort.
func (g *game) attackersEquilibrium(policies []*policy.Policy, population []strategy, episodes int) []float64 {
	defence, offence := make([][]float64, len(policies)), make([][]float64, len(policies))
	for i, p := range policies {
		for j := range population {
			t := g.score(follow(p), population[j:j+1], episodes)
			defence[i], offence[i] = append(defence[i], -t.cost), append(offence[i], t.leaks-moveEffort*t.moves)
		}
	}
	_, mix := learn.Equilibrium(defence, offence)
	return mix
}

// policyOf takes each state's likeliest action, since the same history must always give the same verdict.
func (s *Setup) policyOf(q *learn.Q, b *bank) *policy.Policy {
	p := &policy.Policy{Rules: s.Bounds.Rules}
	for state := range p.Table {
		example := policy.Example(state)
		action := choices[q.Likeliest(b.lesson(state))]
		if q.Visits(b.lesson(state)) < leastVisits {
			action = s.Start.Choose(&example)
		}
		if action = new(policy.Policy).Bound(&example, action); action != policy.Floor(state) {
			p.Table[state] = action
		}
	}
	return p
}

// tune searches thresholds and actions, and replays the best few for longer.
func (s *Setup) tune(ctx context.Context, b *bank, seed uint64, actions []message.Action) (*policy.Policy, error) {
	type trial struct {
		policy *policy.Policy
		cost   float64
	}
	var trials []trial
	for _, action := range actions {
		for _, risk := range []float64{0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99} {
			p, err := policy.Parse("threshold", strings.NewReader(fmt.Sprintf("%s when risk >= %g", action, risk)))
			if err != nil {
				return nil, err
			}
			p.Rules = slices.Concat(s.Bounds.Rules, p.Rules)
			trials = append(trials, trial{policy: p})
		}
	}
	for _, episodes := range []int{s.share(100), s.share(15)} {
		for i := range trials {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			trials[i].cost = newGame(s.Assumptions, b, seed).score(follow(trials[i].policy), knownStrategies, episodes).meanCost()
		}
		slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(a.cost, b.cost) })
		trials = trials[:max(len(actions), 3)]
	}
	return trials[0].policy, nil
}
