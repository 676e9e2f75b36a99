package policy

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/wary/wary/internal/detect/rule"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/models"
)

// Shipped returns the built-in policy.
var Shipped = sync.OnceValues(func() (*Policy, error) { return Parse("the built-in policy", strings.NewReader(models.Policy)) })

// Load reads a policy file. An empty path gives the built-in policy.
func Load(path string) (*Policy, error) {
	if path == "" {
		return Shipped()
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("policy: %w", err)
	}
	defer file.Close()
	return Parse(path, file)
}

// Parse reads a policy, a statement a line. Errors give the name and the line.
func Parse(name string, content io.Reader) (*Policy, error) {
	content, err := labelled.Unpack(name, content)
	if err != nil {
		return nil, err
	}
	var p Policy
	return &p, labelled.Lines(name, content, func(_ int, line []byte) error { return p.add(strings.TrimSpace(string(line))) })
}

func (p *Policy) add(line string) error {
	if line == "" || line[0] == '#' {
		return nil
	}
	word, rest := firstWord(line)
	never := word == "never"
	if never {
		word, rest = firstWord(rest)
	}
	action := message.Action(word)
	if !slices.Contains(Actions, action) {
		return fmt.Errorf("%q is not an action: expected one of %v", word, Actions)
	}
	if never && (action == message.Watch || action == message.Warn) {
		return fmt.Errorf("%s cannot be forbidden, since a forbidden action falls back on it", action)
	}
	switch word, rest = firstWord(rest); {
	case word == "when":
		return p.addRule(Rule{Action: action, Never: never, Source: rest})
	case word == "" && never:
		return p.addRule(Rule{Action: action, Never: true, Source: "true"})
	case word == "in" && !never:
		state, err := stateOf(strings.Fields(strings.ToLower(rest)))
		if err == nil && p.Table[state] != "" {
			return errors.New("this state already has an action")
		}
		p.Table[state] = action
		return err
	}
	return errors.New("expected ACTION when CONDITION, never ACTION when CONDITION, or ACTION in STATE")
}

func (p *Policy) addRule(r Rule) (err error) {
	if r.when, err = rule.Compile[Situation](r.Source); err != nil {
		return err
	}
	// A message may ask for nothing, so a condition such as asks[0] == "money" is refused now and not ignored later.
	if _, err := r.when.Holds(&Situation{Sign: Sign{Risk: 1, Verdict: string(message.Attack)}}); err != nil {
		return fmt.Errorf("fails on a message that asks for nothing: %w", err)
	}
	p.Rules = append(p.Rules, r)
	return nil
}

func firstWord(text string) (word, rest string) {
	end := strings.IndexAny(text+" ", " \t")
	return strings.ToLower(text[:end]), strings.TrimSpace(text[end:])
}

// String returns the rule as a line of a policy file.
func (r Rule) String() string {
	line := fmt.Sprint(r.Action, " when ", r.Source)
	if r.Never {
		return "never " + line
	}
	return line
}

// String returns the policy as Parse reads it.
func (p *Policy) String() string {
	var text strings.Builder
	for _, r := range p.Rules {
		fmt.Fprintln(&text, r)
	}
	for state, action := range p.Table {
		if action != "" {
			fmt.Fprintf(&text, "%-8s in %s\n", action, strings.Join(StateWords(state), " "))
		}
	}
	return text.String()
}
