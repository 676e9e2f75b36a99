package corpus

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/wary/wary/internal/corpus/syntax"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/indicator"
	"github.com/wary/wary/internal/text/slang"
	"github.com/wary/wary/internal/text/spell"
	"github.com/wary/wary/internal/text/token"
)

// Steps lists the steps of cleaning, in the order in which they run.
var Steps = []string{"duplicates", "placeholders", "pseudonyms", "emoji", "slang", "spelling", "tokens", "stopwords", "punctuation", "case", "spacing"}

// Original is something that cleaning took out of the record with this ID.
type Original struct {
	ID          string `json:"id"`
	Original    string `json:"original"`
	Replacement string `json:"replacement"`
}

// Cleaner prepares records for study. Spans move with their words.
type Cleaner struct {
	Ontology *ontology.Ontology
	Steps    []string
	// Scan finds names and other values for the pseudonyms step, and Key decides what they become.
	Scan Scanner
	Key  []byte
}

// Cleaned is the result of cleaning.
type Cleaned struct {
	Records   []labelled.Record
	Originals []Original
	// Duplicates and Emptied count the records left out.
	Duplicates, Emptied int
	// Dropped names the unknown fields that the pseudonyms step removed.
	Dropped []string
}

// document is a record with all its texts as passages.
type document struct {
	*labelled.Record
	subject, quoted labelled.Passage
	originals       []Original
}

func (d *document) passages() []*labelled.Passage {
	passages := append(d.Passages(), &d.subject, &d.quoted)
	if len(d.Turns) > 0 {
		passages = append(passages, &d.Passage)
	}
	return slices.DeleteFunc(passages, func(p *labelled.Passage) bool { return p.Text == "" })
}

// replace rewrites a passage and keeps what it took out.
func (d *document) replace(p *labelled.Passage, edits []edit) {
	for _, e := range edits {
		d.originals = append(d.originals, Original{Original: p.Text[e.start:e.end], Replacement: e.text})
	}
	rewrite(p, edits)
}

// Clean runs the chosen steps. It changes the records that it is given.
func (c Cleaner) Clean(records []labelled.Record) (result Cleaned, err error) {
	if slices.Contains(c.Steps, "duplicates") {
		kept := Distinct(records)
		records, result.Duplicates = kept, len(records)-len(kept)
	}
	documents := make([]document, len(records))
	for i := range records {
		r := &records[i]
		documents[i] = document{Record: r, subject: labelled.Passage{Text: r.Subject}, quoted: labelled.Passage{Text: r.Quoted}}
	}
	rewriters := c.rewriters()
	for _, step := range Steps {
		switch {
		case !slices.Contains(c.Steps, step):
		case step == "pseudonyms":
			if result.Dropped, err = c.pseudonymise(documents); err != nil {
				return result, err
			}
		case rewriters[step] != nil:
			for i := range documents {
				for _, p := range documents[i].passages() {
					rewriters[step](&documents[i], p)
				}
			}
		}
	}
	for _, d := range documents {
		if d.Subject, d.Quoted = d.subject.Text, d.quoted.Text; wholeText(d.Record) == "" {
			result.Emptied++
			continue
		}
		result.Records = append(result.Records, *d.Record)
		for _, original := range d.originals {
			original.ID = d.ID
			result.Originals = append(result.Originals, original)
		}
	}
	return result, nil
}

func (c Cleaner) rewriters() map[string]func(*document, *labelled.Passage) {
	by := func(find func(*labelled.Passage) []edit) func(*document, *labelled.Passage) {
		return func(_ *document, p *labelled.Passage) { rewrite(p, find(p)) }
	}
	return map[string]func(*document, *labelled.Passage){
		"placeholders": func(d *document, p *labelled.Passage) { d.replace(p, placeholders(p.Text)) },
		"emoji":        by(emoji),
		"slang":        by(c.respelling(slang.Expand)),
		"spelling":     by(c.respelling(spell.Correct)),
		"tokens":       by(tokenGaps),
		"stopwords":    by(removal(token.IsStopWord)),
		"punctuation":  by(removal(func(word string) bool { return strings.TrimFunc(word, unicode.IsPunct) == "" })),
		"spacing":      by(spacing),
		// Each code point stays one, so no offset moves.
		"case": func(_ *document, p *labelled.Passage) { p.Text = strings.ToLower(p.Text) },
	}
}

