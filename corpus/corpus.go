// Package corpus embeds the project's annotated messages, which a model rehearses while it adapts to a user's.
package corpus

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"

	"github.com/wary/wary/internal/labelled"
)

//go:embed messages/*.jsonl
var files embed.FS

// Messages returns the annotated single messages of a split.
func Messages(split string) ([]labelled.Record, error) {
	names, err := fs.Glob(files, "messages/*")
	if err != nil {
		return nil, err
	}
	var records []labelled.Record
	for _, name := range names {
		content, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(content) {
			var r labelled.Record
			if err := json.Unmarshal(line, &r); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			if r.Split == split {
				records = append(records, r)
			}
		}
	}
	return records, nil
}
