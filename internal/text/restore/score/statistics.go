package score

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Statistics describe how a set of rows is perturbed, as the paper's plots do.
type Statistics struct {
	Words          int `json:"words"`
	PerturbedWords int `json:"perturbed_words"`
	// Histogram counts rows by their length in characters (Of) and their share of perturbed characters (With).
	Histogram []Count `json:"histogram"`
	// Characters counts each letter (Of) by its stand-in (With).
	Characters []Count `json:"characters"`
	// Spellings counts each word (Of) by its disguised spelling (With).
	Spellings []Count `json:"spellings"`
	// Associations are the edges of the graph between stand-ins (Of) and the words that they were put in (With).
	Associations []Count `json:"associations"`
}

// Count says how often two things came together.
type Count struct {
	Of    string `json:"of"`
	With  string `json:"with"`
	Count int    `json:"count"`
}

type counts map[[2]string]int

func (c counts) commonest(most int) []Count {
	pairs := slices.SortedFunc(maps.Keys(c), func(a, b [2]string) int {
		return cmp.Or(c[b]-c[a], slices.Compare(a[:], b[:]))
	})
	list := []Count{}
	for _, pair := range pairs[:min(most, len(pairs))] {
		list = append(list, Count{pair[0], pair[1], c[pair]})
	}
	return list
}

// Describe returns the rows' statistics, with at most the given number of entries in each ranking. Words are counted
// where a text and its reading have as many, and characters where a word and its reading do.
func Describe(rows []Row, most int) Statistics {
	var s Statistics
	histogram, characters, spellings, associations := counts{}, counts{}, counts{}, counts{}
	for _, row := range rows {
		const step = 50
		shortest := utf8.RuneCountInString(row.Text) / step * step
		histogram[[2]string{fmt.Sprintf("%d-%d", shortest, shortest+step-1), row.Band()}]++
		given, clean := strings.Fields(row.Text), strings.Fields(*row.Clean)
		if len(given) != len(clean) {
			continue
		}
		for i := range clean {
			if s.Words++; given[i] == clean[i] {
				continue
			}
			s.PerturbedWords++
			word := strings.ToLower(strings.TrimFunc(clean[i], unicode.IsPunct))
			spellings[[2]string{word, strings.TrimFunc(given[i], unicode.IsPunct)}]++
			if written, meant := []rune(given[i]), []rune(clean[i]); len(written) == len(meant) {
				for j, r := range written {
					if r != meant[j] {
						characters[[2]string{string(meant[j]), string(r)}]++
						associations[[2]string{string(r), word}]++
					}
				}
			}
		}
	}
	s.Histogram, s.Characters = histogram.commonest(len(histogram)), characters.commonest(most)
	s.Spellings, s.Associations = spellings.commonest(most), associations.commonest(most)
	return s
}
