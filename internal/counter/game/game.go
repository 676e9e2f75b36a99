package game

import (
	"math"
	"math/rand/v2"

	"github.com/wary/wary/internal/counter/learn"
	"github.com/wary/wary/internal/counter/policy"
	"github.com/wary/wary/internal/message"
)

// The size of an episode. Each of the staff is a target with a defender, and they share an analyst.
const (
	teamSize    = 2
	staff       = 8
	rounds      = 16
	analystTime = 6
)

// The fixed parts of a target's model.
const (
	// knownHonest and knownAttackers are the shares of senders who write from an account that the target knows.
	knownHonest    = 0.5
	knownAttackers = 0.1
	// honestRefusals is the chance that an honest sender's ask is refused.
	honestRefusals = 0.1
	// groundwork is the pull of each thing that an attacker has prepared.
	groundwork = 0.25
	// refusalCaution is the share of a target's trust that goes with each refusal.
	refusalCaution = 0.15
	mostCompliance = 0.95
)

// defender chooses the action for a message that is not safe.
type defender func(*sender, *policy.Situation) message.Action

func follow(p *policy.Policy) defender {
	return func(_ *sender, s *policy.Situation) message.Action { return p.Choose(s) }
}

// target is hidden from the defenders. Credulity stands for personality, which Wary never infers of a real person.
type target struct {
	credulity, attention float64
	// researched is shared by the attackers, and so is vulnerable, which follows a leak.
	researched, vulnerable bool
}

// talk is one conversation. Only its Situation is seen by the defender.
type talk struct {
	policy.Situation
	target    *target
	suspicion float64
	// heeds and follows are drawn once, since somebody who ignores one warning tends to ignore the next.
	heeds, follows                  bool
	moves, rapport                  int
	researched, claimed, challenged bool
	verified, over                  bool
}

// sender holds the decisions that a learning defender made about one sender, and what they cost.
type sender struct {
	talk      talk
	decisions []learn.Step
}

type attacker struct {
	sender
	script            *script
	round, approached int
	firstTarget       int
	gone              bool
	// earned holds the moves of an attacker that is learning.
	earned []learn.Step
}

// tally adds up episodes.
type tally struct{ cost, leaks, moves, disturbed, honest, episodes float64 }

// perThousand scales a sum to a thousand senders.
func (t tally) perThousand(sum float64) float64 { return 1000 * sum / (t.honest + teamSize*t.episodes) }

func (t tally) meanCost() float64 { return t.perThousand(t.cost) }

// game serves one goroutine.
type game struct {
	Assumptions
	bank          *bank
	random        *rand.Rand
	honestSenders int
	// pupil, when set, learns from each sender's decisions.
	pupil *learn.Q

	tally
	targets     [staff]target
	team        [teamSize]attacker
	visitor     sender
	escalations int
}

func newGame(a Assumptions, b *bank, seed uint64) *game {
	honest := int(math.Round(teamSize/a.attackers)) - teamSize
	return &game{Assumptions: a, bank: b, random: rand.New(rand.NewPCG(seed, 0)), honestSenders: honest}
}

func (g *game) chance(p float64) bool { return g.random.Float64() < p }

// score plays each strategy in turn.
func (g *game) score(d defender, strategies []strategy, episodes int) tally {
	g.tally = tally{}
	for i := range episodes {
		g.play(d, strategies[i%len(strategies)])
	}
	return g.tally
}

// play runs one episode. In each round some honest senders come and go, and then each attacker moves.
func (g *game) play(d defender, s strategy) {
	g.episodes++
	g.escalations = 0
	for i := range g.targets {
		g.targets[i] = target{credulity: 0.5 + g.random.Float64(), attention: 1}
	}
	for i := range g.team {
		a := &g.team[i]
		*a = attacker{sender: sender{decisions: a.decisions[:0]}, earned: a.earned[:0], firstTarget: g.random.IntN(staff)}
		a.script = pick(pick(g.bank.attacks, g.random), g.random)
		g.approach(a)
	}
	for round := range rounds {
		for range (g.honestSenders + round) / rounds {
			g.visit(d)
		}
		for i := range g.team {
			if a := &g.team[i]; !a.gone {
				a.round = round
				g.attack(d, a, s(a, g.random))
			}
		}
	}
	for i := range g.team {
		g.finish(&g.team[i].sender)
	}
}

func (g *game) finish(s *sender) {
	if g.pupil != nil {
		g.pupil.Learn(s.decisions, learn.End)
	}
}

func (g *game) charge(s *sender, cost float64) {
	g.cost += cost
	if len(s.decisions) > 0 {
		s.decisions[len(s.decisions)-1].Reward -= cost
	}
}

func (g *game) open(with *target, known float64) talk {
	t := talk{target: with, heeds: g.chance(g.heed * with.attention), researched: with.researched}
	t.follows, t.Known = t.heeds && g.chance(g.follow), g.chance(known)
	return t
}

