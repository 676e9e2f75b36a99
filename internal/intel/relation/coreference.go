package relation

import (
	"slices"
	"strings"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/text/token"
)

// Reference is a pronoun or a description, and the index of the entity that it stands for.
type Reference struct {
	Start  int `json:"start"`
	End    int `json:"end"`
	Entity int `json:"entity"`
}

// descriptions gives the type that "the group" and its like refer to.
var descriptions = map[string]string{
	"group": entity.Actor, "gang": entity.Actor, "actor": entity.Actor, "actors": entity.Actor, "attackers": entity.Actor,
	"adversary": entity.Actor, "operators": entity.Actor, "hackers": entity.Actor,
	"malware": entity.Malware, "trojan": entity.Malware, "ransomware": entity.Malware, "backdoor": entity.Malware, "implant": entity.Malware,
	"spyware": entity.Malware, "rat": entity.Malware, "botnet": entity.Malware, "worm": entity.Malware, "stealer": entity.Malware,
	"campaign": entity.Campaign, "operation": entity.Campaign, "vulnerability": entity.CVE, "flaw": entity.CVE, "bug": entity.CVE,
}

// mention is an entity's own span, or a reference to it.
type mention struct {
	Reference
	kind string
}

// mentions returns those of one sentence in order, and remembers whom it spoke of.
func (f *finder) mentions(start, end int) []mention {
	var found []mention
	var previous [2]string
	var starts [2]int
	subject := -1
	next, last := entity.Within(f.entities, start, end)
	for from, to := range token.Split(f.text[start:end]) {
		from, to = from+start, to+start
		if len(found) > 0 && from < found[len(found)-1].End {
			continue
		}
		word := strings.ToLower(f.text[from:to])
		reference, known := Reference{from, to, f.subject}, false
		if kind, describes := descriptions[word]; describes && !f.nameAt(to+1, kind) {
			for back, article := range previous {
				if (article == "the" || article == "this") && (back == 0 || previous[0] == "threat") {
					reference.Start = starts[back]
					reference.Entity, known = f.latest[kind]
				}
			}
		} else if (word == "it" || word == "they") && f.subject >= 0 && len(found) == 0 {
			rest := strings.ToLower(f.text[to:min(end, to+len(" appears"))])
			isEmpty := slices.ContainsFunc([]string{" is ", " seems", " appears"}, func(s string) bool { return strings.HasPrefix(rest, s) })
			known = word == "it" && !isEmpty || word == "they" && f.entities[f.subject].Type == entity.Actor
		}
		if known {
			f.References = append(f.References, reference)
		} else if next < last && f.entities[next].Start < to {
			reference, known = Reference{f.entities[next].Start, f.entities[next].End, next}, true
		}
		for next < last && f.entities[next].Start < to {
			next++
		}
		if known {
			kind := f.entities[reference.Entity].Type
			found, f.latest[kind] = append(found, mention{reference, kind}), reference.Entity
			if subject < 0 && isThreat(kind) {
				subject = reference.Entity
			}
		}
		previous, starts = [2]string{word, previous[0]}, [2]int{from, starts[0]}
	}
	if f.subject = subject; subject >= 0 {
		f.latest[f.entities[subject].Type] = subject
	}
	return found
}

// nameAt reports whether a name of a type starts at a place, as in "the group APT28".
func (f *finder) nameAt(at int, kind string) bool {
	first, last := entity.Within(f.entities, at, at+1)
	return first < last && f.entities[first].Type == kind
}
