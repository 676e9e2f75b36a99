// Package syntax adds the syntactic layer to English passages: sentences, parts of speech, lemmas, chunks and counters.
package syntax

import (
	"slices"
	"strings"

	"github.com/jdkato/prose/v3/tag"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/token"
)

// Word is a token with its Penn Treebank tag. Offsets count bytes.
type Word struct {
	Start, End       int
	Text, POS, Lemma string
}

// IsContent reports whether the word is neither a mark nor a function word.
func (w Word) IsContent() bool {
	return token.ShapeOf(w.Text) != token.Mark && !token.IsStopWord(w.Text)
}

// Analyzer reads sentences. It is not safe for concurrent use.
type Analyzer struct {
	ontology *ontology.Ontology
	tagger   *tag.Tagger
	// earlier holds the latest sentences of each speaker in each conversation.
	earlier map[[2]string][]bag
}

// New returns an analyzer whose counters use an ontology's terms and watch lists.
func New(o *ontology.Ontology) (*Analyzer, error) {
	// The tagger learnt from newspapers, which do not chat.
	tagger, err := tag.New(tag.WithLexicon(tag.Lexicon{"please": "UH", "pls": "UH", "kindly": "RB", "hi": "UH", "i": "PRP", "u": "PRP"}))
	return &Analyzer{ontology: o, tagger: tagger, earlier: map[[2]string][]bag{}}, err
}

// Words returns the words of one sentence.
func (a *Analyzer) Words(sentence string) []Word {
	var words []Word
	var tokens []tag.Token
	for start, end := range token.Treebank(sentence) {
		text := strings.ReplaceAll(sentence[start:end], "’", "'")
		words, tokens = append(words, Word{Start: start, End: end, Text: text}), append(tokens, tag.Token{Text: text})
	}
	a.tagger.TagTokens(tokens)
	terms := a.ontology.Find(sentence)
	for i, w := range words {
		for len(terms) > 0 && terms[0].End < w.End {
			terms = terms[1:]
		}
		// The last word of a compound term is a noun, though "verification codes" could be a clause.
		endsTerm := len(terms) > 0 && terms[0].End == w.End && terms[0].Start < w.Start
		switch words[i].POS = tokens[i].Tag; {
		case endsTerm && tokens[i].Tag == "VBZ":
			words[i].POS = "NNS"
		case endsTerm && classOf(tokens[i].Tag) == 'v':
			words[i].POS = "NN"
		case a.isCommand(words, i):
			words[i].POS = "VB"
		}
		words[i].Lemma = lemma(words[i].Text, words[i].POS)
	}
	return words
}

// Alone returns the tag that a word takes after "the".
func (a *Analyzer) Alone(word string) string { return a.Words("the " + word + " .")[1].POS }

// Annotate sets the sentences of a record's passages. trees may hold a parsed sentence for a text, which is then used
// in place of the tagger's reading, as is a tree that the passage already has. Records must come in their order.
func (a *Analyzer) Annotate(r *labelled.Record, trees map[string]labelled.Sentence) {
	conversation := "conversation " + r.Conversation
	if r.Conversation == "" || len(r.Turns) > 0 || r.Origin != "" {
		conversation = "record " + r.ID
	}
	for i, p := range r.Passages() {
		speaker := [2]string{conversation, r.Sender}
		if len(r.Turns) > 0 {
			speaker[1] = r.Turns[i].Role + r.Turns[i].Speaker
		}
		bags := a.annotate(p, trees, a.earlier[speaker])
		if len(r.Turns) > 0 || r.Conversation != "" {
			bags = append(a.earlier[speaker], bags...)
			a.earlier[speaker] = bags[max(len(bags)-rememberedSentences, 0):]
		}
	}
}

func (a *Analyzer) annotate(p *labelled.Passage, trees map[string]labelled.Sentence, earlier []bag) (bags []bag) {
	offsets := message.NewOffsets(p.Text)
	if !slices.ContainsFunc(p.Sentences, labelled.Sentence.HasTree) {
		p.Sentences = nil
		for start, end := range token.Sentences(p.Text) {
			p.Sentences = append(p.Sentences, labelled.Sentence{Start: offsets.Point(start), End: offsets.Point(end)})
		}
	}
	for i := range p.Sentences {
		s := &p.Sentences[i]
		start := offsets.Byte(s.Start)
		text := p.Text[start:offsets.Byte(s.End)]
		if tree, parsed := trees[text]; parsed {
			s.Tokens = nil
			for _, t := range tree.Tokens {
				t.Start, t.End = t.Start-tree.Start+s.Start, t.End-tree.Start+s.Start
				s.Tokens = append(s.Tokens, t)
			}
		}
		var words []Word
		for _, t := range s.Tokens {
			from, to := offsets.Byte(t.Start), offsets.Byte(t.End)
			words = append(words, Word{from - start, to - start, p.Text[from:to], t.POS, t.Lemma})
		}
		if len(words) == 0 {
			words = a.Words(text)
			for _, w := range words {
				s.Tokens = append(s.Tokens, labelled.Token{Start: offsets.Point(start + w.Start), End: offsets.Point(start + w.End), POS: w.POS, Lemma: w.Lemma})
			}
		}
		s.Chunks = nil
		for _, chunk := range Chunks(words) {
			s.Chunks = append(s.Chunks, labelled.Span{Start: s.Tokens[chunk.First].Start, End: s.Tokens[chunk.End-1].End, Label: chunk.Kind})
		}
		bags = append(bags, bagOf(words))
		s.Bigrams, s.Counters = bigrams(words), a.count(text, words)
		s.Counters.Similarity = bags[i].closest(earlier)
	}
	return bags
}

func bigrams(words []Word) (pairs []string) {
	for i := 1; i < len(words); i++ {
		if words[i-1].IsContent() && words[i].IsContent() {
			pairs = append(pairs, words[i-1].Lemma+" "+words[i].Lemma)
		}
	}
	return pairs
}
