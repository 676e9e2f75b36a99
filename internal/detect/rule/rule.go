package rule

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/wary/wary/internal/message"
)

// Rule changes the risk of an outsider's message when a condition holds. It has exactly one effect.
type Rule struct {
	Name, Reason string
	When         Condition[Env]
	// Weight is added to the log-odds.
	Weight float64
	// Verdict is the least that the message gets.
	Verdict message.Level
	// Exempt makes the message safe.
	Exempt   bool
	Examples []Example
}

// Code returns the code of the evidence that the rule adds.
func (r *Rule) Code() string { return "rule:" + r.Name }

// Example is some messages, of which the rule must or must not match the last.
type Example struct {
	Messages []message.Message
	Matches  bool
	// Place is the file and line of the example's list, and Number counts from 1 within that.
	Place  string
	Number int
}

// Load reads files of rules. Errors name the file and the line.
func Load(paths ...string) ([]Rule, error) {
	var rules []Rule
	for i, path := range paths {
		if slices.ContainsFunc(paths[:i], func(earlier string) bool { return sameFile(earlier, path) }) {
			continue
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("rules: %w", err)
		}
		if rules, err = parse(rules, path, string(content)); err != nil {
			return nil, err
		}
	}
	return rules, nil
}

// Parse reads rules from the text of a file, which errors call by name.
func Parse(name, text string) ([]Rule, error) { return parse(nil, name, text) }

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// document is a TOML file whose values know their lines.
type document struct {
	path  string
	lines []string
	meta  toml.MetaData
}

var errLocate = errors.New("located")

// locator refuses every value, since only an error tells where a value stands.
type locator struct{}

func (*locator) UnmarshalTOML(any) error { return errLocate }

func (d *document) line(value toml.Primitive) int {
	located, _ := errors.AsType[toml.ParseError](d.meta.PrimitiveDecode(value, new(locator)))
	return min(max(located.Position.Line, 1), len(d.lines))
}

// lineOf follows a key down, since a table that is only implied by its members stands on no line.
func (d *document) lineOf(table map[string]toml.Primitive, key toml.Key) int {
	var inner map[string]toml.Primitive
	if len(key) > 1 && d.meta.PrimitiveDecode(table[key[0]], &inner) == nil {
		return d.lineOf(inner, key[1:])
	}
	return d.line(table[key[0]])
}

func (d *document) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", d.path, line, fmt.Sprintf(format, args...))
}

func parse(rules []Rule, path, content string) ([]Rule, error) {
	d := &document{path: path, lines: strings.Split(content, "\n")}
	var top, tables map[string]toml.Primitive
	var err error
	if d.meta, err = toml.Decode(content, &top); err != nil {
		located, _ := errors.AsType[toml.ParseError](err)
		return nil, d.errorAt(located.Position.Line, "%s", cmp.Or(located.Message, err.Error()))
	}
	for _, key := range d.meta.Keys() {
		if key[0] != "rule" || len(key) == 1 && d.meta.Type("rule") != "Hash" || tables == nil && d.meta.PrimitiveDecode(top["rule"], &tables) != nil {
			return nil, d.errorAt(d.lineOf(top, key), "expected a table such as [rule.my-rule]")
		}
		if len(key) < 2 {
			continue
		}
		name := key[1]
		table, unread := tables[name]
		if !unread {
			continue
		}
		delete(tables, name)
		if slices.ContainsFunc(rules, func(r Rule) bool { return r.Name == name }) {
			return nil, d.errorAt(d.line(table), "there is already a rule %q", name)
		}
		r, err := d.rule(name, table)
		if err != nil {
			return nil, err
		}
		rules = append(rules, r)
	}
	return rules, nil
}

