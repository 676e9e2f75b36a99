// Package gazetteer knows names: those of ATT&CK, MISP and Wikidata, and short lists of systems, languages and the like.
package gazetteer

//go:generate go run ./gen

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/text/lexicon"
	"github.com/wary/wary/internal/text/token"
)

// A row holds a type, a name, the ATT&CK, MISP and Wikidata ids, ATT&CK's aliases, and the other aliases.
//
//go:embed tables/names.tsv
var nameTable string

// Entry is one thing, with the aliases of all catalogues merged.
type Entry struct {
	Type string
	entity.Identity
	Aliases []string
}

// Ranks of a spelling. ATT&CK is curated, while MISP's aliases often lump related groups together.
const (
	attackName = iota
	attackAlias
	otherName
	otherAlias
)

type candidate struct {
	*Entry
	rank int
}

type catalogue struct {
	entries []*Entry
	byKey   map[string][]candidate
	threats Index
}

var names = sync.OnceValue(func() *catalogue {
	c := &catalogue{byKey: make(map[string][]candidate)}
	threats := make(map[string]bool)
	for line := range strings.Lines(nameTable) {
		f := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		e := &Entry{Type: f[0], Identity: entity.Identity{Name: f[1], Attack: f[2], MISP: f[3], Wikidata: f[4]}}
		spellings := [...]string{attackAlias: f[5], otherName: e.Name, otherAlias: f[6]}
		if e.Attack != "" {
			spellings[attackName], spellings[otherName] = e.Name, ""
		}
		for rank, list := range spellings {
			for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == '|' }) {
				key := entity.Key(name)
				c.byKey[key] = append(c.byKey[key], candidate{e, rank})
				if name != e.Name {
					e.Aliases = append(e.Aliases, name)
				}
				if len(key) > 2 && slices.Contains([]string{entity.Malware, entity.Actor, entity.Software, entity.Campaign, entity.Vulnerability}, e.Type) {
					threats[key] = true
				}
			}
		}
		c.entries = append(c.entries, e)
	}
	for _, list := range c.byKey {
		slices.SortStableFunc(list, func(a, b candidate) int { return a.rank - b.rank })
	}
	c.threats = NewIndex(maps.Keys(threats))
	return c
})

// Entries returns every thing of a type.
func Entries(kind string) []*Entry {
	return slices.DeleteFunc(slices.Clone(names().entries), func(e *Entry) bool { return e.Type != kind })
}

// Known reports whether any catalogue has a name.
func Known(name string) bool { return names().byKey[entity.Key(name)] != nil }

// Name is a catalogued name in a text.
type Name struct {
	Start, End int
	*Entry
	// Ordinary names are also English words or initials, so only their context can tell.
	Ordinary bool
}

// Names returns the names of malware, groups, tools, campaigns and vulnerabilities in a text.
func Names(text string, words []Word) []Name {
	var found []Name
	c := names()
	for m := range c.threats.Find(text, words) {
		spelt := text[m.Start:m.End]
		count, plain, capitals := census(spelt)
		if plain == count && capitals == 0 {
			continue
		}
		ordinary := len(m.Key) < 4 || plain == count && (count == 1 || capitals < count)
		found = append(found, Name{m.Start, m.End, c.byKey[m.Key][0].Entry, ordinary})
	}
	return found
}

// IsPlain reports whether a phrase has nothing but English words and numbers.
func IsPlain(phrase string) bool {
	count, plain, _ := census(phrase)
	return plain == count
}

// census counts a phrase's words, those that are English or numbers, and those that start with a capital.
func census(phrase string) (count, plain, capitals int) {
	for start, end := range token.Split(phrase) {
		word := phrase[start:end]
		shape := token.ShapeOf(word)
		if shape == token.Mark {
			continue
		}
		count++
		if shape == token.Digits || shape != token.Mixed && lexicon.Find(word).IsWord() {
			plain++
		}
		if shape == token.Digits && capitals > 0 || unicode.IsUpper(rune(word[0])) {
			capitals++
		}
	}
	return count, plain, capitals
}
