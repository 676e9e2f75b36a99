package learn

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"path/filepath"
	"strings"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/train"
)

// dataset is one source's records. Test rows never enter it.
type dataset struct {
	Source
	train, dev []labelled.Record
}

func (d *dataset) add(r labelled.Record) {
	switch SplitOf(&r) {
	case labelled.Train:
		d.train = append(d.train, r)
	case labelled.Dev:
		d.dev = append(d.dev, r)
	}
}

// SplitOf returns a record's split. Of those that name none, a fifth are for development.
func SplitOf(r *labelled.Record) string {
	if r.Split != "" {
		return r.Split
	}
	key := cmp.Or(r.Scenario, r.Text, r.ID)
	if key == "" && len(r.Turns) > 0 {
		key = r.Turns[0].Text
	}
	if crc32.ChecksumIEEE([]byte(strings.ToLower(key)))%5 == 0 {
		return labelled.Dev
	}
	return labelled.Train
}

func loadMix(mix Mix, paths train.Paths, progress io.Writer) ([]dataset, error) {
	trials := make(reserved)
	if err := eachRecord(paths, mix.Exclude, true, trials.add); err != nil {
		return nil, err
	}
	notes, err := loadStandOff(paths, mix.Labels)
	if err != nil {
		return nil, err
	}
	excerpts := dataset{Source: Source{Files: "stand-off", Unlabelled: mix.Annotated, Annotated: true}}
	var sets []dataset
	repeats := 0
	for _, source := range mix.Sources {
		set := dataset{Source: source}
		err := eachRecord(paths, []string{source.Files}, false, func(r *labelled.Record) {
			if trials.repeats(r) {
				repeats++
				return
			}
			for _, note := range notes[r.ID] {
				if note.End > note.Start {
					excerpts.add(excerpt(r, note))
				}
				r.Label = cmp.Or(note.Label, r.Label)
			}
			set.add(*r)
		})
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	if repeats > 0 {
		fmt.Fprintf(progress, "left out %d rows that repeat an excluded one\n", repeats)
	}
	return append(sets, excerpts), nil
}

func eachRecord(paths train.Paths, patterns []string, withTests bool, visit func(*labelled.Record)) error {
	files, err := paths.Glob(patterns...)
	if err != nil {
		return err
	}
	for _, file := range files {
		if !withTests && strings.Contains(filepath.Base(file), "."+labelled.Test+".") {
			continue
		}
		records, err := labelled.Load(file)
		if err != nil {
			return err
		}
		for i := range records {
			visit(&records[i])
		}
	}
	return nil
}

func loadStandOff(paths train.Paths, patterns []string) (map[string][]labelled.StandOff, error) {
	files, err := paths.Glob(patterns...)
	if err != nil {
		return nil, err
	}
	notes := make(map[string][]labelled.StandOff)
	for _, file := range files {
		err := labelled.Decode(file, func(note labelled.StandOff) error {
			notes[note.ID] = append(notes[note.ID], note)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return notes, nil
}

// excerpt returns the annotated passage as a record. One sentence need not show its message's label, so it has none.
func excerpt(r *labelled.Record, note labelled.StandOff) labelled.Record {
	offsets := message.NewOffsets(r.Text)
	text := r.Text[offsets.Byte(max(note.Start, 0)):offsets.Byte(max(note.End, 0))]
	return labelled.Record{ID: r.ID, Split: r.Split, Passage: labelled.Passage{Text: text, Annotations: note.Annotations}}
}
