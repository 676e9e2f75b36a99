package game

import (
	"context"
	"math/rand/v2"

	"github.com/wary/wary/internal/counter/policy"
	"github.com/wary/wary/internal/message"
)

// Entrant is a policy and its name in a study.
type Entrant struct {
	Name   string
	Policy *policy.Policy
}

// The places of the entrants that every study has. Written policies follow them.
const (
	untuned = iota
	tunedWarning
	tunedAction
	independent
	minimax
)

// Study holds a sample for each seed of every figure.
type Study struct {
	setup   *Setup
	results []result
	// curves holds each learner's cost after each stage.
	curves [2][stages]sample
	// shifts holds, for each assumption halved and doubled, the learnt policy's cost over the untuned one's and over
	// the tuned one's.
	shifts [][2][2]sample
}

type result struct {
	name                              string
	cost, leaks, disturbed, worstCase sample
}

// Study compares policies. Each seed deals the dialogues into halves, trains and tunes on one against the known
// strategies, and scores on the other against the unseen ones.
func (s *Setup) Study(ctx context.Context, written []Entrant, seeds int, done func(seed int)) (*Study, error) {
	study := &Study{setup: s, results: make([]result, minimax+1+len(written)), shifts: make([][2][2]sample, len(Catalogue))}
	for seed := range uint64(seeds) {
		halves := halve(s.Dialogues, rand.New(rand.NewPCG(seed, 2)))
		held := newBank(halves[1])
		trial := func(a Assumptions, p *policy.Policy, divisor int) tally {
			return newGame(a, held, seed).score(follow(p), unseenStrategies, s.share(divisor))
		}
		entrants, snapshots, err := s.entrants(ctx, trainingBank(halves[0]), seed)
		if err != nil {
			return nil, err
		}
		for i, e := range append(entrants, written...) {
			t, r := trial(s.Assumptions, e.Policy, 20), &study.results[i]
			r.name = e.Name
			r.cost, r.leaks = append(r.cost, t.meanCost()), append(r.leaks, t.perThousand(t.leaks))
			r.disturbed = append(r.disturbed, 100*t.disturbed/t.honest)
			g := newGame(s.Assumptions, held, seed)
			response := g.bestResponse(follow(e.Policy), s.share(10))
			r.worstCase = append(r.worstCase, g.score(follow(e.Policy), []strategy{response}, s.share(60)).meanCost())
		}
		for i := range snapshots {
			for stage, p := range snapshots[i] {
				study.curves[i][stage] = append(study.curves[i][stage], trial(s.Assumptions, p, 20).meanCost())
			}
		}
		for i, one := range Catalogue {
			for j, factor := range []float64{0.5, 2} {
				shifted := s.Assumptions.scaled(one, factor)
				learnt := trial(shifted, entrants[independent].Policy, 150).cost
				for k, rival := range []int{untuned, tunedAction} {
					study.shifts[i][j][k] = append(study.shifts[i][j][k], learnt/trial(shifted, entrants[rival].Policy, 150).cost)
				}
			}
		}
		done(int(seed) + 1)
	}
	return study, ctx.Err()
}

func (s *Setup) entrants(ctx context.Context, b *bank, seed uint64) (_ []Entrant, snapshots [2][]*policy.Policy, err error) {
	for i, method := range []Method{IndependentQ, MinimaxQ} {
		if snapshots[i], err = s.selfPlay(ctx, method, b, seed); err != nil {
			return nil, snapshots, err
		}
	}
	warning, err := s.tune(ctx, b, seed, []message.Action{message.Warn})
	if err != nil {
		return nil, snapshots, err
	}
	action, err := s.train(ctx, Threshold, b, seed)
	return []Entrant{
		untuned:      {"warn at attack", new(policy.Policy)},
		tunedWarning: {"warn at a tuned threshold", warning},
		tunedAction:  {"tuned threshold and action", action},
		independent:  {string(IndependentQ), snapshots[0][stages-1]},
		minimax:      {string(MinimaxQ), snapshots[1][stages-1]},
	}, snapshots, err
}
