package gazetteer

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/text/token"
)

var (
	//go:embed lists/terms.txt
	termList string
	//go:embed lists/countries.txt
	countryList string
)

type term struct {
	text, kind string
	// anyCase terms also take a plural. Those that need a cue are ordinary words elsewhere.
	anyCase, needsCue bool
}

type termTable struct {
	byFirstWord map[string][]term
	countries   map[string]entity.Identity
	cue         *regexp.Regexp
}

var terms = sync.OnceValue(func() *termTable {
	t := &termTable{
		byFirstWord: make(map[string][]term), countries: make(map[string]entity.Identity),
		cue: regexp.MustCompile(`(?i)(written|coded|developed|implemented|programmed) in|language|compiled|source code|-based|binar(y|ies)|scripts?\b`),
	}
	for line := range strings.Lines(termList) {
		if kind, list, found := strings.Cut(strings.TrimSpace(line), ": "); found && line[0] != '#' {
			for text := range strings.SplitSeq(list, ", ") {
				t.add(kind, text)
			}
		}
	}
	for line := range strings.Lines(countryList) {
		for country := range strings.SplitSeq(strings.TrimSpace(line), "; ") {
			code, rest, _ := strings.Cut(country, " ")
			places, adjective, _ := strings.Cut(rest, "/")
			spellings := strings.Split(places, ", ")
			for _, name := range spellings {
				t.add(entity.Place, name)
			}
			t.add(entity.Nationality, adjective)
			for _, name := range append(spellings, adjective) {
				t.countries[entity.Key(name)] = entity.Identity{Name: spellings[0], Country: code}
			}
		}
	}
	for _, list := range t.byFirstWord {
		slices.SortStableFunc(list, func(a, b term) int { return len(b.text) - len(a.text) })
	}
	return t
})

func (t *termTable) add(kind, text string) {
	text, needsCue := strings.CutSuffix(text, "?")
	spellings := []string{text}
	anyCase := text == strings.ToLower(text)
	if anyCase || kind == entity.MalwareType {
		spellings = append(spellings, text+"s")
	}
	for _, spelling := range spellings {
		for _, end := range token.Split(spelling) {
			first := strings.ToLower(spelling[:end])
			t.byFirstWord[first] = append(t.byFirstWord[first], term{spelling, kind, anyCase, needsCue})
			break
		}
	}
}

// Terms returns the systems, languages, protocols, countries, and kinds of malware and attack in a text.
func Terms(text string, words []Word) []entity.Entity {
	const cueReach = 24
	var found []entity.Entity
	var lower []byte
	table, taken := terms(), 0
	for _, w := range words {
		if w.Start < taken {
			continue
		}
		lower = lower[:0]
		for _, r := range text[w.Start:w.End] {
			lower = utf8.AppendRune(lower, unicode.ToLower(r))
		}
		for _, t := range table.byFirstWord[string(lower)] {
			end := min(len(text), w.Start+len(t.text))
			spelt := text[w.Start:end]
			next, _ := utf8.DecodeRuneInString(text[end:])
			if spelt != t.text && (!t.anyCase || !strings.EqualFold(spelt, t.text)) || unicode.IsLetter(next) || unicode.IsDigit(next) || next == '&' {
				continue
			}
			if !t.needsCue || table.cue.MatchString(text[max(0, w.Start-cueReach):min(len(text), end+cueReach/2)]) {
				found, taken = append(found, entity.Entity{Start: w.Start, End: end, Type: t.kind, Value: spelt}), end
				break
			}
		}
	}
	return found
}
