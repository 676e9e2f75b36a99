package corpus

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/wary/wary/internal/corpus/syntax"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/token"
)

const longestTerm = 3

// Proposal is a phrase that may belong in the ontology. Leaf is empty when nothing suggests one.
type Proposal struct {
	Term   string
	Count  int
	Leaf   string
	Reason string
}

// TermFinder gathers the noun phrases of a firm's documents.
type TermFinder struct {
	ontology *ontology.Ontology
	grammar  *syntax.Analyzer
	found    map[string]*Proposal
}

// NewTermFinder returns a finder that has read nothing.
func NewTermFinder(o *ontology.Ontology, grammar *syntax.Analyzer) *TermFinder {
	return &TermFinder{o, grammar, map[string]*Proposal{}}
}

// Read notes the phrases of a text. A phrase takes a leaf from the list that it is in ("software such as Citrix") or
// from its last word ("build server").
func (f *TermFinder) Read(text string) {
	for start, end := range token.Sentences(text) {
		words := f.grammar.Words(text[start:end])
		var previous, list Proposal
		for first, done := 0, 0; first < len(words); first++ {
			last := first
			for last < len(words) && isTermWord(words[last]) {
				last++
			}
			if last == first {
				continue
			}
			switch gap := joinWords(words[done:first]); {
			case slices.Contains([]string{"such as", "like", "including", "called", "named", "e.g.", "for example", ":"}, gap):
				list = Proposal{Leaf: previous.Leaf, Reason: fmt.Sprintf("listed after %q", previous.Term)}
			case gap != "" && gap != "and" && gap != "or":
				list = Proposal{}
			}
			previous = f.note(words[max(first, last-longestTerm):last], first == 0, list)
			first, done = last, last
		}
	}
}

func isTermWord(w syntax.Word) bool {
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }
	shape := token.ShapeOf(w.Text)
	return (w.IsNoun() || shape == token.Mixed) && w.IsContent() && shape != token.Digits && len(w.Text) > 1 && !strings.ContainsFunc(w.Text, odd)
}

// joinWords returns words in lower case, without commas, brackets and "the".
func joinWords(words []syntax.Word) string {
	var parts []string
	for _, w := range words {
		if text := strings.ToLower(w.Text); text != "," && text != "(" && text != "the" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " ")
}

// note counts a phrase, and returns it with the leaf that it suggests for a list after it.
func (f *TermFinder) note(words []syntax.Word, opensSentence bool, list Proposal) Proposal {
	parts := make([]string, len(words))
	for i, w := range words {
		switch parts[i] = w.Text; {
		case i == len(words)-1 && w.POS == "NNS":
			parts[i] = w.Lemma
		case i == 0 && opensSentence && token.ShapeOf(w.Text) == token.Title && isCommon(w.Text):
			parts[i] = strings.ToLower(w.Text)
		}
	}
	phrase := Proposal{Term: strings.Join(parts, " ")}
	head := strings.ToLower(parts[len(parts)-1])
	if tags := f.ontology.Find(phrase.Term); len(tags) > 0 && tags[len(tags)-1].End == len(phrase.Term) {
		known := tags[len(tags)-1]
		if phrase.Leaf, phrase.Reason = known.Label, fmt.Sprintf("ends in %q", phrase.Term[known.Start:]); known.Start == 0 {
			return phrase
		}
	} else if category, isLeaf := f.ontology.Category(head); isLeaf && category != strings.ToUpper(head) {
		if phrase.Leaf, phrase.Reason = head, fmt.Sprintf("ends in %q", head); len(parts) == 1 {
			return phrase
		}
	}
	key := strings.ToLower(phrase.Term)
	if f.found[key] == nil {
		f.found[key] = new(phrase)
	}
	p := f.found[key]
	if p.Count++; phrase.Term == key {
		p.Term = key
	}
	if p.Leaf == "" && list.Leaf != "" {
		p.Leaf, p.Reason = list.Leaf, list.Reason
	}
	return phrase
}

// Proposals returns at most so many phrases, the most frequent first. One without a leaf must have come up at least so
// often, and must not be one everyday word.
func (f *TermFinder) Proposals(least, most int) (proposals []Proposal) {
	for _, p := range f.found {
		if p.Leaf != "" || p.Count >= least && !isCommon(p.Term) {
			proposals = append(proposals, *p)
		}
	}
	slices.SortFunc(proposals, func(a, b Proposal) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Term, b.Term)) })
	return proposals[:min(most, len(proposals))]
}

// WriteProposals writes an extension of the ontology, for a person to prune.
func WriteProposals(w io.Writer, o *ontology.Ontology, proposals []Proposal) error {
	byLeaf := map[string][]Proposal{}
	for _, p := range proposals {
		byLeaf[p.Leaf] = append(byLeaf[p.Leaf], p)
	}
	var out strings.Builder
	out.WriteString("# Proposed terms. Delete the wrong ones, then pass this file to --ontology.\n")
	for _, leaf := range o.Leaves {
		if len(byLeaf[leaf.Name]) == 0 {
			continue
		}
		fmt.Fprintf(&out, "\n[tree.%s.%s.%s]\nterms = [\n", leaf.Category, leaf.Group, leaf.Name)
		for _, p := range byLeaf[leaf.Name] {
			fmt.Fprintf(&out, "  %q, # seen %d, %s\n", p.Term, p.Count, p.Reason)
		}
		out.WriteString("]\n")
	}
	if len(byLeaf[""]) > 0 {
		out.WriteString("\n# Frequent phrases with no clear leaf. Move those that matter into a list above.\n")
	}
	for _, p := range byLeaf[""] {
		fmt.Fprintf(&out, "# %q, # seen %d\n", p.Term, p.Count)
	}
	_, err := io.WriteString(w, out.String())
	return err
}
