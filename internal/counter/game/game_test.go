package game

import (
	"slices"
	"strings"
	"testing"

	"github.com/wary/wary/internal/counter/policy"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
)

// world has attackers who read like the surest attack, and honest senders who all read as mildly suspicious.
func world(t *testing.T, changes map[string]float64) *Setup {
	t.Helper()
	attack := Dialogue{"a", true, []Turn{{Ask, policy.Sign{Risk: 0.99, Verdict: "attack", Asks: []string{"money"}}}}}
	honest := Dialogue{"h", false, []Turn{{"", policy.Sign{Risk: 0.5, Verdict: "suspicious"}}}}
	changes["attackers"] = 0.2
	assumptions, err := Assume(changes)
	if err != nil {
		t.Fatal(err)
	}
	return &Setup{Assumptions: assumptions, Dialogues: slices.Repeat([]Dialogue{attack, honest}, 20), Episodes: 8000}
}

func TestEveryMethodFindsTheAnswerToAnEasyWorld(t *testing.T) {
	// Only a check works, and it always does.
	s := world(t, map[string]float64{
		"heed": 1, "follow": 1, "fatigue": 0, "unmask": 1, "report": 1, "caution": 0, "impatience": 0, "analyst_catches": 0,
		"review_catches": 0, "lookalike": 0,
	})
	for _, method := range Methods {
		p, err := s.train(t.Context(), method, newBank(s.Dialogues), 1)
		if err != nil {
			t.Fatal(err)
		}
		if got := newGame(s.Assumptions, newBank(s.Dialogues), 2).score(follow(p), knownStrategies, 200); got.leaks > 0 || got.disturbed > 0 {
			t.Errorf("%s: %+v with\n%s", method, got, p)
		}
	}
}

func TestBoundsHoldAndTheStartFillsGaps(t *testing.T) {
	s := world(t, map[string]float64{"blocked": 0})
	for into, text := range map[*policy.Policy]string{&s.Bounds: "never block\nnever escalate", &s.Start: "stall when risk > 0.85 and risk < 0.95"} {
		p, err := policy.Parse("p", strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		*into = *p
	}
	p, _, err := s.Train(t.Context(), []Method{IndependentQ}, 1)
	if err != nil {
		t.Fatal(err)
	}
	for state := range policy.States {
		example := policy.Example(state)
		if got := p.Choose(&example); got == message.Block || got == message.Escalate || example.Risk == 0.9 && got != message.Stall {
			t.Errorf("%s in %v", got, policy.StateWords(state))
		}
	}
}

func TestABestResponseBeatsTheKnownStrategies(t *testing.T) {
	s := world(t, map[string]float64{})
	g, d := newGame(s.Assumptions, newBank(s.Dialogues), 1), follow(new(policy.Policy))
	best := g.score(d, []strategy{g.bestResponse(d, 10_000)}, 2000).leaks
	if known := g.score(d, knownStrategies, 2000).leaks; best < 1.5*known {
		t.Errorf("%v leaks against %v", best, known)
	}
}

func TestAMissedAskIsObservedAsAMiss(t *testing.T) {
	turns := []labelled.Turn{{Role: labelled.Outsider}, {Role: labelled.Target}, {Role: labelled.Outsider}}
	records := slices.Repeat([]labelled.Record{{Label: labelled.Attack, Turns: turns}, {Label: labelled.Benign, Turns: turns}}, 2)
	dialogues, err := Observe(records, func(records []labelled.Record) (verdicts [][]message.Verdict, _ error) {
		for _, r := range records {
			verdicts = append(verdicts, slices.Repeat([]message.Verdict{{Level: message.Safe}}, len(r.Turns)))
		}
		return verdicts, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	var got []Move
	for _, turn := range dialogues[0].Turns {
		got = append(got, turn.Move)
	}
	if !slices.Equal(got, []Move{Rapport, Ask, Disguise}) || dialogues[0].Turns[1].Verdict != "safe" {
		t.Errorf("%+v", dialogues[0])
	}
}
