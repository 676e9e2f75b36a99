package extract

import (
	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/gazetteer"
	"github.com/wary/wary/internal/text/token"
)

// The tagger sees what the rules found through the spare shapes. A word's own shape gives way to its mark.
const (
	markActor = token.Spare + iota
	markMalware
	markOtherName
	markOrdinaryName
	markTerm
	markPlace
	markForm
	markRare
)

// longestPassage is in subwords. A longer sentence is read in pieces.
const longestPassage = 128

// standIns are the words that the tagger reads in place of a form.
var standIns = map[string]string{
	entity.URL: "url", entity.Domain: "domain", entity.Email: "email", entity.IP: "ip", entity.Phone: "phone", entity.Wallet: "wallet",
	entity.Hash: "hash", entity.CVE: "vulnerability", entity.Path: "path", entity.Filename: "file", entity.Extension: "extension",
	entity.Function: "function", entity.Port: "port", opaque: "id",
}

// Text is a text and what rules alone find in it.
type Text struct {
	text  string
	forms []entity.Entity
	// words leaves out those of the forms.
	words []gazetteer.Word
	names []gazetteer.Name
	terms []entity.Entity
}

// Prepare applies the rules to a text.
func Prepare(text string) *Text {
	t := &Text{text: text, forms: forms(text)}
	split := func(from, to int) {
		for start, end := range token.Split(text[from:to]) {
			t.words = append(t.words, gazetteer.Word{Start: from + start, End: from + end})
		}
	}
	from := 0
	for _, form := range t.forms {
		split(from, form.Start)
		from = form.End
	}
	split(from, len(text))
	t.names, t.terms = gazetteer.Names(text, t.words), gazetteer.Terms(text, t.words)
	return t
}

// Passages returns the subwords of each sentence. Without catalogued, no word is marked as a known name.
func (t *Text) Passages(vocabulary *token.Vocabulary, catalogued bool) [][]token.Token {
	marks := marker{terms: t.terms}
	if catalogued {
		marks.names = t.names
	}
	var passages [][]token.Token
	tokens := make([]token.Token, 0, len(t.words)*3/2)
	cut := func() {
		if n := len(tokens); n > 0 {
			passages, tokens = append(passages, tokens[:n:n]), tokens[n:]
		}
	}
	words, forms := t.words, t.forms
	for _, end := range token.Sentences(t.text) {
		for {
			if len(tokens) >= longestPassage {
				cut()
			}
			if len(forms) > 0 && forms[0].Start < end && (len(words) == 0 || forms[0].Start < words[0].Start) {
				id := vocabulary.ID(standIns[forms[0].Type])
				tokens = append(tokens, token.Token{ID: id, Start: int32(forms[0].Start), End: int32(forms[0].End), Shape: markForm})
				forms = forms[1:]
				continue
			}
			if len(words) == 0 || words[0].Start >= end {
				break
			}
			w, first := words[0], len(tokens)
			if tokens, words = vocabulary.AppendWord(tokens, t.text, w.Start, w.End), words[1:]; len(tokens) > first {
				tokens[first].Shape = marks.shape(t.text[w.Start:w.End], w.Start, tokens[first].Shape)
			}
		}
		cut()
	}
	return passages
}

// marker must be asked about words in their order.
type marker struct {
	names []gazetteer.Name
	terms []entity.Entity
}

func (m *marker) shape(word string, at int, own token.Shape) token.Shape {
	for len(m.names) > 0 && m.names[0].End <= at {
		m.names = m.names[1:]
	}
	for len(m.terms) > 0 && m.terms[0].End <= at {
		m.terms = m.terms[1:]
	}
	named := len(m.names) > 0 && m.names[0].Start <= at
	listed := len(m.terms) > 0 && m.terms[0].Start <= at
	switch {
	case named && !m.names[0].Ordinary && m.names[0].Type == entity.Actor:
		return markActor
	case named && !m.names[0].Ordinary && m.names[0].Type == entity.Malware:
		return markMalware
	case named && !m.names[0].Ordinary:
		return markOtherName
	case listed && (m.terms[0].Type == entity.Place || m.terms[0].Type == entity.Nationality):
		return markPlace
	case listed:
		return markTerm
	case named:
		return markOrdinaryName
	case own == token.Title && !gazetteer.IsPlain(word):
		return markRare
	}
	return own
}
