package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
)

// Dialogues interleaves the first dialogues of each file in the corpus's folder of them.
func Dialogues(folder string, each int) (messages []message.Message, err error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	if err != nil {
		return nil, err
	}
	var records []labelled.Record
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for _, line := range strings.Split(string(content), "\n")[:each] {
			var record labelled.Record
			if err := json.Unmarshal([]byte(line), &record); err != nil {
				return nil, err
			}
			records = append(records, record)
		}
	}
	for turn, more := 0, true; more; turn++ {
		more = false
		for _, r := range records {
			if turn < len(r.Turns) {
				t := r.Turns[turn]
				more, messages = true, append(messages, message.Message{
					ID: fmt.Sprint(r.ID, "-", turn), Conversation: r.ID, Sender: t.Role + "-" + r.ID, Own: t.Role == labelled.Target, Text: t.Text,
					Time: start.Add(time.Duration(len(messages)) * time.Second),
				})
			}
		}
	}
	return messages, nil
}
