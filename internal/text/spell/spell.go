// Package spell corrects English misspellings by edit distance and word frequency.
package spell

import (
	"strings"
	"unicode"

	"github.com/wary/wary/internal/text/lexicon"
)

const (
	longestWord = 24
	// editCost makes one more edit worth a word that is 400 times commoner.
	editCost = 6
)

// Nearest returns the likeliest word within the given number of insertions, deletions, substitutions and swaps of
// neighbours, in lower case, or "" if there is none.
func Nearest(word string, edits int) string {
	typed := []rune(strings.ToLower(word))
	if len(typed) > longestWord {
		return ""
	}
	s := search{typed: typed, edits: edits, cost: 1e9}
	for i := range len(typed) + 1 {
		s.rows[0][i] = i
	}
	s.descend(lexicon.Root, 0)
	return s.best
}

// search walks the lexicon with one row of the edit-distance table for each letter of the prefix.
type search struct {
	typed  []rune
	edits  int
	prefix [2 * longestWord]byte
	rows   [2*longestWord + 1][longestWord + 1]int
	best   string
	cost   float32
}

func (s *search) descend(node lexicon.Node, depth int) {
	if depth == len(s.prefix) {
		return
	}
	above, row := &s.rows[depth], &s.rows[depth+1]
	for child := range node.Children() {
		letter := rune(child.Letter())
		s.prefix[depth], row[0] = child.Letter(), depth+1
		fewest := row[0]
		for i, typed := range s.typed {
			row[i+1] = min(above[i], above[i+1], row[i]) + 1
			if typed == letter {
				row[i+1] = above[i]
			} else if i > 0 && depth > 0 && s.typed[i-1] == letter && typed == rune(s.prefix[depth-1]) {
				row[i+1] = min(row[i+1], s.rows[depth-1][i-1]+1)
			}
			fewest = min(fewest, row[i+1])
		}
		distance := row[len(s.typed)]
		if cost := child.Cost() + editCost*float32(distance); child.IsWord() && distance <= s.edits && cost < s.cost {
			s.best, s.cost = string(s.prefix[:depth+1]), cost
		}
		if fewest <= s.edits && child.Best()+editCost*float32(fewest) < s.cost {
			s.descend(child, depth+1)
		}
	}
}

// Correct fixes the plain misspellings of an English text: lower-case words of five letters or more that are one edit
// from a common word. Names, codes, links and spacing are kept.
func Correct(text string) string {
	const shortest, commonCost = 5, 13
	return ReplaceWords(text, func(word string) string {
		if len(word) < shortest || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" || lexicon.Find(word).IsWord() {
			return word
		}
		if fixed := Nearest(word, 1); fixed != "" && fixed[0] == word[0] && lexicon.Find(fixed).Cost() <= commonCost {
			return fixed
		}
		return word
	})
}

// ReplaceWords passes each stretch between spaces, less the punctuation around it, through replace. A link or a handle
// thus arrives whole, and matches no word.
func ReplaceWords(text string, replace func(word string) string) string {
	var out strings.Builder
	for text != "" {
		start := len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"(“*`, r) }))
		end := len(text)
		if space := strings.IndexFunc(text[start:], unicode.IsSpace); space >= 0 {
			end = start + space
		}
		word := strings.TrimRight(text[start:end], `.,;:!?")”*…`)
		out.WriteString(text[:start])
		if word != "" {
			out.WriteString(replace(word))
		}
		out.WriteString(text[start+len(word) : end])
		text = text[end:]
	}
	return out.String()
}
