package serve

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
)

// DefaultSource scopes the conversations and ids of messages that name no source.
const DefaultSource = "api"

// Decode reads one JSON message, or an array of up to MaxBatch, just as wary scan reads JSON Lines. A message without
// an id is named after the body, whose name must be unique.
func Decode(body []byte, source, name string) (messages []message.Message, isArray bool, err error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, bytes.TrimPrefix(body, []byte("\ufeff"))); err != nil {
		return nil, false, fmt.Errorf("%w JSON: %w", ErrInvalid, err)
	}
	document, count := gjson.Parse(compact.String()), 0
	var lines bytes.Buffer
	add := func(_, record gjson.Result) bool {
		switch count++; {
		case count > MaxBatch:
			err = fmt.Errorf("%w: a batch holds at most %d messages", ErrTooLarge, MaxBatch)
		case !record.IsObject():
			err = fmt.Errorf(`%w message %d: expected an object such as {"text": "..."}`, ErrInvalid, count)
		}
		lines.WriteString(record.Raw + "\n")
		return err == nil
	}
	if isArray = document.IsArray(); isArray {
		document.ForEach(add)
	} else {
		add(gjson.Result{}, document)
	}
	if err != nil || count == 0 {
		return nil, isArray, err
	}
	for m, err := range read.Stream(name, bytes.NewReader(lines.Bytes()), read.Options{Format: "jsonl"}) {
		if err != nil {
			return nil, isArray, fmt.Errorf("%w message: %w", ErrInvalid, err)
		}
		if m.Source == name {
			m.Source, m.Line = source, 0
		}
		messages = append(messages, m)
	}
	return messages, isArray, nil
}

// Encode writes a message so that Decode keeps its source, which counts only beside a line.
func Encode(m *message.Message) ([]byte, error) {
	return json.Marshal(struct {
		*message.Message
		Line int `json:"line"`
	}{m, m.Line})
}

// Batch gathers encoded messages into a JSON array. Its zero value is empty.
type Batch struct {
	Count int
	body  []byte
}

// Add appends an encoded message, unless the batch would then exceed MaxBatch messages or a size.
func (b *Batch) Add(encoded []byte, size int) (fits bool) {
	if b.Count == MaxBatch || len(b.body)+len(encoded)+len("[]") > size {
		return false
	}
	b.Count, b.body = b.Count+1, append(append(b.body, ','), encoded...)
	return true
}

// Bytes returns the array of a batch that is not empty.
func (b *Batch) Bytes() []byte {
	b.body[0] = '['
	return append(b.body, ']')
}
