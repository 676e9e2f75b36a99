package corpus

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wary/wary/internal/corpus/syntax"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/lexicon"
	"github.com/wary/wary/internal/text/tagger"
	"github.com/wary/wary/internal/text/token"
)

const stemLength = 3

// Neighbour is a noun and its cosine with another.
type Neighbour struct {
	Word       string  `json:"word"`
	Similarity float32 `json:"similarity"`
}

// Enricher makes variants of records by swapping critical nouns for their neighbours among a network's embeddings.
type Enricher struct {
	// Found holds the neighbours of each noun met so far.
	Found map[string][]Neighbour

	ontology *ontology.Ontology
	grammar  *syntax.Analyzer
	network  *tagger.Network
	most     int
	least    float32
	words    []string
	vectors  [][]float32
}

// NewEnricher returns an enricher that takes at most so many neighbours, of at least that similarity.
func NewEnricher(o *ontology.Ontology, grammar *syntax.Analyzer, network *tagger.Network, most int, least float32) *Enricher {
	e := &Enricher{Found: map[string][]Neighbour{}, ontology: o, grammar: grammar, network: network, most: most, least: least}
	for id := range int32(network.Vocabulary.Size()) {
		if word := network.Vocabulary.Piece(id); len(word) > 2 && lexicon.Find(word).IsWord() && !token.IsStopWord(word) {
			e.words, e.vectors = append(e.words, word), append(e.vectors, e.vector(id))
		}
	}
	return e
}

func (e *Enricher) vector(id int32) []float32 {
	vector := make([]float32, e.network.EmbeddingWidth())
	e.network.Embed(vector, id)
	kernel.Affine(vector, vector, float32(1/math.Sqrt(float64(kernel.Dot(vector, vector))+1e-12)), 0)
	return vector
}

// neighbours returns the nearest nouns of the same number that do not belong to another leaf. A word that the
// vocabulary spells in pieces has none, since the neighbours of its pieces only look like it.
func (e *Enricher) neighbours(noun, leaf string) []Neighbour {
	nearest, met := e.Found[noun]
	id := e.network.Vocabulary.ID(noun)
	if met || id == e.network.Vocabulary.Unknown {
		return nearest
	}
	var near []Neighbour
	vector := e.vector(id)
	for i, word := range e.words {
		if similarity := kernel.Dot(vector, e.vectors[i]); similarity >= e.least {
			near = append(near, Neighbour{word, similarity})
		}
	}
	slices.SortStableFunc(near, func(a, b Neighbour) int { return cmp.Compare(b.Similarity, a.Similarity) })
	pos := e.grammar.Alone(noun)
	for _, n := range near {
		if len(nearest) == e.most {
			break
		}
		// Forms of the same stem lie nearest, and are no synonyms: printer, printing.
		if stem := min(len(noun), len(n.Word), stemLength); n.Word[:stem] == noun[:stem] || strings.HasSuffix(n.Word, "ing") {
			continue
		}
		terms := e.ontology.Find(n.Word)
		if strings.HasPrefix(pos, "NN") && e.grammar.Alone(n.Word) == pos && (len(terms) == 0 || terms[0].Label == leaf) {
			nearest = append(nearest, n)
		}
	}
	e.Found[noun] = nearest
	return nearest
}

// criticalNouns returns the last words of a passage's terms, where that word alone names the same leaf: the code of
// "verification code", but not the number of "card number". Names, which have a capital in the ontology, are left.
func (e *Enricher) criticalNouns(p *labelled.Passage) (nouns []message.Tag) {
	spans := tagsOf(p)
	for _, term := range layer(formTags(p.Text), e.ontology.Find(p.Text)) {
		span := tagOver(spans, term.Start, term.End)
		if p.Spans != nil && (span < 0 || spans[span].Category != term.Category || spans[span].End != term.End) {
			continue
		}
		term.Start += strings.LastIndex(p.Text[term.Start:term.End], " ") + 1
		if alone := e.ontology.Find(strings.ToLower(p.Text[term.Start:term.End])); len(alone) == 1 && alone[0].Label == term.Label {
			nouns = append(nouns, term)
		}
	}
	return nouns
}

// Variants returns copies of a record in which each critical noun is its first neighbour, its second, and so on. Records
// that are held back or are variants themselves have none.
func (e *Enricher) Variants(r labelled.Record) (variants []labelled.Record) {
	if r.Origin != "" || r.Split == labelled.Dev || r.Split == labelled.Test {
		return nil
	}
	var nouns [][]message.Tag
	for _, p := range r.Passages() {
		nouns = append(nouns, e.criticalNouns(p))
	}
	for rank := range e.most {
		variant, changed := r, false
		variant.ID, variant.Origin, variant.Turns = fmt.Sprint(r.ID, "+", rank+1), r.ID, slices.Clone(r.Turns)
		for i, p := range variant.Passages() {
			var edits []edit
			for _, noun := range nouns[i] {
				word := p.Text[noun.Start:noun.End]
				if nearest := e.neighbours(strings.ToLower(word), noun.Label); rank < len(nearest) {
					edits, changed = append(edits, edit{noun.Start, noun.End, inCaseOf(word, nearest[rank].Word)}), true
				}
			}
			rewrite(p, edits)
		}
		if !changed {
			break
		}
		variants = append(variants, variant)
	}
	return variants
}
