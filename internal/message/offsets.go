package message

import (
	"sort"
	"unicode/utf8"
)

// Offsets converts between byte and code point positions in one text.
type Offsets struct {
	size int
	// starts holds each code point's byte position, and stays nil for ASCII.
	starts []int32
}

// NewOffsets indexes text. An invalid byte counts as one code point.
func NewOffsets(text string) Offsets {
	offsets := Offsets{size: len(text)}
	if count := utf8.RuneCountInString(text); count != len(text) {
		offsets.starts = make([]int32, 0, count)
		for at := range text {
			offsets.starts = append(offsets.starts, int32(at))
		}
	}
	return offsets
}

// Point returns the number of code points that start before a byte position.
func (o Offsets) Point(byteAt int) int {
	if o.starts == nil {
		return min(byteAt, o.size)
	}
	return sort.Search(len(o.starts), func(i int) bool { return int(o.starts[i]) >= byteAt })
}

// Byte returns the byte position of a code point, or the text's length past its end.
func (o Offsets) Byte(point int) int {
	switch {
	case o.starts == nil:
		return min(point, o.size)
	case point >= len(o.starts):
		return o.size
	}
	return int(o.starts[point])
}

// CountPoints turns the byte offsets of a verdict on m into code points.
func (v *Verdict) CountPoints(m *Message) {
	if len(v.Tags)+len(v.Evidence) == 0 {
		return
	}
	text := NewOffsets(m.Text)
	convert := func(s *Span) {
		offsets := text
		if s.Field != FieldText {
			offsets = NewOffsets(m.Part(*s))
		}
		s.Start, s.End = offsets.Point(s.Start), offsets.Point(s.End)
	}
	for i := range v.Tags {
		convert(&v.Tags[i].Span)
	}
	for i := range v.Evidence {
		convert(&v.Evidence[i].Span)
	}
}
