package read

import (
	"cmp"
	"strings"
)

func isMbox(lines []string) bool {
	return len(lines) > 1 && strings.HasPrefix(lines[0], "From ") && hasFieldName(lines[1]) && (isMailHeader(lines[1]) || isMail(lines[1:]))
}

// readMbox takes a line that starts with "From " for a separator only when a header follows it.
func readMbox(in *input) error {
	lines, box := in.linesOf(in.mailBytes()), in.mailbox()
	var (
		mail []byte
		cut  bool
		// from is a possible separator, which waits for the next line.
		from  string
		start = 1
	)
	add := func(line string) {
		if cut = cut || len(mail)+len(line) >= maxMail; !cut {
			mail = append(append(mail, line...), '\n')
		}
	}
	finish := func() error {
		err := box.emitRaw(mail, cut, start)
		mail, cut, start = mail[:0], false, lines.number-1
		return err
	}
	for lines.next() {
		line := lines.text
		if from != "" && (isMailHeader(line) || hasFieldName(line) && fromLine().MatchString(from)) {
			if err := finish(); err != nil {
				return err
			}
		} else if from != "" {
			add(from)
		}
		from = ""
		switch {
		case strings.HasPrefix(line, "From "):
			from = line
		case isQuoteLine(line) && strings.HasPrefix(strings.TrimLeft(line, ">"), "From "):
			add(line[1:])
		default:
			add(line)
		}
		cut = cut || lines.cut
	}
	add(from)
	return cmp.Or(finish(), lines.err())
}

var fromLine = pattern(`^From (?:\S* +\w{3},? .*\d:\d\d.*|-? *)$`)
