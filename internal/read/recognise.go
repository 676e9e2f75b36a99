package read

import "strings"

// Formats lists the values of Options.Format.
func Formats() []string { return []string{"jsonl", "lines", "text"} }

func tellsFormat(head string) bool { return strings.Contains(head, "\n") }

func (in *input) recognise(format string) (func(*input) error, error) {
	switch {
	case strings.HasPrefix(in.head, "\x1f\x8b"):
		return readGzip, nil
	case format == "jsonl", format == "" && (in.extension() == ".jsonl" || strings.HasPrefix(in.head, "{")):
		return readJSONLines, nil
	case format == "text", format == "" && isLetter(headLines(in.head)):
		return readText, nil
	}
	return readLines, nil
}
