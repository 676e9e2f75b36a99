// Package lexicon is a model of English: its words, which of them go together, and how unknown words are spelt.
//
// A cost is a negative natural logarithm of a probability. The tables are read where they lie in the binary, so there
// is nothing to load.
package lexicon

import (
	_ "embed"
	"iter"
	"math/bits"
)

// trie holds nodes in breadth-first order: letter, cost of the word, lowest cost below, and first child in three bytes.
//
//go:embed words.bin
var trie string

// Sizes of the tables' records, for the program that writes them.
const (
	NodeSize = 6
	// CostUnit is the step in which costs are stored.
	CostUnit = 0.125
	// NoWord is the stored cost of a prefix that is not a word.
	NoWord = 255
)

// Node is a prefix of one or more words, which are spelt with a to z and the apostrophe.
type Node uint32

// Root is the empty prefix. It is also what Next and Find return when there is no such prefix.
const Root Node = 0

// Letter returns the prefix's last letter.
func (n Node) Letter() byte { return trie[n*NodeSize] }

// IsWord reports whether the prefix is a whole word.
func (n Node) IsWord() bool { return trie[n*NodeSize+1] != NoWord }

// Cost returns the word's cost: about 3 for "the", 9 for "password" and 18 for the rarest.
func (n Node) Cost() float32 { return float32(trie[n*NodeSize+1]) * CostUnit }

// Best returns the lowest cost of a word with this prefix.
func (n Node) Best() float32 { return float32(trie[n*NodeSize+2]) * CostUnit }

func (n Node) firstChild() Node {
	at := trie[n*NodeSize+3:]
	return Node(at[0]) | Node(at[1])<<8 | Node(at[2])<<16
}

// Children yields the prefixes that are one letter longer.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child, end := n.firstChild(), (n + 1).firstChild(); child < end; child++ {
			if !yield(child) {
				return
			}
		}
	}
}

// Next extends the prefix by a letter of either case.
func (n Node) Next(letter byte) Node {
	if 'A' <= letter && letter <= 'Z' {
		letter += 'a' - 'A'
	}
	for child := range n.Children() {
		if child.Letter() == letter {
			return child
		}
	}
	return Root
}

// Letters indexes a prefix's children, for a search that tries many letters after it.
type Letters struct {
	first Node
	// set has a bit for each child's letter, in the children's order.
	set uint32
}

// Letters returns the index of the prefix's children.
func (n Node) Letters() Letters {
	index := Letters{first: n.firstChild()}
	for child := range n.Children() {
		index.set |= letterBits[child.Letter()]
	}
	return index
}

// Next is Node.Next in constant time.
func (l Letters) Next(letter byte) Node {
	bit := letterBits[letter]
	if l.set&bit == 0 {
		return Root
	}
	return l.first + Node(bits.OnesCount32(l.set&(bit-1)))
}

var letterBits = func() (table [256]uint32) {
	table['\''] = 1
	for letter := range 26 {
		table['a'+letter], table['A'+letter] = 2<<letter, 2<<letter
	}
	return table
}()

// Find looks a word up, ignoring case. Root is not a word, so Find(s).IsWord() tests for one.
func Find(word string) Node {
	node := Root
	for i := range len(word) {
		if node = node.Next(word[i]); node == Root {
			break
		}
	}
	return node
}
