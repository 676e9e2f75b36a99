package learn

import (
	"hash/fnv"
	"iter"
	"strings"
	"unicode"

	"github.com/wary/wary/internal/labelled"
)

const (
	shingleWords = 4
	// Public collections copy from each other with small changes, so half of a text's phrases is a repeat.
	repeatShare = 0.5
)

// reserved holds the phrases of the rows that are kept for trials.
type reserved map[uint64]struct{}

func (r reserved) add(record *labelled.Record) {
	for phrase := range phrases(record) {
		r[phrase] = struct{}{}
	}
}

func (r reserved) repeats(record *labelled.Record) bool {
	shared, total := 0, 0
	for phrase := range phrases(record) {
		total++
		if _, found := r[phrase]; found {
			shared++
		}
	}
	return total >= 3 && float64(shared) >= repeatShare*float64(total)
}

// phrases yields a hash of each run of words. Words are cut to their first letters and short ones are dropped, since some
// copies are lemmatised.
func phrases(record *labelled.Record) iter.Seq[uint64] {
	text := record.Text
	for _, turn := range record.Turns {
		text += " " + turn.Text
	}
	var stems []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) >= 4 && !strings.HasPrefix(word, "xx") {
			stems = append(stems, word[:4])
		}
	}
	return func(yield func(uint64) bool) {
		for i := shingleWords; i <= len(stems); i++ {
			hash := fnv.New64a()
			hash.Write([]byte(strings.Join(stems[i-shingleWords:i], "")))
			if !yield(hash.Sum64()) {
				return
			}
		}
	}
}