func (d *document) rule(name string, table toml.Primitive) (Rule, error) {
	r := Rule{Name: name, Reason: fmt.Sprintf("Matches the rule %q.", name)}
	var fields map[string]toml.Primitive
	if err := d.meta.PrimitiveDecode(table, &fields); err != nil {
		return r, d.errorAt(d.line(table), "expected a table such as [rule.my-rule]")
	}
	effects := 0
	for _, key := range d.meta.Keys() {
		if len(key) != 3 || key[1] != name {
			continue
		}
		var value any
		line := d.line(fields[key[2]])
		err := d.meta.PrimitiveDecode(fields[key[2]], &value)
		if err == nil {
			err = r.set(key[2], value, fmt.Sprint(d.path, ":", line))
		}
		if syntax, ok := errors.AsType[*SyntaxError](err); ok {
			line = d.lineWithin(line, value.(string), syntax.Line)
		}
		if err != nil {
			return r, d.errorAt(line, "rule %s: %s: %v", name, key[2], err)
		}
		if slices.Contains([]string{"raise", "lower", "verdict", "exempt"}, key[2]) {
			effects++
		}
	}
	has := func(matches bool) bool {
		return slices.ContainsFunc(r.Examples, func(e Example) bool { return e.Matches == matches })
	}
	switch {
	case r.When.program == nil:
		return r, d.errorAt(d.line(table), "rule %s has no condition: add when = '...'", name)
	case effects != 1:
		return r, d.errorAt(d.line(table), "rule %s needs exactly one of raise, lower, verdict and exempt", name)
	case !has(true) || !has(false):
		return r, d.errorAt(d.line(table), "rule %s needs an example in match and one in no_match", name)
	}
	return r, nil
}

// lineWithin finds a line of a string in the file. TOML places a string of several lines at one of its ends.
func (d *document) lineWithin(near int, text string, line int) int {
	parts := strings.Split(text, "\n")
	wanted := strings.TrimSpace(parts[min(line, len(parts))-1])
	for distance := 0; distance <= len(parts) && wanted != ""; distance++ {
		for _, at := range []int{near - distance, near + distance} {
			if at >= 1 && at <= len(d.lines) && strings.Contains(d.lines[at-1], wanted) {
				return at
			}
		}
	}
	return near
}

// heaviest is a weight that decides any verdict.
const heaviest = 50

func (r *Rule) set(key string, value any, place string) (err error) {
	text, isText := value.(string)
	switch key {
	case "when":
		if !isText {
			return errors.New("expected an expression in quotes")
		}
		r.When, err = Compile[Env](text)
	case "reason":
		if r.Reason = text; text == "" {
			return errors.New("expected a sentence in quotes")
		}
	case "raise", "lower":
		if whole, ok := value.(int64); ok {
			value = float64(whole)
		}
		if r.Weight, _ = value.(float64); math.IsNaN(r.Weight) || r.Weight <= 0 || r.Weight > heaviest {
			return fmt.Errorf("expected log-odds above 0 and up to %d, such as 1.5", heaviest)
		}
		if key == "lower" {
			r.Weight = -r.Weight
		}
	case "verdict":
		if r.Verdict = message.Level(strings.ToLower(text)); r.Verdict != message.Suspicious && r.Verdict != message.Attack {
			return errors.New(`expected "suspicious" or "attack"`)
		}
	case "exempt":
		if r.Exempt, _ = value.(bool); !r.Exempt {
			return errors.New("expected true")
		}
	case "match", "no_match":
		for i, written := range listOf(value) {
			messages, err := example(written)
			if err != nil {
				return fmt.Errorf("example %d: %w", i+1, err)
			}
			r.Examples = append(r.Examples, Example{messages, key == "match", place, i + 1})
		}
	default:
		return errors.New("unknown setting")
	}
	return err
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

// example reads a text, a table of a message's fields, or a list of those.
func example(written any) (messages []message.Message, err error) {
	for _, one := range listOf(written) {
		if text, ok := one.(string); ok {
			one = map[string]any{"text": text}
		}
		encoded, err := json.Marshal(one)
		if err != nil {
			return nil, err
		}
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.DisallowUnknownFields()
		m := message.Message{Conversation: "example"}
		if err := decoder.Decode(&m); err != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "json: "))
		}
		messages = append(messages, m)
	}
	if len(messages) == 0 {
		return nil, errors.New("it has no message")
	}
	return messages, nil
}
