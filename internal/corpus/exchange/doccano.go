package exchange

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/labelled"
)

// units holds the UTF-16 offset of each code point of a text, and of its end. doccano counts so, as JavaScript does.
type units []int

func unitsOf(text string) units {
	u := units{0}
	for _, r := range text {
		u = append(u, u[len(u)-1]+utf16.RuneLen(r))
	}
	return u
}

func (u units) span(start, end int, label string) (labelled.Span, error) {
	first, startFits := slices.BinarySearch(u, start)
	last, endFits := slices.BinarySearch(u, end)
	if !startFits || !endFits {
		return labelled.Span{}, fmt.Errorf("span %d-%d does not lie on whole characters within the text's %d UTF-16 units", start, end, u[len(u)-1])
	}
	return labelled.Span{Start: first, End: last, Label: label}, nil
}

func toDoccano(it item) map[string]any {
	u, entities, relations := unitsOf(it.text), []any{}, []any{}
	for i, s := range it.spans {
		entities = append(entities, map[string]any{"id": i, "start_offset": u[s.Start], "end_offset": u[s.End], "label": s.Label})
	}
	for i, r := range it.relations {
		relations = append(relations, map[string]any{"id": i, "from_id": r.From, "to_id": r.To, "type": r.Type})
	}
	return map[string]any{"text": it.text, "entities": entities, "relations": relations, "wary": it.note}
}

func fromDoccano(line []byte) item {
	var row struct {
		Text, Wary                    string
		Entities, Label, Labels, Cats []json.RawMessage
		Relations                     []struct {
			Type string
			From int `json:"from_id"`
			To   int `json:"to_id"`
		}
	}
	err := json.Unmarshal(line, &row)
	it := item{id: gjson.GetBytes(line, "id").String(), text: row.Text, note: row.Wary, err: err}
	u, keys := unitsOf(row.Text), map[string]int{}
	// By the kind of project, a label is a word for the whole text, a triple or an object.
	for _, raw := range slices.Concat(row.Entities, row.Label, row.Labels, row.Cats) {
		value, paths := gjson.ParseBytes(raw), []string{"start_offset", "end_offset", "label"}
		if value.Type == gjson.String {
			it.label = value.Str
			continue
		}
		if value.IsArray() {
			paths = []string{"0", "1", "2"}
		}
		span, err := u.span(int(value.Get(paths[0]).Int()), int(value.Get(paths[1]).Int()), value.Get(paths[2]).String())
		it.fail(err)
		keys[value.Get("id").String()] = len(it.spans)
		it.spans = append(it.spans, span)
	}
	for _, r := range row.Relations {
		it.relate(r.Type, keys, strconv.Itoa(r.From), strconv.Itoa(r.To))
	}
	return it
}
