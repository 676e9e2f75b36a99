package feed

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/wary/wary/internal/text/token"
)

// Paragraphs groups a text's sentences by topic, with Hearst's TextTiling. Each sentence is on a line of its own.
func Paragraphs(text string) []string {
	const block = 3 // sentences compared on each side of a gap, and the fewest in a paragraph
	var sentences []string
	for start, end := range token.Sentences(text) {
		sentences = append(sentences, text[start:end])
	}
	if len(sentences) == 0 {
		return nil
	}
	// Gap i lies after sentence i.
	cohesion := make([]float64, len(sentences)-1)
	for i := range cohesion {
		cohesion[i] = cosine(bag(sentences[max(0, i+1-block):i+1]), bag(sentences[i+1:min(len(sentences), i+1+block)]))
	}
	depths := make([]float64, len(cohesion))
	for i := range depths {
		left, right := i, i
		for left > 0 && cohesion[left-1] > cohesion[left] {
			left--
		}
		for right+1 < len(cohesion) && cohesion[right+1] > cohesion[right] {
			right++
		}
		if left < i && right > i {
			depths[i] = cohesion[left] + cohesion[right] - 2*cohesion[i]
		}
	}
	mean, deviation := stat.MeanStdDev(depths, nil)
	var paragraphs []string
	from := 0
	for i, depth := range depths {
		if depth > mean+deviation/2 && i+1-from >= block && len(sentences)-i > block {
			paragraphs, from = append(paragraphs, strings.Join(sentences[from:i+1], "\n")), i+1
		}
	}
	return append(paragraphs, strings.Join(sentences[from:], "\n"))
}

func bag(sentences []string) map[string]float64 {
	counts := make(map[string]float64)
	for _, sentence := range sentences {
		for start, end := range token.Split(sentence) {
			if word := strings.ToLower(sentence[start:end]); len(word) > 2 && !token.IsStopWord(word) {
				counts[strings.TrimSuffix(word, "s")]++
			}
		}
	}
	return counts
}

func cosine(a, b map[string]float64) float64 {
	dot := func(a, b map[string]float64) (sum float64) {
		for word, count := range a {
			sum += count * b[word]
		}
		return sum
	}
	return dot(a, b) / max(1, math.Sqrt(dot(a, a)*dot(b, b)))
}
