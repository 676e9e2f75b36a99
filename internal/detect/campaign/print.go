// Package campaign groups lures that say the same thing or lead to the same place. A message is compared only with the
// few groups in the buckets that its own words and indicators name. Nothing that is kept holds text.
package campaign

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/dialogue"
	"github.com/wary/wary/internal/detect/link"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
)

const (
	// MaxBuckets is the most buckets that one message touches.
	MaxBuckets = 4
	// GatherFrom is the log-odds from which a message may be a lure.
	GatherFrom = -3.0

	// doubtfulFrom is the log-odds that ordinary chat hardly reaches.
	doubtfulFrom = -1.5

	sketchWords = 32
	// wordKeys is how many of a sketch's hashes name a bucket.
	wordKeys = MaxBuckets - 1
	// shortestWord leaves most function words out of a sketch, and stemLetters most endings.
	shortestWord, stemLetters = 4, 6
)

// Print is what is compared of a message.
type Print struct {
	// Words are the smallest hashes of its words, in order: a bottom-k MinHash sketch.
	Words []uint16       `json:"words,omitempty"`
	Asks  dialogue.Kinds `json:"asks,omitempty"`
	// Hook stands for the link, wallet or number that it leads to.
	Hook social.ID `json:"hook,omitempty"`
}

// Applies reports whether a message could be part of a campaign. Ordinary chat that asks for nothing cannot.
func Applies(m *message.Message, f *analyze.Findings) bool {
	return !m.Own && !f.Reports && (len(f.Asks)+len(f.Indicators)+len(m.Links) > 0 || f.Logit() >= doubtfulFrom)
}

// NewPrint returns a message's print.
func NewPrint(m *message.Message, f *analyze.Findings) Print {
	return Print{sketch(f.Gist), dialogue.KindsOf(f.Asks...), hook(m, f)}
}

// Keys names a print's buckets. Two texts share their smallest hash as often as they share a word.
func (p *Print) Keys() []string {
	keys := make([]string, 0, MaxBuckets)
	for _, word := range p.Words[:min(len(p.Words), wordKeys)] {
		keys = append(keys, strconv.Itoa(int(word)))
	}
	if p.Hook != 0 {
		keys = append(keys[:min(len(keys), wordKeys-1)], "h"+p.Hook.String())
	}
	return keys
}

// KindKey names the bucket of the latest lures with the same ask and pretext, where a rewording that shares few words is
// found. It is empty for a message that is unlikely to be a lure, since many would wait on that one record.
func KindKey(f *analyze.Findings) string {
	if len(f.Asks) == 0 || f.Logit() < doubtfulFrom {
		return ""
	}
	return dialogue.KindsOf(f.Asks...).Names()[0] + " " + f.Pretext
}

// sketch passes over links and words with digits, which senders vary from one reader to the next.
func sketch(text string) []uint16 {
	words := make([]uint16, 0, sketchWords+1)
	add := func(word string) {
		hash, letters := uint32(2166136261), 0
		for _, r := range word {
			if letters++; letters <= stemLetters {
				hash = (hash ^ uint32(unicode.ToLower(r))) * 16777619
			}
			// Scripts that are written without spaces are cut into pairs.
			if r >= firstUnspaced && letters == 2 {
				words, hash, letters = keep(words, hash), 2166136261, 0
			}
		}
		if letters >= shortestWord {
			words = keep(words, hash)
		}
	}
	for field := range strings.FieldsSeq(text) {
		if !strings.ContainsAny(field, "0123456789/@") || field[0] >= 0xE3 {
			for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
				add(word)
			}
		}
	}
	return words
}

const firstUnspaced = 0x3040

func keep(words []uint16, hash uint32) []uint16 {
	word := uint16((hash ^ hash>>15) * 0x9E3779B1 >> 16)
	if at, found := slices.BinarySearch(words, word); !found && at < sketchWords {
		words = slices.Insert(words, at, word)
	}
	return words[:min(len(words), sketchWords)]
}

// overlap estimates the share of two texts' words that both have, and counts those that the sketches show.
func overlap(a, b []uint16) (share float64, both int) {
	either := 0
	full := len(a) == sketchWords || len(b) == sketchWords
	for ; len(a) > 0 && len(b) > 0; either++ {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, both = a[1:], b[1:], both+1
		}
	}
	if !full {
		either += len(a) + len(b)
	}
	return float64(both) / float64(max(either, 1)), both
}

// sharedHosts are the codes of hosts on which unrelated people publish, so that only the path tells them apart.
var sharedHosts = []string{link.CodeShortener, link.CodeFileSharing, link.CodeMessenger, link.CodeTracked, link.CodeKnown}

// hook picks the indicator that the reader is most likely meant to use.
func hook(m *message.Message, f *analyze.Findings) social.ID {
	var best indicator.Indicator
	bestRank, byHost := 0, false
	trust.EachIndicator(m, f.Indicators, func(found indicator.Indicator, span message.Span) {
		rank, doubted, shared := 0, false, false
		for _, e := range f.Evidence {
			if e.Field == span.Field && e.Item == span.Item && e.Start < span.End && span.Start < e.End {
				doubted, shared = doubted || e.Weight > 0, shared || slices.Contains(sharedHosts, e.Code)
			}
		}
		switch {
		case found.Kind == indicator.Wallet:
			rank = 5
		case found.Host != "" && doubted:
			rank = 4
		case found.Kind == indicator.Phone:
			rank = 3
		case found.Kind == indicator.URL && (!shared || trust.Page(found) != found.Host), found.Kind == indicator.Domain && !shared:
			rank = 2
		case found.Kind == indicator.Email && !slices.Contains(m.Recipients, found.Value):
			rank = 1
		}
		if rank > bestRank {
			best, bestRank, byHost = found, rank, doubted && !shared
		}
	})
	switch {
	case bestRank == 0:
		return 0
	case best.Kind != indicator.URL:
		return social.IDOf(best.Value)
	case byHost:
		return social.Hash(best.Host)
	}
	return social.Hash(trust.Page(best))
}
