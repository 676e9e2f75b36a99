package corpus

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/wary/wary/internal/labelled"
)

// Two texts are near-duplicates when they share this much of their runs of four characters. MinHash finds the pairs to
// compare, and with these bands misses about one in 500 at the threshold.
const (
	nearDuplicate   = 0.8
	bands, bandRows = 12, 4
	// bucketSize bounds the comparisons for a text, so that time stays linear.
	bucketSize = 8
)

// shingles returns the sorted hashes of a text's runs of four characters, ignoring case, marks and which digit is which.
func shingles(text string) []uint64 {
	plain := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return '0'
		}
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			return unicode.ToLower(r)
		}
		return ' '
	}, text)
	if plain = strings.Join(strings.Fields(plain), " "); plain == "" {
		plain = text
	}
	var window uint64
	hashes := make([]uint64, 0, len(plain)+1)
	for _, r := range plain + " " {
		window = window<<16 ^ uint64(r)
		hashes = append(hashes, rand.NewPCG(window, window).Uint64())
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func jaccard(a, b []uint64) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}

// lookAlikes finds the near-duplicates among the texts added to it.
type lookAlikes struct {
	buckets map[uint64][]*fingerprint
}

type fingerprint struct {
	row      int
	shingles []uint64
	keys     [bands]uint64
}

func fingerprintOf(row int, text string) *fingerprint {
	f := &fingerprint{row: row, shingles: shingles(text)}
	multipliers := rand.NewPCG(1, 1)
	for band := range bands {
		for range bandRows {
			odd, least := multipliers.Uint64()|1, ^uint64(0)
			for _, hash := range f.shingles {
				least = min(least, hash*odd)
			}
			f.keys[band] = f.keys[band]*odd + least
		}
	}
	return f
}

// find returns the rows of the added texts that are nearly f's.
func (l *lookAlikes) find(f *fingerprint) (rows []int) {
	var compared []*fingerprint
	for _, key := range f.keys {
		for _, other := range l.buckets[key] {
			if slices.Contains(compared, other) {
				continue
			}
			if compared = append(compared, other); jaccard(f.shingles, other.shingles) >= nearDuplicate {
				rows = append(rows, other.row)
			}
		}
	}
	return rows
}

func (l *lookAlikes) add(f *fingerprint) {
	if l.buckets == nil {
		l.buckets = map[uint64][]*fingerprint{}
	}
	for _, key := range f.keys {
		if len(l.buckets[key]) < bucketSize {
			l.buckets[key] = append(l.buckets[key], f)
		}
	}
}

// Distinct returns the records that do not nearly repeat an earlier one with the same label. Variants of a record stay,
// since they were made on purpose.
func Distinct(records []labelled.Record) (kept []labelled.Record) {
	var seen lookAlikes
	for i, r := range records {
		f := fingerprintOf(i, wholeText(&r))
		if r.Origin != "" || !slices.ContainsFunc(seen.find(f), func(row int) bool { return records[row].Label == r.Label }) {
			seen.add(f)
			kept = append(kept, r)
		}
	}
	return kept
}

// groups returns the rows that must stay together: those that share a scenario, a conversation or an origin, and
// near-duplicates.
func groups(records []labelled.Record) [][]int {
	// Every chat has an "ok, thanks", which must not chain all chats into one group.
	const stockPhrase = 40
	leaders := make([]int, len(records))
	leaderOf := func(row int) int {
		for ; leaders[row] != row; row = leaders[row] {
			leaders[row] = leaders[leaders[row]]
		}
		return row
	}
	firsts := map[[2]string]int{}
	var seen lookAlikes
	for i, r := range records {
		leaders[i] = i
		var related []int
		for _, key := range [][2]string{{"scenario", r.Scenario}, {"conversation", r.Conversation}, {"id", r.ID}, {"id", r.Origin}} {
			if first, met := firsts[key]; met {
				related = append(related, first)
			} else if key[1] != "" {
				firsts[key] = i
			}
		}
		if text := wholeText(&r); len(text) > stockPhrase || r.Scenario+r.Conversation == "" {
			f := fingerprintOf(i, text)
			related = append(related, seen.find(f)...)
			seen.add(f)
		}
		for _, row := range related {
			leaders[leaderOf(i)] = leaderOf(row)
		}
	}
	members := make([][]int, len(records))
	for i := range records {
		members[leaderOf(i)] = append(members[leaderOf(i)], i)
	}
	return slices.DeleteFunc(members, func(rows []int) bool { return rows == nil })
}
