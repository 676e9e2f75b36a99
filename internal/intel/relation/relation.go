// Package relation finds what a report says about its entities: who is meant, how they are related, and what happened.
package relation

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/text/token"
)

// The types of relation.
const (
	Uses         = "uses"
	Targets      = "targets"
	Exploits     = "exploits"
	Indicates    = "indicates"
	AttributedTo = "attributed-to"
	VariantOf    = "variant-of"
	AliasOf      = "alias-of"
)

// Relation joins two entities, by their indices, on the word of one sentence.
type Relation struct {
	Head     int    `json:"head"`
	Type     string `json:"type"`
	Tail     int    `json:"tail"`
	Sentence string `json:"sentence"`
}

// Findings are the references and relations of one text.
type Findings struct {
	References []Reference `json:"references,omitempty"`
	Relations  []Relation  `json:"relations,omitempty"`
}

// Two mentions are related only within this many mentions and bytes, which also keeps the search linear.
const (
	reachMentions = 20
	reachBytes    = 300
)

// A rule reads the words between two mentions. When reversed, the later mention is the head.
type rule struct {
	kind        string
	first, next []string
	cue         *regexp.Regexp
	reversed    bool
}

var threats = []string{entity.Actor, entity.Malware, entity.Campaign}

func isThreat(kind string) bool { return slices.Contains(threats, kind) }

func isVictim(m mention) bool { return m.kind == entity.Place || m.kind == entity.System }

var rules = sync.OnceValue(func() []rule {
	const (
		use    = `us(e[sd]?|ing)|deploy\w*|deliver\w*|drop(s|ped|ping)?|install(s|ed|ing)?|download(s|ed|ing)?|leverag\w+|employ(s|ed|ing)?|utili[sz]\w+|distribut\w+|spread\w*|abus\w+|load(s|ed)`
		target = `target\w*|attack(ed|ing|s)|against|compromis(ed|es|ing)|breach(ed|es)|infect\w+|hit|victims?|affect\w+|aimed at|focus\w* on|steal\w*|stole|users in`
		alias  = `^ ?[(,]? ?((which|who) )?(is )?(also )?(aka|a\.k\.a\.?|(known|tracked|referred to) as|called|dubbed)[ "“]*$`
	)
	actor, malware := []string{entity.Actor}, []string{entity.Malware}
	tools := []string{entity.Malware, entity.Software, entity.AttackType}
	flaws := []string{entity.CVE, entity.Vulnerability}
	victims := []string{entity.Organization, entity.Place, entity.Nationality, entity.Software, entity.System}
	made := []string{entity.Malware, entity.Campaign}
	cue := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`\b(` + pattern + `)\b`) }
	return []rule{
		{AliasOf, actor, actor, regexp.MustCompile(alias), true},
		{AliasOf, malware, malware, regexp.MustCompile(alias), true},
		{VariantOf, malware, malware, cue(`(variant|version|fork|successor|descendant|evolution|rebrand\w*) (of|to)|based on|derived from`), false},
		{AttributedTo, made, actor, cue(`(attributed|linked|tied) to|(developed|created|written|made|sold|operated|conducted|run) by|work of`), false},
		{AttributedTo, actor, made, cue(`behind|responsible for|developed|created|authored|maker of|conducted`), true},
		{Uses, tools, threats, cue(`(` + use + `) (by|via|through)`), true},
		{Exploits, flaws, threats, cue(`(exploited|used|abused|leveraged) (\w+ ){0,3}by`), true},
		{Targets, victims, threats, cue(`(` + target + `) (by|with)`), true},
		{Exploits, threats, flaws, cue(`exploit\w*|advantage of|` + use + `|` + target), false},
		{Targets, threats, victims, cue(target), false},
		{Uses, threats, tools, cue(use), false},
		{Targets, malware, []string{entity.System}, regexp.MustCompile(``), false},
		{Targets, []string{entity.System}, malware, regexp.MustCompile(`^[^,.]{0,40}$`), true},
	}
})

