// Package score measures a restorer against labelled text, with the metrics of the BitAbuse paper (Lee et al., 2025).
package score

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	wordPattern  = regexp.MustCompile(`[\pL\pN_]+(?:'[\pL\pN_]+)*`)
	tokenPattern = regexp.MustCompile(`[\pL\pN_]+|[^\pL\pN_\s]+`)
)

// normalised lower-cases A to Z, and no other letters, as the paper does, and collapses white space.
func normalised(s string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, strings.Join(strings.Fields(s), " "))
}

func share(part, whole int) float64 {
	if whole == 0 {
		return 1
	}
	return float64(part) / float64(whole)
}

// WordAccuracy is the paper's Word Level Accuracy: the share of perturbed words that came back. All three texts are cut
// at the offsets of the clean one's words, so a character too many spoils every later word.
func WordAccuracy(given, clean, restored string) float64 {
	clean = normalised(clean)
	before, after := []rune(normalised(given)), []rune(normalised(restored))
	perturbed, right := 0, 0
	byteAt, end := 0, 0
	for _, match := range wordPattern.FindAllStringIndex(clean, -1) {
		word := clean[match[0]:match[1]]
		start := end + utf8.RuneCountInString(clean[byteAt:match[0]])
		byteAt, end = match[1], start+utf8.RuneCountInString(word)
		cut := func(text []rune) string { return string(text[min(start, len(text)):min(end, len(text))]) }
		if cut(before) != word {
			perturbed++
			if cut(after) == word {
				right++
			}
		}
	}
	return share(right, perturbed)
}

// AlignedAccuracy is the share of perturbed words that came back, when words are matched by their order and not by their
// offsets. Words that the restorer adds lower it.
func AlignedAccuracy(given, clean, restored string) float64 {
	words := func(s string) []string { return wordPattern.FindAllString(strings.ToLower(s), -1) }
	want, before, after := words(clean), words(given), words(restored)
	intact, back := matched(want, before), matched(want, after)
	perturbed, right := 0, 0
	for i := range want {
		if !intact[i] {
			perturbed++
			if back[i] {
				right++
			}
		}
	}
	return share(right, perturbed) * min(1, share(max(len(before), len(want), 1), len(after)))
}

// matched marks the words of a that are in a longest common subsequence with b.
func matched(a, b []string) []bool {
	width := len(b) + 1
	longest := make([]uint16, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if at := i*width + j; a[i] == b[j] {
				longest[at] = longest[at+width+1] + 1
			} else {
				longest[at] = max(longest[at+width], longest[at+1])
			}
		}
	}
	marks := make([]bool, len(a))
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch at := i*width + j; {
		case a[i] == b[j]:
			marks[i], i, j = true, i+1, j+1
		case longest[at+width] > longest[at+1]:
			i++
		default:
			j++
		}
	}
	return marks
}

func tokens(s string) []string { return tokenPattern.FindAllString(normalised(s), -1) }

// Jaccard is the number of distinct words and punctuation marks that two texts share, over the number in either.
func Jaccard(clean, restored string) float64 {
	distinct := func(words ...[]string) int {
		return len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(words...)))))
	}
	a, b := tokens(clean), tokens(restored)
	either := distinct(a, b)
	return share(distinct(a)+distinct(b)-either, either)
}

// BLEU is sentence BLEU over one to four tokens, with the clean text as the reference. An order with no match counts a
// tenth of one, so even a perfect text of under four tokens scores less than 1.
func BLEU(clean, restored string) float64 {
	const orders, noMatch = 4, 0.1
	reference, hypothesis := tokens(clean), tokens(restored)
	var logSum float64
	for n := 1; n <= orders; n++ {
		spare := map[string]int{}
		for i := 0; i+n <= len(reference); i++ {
			spare[strings.Join(reference[i:i+n], " ")]++
		}
		matches := 0.0
		for i := 0; i+n <= len(hypothesis); i++ {
			if gram := strings.Join(hypothesis[i:i+n], " "); spare[gram] > 0 {
				spare[gram]--
				matches++
			}
		}
		if matches == 0 && n == 1 {
			return 0
		}
		logSum += math.Log(max(matches, noMatch) / float64(max(len(hypothesis)-n+1, 1)))
	}
	brevity := min(0, 1-float64(len(reference))/float64(len(hypothesis)))
	return math.Exp(brevity + logSum/orders)
}
