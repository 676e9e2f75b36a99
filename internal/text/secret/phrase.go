package secret

import (
	"math/bits"
	"strings"

	"github.com/cosmos/go-bip39"
)

// shortestPhrase is the fewest words of a BIP 39 recovery phrase.
const shortestPhrase = 12

// phraseFinder follows a run of words from the BIP 39 list, numbered or not. It asks for no checksum, because a
// phrase with one word wrong gives a wallet away all the same.
type phraseFinder struct {
	start, end, words int
	// mark stands between the words. A list keeps to one, and prose does not.
	mark string
	// initials has a bit for each first letter seen, to tell a phrase from one word repeated.
	initials uint32
}

// add takes the next word, and returns the phrase that it ends, if any.
func (p *phraseFinder) add(text string, start, end int) Secret {
	size := end - start
	if size <= 2 && isDigit(text[start]) {
		return Secret{}
	}
	if size < 3 || size > 8 {
		return p.finish()
	}
	var buffer [longestCue]byte
	word := lower(&buffer, text[start:end])
	if _, listed := bip39.ReverseWordMap[string(word)]; !listed {
		return p.finish()
	}
	var ended Secret
	if p.words > 0 {
		mark := strings.Trim(text[p.end:start], " \t\r\n0123456789")
		if p.words > 1 && mark != p.mark && !strings.Contains(text[p.end:start], "\n") {
			ended = p.finish()
		} else {
			p.mark = mark
		}
	}
	if p.words == 0 {
		p.start = start
	}
	p.end, p.words, p.initials = end, p.words+1, p.initials|1<<(word[0]-'a')
	return ended
}

func (p *phraseFinder) finish() Secret {
	run := *p
	*p = phraseFinder{}
	if run.words < shortestPhrase || bits.OnesCount32(run.initials) < 4 {
		return Secret{}
	}
	return Secret{run.start, run.end, Key}
}
