package labelled

// Sentence is the syntactic layer over part of a passage. All offsets count code points of the passage's text.
type Sentence struct {
	Start  int     `json:"start"`
	End    int     `json:"end"`
	Tokens []Token `json:"tokens"`
	// Chunks are phrases, labelled NP, VP or PP.
	Chunks []Span `json:"chunks,omitempty"`
	// Bigrams are the lemmas of neighbouring content words.
	Bigrams  []string `json:"bigrams,omitempty"`
	Counters Counters `json:"counters,omitzero"`
}

// Token is a word or a mark.
type Token struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	POS   string `json:"pos"`
	Lemma string `json:"lemma"`
	// Head counts the sentence's tokens from 1. It is 0 for the root, and where no tree was imported.
	Head       int    `json:"head,omitempty"`
	Dependency string `json:"dependency,omitempty"`
}

// Counters are the signs of an attack that can be counted in a sentence.
type Counters struct {
	Urgency       int      `json:"urgency,omitempty"`
	Links         int      `json:"links,omitempty"`
	Paths         int      `json:"paths,omitempty"`
	VerbNouns     []string `json:"verb_nouns,omitempty"`
	ListedBigrams []string `json:"listed_bigrams,omitempty"`
	// Similarity is the highest cosine with a sentence in the same speaker's earlier turns.
	Similarity float64 `json:"similarity,omitempty"`
}

// HasTree reports whether a dependency tree was imported for the sentence.
func (s Sentence) HasTree() bool { return len(s.Tokens) > 0 && s.Tokens[0].Dependency != "" }