var (
	// stop ends a clause's reach: a denial, or a turn to who reported it.
	stop = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(not|never|no evidence|unlike|according to|(reported|discovered|found|detected) by|whereas)\b|n['’]t\b|;`)
	})
	infrastructure = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(c2|c&c|command.and.control|beacon|connect|contact|communicat|download|exfiltrat|payload)`)
	})
)

type finder struct {
	Findings
	text     string
	entities []entity.Entity
	// latest is the last entity of each type, and subject the first threat of the last sentence, or -1.
	latest  map[string]int
	subject int
}

// Find resolves a text's references, and returns them with the relations that its sentences state.
func Find(text string, entities []entity.Entity) Findings {
	f := &finder{text: text, entities: entities, latest: make(map[string]int), subject: -1}
	topic := topicOf(entities)
	for start, end := range token.Sentences(text) {
		mentions := f.mentions(start, end)
		// A sentence that names no threat goes on about the report's.
		if f.subject < 0 && topic >= 0 && slices.ContainsFunc(mentions, isVictim) {
			mentions = slices.Insert(mentions, 0, mention{Reference{start, start, topic}, entities[topic].Type})
		}
		for j, later := range mentions {
			if entity.IsIndicator(later.kind) {
				f.indicate(later, topic, start, end)
				continue
			}
			f.relate(mentions[max(0, j-reachMentions):j], later, start, end)
		}
	}
	return f.Findings
}

// relate joins a mention to the sentence's first mention that a rule fits, which is most often its subject. An alias
// belongs to its neighbour.
func (f *finder) relate(before []mention, later mention, start, end int) {
	for _, r := range rules() {
		if !slices.Contains(r.next, later.kind) {
			continue
		}
		for _, earlier := range before {
			head, tail := earlier.Entity, later.Entity
			if !slices.Contains(r.first, earlier.kind) || later.Start-earlier.End > reachBytes || later.Start < earlier.End ||
				entity.Key(f.entities[head].Value) == entity.Key(f.entities[tail].Value) {
				continue
			}
			if between := strings.ToLower(f.text[earlier.End:later.Start]); r.cue.MatchString(between) && !stop().MatchString(between) {
				if r.reversed {
					head, tail = tail, head
				}
				f.Relations = append(f.Relations, Relation{head, r.kind, tail, Quote(f.text, start, end, later.Start)})
				return
			}
		}
	}
}

// indicate ties an indicator to the sentence's threat, or else to the report's.
func (f *finder) indicate(m mention, topic, start, end int) {
	threat := topic
	if f.subject >= 0 {
		threat = f.subject
	}
	if sentence := Quote(f.text, start, end, m.Start); threat >= 0 && Suspect(f.text, f.entities[m.Entity], sentence) {
		f.Relations = append(f.Relations, Relation{m.Entity, Indicates, threat, sentence})
	}
}

// Suspect reports whether a text presents an indicator as hostile, and not as a reference or a contact.
func Suspect(text string, e entity.Entity, sentence string) bool {
	switch {
	case e.Type == entity.Hash || e.Type == entity.Wallet:
		return true
	case e.Type == entity.Phone:
		return false
	case !strings.EqualFold(text[e.Start:e.End], e.Value):
		return true
	}
	listed := strings.Trim(sentence, "-*• ") == e.Value
	return e.Type != entity.URL && e.Type != entity.Email && (listed || infrastructure().MatchString(sentence))
}

// topicOf returns the first mention of the threat that is named most, or -1.
func topicOf(entities []entity.Entity) int {
	counts, firsts, topic, most := make(map[string]int), make(map[string]int), -1, 0
	for i, e := range entities {
		if !isThreat(e.Type) {
			continue
		}
		key := entity.Key(e.Canonical())
		if counts[key]++; counts[key] == 1 {
			firsts[key] = i
		}
		if counts[key] > most {
			topic, most = firsts[key], counts[key]
		}
	}
	return topic
}

// Quote returns a sentence, or the part of a very long one around a place.
func Quote(text string, start, end, around int) string {
	const reach = 300
	return strings.ToValidUTF8(text[max(start, around-reach):min(end, around+reach)], "")
}
