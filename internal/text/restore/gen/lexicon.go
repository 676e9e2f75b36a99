package main

import (
	_ "embed"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/text/lexicon"
)

//go:embed modern.txt
var modern string

var plainWord = regexp.MustCompile(`^[a-z]+('[a-z]+)?$`)

type pair [2]string

func writeLexicon() {
	costs := wordCosts()
	trie, nodes := buildTrie(costs)
	write("../lexicon/words.bin", trie)
	write("../lexicon/pairs.bin", buildPairs(nodes))
	write("../lexicon/spelling.bin", buildSpelling(costs))
}

func stored(cost float64) byte { return byte(min(math.Round(cost/lexicon.CostUnit), lexicon.NoWord-1)) }

// wordCosts gives each word the lowest cost that any source gives it.
func wordCosts() map[string]float64 {
	costs := map[string]float64{}
	lower := func(word string, cost float64) {
		if old, known := costs[word]; plainWord.MatchString(word) && (!known || cost < old) {
			costs[word] = cost
		}
	}
	counts, total := map[string]float64{}, 0.0
	for _, row := range table("unigrams_en") {
		counts[row[0]] = must(strconv.ParseFloat(row[1], 64))
		total += counts[row[0]]
	}
	for word, count := range counts {
		lower(word, math.Log(total/count))
	}
	for line := range strings.Lines(modern) {
		if fields := strings.Fields(line); fields[0] != "#" {
			for _, word := range fields[1:] {
				lower(word, must(strconv.ParseFloat(fields[0], 64)))
			}
		}
	}
	// The corpus holds typos and disguises on purpose, so a new word needs many uses.
	const usesOfKnown, usesOfNew, corpusShare = 3, 12, 0.5
	counts, total = corpusCounts()
	for word, count := range counts {
		if _, known := costs[word]; count >= usesOfNew || known && count >= usesOfKnown {
			lower(word, math.Log(total/count/corpusShare))
		}
	}
	return costs
}

func corpusCounts() (counts map[string]float64, total float64) {
	counts = map[string]float64{}
	glob := func(folder string) []string { return must(filepath.Glob(filepath.Join(*corpus, folder, "*.jsonl"))) }
	for _, path := range slices.Concat(glob("messages"), glob("dialogues")) {
		for _, record := range must(labelled.Load(path)) {
			if record.Split == labelled.Test || record.Lang != "" && record.Lang != "en" {
				continue
			}
			for _, turn := range record.Turns {
				record.Text += " " + turn.Text
			}
			for word := range strings.FieldsSeq(strings.ToLower(record.Text)) {
				counts[strings.Trim(word, `.,:;!?"()`)]++
				total++
			}
		}
	}
	return counts, total
}

func buildTrie(costs map[string]float64) ([]byte, map[string]lexicon.Node) {
	best := map[string]byte{}
	for word, cost := range costs {
		for end := range len(word) + 1 {
			if old, seen := best[word[:end]]; !seen || stored(cost) < old {
				best[word[:end]] = stored(cost)
			}
		}
	}
	prefixes := slices.Sorted(maps.Keys(best))
	slices.SortStableFunc(prefixes, func(a, b string) int { return len(a) - len(b) })
	var trie []byte
	nodes := map[string]lexicon.Node{}
	child := 1
	for at, prefix := range prefixes {
		letter, cost := byte(0), byte(lexicon.NoWord)
		if prefix != "" {
			letter = prefix[len(prefix)-1]
		}
		if wordCost, isWord := costs[prefix]; isWord {
			cost, nodes[prefix] = stored(wordCost), lexicon.Node(at)
		}
		trie = append(trie, letter, cost, best[prefix], byte(child), byte(child>>8), byte(child>>16))
		for child < len(prefixes) && prefixes[child][:len(prefixes[child])-1] == prefix {
			child++
		}
	}
	// One more record says where the last node's children end.
	return append(trie, 0, lexicon.NoWord, lexicon.NoWord, byte(child), byte(child>>8), byte(child>>16)), nodes
}

// buildPairs stores each pair's pointwise mutual information.
func buildPairs(nodes map[string]lexicon.Node) []byte {
	rows := table("bigrams_en")
	counts, words := map[pair]float64{}, map[string]float64{}
	var pairTotal, wordTotal float64
	for _, row := range table("unigrams_en") {
		words[row[0]] = must(strconv.ParseFloat(row[1], 64))
		wordTotal += words[row[0]]
	}
	for _, row := range rows {
		counts[pair(row[:2])] = must(strconv.ParseFloat(row[2], 64))
		pairTotal += counts[pair(row[:2])]
	}
	// The listed pairs are only the commonest, and make up about this share of running text.
	const coverage = 0.6
	slots := make([]byte, lexicon.PairSlots*lexicon.PairSize)
	for _, row := range rows {
		first, second := words[row[0]]/wordTotal, words[row[1]]/wordTotal
		if first == 0 || second == 0 {
			continue
		}
		affinity := math.Log(counts[pair(row[:2])] / pairTotal * coverage / first / second)
		slot, fingerprint := lexicon.PairSlot(nodes[row[0]], nodes[row[1]])
		for slots[slot*lexicon.PairSize] != 0 {
			slot = (slot + 1) % lexicon.PairSlots
		}
		copy(slots[slot*lexicon.PairSize:], []byte{
			byte(fingerprint), byte(fingerprint >> 8), byte(fingerprint >> 16), byte(int8(math.Round(min(affinity, 8) / lexicon.CostUnit))),
		})
	}
	return slots
}

// buildSpelling estimates letter trigrams over the distinct words, smoothed toward bigrams.
func buildSpelling(costs map[string]float64) []byte {
	const n = lexicon.Symbols
	var triples [n][n][n]float64
	var doubles [n][n]float64
	for word := range costs {
		a, b := 0, 0
		for _, letter := range []byte(word + "\x00") {
			c := lexicon.Symbol(letter)
			triples[a][b][c]++
			doubles[b][c]++
			a, b = b, c
		}
	}
	sum := func(counts [n]float64) (total float64) {
		for _, count := range counts {
			total += count
		}
		return total
	}
	// Unlisted words are names, codes and foreign words, so no spelling is ruled out.
	const smoothing, floor = 20, 0.1
	var out []byte
	for a := range n {
		for b := range n {
			for c := range n {
				bigram := (doubles[b][c] + 1) / (sum(doubles[b]) + n)
				trigram := (triples[a][b][c] + smoothing*bigram) / (sum(triples[a][b]) + smoothing)
				out = append(out, stored(-math.Log((1-floor)*trigram+floor/n)))
			}
		}
	}
	return out
}
