package corpus

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/text/token"
)

// An invented name has one of each.
var (
	nameStarts  = strings.Fields("Al Bel Cor Dar El Fen Gal Har Is Jor Kel Lan Mar Nor Or Per Ros Sel Tam Val Wen Yar Zan Bran")
	nameMiddles = []string{"", "a", "e", "i", "o"}
	nameEnds    = strings.Fields("den na ric la ton mi vin ra ley son dra mon ka ris ford lin")
)

func (c Cleaner) digest(value string) [sha256.Size]byte {
	mac := hmac.New(sha256.New, c.Key)
	mac.Write([]byte(value))
	return [sha256.Size]byte(mac.Sum(nil))
}

func (c Cleaner) dice(value string) *rand.Rand {
	return rand.New(rand.NewChaCha8(c.digest(strings.ToLower(value))))
}

// pseudonym returns a stand-in of the same kind, the same for the same value and key.
func (c Cleaner) pseudonym(value, label string) string {
	switch {
	case slices.Contains(nameLeaves, label):
		return replaceWords(value, c.inventName)
	case label == "email":
		return strings.ToLower(c.inventName(value)) + "@example.com"
	case label == "phone":
		dice := c.dice(value)
		return fmt.Sprintf("%d-555-01%02d", 201+dice.IntN(789), dice.IntN(100))
	case label == linkLabel:
		// The host is evidence. A path or a query may be a key, and so may what stands before an @.
		host := 0
		if scheme, _, found := strings.Cut(value, "//"); found && !strings.ContainsAny(scheme, "/?#") {
			host = len(scheme) + len("//")
		}
		rest := host + strings.IndexAny(value[host:]+"/", "/?#")
		user := host + strings.LastIndex(value[host:rest], "@") + 1
		if !strings.ContainsAny(value, "./-[") {
			return c.scramble(value)
		}
		return value[:host] + replaceWords(value[host:user], c.scramble) + value[user:rest] + replaceWords(value[rest:], c.scramble)
	}
	return replaceWords(value, c.scramble)
}

func replaceWords(text string, replace func(string) string) string {
	p := labelled.Passage{Text: text}
	var edits []edit
	for start, end := range token.Split(text) {
		if token.ShapeOf(text[start:end]) != token.Mark {
			edits = append(edits, edit{start, end, replace(text[start:end])})
		}
	}
	rewrite(&p, edits)
	return p.Text
}

func (c Cleaner) inventName(word string) string {
	dice := c.dice(word)
	pick := func(parts []string) string { return parts[dice.IntN(len(parts))] }
	return inCaseOf(word, pick(nameStarts)+pick(nameMiddles)+pick(nameEnds))
}

// scramble keeps only which characters are digits, capitals and small letters.
func (c Cleaner) scramble(word string) string {
	dice := c.dice(word)
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return '0' + dice.Int32N(10)
		case unicode.IsUpper(r):
			return 'A' + dice.Int32N(26)
		case unicode.IsLetter(r):
			return 'a' + dice.Int32N(26)
		}
		return r
	}, word)
}
