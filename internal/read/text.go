package read

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/message"
)

// readLines reads one message a line.
func readLines(in *input) error {
	lines := in.lines()
	for lines.next() {
		if blank(lines.text) && !lines.cut {
			continue
		}
		m := lines.message()
		m.Text = strings.TrimSpace(lines.text)
		if err := in.emit(m); err != nil {
			return err
		}
	}
	return lines.err()
}

// readText reads the whole file as one message.
func readText(in *input) error {
	data, cut, err := readAtMost(in.text(), maxRecord)
	if err != nil {
		return err
	}
	m := message.Message{Line: 1, Text: strings.TrimSpace(unixLines(string(data)))}
	if cut {
		m.Unreadable = tooLarge("the text", message.MaxText)
	}
	return in.emit(m)
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// isLetter tells one pasted message from a list of them: it opens with a greeting, or its sentences are wrapped.
func isLetter(lines []string) bool {
	const longestLetter = 200
	if len(lines) < 2 || len(lines) > longestLetter {
		return false
	}
	first := strings.TrimSpace(lines[0])
	if strings.HasPrefix(first, "Subject:") || len(strings.Fields(first)) <= 5 && isGreeting(first) {
		return true
	}
	wrapped := 0
	for i, line := range lines[1:] {
		before := strings.TrimSpace(lines[i])
		start, _ := utf8.DecodeRuneInString(line)
		end, _ := utf8.DecodeLastRuneInString(before)
		if width := utf8.RuneCountInString(before); width >= 60 && width <= 80 && unicode.IsLower(start) && (unicode.IsLetter(end) || end == ',') {
			wrapped++
		}
	}
	return wrapped >= 2 && wrapped*3 >= len(lines)
}

func isGreeting(line string) bool {
	return strings.HasSuffix(line, ",") || strings.HasPrefix(strings.ToLower(line), "dear ")
}

// paragraphs joins the parts that are not blank.
func paragraphs(parts ...string) string { return joinFilled("\n\n", parts) }

// joinLines joins the parts that are not blank.
func joinLines(parts ...string) string { return joinFilled("\n", parts) }

func joinFilled(separator string, parts []string) string {
	var filled []string
	for _, part := range parts {
		if !blank(part) {
			filled = append(filled, part)
		}
	}
	return strings.Join(filled, separator)
}

// shorten keeps a value from a file short enough to quote in an error.
func shorten(value string) string {
	const most = 60
	if len(value) <= most {
		return value
	}
	return strings.ToValidUTF8(value[:most], "") + "…"
}
