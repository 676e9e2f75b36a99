package read

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

type reader func(*input) error

// textReaders are the formats that Options.Format can name. The binary ones name themselves.
func textReaders() map[string]reader {
	return map[string]reader{
		"csv": readCSV, "eml": readEML, "json": readJSON, "jsonl": readJSONLines, "lines": readLines, "mbox": readMbox,
		"sms": readSMS, "text": readText, "transcript": readTranscript, "whatsapp": readWhatsApp,
	}
}

// Formats lists the values of Options.Format.
func Formats() []string { return slices.Sorted(maps.Keys(textReaders())) }

// errForeign is the error of a file that holds no messages. Within a folder, such a file is passed over.
var errForeign = errors.New("not a format that Wary reads")

func (in *input) recognise(format string) (reader, error) {
	starts := func(prefix string) bool { return strings.HasPrefix(in.magic, prefix) }
	switch {
	case starts("\x1f\x8b"):
		return func(in *input) error { return readGzip(in, format) }, nil
	case format == "eml" && in.found:
		return readEML, nil
	case starts("PK\x03\x04"), starts("PK\x05\x06"):
		return readZip, nil
	case starts(compoundFileMagic):
		return readOutlook, nil
	case starts("\x89PNG\r\n\x1a\n"), starts("\xff\xd8\xff"):
		return readScreenshot, nil
	case format == "":
		format = in.textFormat()
	}
	if format == "" {
		return nil, errForeign
	}
	return textReaders()[format], nil
}

// textFormat trusts a telling extension first, since the content of a message is its sender's to choose.
func (in *input) textFormat() string {
	extension := in.extension()
	head := strings.TrimLeft(in.head, " \t\r\n")
	lines := headLines(head)
	switch {
	case extension == ".jsonl", extension == ".ndjson":
		if strings.HasPrefix(head, "[") && isJSON(head) || len(lines) > 0 && lines[0] == "{" {
			return "json"
		}
		return "jsonl"
	case extension == ".csv", extension == ".tsv":
		return "csv"
	case extension == ".eml":
		return "eml"
	case extension == ".mbox", isMbox(lines):
		return "mbox"
	case isMail(lines):
		return "eml"
	case isBinary(in.head):
		return ""
	case in.found && !slices.Contains([]string{".txt", ".text", ".json", ".xml"}, extension):
		return ""
	case isJSON(head):
		if isJSONLines(lines) && (len(lines) > 1 || extension != ".json") {
			return "jsonl"
		}
		return "json"
	case extension == ".json":
		return "json"
	case strings.HasPrefix(head, "<") && strings.Contains(head, "<smses"):
		return "sms"
	case isWhatsApp(lines):
		return "whatsapp"
	case slices.Contains([]string{".xml", ".html", ".htm"}, extension):
		return ""
	case in.TextColumn != "", in.isTable(lines):
		return "csv"
	case in.whole && isLetter(lines) && !in.live:
		return "text"
	case isTranscript(lines):
		return "transcript"
	}
	return "lines"
}

// isBinary is not swayed by the odd control character in a message.
func isBinary(head string) bool {
	return strings.HasPrefix(head, "%PDF-") || strings.Count(head, "\x00") > 2+len(head)/1000
}

func isJSON(head string) bool {
	if head == "" {
		return false
	}
	next := strings.TrimLeft(head[1:], " \t\r\n")
	switch head[0] {
	case '{':
		return next == "" || next[0] == '"' || next[0] == '}'
	case '[':
		return next == "" || next[0] == '{' || next[0] == '"' || next[0] == ']'
	}
	return false
}

// isJSONLines tells a message on each line from a document, which may also fit on one.
func isJSONLines(lines []string) bool {
	if lines[0][0] != '{' || strings.TrimSpace(lines[0]) == "{" {
		return false
	}
	first := gjson.Parse(lines[0])
	holdsMessages := slices.ContainsFunc(containerKeys, func(key string) bool { return first.Get(key).Type == gjson.JSON })
	if !first.Get("text").Exists() && (holdsMessages || first.Get("created_time").Exists()) {
		return false
	}
	return validJSON(lines[0]) || len(lines) > 1 && lines[1][0] == '{'
}

// tellsFormat reports whether enough of a pipe has come. One line is enough, unless it may open a mail or a document.
func tellsFormat(head string) bool {
	lines := headLines(head[:strings.LastIndexByte(head, '\n')+1])
	if len(lines) == 0 {
		return false
	}
	if isMailHeader(lines[0]) || strings.HasPrefix(lines[0], "From ") && strings.Contains(lines[0], "@") || strings.HasPrefix(lines[0], "<?xml") {
		return len(lines) > 1
	}
	return true
}
