package extract

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/gazetteer"
	"github.com/wary/wary/internal/text/token"
)

// votedTypes are those that a name keeps throughout a report. Earlier ones win a tie.
var votedTypes = []string{entity.Actor, entity.Malware, entity.Campaign, entity.Software, entity.Organization}

// Entities returns the entities of a text, linked, in order and apart.
func (t Tagger) Entities(text *Text) []entity.Entity {
	tagged := slices.DeleteFunc(t.Tag(text), func(e entity.Entity) bool { return !text.plausible(e) })
	catalogued := text.catalogued()
	// ATT&CK knows better than the tagger whether a name is a tool's or malware's.
	for i, e := range tagged {
		if first, last := entity.Within(catalogued, e.Start, e.End); first < last && catalogued[first].Value == e.Value && e.Type != entity.Actor {
			tagged[i].Type = catalogued[first].Type
		}
	}
	named := entity.Merge(tagged, catalogued)
	found := entity.Merge(text.forms, text.agree(named), text.terms)
	found = slices.DeleteFunc(found, func(e entity.Entity) bool { return e.Type == opaque })
	identities := make(map[entity.Part]entity.Identity)
	for i := range found {
		e := &found[i]
		key := entity.Part{Type: e.Type, Value: e.Value}
		if _, known := identities[key]; !known {
			identities[key] = gazetteer.Resolve(e.Type, e.Value)
		}
		e.Identity = identities[key]
		e.Link = e.Address()
	}
	return found
}

// plausible rejects a tagged span that cannot be of its type, or that a list explains better.
func (t *Text) plausible(e entity.Entity) bool {
	const longest = 80
	if first, last := entity.Within(t.forms, e.Start, e.End); first < last || len(e.Value) > longest {
		return false
	}
	if first, last := entity.Within(t.terms, e.Start, e.End); first < last && t.terms[first].Start <= e.Start && t.terms[first].End >= e.End {
		return false
	}
	hasLetter := strings.ContainsFunc(e.Value, unicode.IsLetter)
	switch e.Type {
	case entity.Version:
		return strings.ContainsFunc(e.Value, unicode.IsDigit) && (len(e.Value) < 5 || strings.Contains(e.Value, "."))
	case entity.Date:
		return hasLetter || len(e.Value) == len("2020") || strings.ContainsAny(e.Value, "-/.–")
	case entity.Malware, entity.Actor, entity.Campaign:
		return hasLetter && len(e.Value) > 1 && (e.Value != strings.ToLower(e.Value) || !gazetteer.IsPlain(e.Value))
	}
	return hasLetter
}

// catalogued returns the names that need no context: those that ATT&CK knows and English does not.
func (t *Text) catalogued() []entity.Entity {
	var found []entity.Entity
	for _, name := range t.names {
		if !name.Ordinary && name.Attack != "" {
			found = append(found, entity.Entity{Start: name.Start, End: name.End, Type: name.Type, Value: t.text[name.Start:name.End]})
		}
	}
	return found
}

// agree makes a text's names consistent. Each takes the type that most of its mentions have. One that the tagger
// took in enough of its places gets all of them, and one that it passed over in most is dropped.
func (t *Text) agree(named []entity.Entity) []entity.Entity {
	const leastShare = 0.25
	votes, taken, seen := make(map[string][]int), make(map[string]int), make(map[string]int)
	for _, e := range named {
		if kind, key := slices.Index(votedTypes, e.Type), entity.Key(e.Value); kind >= 0 {
			if votes[key] == nil {
				votes[key] = make([]int, len(votedTypes))
			}
			votes[key][kind]++
			taken[key]++
		}
	}
	var more []entity.Entity
	for m := range gazetteer.NewIndex(maps.Keys(votes)).Find(t.text, t.words) {
		if spelt := t.text[m.Start:m.End]; len(m.Key) > 2 && (token.ShapeOf(spelt) != token.Lower || !gazetteer.IsPlain(spelt)) {
			more = append(more, entity.Entity{Start: m.Start, End: m.End, Type: votedTypes[0], Value: spelt})
			seen[m.Key]++
		}
	}
	var agreed []entity.Entity
	for _, e := range entity.Merge(named, more) {
		if key := entity.Key(e.Value); slices.Contains(votedTypes, e.Type) {
			if float64(taken[key]) < leastShare*float64(seen[key]) {
				continue
			}
			e.Type = votedTypes[slices.Index(votes[key], slices.Max(votes[key]))]
		}
		agreed = append(agreed, e)
	}
	return agreed
}