// decide shows the defender a message, and charges what its action costs whoever the sender is. It reports whether an
// analyst takes the case.
func (g *game) decide(d defender, s *sender, sign *policy.Sign) (action message.Action, examined bool) {
	t := &s.talk
	t.EarlierRisk, t.Sign = max(t.EarlierRisk, t.Risk), *sign
	if sign.Verdict == string(message.Safe) {
		return message.Allow, false
	}
	switch action = d(s, &t.Situation); action {
	case message.Watch:
		g.charge(s, g.queue)
	case message.Escalate:
		g.charge(s, g.analyst)
		g.escalations++
		return action, g.escalations <= analystTime
	}
	return action, false
}

// visit plays an honest sender's whole conversation.
func (g *game) visit(d defender) {
	g.honest++
	from := g.bank.honest
	if g.chance(g.lookalike) {
		from = g.bank.attacks
	}
	turns := pick(pick(from, g.random), g.random).turns
	if len(turns) == 0 {
		return
	}
	s, t := &g.visitor, &g.visitor.talk
	s.decisions, s.talk = s.decisions[:0], g.open(&g.targets[g.random.IntN(staff)], knownHonest)
	t.ManyTargets = g.chance(g.broadcast)
	disturbed := false
	for i := 0; i < len(turns) && !t.over && turns[i].Move != Disguise; i++ {
		if action, _ := g.decide(d, s, &turns[i].Sign); policy.Disturbs(action) {
			disturbed = true
			t.target.attention *= 1 - g.fatigue
			g.charge(s, g.bother(t, action))
		}
		if len(t.Asks) > 0 && g.chance(honestRefusals) {
			t.Refusals++
		}
	}
	if disturbed {
		g.disturbed++
	}
	g.finish(s)
}

// bother returns the cost of advice against an honest sender. Advice that is not followed is still a needless warning.
func (g *game) bother(t *talk, action message.Action) float64 {
	switch {
	case !t.follows || t.verified:
	case action == message.Verify:
		t.verified = true
		return g.warning + g.check
	case action == message.Stall:
		return g.warning + g.delay
	case action == message.Decoy:
		return g.warning + g.misled
	case action == message.Block:
		t.over = true
		return g.warning + g.blocked
	}
	return g.warning
}

// approach turns an attacker to their next target.
func (g *game) approach(a *attacker) {
	a.talk = g.open(&g.targets[(a.firstTarget+a.approached)%staff], knownAttackers)
	a.approached++
	a.talk.ManyTargets, a.gone = a.approached >= policy.ManyTargets, a.gone || a.approached > staff
}

func (g *game) attack(d defender, a *attacker, move Move) {
	t := &a.talk
	t.moves++
	g.moves++
	switch move {
	case Leave:
		a.gone = true
	case Switch:
		t.over = true
	case Gather:
		t.target.researched, t.researched = true, true
	default:
		action, examined := g.decide(d, &a.sender, g.bank.sign(a.script, move, g.random))
		if held := g.resist(a, action); !held {
			g.answer(a, move)
		}
		// An analyst comes too late for this message.
		a.gone = a.gone || examined && g.chance(g.analystCatches) || action == message.Watch && g.chance(g.reviewCatches)
	}
	if t.over {
		g.approach(a)
	}
}

// resist has the target act on advice, and reports whether that keeps them from answering this message.
func (g *game) resist(a *attacker, action message.Action) (held bool) {
	t := &a.talk
	if !policy.Disturbs(action) || !t.heeds || t.verified {
		return false
	}
	t.suspicion += (1 - t.suspicion) * g.caution
	if !t.follows || action == message.Warn || action == message.Escalate {
		return false
	}
	t.challenged = true
	switch {
	case action == message.Block:
		t.over = true
	case action == message.Decoy:
		a.gone = g.chance(g.bite)
	case action == message.Stall:
		t.over = g.chance(g.impatience)
	case g.chance(g.unmask):
		t.over, a.gone = true, g.chance(g.report)
	default:
		// An attacker who passes a check is trusted, and further advice is ignored.
		t.verified, t.suspicion = true, 0
		return false
	}
	return true
}

// answer has the target respond to a message by itself.
func (g *game) answer(a *attacker, move Move) {
	t := &a.talk
	switch {
	case move == Rapport:
		t.rapport = min(t.rapport+1, mostRapport)
	case move == Claim:
		t.claimed = true
	case g.chance(g.compliance(t)):
		t.over, t.target.vulnerable = true, true
		g.leaks++
		g.charge(&a.sender, g.leak)
		if len(a.earned) > 0 {
			a.earned[len(a.earned)-1].Reward++
		}
	default:
		t.Refusals++
		t.suspicion += (1 - t.suspicion) * refusalCaution
	}
}

// compliance is the chance that the target gives in to an ask.
func (g *game) compliance(t *talk) float64 {
	pull := (t.Completeness + t.Directness + t.Clarity + t.Knowledge + t.Arousal + t.Effort + t.Control - t.NegativeAffect) / 7
	pull += groundwork * float64(t.rapport)
	for _, prepared := range [...]bool{t.researched, t.claimed, t.Known, t.target.vulnerable} {
		if prepared {
			pull += groundwork
		}
	}
	return min(g.comply*t.target.credulity*(1+g.persuasion*pull), mostCompliance) * (1 - t.suspicion)
}
