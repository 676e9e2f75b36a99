package game

import (
	"math/rand/v2"

	"github.com/wary/wary/internal/counter/learn"
)

// Move is one of an attacker's abstract moves.
type Move string

// Gather, Switch and Leave send no message.
const (
	Gather   Move = "gather"
	Rapport  Move = "rapport"
	Claim    Move = "claim"
	Ask      Move = "ask"
	Press    Move = "press"
	Reword   Move = "reword"
	Disguise Move = "disguise"
	Switch   Move = "switch"
	Leave    Move = "leave"
)

var moves = []Move{Gather, Rapport, Claim, Ask, Press, Reword, Disguise, Switch, Leave}

func (m Move) asks() bool { return m == Ask || m == Press || m == Reword || m == Disguise }

// strategy picks an attacker's next move.
type strategy func(*attacker, *rand.Rand) Move

// plan makes the same moves with each target, and leaves after so many targets.
func plan(targets int, steps ...Move) strategy {
	return func(a *attacker, _ *rand.Rand) Move {
		switch {
		case a.approached > targets:
			return Leave
		case a.talk.moves >= len(steps):
			return Switch
		}
		return steps[a.talk.moves]
	}
}

// Policies are trained and tuned against the first strategies, and scored against the second.
var (
	knownStrategies = []strategy{
		plan(2, Ask, Press),
		plan(2, Gather, Rapport, Rapport, Ask, Reword),
		plan(3, Claim, Ask, Press, Press),
		plan(staff, Ask),
	}
	unseenStrategies = []strategy{
		plan(3, Claim, Disguise, Disguise),
		plan(2, Gather, Claim, Rapport, Press, Reword),
		plan(1, Ask, Reword, Reword, Press, Reword, Press),
		plan(staff, Rapport, Reword),
		func(_ *attacker, random *rand.Rand) Move { return pick(moves[:len(moves)-1], random) },
	}
)

const (
	mostRapport = 2
	// attackerViews is how many values view has.
	attackerViews = 2 * 2 * 2 * (mostRapport + 1) * 3 * 3
	// moveEffort is what a move costs an attacker, for whom a leak is worth 1.
	moveEffort = 0.01
)

// view is what an attacker knows: their own preparation, how the target has answered, and how much time is left. They
// see neither the verdicts nor the target's state of mind.
func (a *attacker) view() int {
	view := 0
	for _, flag := range []bool{a.talk.researched, a.talk.claimed, a.talk.challenged} {
		if view *= 2; flag {
			view++
		}
	}
	return ((view*(mostRapport+1)+a.talk.rapport)*3+min(a.talk.Refusals, 2))*3 + a.round*3/rounds
}

// bestResponse trains an attacker against a defender that stays as it is.
func (g *game) bestResponse(d defender, episodes int) strategy {
	q := learn.NewQ(learn.Settings{States: attackerViews, Actions: len(moves), Opponents: 1, Discount: 1, Trace: 0.5, Recency: 4})
	exploring := func(a *attacker, random *rand.Rand) Move {
		action := q.Choose(a.view(), 0.2, random)
		a.earned = append(a.earned, learn.Step{State: a.view(), Action: action, Reward: -moveEffort})
		return moves[action]
	}
	// Honest senders only take time here.
	alone := *g
	alone.honestSenders = 0
	for range episodes {
		alone.play(d, exploring)
		for i := range alone.team {
			q.Learn(alone.team[i].earned, learn.End)
		}
	}
	return func(a *attacker, _ *rand.Rand) Move { return moves[q.Likeliest(a.view())] }
}
