package lexicon

import _ "embed"

// pairs is an open-addressed hash table. A slot holds a fingerprint in three bytes and the pair's affinity in one.
//
//go:embed pairs.bin
var pairs string

// spelling holds the cost of each symbol after each two symbols.
//
//go:embed spelling.bin
var spelling string

// Sizes of the context tables, for the program that writes them.
const (
	PairSlots = 320_000
	PairSize  = 4
	Symbols   = 28
)

// PairSlot returns where the search for a pair of words starts, and the fingerprint to look for, which is never zero.
func PairSlot(first, second Node) (slot int, fingerprint uint32) {
	hash := (uint64(first)<<32 | uint64(second)) * 0x9E3779B97F4A7C15
	hash = (hash ^ hash>>29) * 0xBF58476D1CE4E5B9
	return int(hash >> 32 % PairSlots), uint32(hash>>8)&0xFFFFFF | 1
}

// Affinity returns how much likelier two words are side by side than by chance, as a logarithm.
func Affinity(first, second Node) float32 {
	if first == Root || second == Root {
		return 0
	}
	for slot, want := PairSlot(first, second); ; slot = (slot + 1) % PairSlots {
		at := pairs[slot*PairSize:]
		switch uint32(at[0]) | uint32(at[1])<<8 | uint32(at[2])<<16 {
		case want:
			return float32(int8(at[3])) * CostUnit
		case 0:
			// Two common words would have been seen together if they went together.
			const commonPair = 17
			return min(0, first.Cost()+second.Cost()-commonPair) / 2
		}
	}
}

// Symbol numbers a letter of either case from 1. The edge of a word is 0, and all other bytes share the last number.
func Symbol(c byte) int {
	switch lower := c | 0x20; {
	case c == 0:
		return 0
	case 'a' <= lower && lower <= 'z':
		return int(lower-'a') + 1
	}
	return Symbols - 1
}

// SpellingCost returns the cost of the letter c after a and b in a word that is not listed. Zero is the word's edge.
func SpellingCost(a, b, c byte) float32 {
	return float32(spelling[(Symbol(a)*Symbols+Symbol(b))*Symbols+Symbol(c)]) * CostUnit
}
