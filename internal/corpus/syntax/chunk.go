package syntax

import (
	"regexp"
	"slices"
	"strings"
)

// Chunk is a phrase that holds no other: NP, VP or PP, over the words from First up to End.
type Chunk struct {
	Kind       string
	First, End int
}

// chunkGrammar reads one letter a word, from classOf.
var chunkGrammar = regexp.MustCompile(`(p|d*[jc]*[nc]*n|d*j*c+)|((?:mr*|t)?v(?:r*t?v)*|m)|([it])`)

func classOf(pos string) byte {
	switch {
	case pos == "PRP" || pos == "WP" || pos == "EX" || pos == "PRON":
		return 'p'
	case pos == "DT" || pos == "PDT" || pos == "PRP$" || pos == "POS" || pos == "$" || pos == "DET":
		return 'd'
	case strings.HasPrefix(pos, "JJ") || pos == "ADJ":
		return 'j'
	case pos == "CD" || pos == "NUM":
		return 'c'
	case strings.HasPrefix(pos, "N") || pos == "PROPN":
		return 'n'
	case strings.HasPrefix(pos, "V") || pos == "AUX":
		return 'v'
	case strings.HasPrefix(pos, "RB") || pos == "ADV":
		return 'r'
	case pos == "MD":
		return 'm'
	case pos == "TO":
		return 't'
	case pos == "IN" || pos == "ADP":
		return 'i'
	}
	return '.'
}

// IsNoun reports whether the word is a common or a proper noun.
func (w Word) IsNoun() bool { return classOf(w.POS) == 'n' }

// Chunks returns the phrases of a sentence, from its Penn Treebank or Universal tags.
func Chunks(words []Word) (chunks []Chunk) {
	classes := make([]byte, len(words))
	for i, w := range words {
		classes[i] = classOf(w.POS)
	}
	// Each match may look to the end of its input, so an endless sentence is read in parts.
	const part = 256
	for first := 0; first < len(classes); first += part {
		for _, match := range chunkGrammar.FindAllSubmatchIndex(classes[first:min(first+part, len(classes))], -1) {
			for group, kind := range []string{"NP", "VP", "PP"} {
				if match[2+2*group] >= 0 {
					chunks = append(chunks, Chunk{kind, first + match[0], first + match[1]})
				}
			}
		}
	}
	return chunks
}

// isCommand finds the imperatives that the tagger takes for nouns: a listed verb that opens a sentence or follows
// "please", before its object.
func (a *Analyzer) isCommand(words []Word, i int) bool {
	if i+1 == len(words) || i > 0 && !slices.Contains([]string{"please", "pls", "kindly", "just"}, words[i-1].Lemma) {
		return false
	}
	objects := []string{"the", "a", "an", "this", "that", "it", "me", "us", "your", "my", "our"}
	return slices.Contains(a.ontology.Watch.Verbs, strings.ToLower(words[i].Text)) && (i > 0 || slices.Contains(objects, strings.ToLower(words[i+1].Text)))
}
