package restore

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind names a way of disguising text.
type Kind string

// The kinds of disguise.
const (
	Invisible Kind = "invisible" // characters that draw nothing
	Bidi      Kind = "bidi"      // an override of the writing direction
	Styled    Kind = "styled"    // mathematical, circled, full-width and similar alphabets
	Marks     Kind = "marks"     // stacked or misplaced combining marks
	Spaced    Kind = "spaced"    // s p a c e d and d.o.t.t.e.d words
	Lookalike Kind = "lookalike" // letters of another script, and false accents
	Leet      Kind = "leet"      // ASCII look-alikes: p@ssw0rd, rn for m, I for l
)

// Change is a stretch of the original that was rewritten, in bytes, end exclusive. It covers whole words.
type Change struct {
	Start, End int
	Kind       Kind
}

// Result is a text's plain reading.
type Result struct {
	Text string
	// Obfuscated reports a disguise that honest writing does not explain. Text can differ from the original without
	// it: a soft hyphen is removed, but proves nothing.
	Obfuscated bool
	// Changes are in order and do not overlap.
	Changes []Change

	// origins holds the source of each byte of Text, and is nil when nothing changed.
	origins []origin
}

type origin struct{ start, end int32 }

// Original maps a byte range of the restored text to the range of the original that it was read from. The range is
// first clamped to the text.
func (r Result) Original(start, end int) (int, int) {
	start = min(max(start, 0), len(r.Text))
	end = min(max(end, start), len(r.Text))
	switch {
	case len(r.origins) == 0:
		return start, end
	case start < end:
		return int(r.origins[start].start), int(r.origins[end-1].end)
	case start < len(r.origins):
		return int(r.origins[start].start), int(r.origins[start].start)
	}
	last := int(r.origins[start-1].end)
	return last, last
}

// certainty says what an edit proves, and so when it is made.
type certainty uint8

const (
	proof    certainty = iota // always made; the text is obfuscated
	harmless                  // always made; proves nothing
	doubtful                  // made only in a text that is obfuscated anyway
)

// edit replaces a byte range. A stage returns its edits in order, without overlaps.
type edit struct {
	start, end int
	text       string
	kind       Kind
	certainty  certainty
}

// apply makes the edits and reports whether there were any to make.
func (r *Result) apply(edits []edit) bool {
	r.Obfuscated = r.Obfuscated || slices.ContainsFunc(edits, func(e edit) bool { return e.certainty == proof })
	if !r.Obfuscated {
		edits = slices.DeleteFunc(edits, func(e edit) bool { return e.certainty == doubtful })
	}
	if len(edits) == 0 {
		return false
	}
	if r.origins == nil {
		r.origins = make([]origin, len(r.Text))
		for at := range r.origins {
			r.origins[at] = origin{int32(at), int32(at + 1)}
		}
	}
	var text strings.Builder
	text.Grow(len(r.Text))
	origins := make([]origin, 0, len(r.Text))
	done := 0
	for _, e := range edits {
		start, end := r.Original(e.start, e.end)
		text.WriteString(r.Text[done:e.start])
		text.WriteString(e.text)
		origins = append(origins, r.origins[done:e.start]...)
		for range len(e.text) {
			origins = append(origins, origin{int32(start), int32(end)})
		}
		r.Changes = append(r.Changes, Change{start, end, e.kind})
		done = e.end
	}
	text.WriteString(r.Text[done:])
	r.Text, r.origins = text.String(), append(origins, r.origins[done:]...)
	return true
}

// wholeWords widens changes to the words that they lie in, so that a reader can see them, and merges those that meet.
func wholeWords(original string, changes []Change) []Change {
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Start, b.Start) })
	merged := changes[:0]
	done := 0
	for _, c := range changes {
		if c.End <= done {
			continue
		}
		meets := len(merged) > 0 && c.Start <= done
		if !meets {
			c.Start = done + len(strings.TrimRightFunc(original[done:c.Start], inWord))
		}
		done = len(original) - len(strings.TrimLeftFunc(original[c.End:], inWord))
		if meets {
			merged[len(merged)-1].End = done
		} else {
			merged = append(merged, Change{c.Start, done, c.Kind})
		}
	}
	return merged
}

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return isLetter(byte(r)) || isDigit(byte(r))
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.Cf)
}
