package exchange

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/labelled"
)

// block is the lines between two empty ones in a CoNLL file.
type block struct {
	line     int
	comments map[string][]string
	rows     []row
}

type row struct {
	line int
	text string
}

func (b *block) comment(key string) string { return strings.Join(b.comments[key], " ") }

func readBlocks(name string, content io.Reader, visit func(*block)) error {
	var b *block
	flush := func() {
		if b != nil && (len(b.rows) > 0 || b.comments["wary"] != nil) {
			visit(b)
		}
		b = nil
	}
	err := labelled.Lines(name, content, func(number int, content []byte) error {
		line := strings.TrimSpace(string(content))
		if !utf8.ValidString(line) {
			return errNotUTF8
		}
		if line == "" || strings.HasPrefix(line, "-DOCSTART-") {
			flush()
			return nil
		}
		if b == nil {
			b = &block{line: number, comments: map[string][]string{}}
		}
		// A token may start with # too.
		key, value, assigns := strings.Cut(line, " = ")
		if _, _, tagged := cutTag(line); line[0] == '#' && (assigns || !tagged && len(b.rows) == 0) {
			key = strings.TrimSpace(key[1:])
			b.comments[key] = append(b.comments[key], value)
		} else {
			b.rows = append(b.rows, row{number, line})
		}
		return nil
	})
	if err == nil {
		flush()
	}
	return err
}

// cutTag reads the last column of a row, in IOB1, IOB2, BIOES or BILOU.
func cutTag(line string) (place byte, label string, ok bool) {
	fields := strings.Fields(line)
	tag := fields[len(fields)-1]
	if len(tag) > 2 && tag[1] == '-' && strings.ContainsAny(tag[:1], "BIESLU") {
		return tag[0], tag[2:], len(fields) > 1
	}
	return 'O', "", tag == "O" && len(fields) > 1
}

// cursor finds tokens one after another in a text, and counts code points.
type cursor struct {
	rest string
	at   int
}

func (c *cursor) next(form string) (start, end int, found bool) {
	trimmed := strings.TrimLeftFunc(c.rest, unicode.IsSpace)
	c.at += utf8.RuneCountInString(c.rest[:len(c.rest)-len(trimmed)])
	start = c.at
	if c.rest, found = strings.CutPrefix(trimmed, form); found {
		c.at += utf8.RuneCountInString(form)
	}
	return start, c.at, found
}

// oneLine is visible with every kind of space made a plain one.
func oneLine(text string) string {
	return visible(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, text))
}

func writeIOB(w io.Writer, items []item) error {
	for _, it := range items {
		var out strings.Builder
		fmt.Fprintf(&out, "# text = %s\n# wary = %s\n", quote(it.text), it.note)
		words, starts := it.words(), make([]int, len(it.spans))
		var rows strings.Builder
		for i, w := range words {
			tag := "O"
			if w.span >= 0 && i > 0 && words[i-1].span == w.span {
				tag = "I-" + it.spans[w.span].Label
			} else if w.span >= 0 {
				tag, starts[w.span] = "B-"+it.spans[w.span].Label, w.start
			}
			fmt.Fprintf(&rows, "%s\t%s\n", visible(w.text), tag)
		}
		for _, r := range it.relations {
			fmt.Fprintf(&out, "# relation = %s %d %d\n", r.Type, starts[r.From], starts[r.To])
		}
		if _, err := fmt.Fprintln(w, out.String()+rows.String()); err != nil {
			return err
		}
	}
	return nil
}

func readIOB(name string, content io.Reader) (items []item, err error) {
	err = readBlocks(name, content, func(b *block) { items = append(items, fromIOB(b)) })
	return items, err
}

func fromIOB(b *block) item {
	it := item{id: b.comment("id"), text: b.comment("text"), note: b.comment("wary"), line: b.line}
	forms := make([]string, len(b.rows))
	for i, r := range b.rows {
		forms[i] = strings.Fields(r.text)[0]
	}
	if it.note != "" {
		it.fail(json.Unmarshal([]byte(it.text), &it.text))
	} else if it.text == "" {
		it.text = strings.Join(forms, " ")
	}
	tokens, keys, open := cursor{rest: oneLine(it.text)}, map[string]int{}, ""
	for i, r := range b.rows {
		start, end, found := tokens.next(visible(forms[i]))
		place, label, ok := cutTag(r.text)
		switch {
		case !ok:
			it.line, it.err = r.line, errors.New("a row needs a token and then a tag such as O, B-password or I-password")
			return it
		case !found:
			it.line, it.err = r.line, fmt.Errorf("%q does not come next in the text", forms[i])
			return it
		case place == 'O':
		case label == open && (place == 'I' || place == 'E' || place == 'L'):
			it.spans[len(it.spans)-1].End = end
		default:
			keys[strconv.Itoa(start)] = len(it.spans)
			it.spans = append(it.spans, labelled.Span{Start: start, End: end, Label: label})
		}
		if open = ""; place == 'B' || place == 'I' {
			open = label
		}
	}
	for _, relation := range b.comments["relation"] {
		parts := append(strings.Fields(relation), "", "", "")
		it.relate(parts[0], keys, parts[1], parts[2])
	}
	return it
}
