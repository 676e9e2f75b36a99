package wikidata

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/relation"
	"github.com/wary/wary/internal/text/token"
)

// profiles give each linkable type the classes of its items, and words that their descriptions use.
var profiles = map[string]struct{ classes, words string }{
	entity.Actor:         {"Q2801262 Q2798820 Q1332289", "hacker hacking cybercrime cybercriminal espionage threat"},
	entity.Malware:       {"Q14001 Q317671 Q278610", "malware ransomware trojan worm virus spyware botnet backdoor"},
	entity.Campaign:      {"Q4071928 Q5227362", "cyberattack cyberattacks espionage breach"},
	entity.Vulnerability: {"Q631425", "vulnerability exploit bug"},
	entity.Software:      {"Q7397 Q870898 Q1668024 Q202833", "software application app tool browser service"},
	entity.System:        {"Q9135", "operating"},
	entity.Language:      {"", "programming scripting"},
	entity.Protocol:      {"Q4825885", "protocol"},
	entity.Organization:  {"Q43229 Q783794 Q1058914 Q47913 Q2659904", "company corporation agency organization bank"},
	entity.Place:         {"Q82794 Q1048835", "country city region state capital"},
}

// Link gives entities their Wikidata items. It sends their names, and nothing else of the text.
func (l *Linker) Link(ctx context.Context, text string, entities []entity.Entity) error {
	chosen := make(map[entity.Part]string)
	for i := range entities {
		e := &entities[i]
		key := entity.Part{Type: e.Type, Value: e.Canonical()}
		if _, linkable := profiles[e.Type]; !linkable {
			continue
		}
		if _, asked := chosen[key]; !asked && e.Wikidata == "" {
			candidates, err := l.candidates(ctx, e.Canonical())
			if err != nil {
				return fmt.Errorf("wikidata: %w", err)
			}
			chosen[key] = best(e, words(relation.Quote(text, 0, len(text), e.Start)), candidates)
		}
		if e.Wikidata == "" {
			e.Wikidata = chosen[key]
		}
		if e.Wikidata != "" {
			e.Link = entity.Identity{Wikidata: e.Wikidata}.Address()
		}
	}
	return nil
}

// best ranks by type, then match, prominence and context. An item of another type is never chosen, however famous.
func best(e *entity.Entity, context []string, candidates []candidate) (id string) {
	profile, highest := profiles[e.Type], 0.0
	for _, c := range candidates {
		description := words(c.Description)
		kind := 2*min(1, shared(c.Types, strings.Fields(profile.classes))) + 2*min(1, shared(description, strings.Fields(profile.words)))
		match := 0.0
		for _, name := range c.Names {
			if key := entity.Key(name); key == entity.Key(e.Canonical()) || key == entity.Key(e.Value) {
				match = 3
			} else if strings.HasPrefix(name, e.Value+" ") {
				match = max(match, 1)
			}
		}
		score := kind + match + 0.3*math.Log1p(float64(c.Sitelinks)) + 0.5*min(4, shared(description, context))
		if kind > 0 && match > 0 && score > highest && isItem(c.ID) {
			id, highest = c.ID, score
		}
	}
	return id
}

func words(text string) []string {
	var list []string
	for start, end := range token.Split(text) {
		if word := strings.ToLower(text[start:end]); len(word) > 2 && !token.IsStopWord(word) {
			list = append(list, word)
		}
	}
	return list
}

func shared(a, b []string) (count float64) {
	for _, word := range a {
		if slices.Contains(b, word) {
			count++
		}
	}
	return count
}

// isItem keeps an answer from putting anything but an id into a link.
func isItem(id string) bool { return len(id) > 1 && strings.TrimRight(id, "0123456789") == "Q" }
