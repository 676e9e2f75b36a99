package report

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
)

// stretch is a range of bytes.
type stretch struct{ start, end int }

func (s stretch) overlaps(other stretch) bool { return s.start < other.end && other.start < s.end }

// markup writes inert words in a format, highlighted or not.
type markup func(words string, marked bool) string

// excerpt returns about size code points of text, inert, around the spans and with them highlighted. The spans
// count code points and come in order of importance.
func (write markup) excerpt(text string, spans []message.Span, size int) string {
	offsets := message.NewOffsets(text)
	var marks []stretch
	for _, s := range spans {
		marks = append(marks, stretch{offsets.Byte(max(0, s.Start)), offsets.Byte(max(0, s.End))})
	}
	links := slices.DeleteFunc(indicator.Scan(text), func(found indicator.Indicator) bool { return found.Host == "" })
	var pieces []string
	done := 0
	for _, window := range windows(text, offsets, spans, size) {
		if window.start > done {
			pieces = append(pieces, "…")
		}
		pieces = append(pieces, write.window(text, window, marks, links))
		done = window.end
	}
	if strings.TrimSpace(text[done:]) != "" {
		pieces = append(pieces, "…")
	}
	return strings.Join(pieces, " ")
}

// windows chooses the stretches to show, in order.
func windows(text string, offsets message.Offsets, spans []message.Span, size int) []stretch {
	const context = 50
	var chosen []stretch
	if offsets.Point(len(text)) <= size || len(spans) == 0 {
		return []stretch{{0, wordBreak(text, offsets.Byte(size), 1)}}
	}
	for _, s := range spans {
		if size <= context {
			break
		}
		start := max(0, s.Start-context)
		end := max(start, min(s.End+context, start+size))
		chosen = append(chosen, stretch{wordBreak(text, offsets.Byte(start), -1), wordBreak(text, offsets.Byte(end), 1)})
		size -= end - start
	}
	slices.SortFunc(chosen, func(a, b stretch) int { return a.start - b.start })
	joined := chosen[:1]
	for _, next := range chosen[1:] {
		if last := &joined[len(joined)-1]; next.start <= last.end+context/2 {
			last.end = max(last.end, next.end)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// wordBreak moves a position to the next space or end in one direction, if that is near.
func wordBreak(text string, at, step int) int {
	const reach = 15
	for i := range reach {
		if next := at + i*step; next <= 0 || next >= len(text) || text[next] <= ' ' {
			return next
		}
	}
	return at
}

// window renders one stretch, with runs of spaces as one and each link whole and defanged.
func (write markup) window(text string, window stretch, marks []stretch, links []indicator.Indicator) string {
	const linkSize = 90
	var out, run strings.Builder
	marked, spaced := false, false
	endRun := func() {
		// The run is defanged again, since dropping invisible characters can join a new link.
		if words := inert(run.String()); words != "" {
			out.WriteString(write(words, marked))
		}
		run.Reset()
	}
	for at := window.start; at < window.end; {
		for len(links) > 0 && links[0].End <= at {
			links = links[1:]
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		piece, here := string(r), stretch{at, at + size}
		if len(links) > 0 && links[0].Start <= at {
			piece, here.end = indicator.DefangValue(clip(links[0].Value, linkSize)), links[0].End
		}
		at = here.end
		if unicode.IsSpace(r) && len(piece) == size || isPadding(r) {
			spaced = spaced || !isPadding(r)
			continue
		}
		started := out.Len()+run.Len() > 0
		if now := slices.ContainsFunc(marks, here.overlaps); now != marked {
			endRun()
			if marked = now; spaced && started {
				out.WriteByte(' ')
			}
		} else if spaced && started {
			run.WriteByte(' ')
		}
		run.WriteString(piece)
		spaced = false
	}
	endRun()
	return out.String()
}

// isPadding tells the invisible characters that mail is stuffed with. The joiner stays, for emoji and some scripts.
func isPadding(r rune) bool {
	return r == '\u034f' || r != '\u200d' && unicode.Is(unicode.Cf, r) && !isActive(r)
}
