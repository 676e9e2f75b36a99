package corpus

import (
	"encoding/hex"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/lexicon"
	"github.com/wary/wary/internal/text/secret"
	"github.com/wary/wary/internal/text/spell"
	"github.com/wary/wary/internal/text/token"
)

const nameLabel = "name"

var (
	nameLeaves = []string{nameLabel, "employee_name"}
	// valueLeaves identify or endanger someone. Firms, programs and job titles are what a corpus is about, and stay.
	valueLeaves = []string{
		"birth", "government_id", "phone", "email", "address", "card", "bank_account", "gift_card", "wallet",
		"security_answer", "password", "username", "code", "key", "network", "employee_id",
	}
)

// pseudonymise replaces what identifies people, and returns the names of the fields that it had to drop.
func (c Cleaner) pseudonymise(documents []document) ([]string, error) {
	var passages []*labelled.Passage
	var messages []message.Message
	for i := range documents {
		for _, p := range documents[i].passages() {
			passages, messages = append(passages, p), append(messages, message.Message{Text: p.Text})
		}
	}
	found := make(map[*labelled.Passage][]message.Tag, len(passages))
	if err := c.Scan.each(messages, func(i int, v message.Verdict) { found[passages[i]] = c.values(passages[i], v) }); err != nil {
		return nil, err
	}

	// A name or a secret that was recognised once is replaced throughout its conversation.
	known := map[[2]string]string{}
	for _, d := range documents {
		people := []string{d.Sender, d.SenderName}
		for _, turn := range d.Turns {
			people = append(people, turn.Speaker)
		}
		for _, person := range people {
			c.remember(known, d.scope(), person, nameLabel)
		}
		for _, p := range d.passages() {
			for _, tag := range found[p] {
				c.remember(known, d.scope(), p.Text[tag.Start:tag.End], tag.Label)
			}
		}
	}
	dropped := map[string]bool{}
	for i := range documents {
		d := &documents[i]
		for _, p := range d.passages() {
			var edits []edit
			for _, tag := range layer(found[p], recall(known, d.scope(), p.Text)) {
				if value := p.Text[tag.Start:tag.End]; c.pseudonym(value, tag.Label) != value {
					edits = append(edits, edit{tag.Start, tag.End, c.pseudonym(value, tag.Label)})
				}
			}
			p.Sentences = nil
			d.replace(p, edits)
		}
		c.hideFields(d, dropped)
	}
	return slices.Sorted(maps.Keys(dropped)), nil
}

func (d *document) scope() string {
	if d.Conversation != "" {
		return "conversation " + d.Conversation
	}
	return "record " + d.ID
}

// values finds what must be replaced in a passage. A mention, such as the word "password", is no value.
func (c Cleaner) values(p *labelled.Passage, verdict message.Verdict) []message.Tag {
	harmless := func(tag message.Tag) bool {
		if !slices.Contains(nameLeaves, tag.Label) && !slices.Contains(valueLeaves, tag.Label) {
			return true
		}
		text := p.Text[tag.Start:tag.End]
		if !slices.Contains(nameLeaves, tag.Label) {
			text = spell.Correct(text)
		}
		terms := c.Ontology.Find(text)
		return len(terms) > 0 && terms[len(terms)-1].End == len(text) && isPlainWords(text[:terms[len(terms)-1].Start])
	}
	// Finders may disagree on where a value ends, and all that any of them marks must go.
	all := slices.Concat(formTags(p.Text), slices.DeleteFunc(append(tagsOf(p), modelTags(p.Text, verdict)...), harmless), suspects(p.Text))
	slices.SortStableFunc(all, func(a, b message.Tag) int { return a.Start - b.Start })
	var merged []message.Tag
	for _, tag := range all {
		if last := len(merged) - 1; last >= 0 && tag.Start < merged[last].End {
			merged[last].End = max(merged[last].End, tag.End)
		} else {
			merged = append(merged, tag)
		}
	}
	return merged
}

var street = regexp.MustCompile(`\b\d{1,5}[a-zA-Z]? (?:[A-Z][\w'’]+ ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Close|Court|Way|Place|Crescent|Terrace|Boulevard|Blvd)\b`)

// suspects returns what might be a value even with nothing around it to say so. Replacing too much costs little.
func suspects(text string) (tags []message.Tag) {
	const shortestNumber, shortestPassword = 5, 6
	add := func(start, end int, label string) {
		tags = append(tags, message.Tag{Span: message.Span{Start: start, End: end}, Label: label})
	}
	if start, end, ok := secret.Bare(text); ok {
		add(start, end, secret.Code)
	}
	for start, end := range token.Treebank(text) {
		if start > 0 && text[start-1] == '@' {
			add(start, end, "username")
		}
	}
	if !strings.ContainsAny(text, "0123456789") {
		return tags
	}
	for start, end := range token.Split(text) {
		if shape := token.ShapeOf(text[start:end]); shape == token.Digits && end-start >= shortestNumber || shape == token.Alphanumeric && end-start >= shortestPassword {
			add(start, end, secret.Code)
		}
	}
	for _, at := range street.FindAllStringIndex(text, -1) {
		add(at[0], at[1], "address")
	}
	return tags
}

func isPlainWords(text string) bool {
	return !slices.ContainsFunc(strings.Fields(text), func(word string) bool { return !isCommon(word) })
}

func isCommon(word string) bool {
	const commonCost = 11
	node := lexicon.Find(word)
	return node.IsWord() && node.Cost() < commonCost
}

// remember notes the words of a value. One that is also a common word, such as Will, counts only with its capital.
func (c Cleaner) remember(known map[[2]string]string, scope, value, label string) {
	isName := slices.Contains(nameLeaves, label)
	if label == linkLabel || strings.Contains(value, "@") && isName {
		return
	}
	for start, end := range token.Split(value) {
		switch word := value[start:end]; {
		case len(word) < 2 || token.ShapeOf(word) == token.Mark || len(c.Ontology.Find(word)) > 0:
		case !isName && (len(word) < 4 || lexicon.Find(word).IsWord()):
		case !isCommon(word):
			known[[2]string{scope, strings.ToLower(word)}] = label
		case token.ShapeOf(word) == token.Title:
			known[[2]string{scope, word}] = label
		}
	}
}

func recall(known map[[2]string]string, scope, text string) (tags []message.Tag) {
	for start, end := range token.Split(text) {
		for _, word := range []string{text[start:end], strings.ToLower(text[start:end])} {
			if label, met := known[[2]string{scope, word}]; met {
				tags = append(tags, message.Tag{Span: message.Span{Start: start, End: end}, Label: label})
				break
			}
		}
	}
	return tags
}

// hideFields replaces the fields that can hold a name, as an id made from a file's name does. Unknown fields could hold
// anything, so only times and true or false stay.
func (c Cleaner) hideFields(d *document, dropped map[string]bool) {
	fields, extras := []*string{&d.ID, &d.Origin, &d.Source, &d.Conversation, &d.Sender, &d.SenderName}, []labelled.Extra{d.Extra}
	for i := range d.Turns {
		fields, extras = append(fields, &d.Turns[i].Speaker), append(extras, d.Turns[i].Extra)
	}
	for _, field := range fields {
		if *field != "" {
			digest := c.digest(*field)
			d.originals = append(d.originals, Original{Original: *field, Replacement: hex.EncodeToString(digest[:8])})
			*field = hex.EncodeToString(digest[:8])
		}
	}
	for _, extra := range extras {
		for name, value := range extra {
			if name != "time" && string(value) != "true" && string(value) != "false" {
				dropped[name] = true
				delete(extra, name)
			}
		}
	}
}
