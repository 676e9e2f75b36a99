package analyze

import (
	"strings"

	"github.com/wary/wary/internal/text/indicator"
	"github.com/wary/wary/internal/text/token"
)

// Shapes of the tokens that stand in for indicators.
const (
	ShapeLink = token.Spare + iota
	shapeEmail
	shapePhone
	shapeOpaque
	shapeQuotation
)

// longestMarkRun keeps rules, tables and rows of emoji from filling a window.
const longestMarkRun = 3

// Encoder turns text into the tokens that the models read. It masks what would give a source or an era away: a link,
// address or long number becomes one ordinary word of the vocabulary.
type Encoder struct {
	vocabulary *token.Vocabulary
	indicators map[indicator.Kind]token.Token
	// numbers stand in for three, four, five and more digits.
	numbers   [4]int32
	reference int32
	// fieldBreak goes between the parts of a message, and between the turns of a recap.
	fieldBreak token.Token
	// QuotationBreak goes before quoted text. Nothing that a sender types gets its shape.
	QuotationBreak token.Token
}

// NewEncoder returns an encoder for a vocabulary.
func NewEncoder(v *token.Vocabulary) *Encoder {
	link, opaque := token.Token{ID: v.ID("http"), Shape: ShapeLink}, token.Token{ID: v.ID("hash"), Shape: shapeOpaque}
	return &Encoder{
		vocabulary: v,
		indicators: map[indicator.Kind]token.Token{
			indicator.URL: link, indicator.Domain: link, indicator.Hash: opaque, indicator.CVE: opaque,
			indicator.Email:  {ID: v.ID("@"), Shape: shapeEmail},
			indicator.Phone:  {ID: v.ID("555"), Shape: shapePhone},
			indicator.IP:     {ID: v.ID("ip"), Shape: shapeOpaque},
			indicator.Wallet: {ID: v.ID("wallet"), Shape: shapeOpaque},
		},
		numbers:        [...]int32{v.ID("100"), v.ID("1000"), v.ID("5000"), v.ID("000")},
		reference:      v.ID("id"),
		fieldBreak:     token.Token{ID: v.ID("|"), Shape: token.Mark},
		QuotationBreak: token.Token{ID: v.ID(">"), Shape: shapeQuotation},
	}
}

// Encode returns the tokens of a text that needs no restoring.
func (e *Encoder) Encode(text string) []token.Token { return e.append(nil, text, indicator.Scan(text)) }

// Join returns the passages as one, with breaks between them.
func (e *Encoder) Join(passages ...[]token.Token) []token.Token {
	var joined []token.Token
	for _, passage := range passages {
		if len(joined) > 0 && len(passage) > 0 {
			joined = append(joined, e.fieldBreak)
		}
		joined = append(joined, passage...)
	}
	return joined
}

func (e *Encoder) append(tokens []token.Token, text string, indicators []indicator.Indicator) []token.Token {
	at := 0
	for _, found := range indicators {
		tokens = e.appendWords(tokens, text, at, found.Start)
		mask := e.indicators[found.Kind]
		mask.Start, mask.End = int32(found.Start), int32(found.End)
		tokens, at = append(tokens, mask), found.End
	}
	return e.appendWords(tokens, text, at, len(text))
}

func (e *Encoder) appendWords(tokens []token.Token, text string, from, to int) []token.Token {
	run := 0
	for start, end := range token.Split(text[from:to]) {
		start, end = start+from, end+from
		if id, masked := e.maskNumber(text[start:end]); masked {
			tokens, run = append(tokens, token.Token{ID: id, Start: int32(start), End: int32(end), Shape: token.ShapeOf(text[start:end])}), 0
			continue
		}
		before := len(tokens)
		tokens = e.vocabulary.AppendWord(tokens, text, start, end)
		if len(tokens) == before {
			continue
		}
		switch first := tokens[before]; {
		case first.Shape != token.Mark && first.ID != e.vocabulary.Unknown:
			run = 0
		case run >= longestMarkRun || run > 0 && tokens[before-1].ID == first.ID:
			tokens = tokens[:before]
		default:
			run++
		}
	}
	return tokens
}

// maskNumber replaces a number of three digits or more, one hidden behind Xs, or a reference such as AB1234.
func (e *Encoder) maskNumber(word string) (id int32, masked bool) {
	if len(word) < 3 {
		return 0, false
	}
	digits := 0
	for i := range len(word) {
		if word[i]-'0' <= 9 {
			digits++
		}
	}
	switch {
	case digits == 0 && word[0]|0x20 != 'x':
		return 0, false
	case strings.Trim(word, "0123456789xX") == "":
		return e.numbers[min(len(word), 6)-3], true
	}
	return e.reference, digits >= 3 && len(word) >= 6
}
