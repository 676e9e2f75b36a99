package exchange

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ontology"
)

// headerSearch is how many rows of titles may stand above the header.
const headerSearch = 10

var labelSpellings = map[string][]string{
	labelled.Attack: {"attack", "scam", "fraud", "phish", "smishing", "malicious", "1", "true", "yes"},
	labelled.Benign: {"benign", "ham", "safe", "legit", "legitimate", "genuine", "0", "false", "no"},
	labelled.Spam:   {"spam"},
}

// readCSV reads a table with a text and a label column. Other columns become fields.
func readCSV(name string, content io.Reader) (entries []Entry, err error) {
	all, err := io.ReadAll(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	table, header := findHeader(all)
	if table == nil {
		return nil, fmt.Errorf(`%s:1: no header row has the columns "text" and "label"`, name)
	}
	for {
		cells, err := table.Read()
		if errors.Is(err, io.EOF) {
			return entries, nil
		}
		if bad, isParse := errors.AsType[*csv.ParseError](err); isParse {
			entries = append(entries, Entry{Line: bad.StartLine, Err: bad.Err})
		} else if strings.TrimSpace(strings.Join(cells, "")) != "" {
			var e Entry
			e.Line, _ = table.FieldPos(0)
			e.Record, e.Err = fromCells(header, cells)
			e.Record.Split = cmp.Or(e.Record.Split, labelled.SplitOfFile(name))
			entries = append(entries, e)
		}
	}
}

// findHeader returns a reader that stands after the header, with the separator that shows one.
func findHeader(all []byte) (*csv.Reader, []string) {
	for _, separator := range ",;\t|" {
		table := csv.NewReader(bytes.NewReader(all))
		table.Comma, table.FieldsPerRecord = separator, -1
		for range headerSearch {
			header, _ := table.Read() // A title need not be good CSV.
			for i, cell := range header {
				header[i] = strings.ToLower(strings.TrimSpace(cell))
			}
			for _, name := range []string{"text", "message", "body"} {
				if text := slices.Index(header, name); text >= 0 && slices.Contains(header, "label") {
					header[text] = "text"
					return table, header
				}
			}
		}
	}
	return nil, nil
}

func fromCells(header, cells []string) (labelled.Record, error) {
	fields := map[string]string{}
	for i, cell := range cells {
		switch {
		case !utf8.ValidString(cell):
			return labelled.Record{}, errors.New("the text is not UTF-8: save the table as CSV UTF-8")
		case strings.TrimSpace(cell) == "":
		case i >= len(header):
			return labelled.Record{}, fmt.Errorf("%d cells under %d columns: a text with the separator in it needs quotes", len(cells), len(header))
		case header[i] == "text":
			fields["text"] = cell
		default:
			fields[cmp.Or(header[i], fmt.Sprint("column", i+1))] = strings.TrimSpace(cell)
		}
	}
	given := strings.ToLower(fields["label"])
	if class := strings.ReplaceAll(given, " ", "_"); slices.Contains(ontology.Classes, class) {
		fields["label"], fields["class"] = labelled.Attack, cmp.Or(fields["class"], class)
	}
	for label, spellings := range labelSpellings {
		if slices.Contains(spellings, given) {
			fields["label"] = label
		}
	}
	line, err := labelled.Marshal(fields)
	if err != nil {
		return labelled.Record{}, err
	}
	return labelled.Parse(line)
}
