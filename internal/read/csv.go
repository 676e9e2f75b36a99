package read

import (
	"cmp"
	"strings"
)

const separators = ",;\t|"

// readCSV has its own splitter, because encoding/csv lets one stray quotation mark swallow every row after it.
func readCSV(in *input) error {
	lines, rows := in.lines(), in.table()
	split := splitter{separator: in.separator(headLines(in.head)), emit: rows.add}
	for lines.next() {
		if lines.number == 1 && isSeparatorHint(lines.text) {
			continue
		}
		if err := split.add(csvLine{lines.text, lines.number, lines.message().Unreadable}); err != nil {
			return err
		}
	}
	if err := split.giveUp(); err != nil {
		return err
	}
	return cmp.Or(rows.finish(), lines.err())
}

func isSeparatorHint(line string) bool { return len(line) == 5 && strings.HasPrefix(line, "sep=") }

// separator returns the character between cells. A file of one column gets one that no line holds.
func (in *input) separator(lines []string) string {
	if len(lines) > 0 && isSeparatorHint(lines[0]) {
		return lines[0][4:]
	}
	lines = lines[:min(len(lines), maxTitleRows)]
	for i, line := range lines {
		if separator := in.headerSeparator(line); separator != "" {
			return separator
		}
		if i == 0 && in.textColumn([]string{line}) == 0 && len(lines) > 1 && in.headerSeparator(lines[1]) == "" {
			return "\n"
		}
	}
	for _, separator := range strings.Split(separators, "") {
		several := 0
		for _, line := range lines {
			several += min(len(splitLine(line, separator))-1, 1)
		}
		if several*3 > len(lines)*2 {
			return separator
		}
	}
	return "\n"
}

// headerSeparator returns the separator with which a line is a header of several columns, or "".
func (in *input) headerSeparator(line string) string {
	for _, separator := range strings.Split(separators, "") {
		if cells := splitLine(line, separator); len(cells) > 1 && in.textColumn(cells) >= 0 {
			return separator
		}
	}
	return ""
}

// isTable recognises a table by a header of short names.
func (in *input) isTable(lines []string) bool {
	if len(lines) == 0 {
		return false
	}
	separator := in.headerSeparator(lines[0])
	if separator == "" {
		return isSeparatorHint(lines[0])
	}
	header := splitLine(lines[0], separator)
	return len(fieldColumns(header, in.textColumn(header))) > 1 || !strings.Contains(lines[0], " ")
}

type csvLine struct {
	text    string
	number  int
	problem string
}

// splitter gathers lines into rows.
type splitter struct {
	separator string
	emit      func(row) error
	// open holds the lines of a row whose quoted cell has not ended.
	open  []csvLine
	size  int
	cells cellScanner
}

func (s *splitter) add(line csvLine) error {
	if len(s.open) == 0 {
		s.cells, s.size = cellScanner{separator: s.separator}, 0
	}
	continued := len(s.open) > 0
	s.cells.scan(line.text)
	if s.size += len(line.text) + 64; continued && (s.cells.strayQuote || s.size > maxRecord) {
		if err := s.giveUp(); err != nil {
			return err
		}
		return s.add(line)
	}
	if s.open = append(s.open, line); s.cells.quoted {
		return nil
	}
	first := s.open[0]
	s.open = s.open[:0]
	return s.emit(row{s.cells.done, first.number, cmp.Or(first.problem, line.problem)})
}

// giveUp reads the lines after an unclosed quotation mark as rows of their own.
func (s *splitter) giveUp() error {
	open := s.open
	s.open = nil
	for i, line := range open {
		if i == 0 && s.separator != "\t" {
			line.problem = cmp.Or(line.problem, "a quotation mark is never closed")
		}
		if err := s.emit(row{splitLine(line.text, s.separator), line.number, line.problem}); err != nil {
			return err
		}
	}
	return nil
}

func splitLine(line, separator string) []string {
	cells := cellScanner{separator: separator}
	if cells.scan(line); cells.quoted {
		return strings.Split(line, separator)
	}
	return cells.done
}

type cellScanner struct {
	separator string
	done      []string
	cell      []byte
	// quoted is true inside a quoted cell. strayQuote is true when one that began on an earlier line ended amiss.
	quoted, strayQuote bool
}

func (c *cellScanner) scan(line string) {
	for {
		start, opensHere := line, !c.quoted
		if opensHere {
			line, c.quoted = strings.CutPrefix(strings.TrimLeft(line, " "), `"`)
			c.cell = c.cell[:0]
		}
		closed := false
		for c.quoted {
			text, rest, found := strings.Cut(line, `"`)
			if c.cell = append(c.cell, text...); !found {
				c.cell = append(c.cell, '\n')
				return
			}
			if line, c.quoted = strings.CutPrefix(rest, `"`); c.quoted {
				c.cell = append(c.cell, '"')
			}
			closed = true
		}
		text, rest, more := strings.Cut(line, c.separator)
		switch {
		case closed && blank(text):
			text = string(c.cell)
		case closed && opensHere:
			text = start[:len(start)-len(line)+len(text)] // as in: "Free" gift
		case closed:
			c.strayQuote = true
		}
		if c.done, line = append(c.done, text), rest; !more {
			return
		}
	}
}
