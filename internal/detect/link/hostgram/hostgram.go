// Package hostgram is a logistic model of a domain's spelling, over hashed character n-grams.
package hostgram

import (
	"iter"
	"math"
)

const (
	// Size is the number of weights. The first is the bias.
	Size = 1 << 15
	// Unit is the log-odds that one step of a stored weight stands for.
	Unit = 1.0 / 16
)

// Features yields the place and the value of each feature of a domain: the bias, then its 2- to 5-grams.
func Features(domain string) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		const longest = 5
		padded := "^" + domain + "$"
		value := 1 / math.Sqrt(float64(len(padded)*(longest-1)))
		if !yield(0, 1) {
			return
		}
		for start := range len(padded) {
			hash := uint32(2166136261) // FNV-1a, grown a byte at a time.
			for end := start; end < min(len(padded), start+longest); end++ {
				hash = (hash ^ uint32(padded[end])) * 16777619
				if end > start && !yield(1+int(hash%(Size-1)), value) {
					return
				}
			}
		}
	}
}

// LogOdds says how much more a domain is spelt like a phishing site's than an honest one's. weights holds Size signed bytes.
func LogOdds(weights, domain string) float64 {
	sum := 0.0
	for place, value := range Features(domain) {
		sum += float64(int8(weights[place])) * value
	}
	return sum * Unit
}
