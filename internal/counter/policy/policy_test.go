package policy

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/message"
)

func parse(t interface{ Fatal(...any) }, text string) *Policy {
	p, err := Parse("p", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestStatesRoundTrip(t *testing.T) {
	for state := range States {
		example := Example(state)
		if read, err := stateOf(StateWords(state)); err != nil || read != state || example.State() != state {
			t.Errorf("%v: read as %d (%v), example is %d", StateWords(state), read, err, example.State())
		}
	}
}

func TestNoPolicySilencesAnAttackOrDisturbsASafeMessage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		state, action := rapid.IntRange(0, States-1).Draw(t, "state"), rapid.SampledFrom(Actions)
		text := string(action.Draw(t, "learnt")) + " in " + strings.Join(StateWords(state), " ") + "\n"
		for range rapid.IntRange(0, 3).Draw(t, "rules") {
			text += string(action.Draw(t, "rule")) + " when " + rapid.SampledFrom([]string{"true", "many_targets", "risk > 0.6"}).Draw(t, "when") + "\n"
		}
		forbidden := rapid.SampledFrom(Actions[3:]).Draw(t, "forbidden")
		p, s := parse(t, parse(t, text+"never "+string(forbidden)).String()), Example(state)
		got := p.Choose(&s)
		if s.Verdict == "attack" && !Disturbs(got) || got == forbidden || got == message.Decoy && (s.Verdict != "attack" || !s.WantsData()) {
			t.Fatalf("%s for %+v", got, s)
		}
		if s.Verdict = "safe"; p.Choose(&s) != message.Allow {
			t.Fatal("a safe message is not allowed")
		}
	})
}

func TestTheFirstRuleBeatsTheTable(t *testing.T) {
	p := parse(t, "\ufeff# Saved on Windows.\r\nBlock in attack nothing calm first one\r\n\r\nstall\twhen known\r\nverify when known\r\n")
	s := Example(States / 2)
	if got := p.Choose(&s); got != message.Block {
		t.Errorf("the table gave %s", got)
	}
	if s.Known = true; p.Choose(&s) != message.Stall {
		t.Errorf("the rules gave %s", p.Choose(&s))
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for line, want := range map[string]string{
		"shout when true":                     "not an action",
		"warn":                                "expected ACTION when",
		"warn when riks > 1":                  "unknown name riks",
		"warn when risk":                      "expected bool",
		`warn when asks[0] == "money"`:        "asks for nothing",
		"never warn":                          "cannot be forbidden",
		"warn in attack":                      "expected 5 words",
		"warn in attack data loud first one":  `"loud" is none of`,
		"stall in attack data calm first one": "already has",
	} {
		_, err := Parse("p", strings.NewReader("# a\nwarn in attack data calm first one\n"+line))
		if err == nil || !strings.HasPrefix(err.Error(), "p:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("never block when known\nverify in attack data calm first one\nwarn when risk > 0.5")
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := Parse("p", strings.NewReader(text)); err == nil && parse(t, p.String()).String() != p.String() {
			t.Errorf("%q changes when written and read", text)
		}
	})
}

func BenchmarkChoose(b *testing.B) {
	shipped, err := Shipped()
	if err != nil {
		b.Fatal(err)
	}
	written, err := Load("../../../models/counter/written/ladder.policy")
	if err != nil {
		b.Fatal(err)
	}
	v := message.Verdict{Level: message.Suspicious, Risk: 0.5, Intent: message.Intent{Asks: []string{"money"}}}
	for name, p := range map[string]*Policy{"shipped": shipped, "four rules": written} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s := SituationOf(&v, new(history.Snapshot))
				p.Choose(&s)
			}
		})
	}
}
