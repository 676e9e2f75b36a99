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
var votedTypes = [...]string{entity.Actor, entity.Malware, entity.Campaign, entity.Software, entity.Organization}

// shortText is the most words in which a name need not recur to be believed.
const shortText = 300

// Entities returns the entities of a text, linked, in order and apart.
func (t Tagger) Entities(text *Text) []entity.Entity {
	tagged := slices.DeleteFunc(t.Tag(text), func(e entity.Entity) bool { return !text.plausible(e) })
	named := text.agree(trim(text.withCatalogued(tagged)), text.introduced())
	found := entity.Merge(text.forms, named, text.terms)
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

// withCatalogued adds the names that need no context: those that ATT&CK knows and English does not.
// They replace a tagged span that holds only part of one.
func (t *Text) withCatalogued(tagged []entity.Entity) []entity.Entity {
	var catalogued, kept []entity.Entity
	for _, name := range t.names {
		if !name.Ordinary && name.Attack != "" {
			catalogued = append(catalogued, entity.Entity{Start: name.Start, End: name.End, Type: name.Type, Value: t.text[name.Start:name.End]})
		}
	}
	for _, e := range tagged {
		if first, last := entity.Within(catalogued, e.Start, e.End); first < last {
			name := catalogued[first]
			if name.Start < e.Start || name.End > e.End {
				continue
			}
			// ATT&CK files commodity trojans under tools, so only the tagger can tell those from utilities.
			if name.Value == e.Value && e.Type != entity.Actor && (e.Type != entity.Malware || name.Type != entity.Software) {
				e.Type = name.Type
			}
		}
		kept = append(kept, e)
	}
	return entity.Merge(kept, catalogued)
}

// trim cuts a threat's span down to its first word when that stands as a name elsewhere, or when the rest only says what it is.
func trim(named []entity.Entity) []entity.Entity {
	alone := make(map[string]bool)
	for _, e := range named {
		alone[e.Value] = true
	}
	for i, e := range named {
		head, rest, cut := strings.Cut(e.Value, " ")
		if !cut || e.Type != entity.Malware {
			continue
		}
		isKind := kindNouns[strings.ToLower(rest)] == entity.Malware
		if isKind && (alone[head] || !gazetteer.IsPlain(head)) || alone[head] && !gazetteer.Known(e.Value) && !strings.ContainsFunc(rest, unicode.IsDigit) {
			named[i].End, named[i].Value = e.Start+len(head), head
		}
	}
	return named
}

// agree makes a text's names consistent. Each takes the type that most of its mentions have. One that the text introduces,
// or that the tagger took in enough of its places, gets all of them. One that the tagger passed over in most is dropped,
// and so is a threat that nothing but one tag speaks for.
func (t *Text) agree(named, introduced []entity.Entity) []entity.Entity {
	const leastShare, introductionVotes = 0.25, 3
	type tally struct {
		votes       [len(votedTypes)]int
		taken, seen int
		introduced  bool
	}
	tallies := make(map[string]*tally)
	for i, e := range slices.Concat(named, introduced) {
		kind, key := slices.Index(votedTypes[:], e.Type), entity.Key(e.Value)
		if kind < 0 {
			continue
		}
		if tallies[key] == nil {
			tallies[key] = new(tally)
		}
		if n := tallies[key]; i < len(named) {
			n.votes[kind]++
			n.taken++
		} else {
			n.votes[kind] += introductionVotes
			n.introduced = true
		}
	}
	var more []entity.Entity
	for m := range gazetteer.NewIndex(maps.Keys(tallies)).Find(t.text, t.words) {
		if spelt := t.text[m.Start:m.End]; len(m.Key) > 2 && (token.ShapeOf(spelt) != token.Lower || !gazetteer.IsPlain(spelt)) {
			more = append(more, entity.Entity{Start: m.Start, End: m.End, Type: votedTypes[0], Value: spelt})
			tallies[m.Key].seen++
		}
	}
	var agreed []entity.Entity
	for _, e := range entity.Merge(named, more) {
		if slices.Contains(votedTypes[:], e.Type) {
			n := tallies[entity.Key(e.Value)]
			e.Type = votedTypes[slices.Index(n.votes[:], slices.Max(n.votes[:]))]
			isThreat := e.Type == entity.Malware || e.Type == entity.Actor
			isLone := isThreat && n.taken < 2 && len(t.words) > shortText && !gazetteer.Known(e.Value)
			if !n.introduced && (isLone || float64(n.taken) < leastShare*float64(n.seen)) || t.inSlug(e) {
				continue
			}
		}
		agreed = append(agreed, e)
	}
	return agreed
}

// inSlug reports whether a span without a capital initial lies in a relative link or in encoded data: a long unbroken run with slashes.
func (t *Text) inSlug(e entity.Entity) bool {
	const reach, shortest = 80, 40
	before, after := t.text[max(0, e.Start-reach):e.Start], t.text[e.End:min(len(t.text), e.End+reach)]
	isBody := func(r rune) bool { return r <= unicode.MaxASCII && r > ' ' && !strings.ContainsRune(`[]()",|`, r) }
	run := before[len(strings.TrimRightFunc(before, isBody)):] + after[:len(after)-len(strings.TrimLeftFunc(after, isBody))]
	return unicode.IsLower(rune(e.Value[0])) && len(run)+len(e.Value) >= shortest && strings.Contains(run, "/") && strings.ContainsAny(run, "-+=")
}
