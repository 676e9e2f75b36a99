package rule

import (
	"strings"
	"testing"
)

const examples = "match = ['a']\nno_match = ['b']\n"

func TestErrorsNameTheLine(t *testing.T) {
	const good = "[rule.good]\nwhen = 'true'\nraise = 1\n" + examples
	for content, want := range map[string]string{
		"[rule.x]\nwhen = 'risc > 1'\n" + good:                                     "r:2: rule x: when: unknown name risc",
		good + "[rule.x]\nwhen = '''\nrisk > 0 and\nsendr == ''\n and true\n'''\n": "r:9: rule x: when: unknown name sendr",
		good + "[rule.x]\nwhen = 'risk'\n":                                         "r:7: rule x: when: expected bool",
		good + "[rule.x]\nwhen = 'text matches \"(\"'\n":                           "r:7: rule x: when: error parsing regexp",
		good + "[rule.x]\nwhen = 'true'\nrais = 1\n":                               "r:8: rule x: rais: unknown setting",
		good + "[rule.x]\nwhen = 'true'\nraise = -1\n":                             "r:8: rule x: raise: expected log-odds",
		good + "[rule.x]\nwhen = 'true'\nmatch = [{txt = 'a'}]\n":                  `r:8: rule x: match: example 1: unknown field "txt"`,
		good + "[rule.x]\nwhen = 'true'\nraise = 1\n":                              "r:6: rule x needs an example",
		good + "[rule.x]\nwhen = 'true'\n" + examples:                              "r:6: rule x needs exactly one",
		good + "[rule.x]\nwhen = \n":                                               "r:7: ",
		good + good:                                                                "r:6: ",
		"\n[[rule]]\nname = 'x'\n":                                                 "r:2: expected a table",
		"\n[rules.x]\nwhen = 'true'\n":                                             "r:2: expected a table",
	} {
		if _, err := parse(nil, "r", content); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", content, err, want)
		}
	}
}

func TestAnEnvironmentCanBeExtended(t *testing.T) {
	type policy struct {
		Env
		Move string `expr:"move"`
	}
	c, err := Compile[policy](`move == "warn" and "secret" in asks`)
	if err != nil {
		t.Fatal(err)
	}
	if holds, err := c.Holds(&policy{Env{Asks: []string{"secret"}}, "warn"}); !holds || err != nil {
		t.Errorf("got %v, %v", holds, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("[rule.x]\nwhen = 'asks[0] == \"money\"'\nverdict = 'attack'\n" + examples)
	f.Add("rule = {x = {when = 'true', exempt = true, match = [[{text = 'a'}]], no_match = 'b'}}")
	f.Fuzz(func(t *testing.T, content string) {
		rules, err := parse(nil, "r", content)
		if err != nil && !strings.HasPrefix(err.Error(), "r:") {
			t.Error(err)
		}
		for _, r := range rules {
			_, _ = r.When.Holds(new(Env))
		}
	})
}
