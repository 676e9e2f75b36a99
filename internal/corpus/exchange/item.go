package exchange

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/token"
)

// item is what an annotation tool sees. Offsets count code points.
type item struct {
	id, text, label string
	spans           []labelled.Span
	relations       []labelled.Relation
	note            string

	line int
	err  error
}

// note is the rest of an item's record. A turn's record holds that turn alone.
type note struct {
	Record json.RawMessage `json:"record"`
	Turn   int             `json:"turn,omitempty"`
	Turns  int             `json:"turns,omitempty"`
}

func itemWriter(write func(io.Writer, []item) error) func(io.Writer, []labelled.Record) error {
	return func(w io.Writer, records []labelled.Record) error {
		var items []item
		for _, r := range records {
			for i, p := range r.Passages() {
				rest := r
				if len(r.Turns) > 0 {
					rest.Turns = []labelled.Turn{r.Turns[i]}
				}
				// An empty list stays, to tell a passage that was annotated from one that was not.
				bare := rest.Passages()[0]
				bare.Text, bare.Spans, bare.Relations = "", bare.Spans[:0], nil
				record, err := labelled.Marshal(rest)
				if err != nil {
					return err
				}
				packed, err := labelled.Marshal(note{record, i, len(r.Turns)})
				if err != nil {
					return err
				}
				items = append(items, item{id: r.PassageID(i), text: p.Text, label: r.Label, spans: p.Spans, relations: p.Relations, note: string(packed)})
			}
		}
		return write(w, items)
	}
}

// record returns the item as a message or as a dialogue of one turn.
func (it *item) record() (r labelled.Record, n note, err error) {
	r.ID, r.Spans = it.id, []labelled.Span{}
	if it.note != "" {
		if err = json.Unmarshal([]byte(it.note), &n); err == nil {
			r, err = labelled.Parse(n.Record)
		}
		if err == nil && (len(r.Turns) != min(n.Turns, 1) || n.Turn < 0 || n.Turn >= max(n.Turns, 1)) {
			err = errors.New("its turns do not add up")
		}
		if err != nil {
			return r, note{}, fmt.Errorf(`the "wary" note is damaged: %w`, err)
		}
	}
	p := r.Passages()[0]
	if p.Text, p.Relations = it.text, it.relations; len(it.spans) > 0 {
		p.Spans = it.spans
	}
	return r, n, it.err
}

func itemReader(read func(string, io.Reader) ([]item, error)) func(string, io.Reader) ([]Entry, error) {
	return func(name string, content io.Reader) ([]Entry, error) {
		items, err := read(name, content)
		var entries []Entry
		dialogues := map[string]*dialogue{}
		for _, it := range items {
			r, n, err := it.record()
			if err != nil || n.Turns == 0 {
				r.Label = cmp.Or(it.label, r.Label)
				entries = append(entries, Entry{it.line, r, err})
				continue
			}
			if dialogues[r.ID] == nil {
				dialogues[r.ID] = &dialogue{entry: len(entries), size: n.Turns, turns: map[int]labelled.Turn{}}
				entries = append(entries, Entry{Line: it.line, Record: r})
			}
			d := dialogues[r.ID]
			if _, repeated := d.turns[n.Turn]; repeated {
				entries[d.entry].Err = fmt.Errorf("turn %d of %q comes again on line %d", n.Turn, r.ID, it.line)
			}
			if d.turns[n.Turn] = r.Turns[0]; it.label != "" && it.label != r.Label {
				d.labels = append(d.labels, it.label)
			}
		}
		for _, d := range dialogues {
			d.finish(&entries[d.entry])
		}
		return entries, err
	}
}

// dialogue gathers turns, which a tool may return in any order.
type dialogue struct {
	entry, size int
	turns       map[int]labelled.Turn
	// labels are those that a person changed. One turn marked as an attack makes the dialogue one.
	labels []string
}

func (d *dialogue) finish(e *Entry) {
	e.Record.Turns = nil
	for i := range d.size {
		turn, present := d.turns[i]
		if !present {
			e.Err = fmt.Errorf("dialogue %q lacks turn %d", e.Record.ID, i)
			return
		}
		e.Record.Turns = append(e.Record.Turns, turn)
	}
	if slices.Contains(d.labels, labelled.Attack) {
		e.Record.Label = labelled.Attack
	} else if len(d.labels) > 0 {
		e.Record.Label = d.labels[0]
	}
}

// relate adds a relation between the spans that have these keys.
func (it *item) relate(kind string, keys map[string]int, from, to string) {
	first, hasFrom := keys[from]
	second, hasTo := keys[to]
	if !hasFrom || !hasTo {
		it.fail(fmt.Errorf("relation %q joins a span that is not there", kind))
	}
	it.relations = append(it.relations, labelled.Relation{Type: kind, From: first, To: second})
}

// fail keeps the first error.
func (it *item) fail(err error) { it.err = cmp.Or(it.err, err) }

func jsonLines(parse func([]byte) item) func(string, io.Reader) ([]item, error) {
	return func(name string, content io.Reader) (items []item, err error) {
		err = filledLines(name, content, func(number int, line []byte) {
			it := parse(line)
			if it.line = number; !utf8.Valid(line) {
				it.fail(errNotUTF8)
			}
			items = append(items, it)
		})
		return items, err
	}
}

var errNotUTF8 = errors.New("the text is not UTF-8")

func eachLine[T any](convert func(item) T) func(io.Writer, []item) error {
	return func(w io.Writer, items []item) error {
		values := make([]T, len(items))
		for i, it := range items {
			values[i] = convert(it)
		}
		return WriteLines(w, values)
	}
}

// word is a token, and the index of the span that it lies in, or -1.
type word struct {
	start, end, span int
	text             string
}

// words returns the item's Treebank tokens, cut again wherever a span starts or ends.
func (it *item) words() (words []word) {
	offsets, span := message.NewOffsets(it.text), 0
	for first, last := range token.Treebank(it.text) {
		for start, end := offsets.Point(first), offsets.Point(last); start < end; {
			for span < len(it.spans) && it.spans[span].End <= start {
				span++
			}
			w := word{start: start, end: end, span: -1}
			if span < len(it.spans) && it.spans[span].Start <= start {
				w.span, w.end = span, min(end, it.spans[span].End)
			} else if span < len(it.spans) {
				w.end = min(end, it.spans[span].Start)
			}
			w.text, start = it.text[offsets.Byte(w.start):offsets.Byte(w.end)], w.end
			words = append(words, w)
		}
	}
	return words
}

// visible replaces, one for one, the characters that XML cannot hold or that steer a terminal.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' && r != '\r' || unicode.Is(unicode.Bidi_Control, r) || r == 0xFFFE || r == 0xFFFF {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

var nonCharacters = strings.NewReplacer("\uFFFE", `\ufffe`, "\uFFFF", `\uffff`)

// quote returns a text as a JSON string.
func quote(text string) string {
	quoted, _ := labelled.Marshal(text) // A string always encodes.
	return nonCharacters.Replace(string(quoted))
}