var code = regexp.MustCompile("(?is)```.*?(?:```|$)|`[^`\n]+`|<script\\b.*?(?:</script>|$)|<style\\b.*?(?:</style>|$)|(?:</?[a-z][a-z0-9]*(?:\\s[^<>]*)?/?>)+")

func placeholders(text string) (edits []edit) {
	var snippets, links, paths []message.Tag
	mark := func(start, end int, label string) message.Tag {
		return message.Tag{Span: message.Span{Start: start, End: end}, Label: label}
	}
	if strings.ContainsAny(text, "`<") {
		for _, at := range code.FindAllStringIndex(text, -1) {
			snippets = append(snippets, mark(at[0], at[1], "_code_"))
		}
	}
	for _, found := range indicator.Scan(text) {
		if found.Kind == indicator.URL || found.Kind == indicator.Domain {
			links = append(links, mark(found.Start, found.End, "_url_"))
		}
	}
	for _, path := range syntax.Paths(text) {
		paths = append(paths, mark(path.Start, path.End, "_path_"))
	}
	for _, tag := range layer(snippets, paths, links) {
		edits = append(edits, edit{tag.Start, tag.End, tag.Label})
	}
	return edits
}

// emoji removes pictures, which may be all that parts two words, and characters that have no business in a text.
func emoji(p *labelled.Passage) (edits []edit) {
	for rest, state := p.Text, -1; rest != ""; {
		start := len(p.Text) - len(rest)
		var cluster string
		cluster, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
		r, _ := utf8.DecodeRuneInString(cluster)
		switch {
		case r >= 0x2300 && unicode.In(r, unicode.So, unicode.Sk) || r >= 0x1F000 && r <= 0x1FAFF || strings.Contains(cluster, "\uFE0F"):
			edits = append(edits, edit{start, start + len(cluster), " "})
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && !unicode.IsSpace(r):
			edits = append(edits, edit{start, start + len(cluster), ""})
		}
	}
	return edits
}

// respelling applies a corrector word by word. It spares the ontology's terms, and remembers its answers.
func (c Cleaner) respelling(correct func(string) string) func(*labelled.Passage) []edit {
	answers := map[string]string{}
	return func(p *labelled.Passage) (edits []edit) {
		done := 0
		spell.ReplaceWords(p.Text, func(word string) string {
			start := done + strings.Index(p.Text[done:], word)
			done = start + len(word)
			fixed, known := answers[word]
			if !known {
				if fixed = correct(word); len(c.Ontology.Find(word)) > 0 {
					fixed = word
				}
				answers[word] = fixed
			}
			if fixed != word {
				edits = append(edits, edit{start, done, fixed})
			}
			return word
		})
		return edits
	}
}

func tokenGaps(p *labelled.Passage) (edits []edit) {
	last := -1
	for start, end := range token.Treebank(p.Text) {
		if start == last {
			edits = append(edits, edit{start, start, " "})
		}
		last = end
	}
	return edits
}

// removal takes out the tokens that match, but none within a span, so that "date of birth" stays whole.
func removal(matches func(string) bool) func(*labelled.Passage) []edit {
	return func(p *labelled.Passage) (edits []edit) {
		tags := tagsOf(p)
		for start, end := range token.Treebank(p.Text) {
			if matches(p.Text[start:end]) && tagOver(tags, start, end) < 0 {
				edits = append(edits, edit{start, end, " "})
			}
		}
		return edits
	}
}

// spacing leaves one space or one line break between words, and none around them.
func spacing(p *labelled.Passage) (edits []edit) {
	done := 0
	for word := range strings.FieldsSeq(p.Text) {
		start, want := done+strings.Index(p.Text[done:], word), " "
		if gap := p.Text[done:start]; done == 0 {
			want = ""
		} else if strings.Contains(gap, "\n") {
			want = "\n"
		}
		if p.Text[done:start] != want {
			edits = append(edits, edit{done, start, want})
		}
		done = start + len(word)
	}
	if done < len(p.Text) {
		edits = append(edits, edit{done, len(p.Text), ""})
	}
	return edits
}
