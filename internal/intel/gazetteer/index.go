package gazetteer

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/wary/wary/internal/intel/entity"
)

// Word is a word or a mark, by its bytes.
type Word struct{ Start, End int }

// Index finds names in text, however they are spaced, hyphenated or capitalised.
type Index struct{ keys []string }

// Match is a stretch of text that spells a key.
type Match struct {
	Start, End int
	Key        string
}

const longestName = 7 // words and marks

// NewIndex indexes values of entity.Key.
func NewIndex(keys iter.Seq[string]) Index { return Index{slices.Sorted(keys)} }

// Find yields the longest match at each place, in order and apart.
func (x Index) Find(text string, words []Word) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		var key []byte
		for i := 0; i < len(words); i++ {
			best, first := Match{}, i
			key = key[:0]
			for j := first; j < min(len(words), first+longestName); j++ {
				if j > first && !joined(text, words[j-1], words[j]) {
					break
				}
				key = entity.AppendKey(key, text[words[j].Start:words[j].End])
				at := sort.Search(len(x.keys), func(k int) bool { return x.keys[k] >= string(key) })
				if len(key) == 0 || at == len(x.keys) || !strings.HasPrefix(x.keys[at], string(key)) {
					break
				}
				if x.keys[at] == string(key) && best.Key != x.keys[at] {
					best, i = Match{words[first].Start, words[j].End, x.keys[at]}, j
				}
			}
			if best.Key != "" && !yield(best) {
				return
			}
		}
	}
}

// joined reports whether one name can run from a word to the next.
func joined(text string, a, b Word) bool {
	for _, w := range [...]Word{a, b} {
		if word := text[w.Start:w.End]; len(word) == 1 && strings.IndexByte("-_.@", word[0]) >= 0 {
			return a.End == b.Start
		}
	}
	var room [32]byte
	return (a.End == b.Start || text[a.End:b.Start] == " ") && len(entity.AppendKey(room[:0], text[b.Start:b.End])) > 0
}
