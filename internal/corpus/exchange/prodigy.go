package exchange

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/labelled"
)

type prodigyTask struct {
	Text      string            `json:"text"`
	Tokens    []prodigyToken    `json:"tokens"`
	Spans     []prodigySpan     `json:"spans"`
	Relations []prodigyRelation `json:"relations,omitempty"`
	Accept    []string          `json:"accept,omitempty"`
	Answer    string            `json:"answer,omitempty"`
	Wary      string            `json:"wary"`
}

type prodigyToken struct {
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	ID    int    `json:"id"`
	Space bool   `json:"ws"`
}

type prodigySpan struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	First int    `json:"token_start"`
	Last  int    `json:"token_end"`
	Label string `json:"label"`
}

type prodigyRelation struct {
	Head      int         `json:"head"`
	Child     int         `json:"child"`
	HeadSpan  prodigySpan `json:"head_span"`
	ChildSpan prodigySpan `json:"child_span"`
	Label     string      `json:"label"`
}

func toProdigy(it item) prodigyTask {
	task := prodigyTask{Text: it.text, Tokens: []prodigyToken{}, Spans: []prodigySpan{}, Wary: it.note}
	for _, s := range it.spans {
		task.Spans = append(task.Spans, prodigySpan{Start: s.Start, End: s.End, Label: s.Label})
	}
	words := it.words()
	for i, w := range words {
		task.Tokens = append(task.Tokens, prodigyToken{w.text, w.start, w.end, i, i+1 < len(words) && words[i+1].start > w.end})
		if w.span < 0 {
			continue
		}
		if task.Spans[w.span].Last = i; i == 0 || words[i-1].span != w.span {
			task.Spans[w.span].First = i
		}
	}
	for _, r := range it.relations {
		from, to := task.Spans[r.From], task.Spans[r.To]
		task.Relations = append(task.Relations, prodigyRelation{from.Last, to.Last, from, to, r.Type})
	}
	return task
}

func fromProdigy(line []byte) item {
	var task prodigyTask
	err := json.Unmarshal(line, &task)
	it := item{id: gjson.GetBytes(line, "id").String(), text: task.Text, note: task.Wary, err: err}
	if task.Answer != "" && task.Answer != "accept" {
		it.fail(fmt.Errorf("the answer was %q, so the labels cannot be trusted", task.Answer))
	}
	if len(task.Accept) > 0 {
		it.label = task.Accept[0]
	}
	keys := map[string]int{}
	for i, s := range task.Spans {
		keys[strconv.Itoa(s.Start)], it.spans = i, append(it.spans, labelled.Span{Start: s.Start, End: s.End, Label: s.Label})
	}
	for _, r := range task.Relations {
		it.relate(r.Label, keys, strconv.Itoa(r.HeadSpan.Start), strconv.Itoa(r.ChildSpan.Start))
	}
	return it
}
