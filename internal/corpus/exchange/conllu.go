package exchange

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jdkato/prose/v3/tag"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
)

// The columns of CoNLL-U.
const (
	idColumn = iota
	formColumn
	lemmaColumn
	universalColumn
	nativeColumn
	_
	headColumn
	dependencyColumn
	columns = 10
)

// readCoNLLU returns a record for each sentence.
func readCoNLLU(name string, content io.Reader) (entries []Entry, err error) {
	err = readBlocks(name, content, func(b *block) { entries = append(entries, fromCoNLLU(b)) })
	return entries, err
}

func fromCoNLLU(b *block) Entry {
	var rows [][]string
	var forms []string
	for _, r := range b.rows {
		fields := strings.Split(r.text, "\t")
		if len(fields) != columns {
			return Entry{Line: r.line, Err: fmt.Errorf("%d columns, where CoNLL-U has %d, parted by tabs", len(fields), columns)}
		}
		if rows = append(rows, fields); !strings.ContainsAny(fields[idColumn], "-.") {
			forms = append(forms, fields[formColumn])
		}
	}
	r := labelled.Record{ID: b.comment("sent_id"), Passage: labelled.Passage{Text: cmp.Or(b.comment("text"), strings.Join(forms, " "))}}
	s, tokens := labelled.Sentence{End: utf8.RuneCountInString(r.Text)}, cursor{rest: r.Text}
	// The words of a contraction, whose ids follow its range, all get its offsets.
	var start, end, contractedTo int
	for i, fields := range rows {
		_, last, isRange := strings.Cut(fields[idColumn], "-")
		if strings.Contains(fields[idColumn], ".") || isRange && b.comment("text") == "" {
			continue
		}
		if len(s.Tokens) >= contractedTo {
			var found bool
			if start, end, found = tokens.next(fields[formColumn]); !found {
				return Entry{Line: b.rows[i].line, Err: fmt.Errorf("%q does not come next in the text", fields[formColumn])}
			}
		}
		if isRange {
			contractedTo, _ = strconv.Atoi(last) // A bad range leaves its words to be found in the text, which fails.
			continue
		}
		field := func(column int) string { return strings.TrimPrefix(fields[column], "_") }
		head, err := strconv.Atoi(cmp.Or(field(headColumn), "0"))
		if err != nil || head < 0 || head > len(forms) {
			return Entry{Line: b.rows[i].line, Err: fmt.Errorf("head %q is no word of the sentence", fields[headColumn])}
		}
		s.Tokens = append(s.Tokens, labelled.Token{
			Start: start, End: end, POS: cmp.Or(field(nativeColumn), field(universalColumn)),
			Lemma: strings.ToLower(cmp.Or(field(lemmaColumn), fields[formColumn])), Head: head, Dependency: field(dependencyColumn),
		})
	}
	r.Sentences = []labelled.Sentence{s}
	return Entry{Line: b.line, Record: r}
}

// writeCoNLLU writes the sentences that annotate found, for a dependency parser to fill in.
func writeCoNLLU(w io.Writer, records []labelled.Record) error {
	for _, r := range records {
		for turn, p := range r.Passages() {
			if len(p.Sentences) == 0 && strings.TrimSpace(p.Text) != "" {
				return fmt.Errorf("%q has no sentences: run wary corpus annotate first", r.ID)
			}
			offsets := message.NewOffsets(p.Text)
			between := func(start, end int) string { return oneLine(p.Text[offsets.Byte(start):offsets.Byte(end)]) }
			for n, s := range p.Sentences {
				var out strings.Builder
				fmt.Fprintf(&out, "# sent_id = %s/%d\n# text = %s\n", oneLine(r.PassageID(turn)), n+1, between(s.Start, s.End))
				for i, t := range s.Tokens {
					head, misc := "_", "_"
					if t.Dependency != "" {
						head = strconv.Itoa(t.Head)
					}
					if i+1 < len(s.Tokens) && s.Tokens[i+1].Start == t.End {
						misc = "SpaceAfter=No"
					}
					fmt.Fprintf(&out, "%d\t%s\t%s\t%s\t%s\t_\t%s\t%s\t_\t%s\n", i+1, between(t.Start, t.End), oneLine(t.Lemma),
						tag.ToUniversal(t.POS), oneLine(t.POS), head, oneLine(cmp.Or(t.Dependency, "_")), misc)
				}
				if _, err := fmt.Fprintln(w, out.String()); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
