package decoy

import (
	"maps"
	"slices"
	"strings"
)

// A token is two letters and ten digits. That is no card, account or telephone number, and is quick to look for.
const (
	// tokenLetters are not hexadecimal, and look like no digit.
	tokenLetters = "hjkmnprtuvwxy"
	tokenDigits  = 10
)

func newToken() string {
	token := []byte{tokenLetters[below(len(tokenLetters))], tokenLetters[below(len(tokenLetters))]}
	for range tokenDigits {
		token = append(token, byte('0'+below(10)))
	}
	return string(token)
}

// Sighting is a decoy's first place in a text, in bytes.
type Sighting struct {
	Decoy
	Start, End int
}

// Find returns the stored decoys that a text holds, in order. Case does not matter, nor a space, dot or dash between
// characters.
func Find(store Store, text string) ([]Sighting, error) {
	var places map[string][2]int
	for at := 1; at < len(text); at++ {
		if !isDigit(text[at]) || isDigit(text[at-1]) {
			continue
		}
		token, start, end := tokenAt(text, at)
		if _, seen := places[token]; token == "" || seen {
			continue
		}
		if places == nil {
			places = make(map[string][2]int)
		}
		places[token] = [2]int{start, end}
	}
	if places == nil {
		return nil, nil
	}
	decoys, err := store.Find(slices.Collect(maps.Keys(places)))
	var sightings []Sighting
	for _, d := range decoys {
		sightings = append(sightings, Sighting{d, places[d.Token][0], places[d.Token][1]})
	}
	slices.SortFunc(sightings, func(a, b Sighting) int { return a.Start - b.Start })
	return sightings, err
}

// tokenAt reads the token whose first digit is at a position, if there is one.
func tokenAt(text string, at int) (_ string, start, end int) {
	var token [2 + tokenDigits]byte
	start, end = at, at
	for i := 1; i >= 0; i-- {
		if start--; start > 0 && isGap(text[start]) {
			start--
		}
		if start < 0 || strings.IndexByte(tokenLetters, text[start]|0x20) < 0 {
			return "", 0, 0
		}
		token[i] = text[start] | 0x20
	}
	for i := range tokenDigits {
		if end < len(text) && isGap(text[end]) {
			end++
		}
		if end == len(text) || !isDigit(text[end]) {
			return "", 0, 0
		}
		token[2+i] = text[end]
		end++
	}
	return string(token[:]), start, end
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isGap(c byte) bool { return c == ' ' || c == '-' || c == '.' }
