package ontology

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wary/wary/internal/message"
)

// is joins a person to a position, whose other relations then hold for the person too.
const is = "IS"

// longestGap is the most bytes between two related spans.
const longestGap = 40

// Rule defines a relation by the spans that it joins and the words between them.
type Rule struct {
	Name string   `toml:"name" json:"name"`
	From []string `toml:"from" json:"from"`
	To   []string `toml:"to" json:"to"`
	// Forward applies when From comes first in the text, and Backward when To does.
	Forward  []string `toml:"forward" json:"forward"`
	Backward []string `toml:"backward" json:"backward,omitempty"`
}

// leafPair holds the labels of two spans in the text's order.
type leafPair struct{ first, second string }

type join struct {
	name     string
	gaps     []string
	backward bool
}

// Relations finds the built-in relations between the tags of a text. Tags count bytes and are in the text's order.
func Relations(text string, tags []message.Tag) []message.Relation {
	return Default().Relations(text, tags)
}

// Relations finds the relations between neighbouring tags, passing over those of other fields than the text.
func (o *Ontology) Relations(text string, tags []message.Tag) []message.Relation {
	var relations []message.Relation
	var buffer [longestGap]byte
	for i := 1; i < len(tags); i++ {
		a, b := &tags[i-1], &tags[i]
		if a.Field != message.FieldText || b.Field != message.FieldText || a.End < 0 || a.End > b.Start || b.Start > len(text) || b.Start-a.End > longestGap {
			continue
		}
		gap, joined := gapWords(buffer[:0], text[a.End:b.Start])
		if !joined {
			continue
		}
		for _, j := range o.joins[leafPair{a.Label, b.Label}] {
			if !slices.ContainsFunc(j.gaps, func(words string) bool { return words == string(gap) }) {
				continue
			}
			found := message.Relation{Type: j.name, From: i - 1, To: i}
			if j.backward {
				found.From, found.To = i, i-1
			}
			relations = inherit(append(relations, found))
			break
		}
	}
	return relations
}

// inherit gives a person what was just found of their position: the head of finance is OF finance.
func inherit(relations []message.Relation) []message.Relation {
	if len(relations) < 2 {
		return relations
	}
	role, other := relations[len(relations)-2], relations[len(relations)-1]
	if other.Type == is {
		role, other = other, role
	}
	if role.Type == is && other.Type != is && other.From == role.To {
		return append(relations, message.Relation{Type: other.Type, From: role.From, To: other.To})
	}
	return relations
}

// gapWords appends the words of a gap in lower case, without determiners. Nothing is joined across the end of a sentence.
func gapWords(words []byte, gap string) (_ []byte, joined bool) {
	for at := 0; at < len(gap); {
		start := at
		for at < len(gap) && isWordByte(gap[at]) {
			at++
		}
		if at == start {
			if c := gap[at]; c == '!' || c == '?' || c == ';' || c == '.' && !isTitle(words) {
				return nil, false
			}
			at++
			continue
		}
		before := len(words)
		if before > 0 {
			words = append(words, ' ')
		}
		first := len(words)
		for _, c := range []byte(gap[start:at]) {
			words = append(words, c|0x20)
		}
		switch string(words[first:]) {
		case "a", "an", "the", "my", "your", "our", "his", "her", "their":
			words = words[:before]
		}
	}
	// Words in another script are not nothing.
	return words, len(words) > 0 || !strings.ContainsFunc(gap, func(r rune) bool { return r > 0xBF && (r < 0x2000 || r > 0x2BFF) })
}

func isWordByte(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

func isTitle(words []byte) bool {
	switch string(words[strings.LastIndexByte(string(words), ' ')+1:]) {
	case "mr", "ms", "mrs", "dr":
		return true
	}
	return false
}

func (o *Ontology) addRule(rule Rule) error {
	if !isName(rule.Name) || rule.Name != strings.ToUpper(rule.Name) || Priority(rule.Name) >= 0 {
		return errors.New("the name must be one of its own, in capital letters, digits and underscores")
	}
	if len(rule.From) == 0 || len(rule.To) == 0 {
		return errors.New("it needs both from and to")
	}
	for _, name := range slices.Concat(rule.From, rule.To) {
		if len(o.under(name)) == 0 {
			return fmt.Errorf("%q is no leaf, group or category", name)
		}
	}
	o.Rules = append(o.Rules, rule)
	return nil
}

// RelationNames returns the name of each relation once.
func (o *Ontology) RelationNames() []string {
	var names []string
	for _, rule := range o.Rules {
		if !slices.Contains(names, rule.Name) {
			names = append(names, rule.Name)
		}
	}
	return names
}

func (o *Ontology) indexRules() {
	plain := func(gaps []string) (all []string) {
		for _, gap := range gaps {
			if words, joined := gapWords(nil, gap); joined {
				all = append(all, string(words))
			}
		}
		return all
	}
	for _, rule := range o.Rules {
		forward, backward := join{rule.Name, plain(rule.Forward), false}, join{rule.Name, plain(rule.Backward), true}
		targets := o.under(rule.To...)
		for _, from := range o.under(rule.From...) {
			for _, to := range targets {
				o.joins[leafPair{from, to}] = append(o.joins[leafPair{from, to}], forward)
				o.joins[leafPair{to, from}] = append(o.joins[leafPair{to, from}], backward)
			}
		}
	}
}
