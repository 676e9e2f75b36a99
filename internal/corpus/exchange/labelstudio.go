package exchange

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
)

type studioResult struct {
	ID       string `json:"id,omitempty"`
	Type     string `json:"type"`
	FromName string `json:"from_name,omitempty"`
	ToName   string `json:"to_name,omitempty"`
	Value    struct {
		Start   *int     `json:"start,omitempty"`
		End     int      `json:"end,omitempty"`
		Text    string   `json:"text,omitempty"`
		Labels  []string `json:"labels,omitempty"`
		Choices []string `json:"choices,omitempty"`
	} `json:"value,omitzero"`
	From      string   `json:"from_id,omitempty"`
	To        string   `json:"to_id,omitempty"`
	Direction string   `json:"direction,omitempty"`
	Labels    []string `json:"labels,omitempty"`
}

// writeLabelStudio gives labels as predictions, so that a task stays open until a person submits it.
func writeLabelStudio(w io.Writer, items []item) error {
	before := "[\n"
	for _, it := range items {
		results, offsets := []studioResult{}, message.NewOffsets(it.text)
		for i, s := range it.spans {
			result := studioResult{ID: fmt.Sprint("s", i), Type: "labels", FromName: "spans", ToName: "text"}
			result.Value.Start, result.Value.End, result.Value.Labels = &s.Start, s.End, []string{s.Label}
			result.Value.Text = it.text[offsets.Byte(s.Start):offsets.Byte(s.End)]
			results = append(results, result)
		}
		for _, r := range it.relations {
			results = append(results, studioResult{Type: "relation", From: fmt.Sprint("s", r.From), To: fmt.Sprint("s", r.To), Direction: "right", Labels: []string{r.Type}})
		}
		if it.label != "" {
			result := studioResult{Type: "choices", FromName: "label", ToName: "text"}
			result.Value.Choices = []string{it.label}
			results = append(results, result)
		}
		task, err := labelled.Marshal(map[string]any{
			"data": map[string]string{"text": it.text, "wary": it.note}, "predictions": []any{map[string]any{"result": results}},
		})
		if err != nil {
			return err
		}
		if _, err := fmt.Fprint(w, before, string(task)); err != nil {
			return err
		}
		before = ",\n"
	}
	_, err := io.WriteString(w, strings.TrimSuffix(before, ",\n")+"\n]\n")
	return err
}

func readLabelStudio(name string, content io.Reader) (items []item, err error) {
	all, err := io.ReadAll(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	decoder := json.NewDecoder(bytes.NewReader(all))
	if first, _ := decoder.Token(); first != json.Delim('[') {
		return nil, fmt.Errorf("%s:1: not a list of tasks: export from Label Studio as JSON", name)
	}
	line, counted := 1, 0
	for decoder.More() {
		start := len(all) - len(bytes.TrimLeft(all[decoder.InputOffset():], ", \t\r\n"))
		line, counted = line+bytes.Count(all[counted:start], []byte("\n")), start
		var task json.RawMessage
		if err := decoder.Decode(&task); err != nil {
			return items, fmt.Errorf("%s:%d: %w", name, line, err)
		}
		it := fromLabelStudio(gjson.ParseBytes(task))
		if it.line = line; it.err != nil {
			it.err = fmt.Errorf("task %d: %w", len(items)+1, it.err)
		}
		items = append(items, it)
	}
	if _, err := decoder.Token(); err != nil {
		return items, fmt.Errorf("%s:%d: the list of tasks is cut short", name, line)
	}
	return items, nil
}

// fromLabelStudio takes a task's last annotation, or else its prediction.
func fromLabelStudio(task gjson.Result) item {
	it := item{id: task.Get("id").String(), text: task.Get("data.text").String(), note: task.Get("data.wary").String()}
	if !utf8.ValidString(task.Raw) {
		it.fail(errNotUTF8)
	}
	answers := slices.DeleteFunc(slices.Concat(task.Get("predictions").Array(), task.Get("annotations").Array()), func(answer gjson.Result) bool {
		return !answer.Get("result").Exists() || answer.Get("was_cancelled").Bool()
	})
	if len(answers) == 0 {
		it.fail(errors.New("it has no annotation: export as JSON, not as JSON-MIN"))
		return it
	}
	var results []studioResult
	it.fail(json.Unmarshal([]byte(answers[len(answers)-1].Get("result").Raw), &results))
	keys, offsets, u := map[string]int{}, message.NewOffsets(it.text), unitsOf(it.text)
	for _, result := range results {
		value := result.Value
		if len(value.Choices) > 0 && result.FromName == "label" {
			it.label = value.Choices[0]
		}
		if value.Start == nil {
			continue
		}
		// The quoted text has its line breaks escaped.
		covers := func(s labelled.Span) bool {
			covered := it.text[offsets.Byte(max(s.Start, 0)):offsets.Byte(max(s.Start, s.End, 0))]
			return value.Text == covered || value.Text == strings.ReplaceAll(covered, "\n", `\n`)
		}
		for _, label := range value.Labels {
			span := labelled.Span{Start: *value.Start, End: value.End, Label: label}
			if value.Text != "" && !covers(span) {
				// Older versions count UTF-16 units.
				var err error
				if span, err = u.span(span.Start, span.End, label); err != nil || !covers(span) {
					it.fail(fmt.Errorf("span %d-%d does not cover %q", *value.Start, value.End, value.Text))
				}
			}
			keys[result.ID] = len(it.spans)
			it.spans = append(it.spans, span)
		}
	}
	for _, result := range results {
		if result.Direction == "left" {
			result.From, result.To = result.To, result.From
		}
		if result.Type == "relation" {
			it.relate(cmp.Or(result.Labels...), keys, result.From, result.To)
		}
	}
	return it
}
