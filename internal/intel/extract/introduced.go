package extract

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/gazetteer"
	"github.com/wary/wary/internal/text/token"
)

// kindNouns say what the name beside them is.
var kindNouns = map[string]string{
	"malware": entity.Malware, "ransomware": entity.Malware, "trojan": entity.Malware, "backdoor": entity.Malware, "rat": entity.Malware,
	"stealer": entity.Malware, "infostealer": entity.Malware, "botnet": entity.Malware, "rootkit": entity.Malware, "worm": entity.Malware,
	"wiper": entity.Malware, "spyware": entity.Malware, "keylogger": entity.Malware, "implant": entity.Malware,
	"loader": entity.Malware, "downloader": entity.Malware,
	"group": entity.Actor, "gang": entity.Actor, "actor": entity.Actor, "apt": entity.Actor,
}

var (
	// Vendors number the clusters that they track. TA0001 and its like are ATT&CK's tactics.
	clusterName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((APT|FIN)-?\d\d?|APT-[A-Z]-\d\d|(UNC|TA)[1-9]\d{2,3}|(DEV|UAC|Storm)-\d{4}|TAG-\d{2,3})\b`)
	})
	familyEndings = []string{"RAT", "Rat", "Bot", "Stealer", "Wiper"}
)

// introduced returns the mentions whose spelling or wording shows a threat, whatever the tagger makes of them.
func (t *Text) introduced() []entity.Entity {
	var found []entity.Entity
	for i, w := range t.words {
		name := t.word(i)
		if !unicode.IsUpper(rune(name[0])) || len(name) < 3 {
			continue
		}
		if first, last := entity.Within(t.terms, w.Start, w.End); first < last && name != "APT" {
			continue
		}
		kind := ""
		if cluster := clusterName().FindString(t.text[w.Start:min(len(t.text), w.Start+len("Storm-12345"))]); cluster != "" {
			name, kind = cluster, entity.Actor
		} else if kindNouns[strings.ToLower(name)] == "" {
			kind = t.introducedAs(i)
		}
		if kind != "" {
			found = append(found, entity.Entity{Start: w.Start, End: w.Start + len(name), Type: kind, Value: name})
		}
	}
	return found
}

// introducedAs returns the type that a capitalised word is given, as in "FooBot", "the Foo backdoor" or "a group dubbed Foo".
func (t *Text) introducedAs(i int) string {
	name, next := t.word(i), t.word(i+1)
	isFamily := func(ending string) bool { return len(name) > len(ending)+2 && strings.HasSuffix(name, ending) }
	coined := !gazetteer.IsPlain(name) && len(name) > 3 && (token.ShapeOf(name) != token.Upper || len(name) > len("HTTPS"))
	if coined && slices.ContainsFunc(familyEndings, isFamily) {
		return entity.Malware
	}
	if kind := kindNouns[strings.ToLower(next)]; kind != "" {
		// "Group" ends the names of companies, and a name of several words is the tagger's to bound.
		isWhole := i == 0 || token.ShapeOf(t.word(i-1)) != token.Title && t.word(i-1) != "-" || t.word(i-1) == "The"
		if coined && isWhole && next != "Group" && t.text[t.words[i].End:t.words[i+1].Start] == " " {
			return kind
		}
		return ""
	}
	if shape := token.ShapeOf(next); next != "" && (shape == token.Title || shape == token.Upper || next == "-" || next == "_") {
		return ""
	}
	at := i - 1
	for at > i-3 && at >= 0 && strings.Trim(t.word(at), `"“‘'*`) == "" {
		at--
	}
	verb := t.word(at)
	if verb == "as" {
		at--
		verb = t.word(at) + " as"
	}
	if !slices.Contains([]string{"dubbed", "named", "called", "call", "known as", "tracked as", "track as", "tracks as"}, verb) {
		return ""
	}
	const reach = 5
	for j := at - 1; j >= at-reach && t.word(j) != "."; j-- {
		if kind := kindNouns[strings.ToLower(t.word(j))]; kind != "" {
			return kind
		}
	}
	return ""
}

// word returns the ith word, or "" past either end.
func (t *Text) word(i int) string {
	if i < 0 || i >= len(t.words) {
		return ""
	}
	return t.text[t.words[i].Start:t.words[i].End]
}
