package token

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// longestWord is BERT's limit in code points. A longer word is unknown.
const longestWord = 100

// Token is a subword and the bytes of text that it came from.
type Token struct {
	ID         int32
	Start, End int32
	Shape      Shape
}

// Vocabulary is a WordPiece vocabulary.
type Vocabulary struct {
	// Unknown stands for a word that cannot be spelt. Begin and End frame an encoder's input.
	Unknown, Begin, End int32

	pieces       []string
	first, inner table
	longest      int
	cased        bool
}

// ParseVocabulary reads a vocab.txt, which has one piece a line.
func ParseVocabulary(list string, cased bool) (*Vocabulary, error) {
	pieces := strings.Split(strings.TrimRight(strings.ReplaceAll(list, "\r\n", "\n"), "\n"), "\n")
	if len(pieces) > mostPieces {
		return nil, fmt.Errorf("a vocabulary has at most %d pieces", mostPieces)
	}
	v := &Vocabulary{pieces: pieces, first: newTable(len(pieces)), inner: newTable(strings.Count(list, "\n##") + 1), cased: cased}
	for id, piece := range pieces {
		if rest, isInner := strings.CutPrefix(piece, "##"); isInner {
			v.inner.add(rest, int32(id))
		} else {
			v.first.add(piece, int32(id))
		}
		v.longest = max(v.longest, len(piece))
	}
	for piece, id := range map[string]*int32{"[UNK]": &v.Unknown, "[CLS]": &v.Begin, "[SEP]": &v.End} {
		var found bool
		if *id, found = v.first.find([]byte(piece)); !found {
			return nil, fmt.Errorf("not a WordPiece vocabulary: it lacks %s", piece)
		}
	}
	return v, nil
}

// String returns the vocabulary as ParseVocabulary reads it.
func (v *Vocabulary) String() string { return strings.Join(v.pieces, "\n") }

// Size returns the number of pieces.
func (v *Vocabulary) Size() int { return len(v.pieces) }

// Piece returns the text of an id.
func (v *Vocabulary) Piece(id int32) string { return v.pieces[id] }

// ID returns the id of a piece that starts a word, or Unknown.
func (v *Vocabulary) ID(piece string) int32 {
	if id, found := v.first.find([]byte(piece)); found {
		return id
	}
	return v.Unknown
}

// Append adds the subwords of text to tokens.
func (v *Vocabulary) Append(tokens []Token, text string) []Token {
	for start, end := range Split(text) {
		tokens = v.AppendWord(tokens, text, start, end)
	}
	return tokens
}

// AppendWord adds the subwords of one word that Split found in text.
func (v *Vocabulary) AppendWord(tokens []Token, text string, start, end int) []Token {
	var letters [64]byte
	var places [64]int32
	word, origins := v.normalize(letters[:0], places[:0], text[start:end])
	before, shape := len(tokens), ShapeOf(text[start:end])
	unknown := Token{v.Unknown, int32(start), int32(end), shape}
	if len(word) > longestWord && utf8.RuneCount(word) > longestWord {
		return append(tokens, unknown)
	}
	for at, pieces := 0, v.first; at < len(word); pieces, shape = v.inner, Inner {
		size, id, found := min(len(word)-at, v.longest)+1, int32(0), false
		for !found && size > 1 {
			size--
			id, found = pieces.find(word[at : at+size])
		}
		if !found {
			return append(tokens[:before], unknown)
		}
		next := Token{id, int32(start) + origins[at], int32(end), shape}
		if at += size; at < len(word) {
			next.End = int32(start) + origins[at]
		}
		tokens = append(tokens, next)
	}
	return tokens
}

// normalize lower-cases a word and strips its accents, and notes where each byte of the result came from.
func (v *Vocabulary) normalize(word []byte, origins []int32, text string) ([]byte, []int32) {
	for at, r := range text {
		switch {
		case classify(r) == ignored:
		case v.cased:
			word = utf8.AppendRune(word, r)
		case r < utf8.RuneSelf:
			word = append(word, byte(unicode.ToLower(r)))
		default:
			for _, part := range norm.NFD.String(string(r)) {
				if !unicode.Is(unicode.Mn, part) {
					word = utf8.AppendRune(word, unicode.ToLower(part))
				}
			}
		}
		for len(origins) < len(word) {
			origins = append(origins, int32(at))
		}
	}
	return word, origins
}
