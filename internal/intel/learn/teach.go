package learn

import (
	"errors"
	"slices"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/tagger"
	"github.com/wary/wary/internal/text/token"
)

// taught returns unlabelled sentences with the labels of the teacher, or else of the student itself.
func (r *Recipe) taught(student *tagger.Network, paths train.Paths) ([]sentence, error) {
	sentences, err := r.unlabelled(student, paths)
	if err != nil {
		return nil, err
	}
	teacher := extract.Tagger{Network: student}
	if r.Teacher != "" {
		if teacher, err = extract.Load(paths.Resolve(r.Teacher), nil); err != nil {
			return nil, err
		}
		if !slices.Equal(teacher.Spans, student.Spans) || teacher.Vocabulary.String() != student.Vocabulary.String() {
			return nil, errors.New("the teacher has other labels or another vocabulary")
		}
	} else if r.Start == "" {
		return nil, errors.New("unlabelled files need a teacher or a start")
	}
	var marked, bare [][]token.Token
	for _, s := range sentences {
		marked, bare = append(marked, s.Tokens), append(bare, s.bare)
	}
	for i, tags := range teacher.Tags(marked) {
		sentences[i].Tags = tags
	}
	if r.Teacher != "" {
		return sentences, nil
	}
	// A tagger is confident of a sentence that it reads alike with and without the gazetteers, and from a word later.
	var confident []sentence
	shifted := make([][]token.Token, len(marked))
	for i, tokens := range marked {
		shifted[i] = tokens[1:]
	}
	later := teacher.Tags(shifted)
	for i, tags := range teacher.Tags(bare) {
		if slices.Equal(tags, sentences[i].Tags) && slices.Equal(tags[1:], later[i]) {
			confident = append(confident, sentences[i])
		}
	}
	return confident, nil
}

// unlabelled returns distinct sentences that may hold a name and are in no excluded file.
func (r *Recipe) unlabelled(network *tagger.Network, paths train.Paths) ([]sentence, error) {
	const shortest = 8
	excluded, err := loadAll(paths, r.Exclude...)
	if err != nil {
		return nil, err
	}
	seen := make(map[string]bool)
	for _, row := range excluded {
		for start, end := range token.Sentences(row.Text) {
			seen[entity.Key(row.Text[start:end])] = true
		}
	}
	rows, err := loadAll(paths, r.Unlabelled...)
	if err != nil {
		return nil, err
	}
	isNameLike := func(t token.Token) bool {
		return t.Shape >= token.Spare || t.Shape == token.Mixed || t.Shape == token.Upper
	}
	var kept []sentence
	for _, row := range rows {
		for _, s := range (document{text: row.Text}).sentences(network, nil) {
			start, end := s.bounds()
			key := entity.Key(row.Text[start:end])
			if !seen[key] && len(s.Tokens) >= shortest && len(s.Tokens) < 8*shortest && slices.ContainsFunc(s.Tokens, isNameLike) {
				kept, seen[key] = append(kept, s), true
			}
		}
	}
	return sample(kept, r.Taught), nil
}

func loadAll(paths train.Paths, patterns ...string) ([]Row, error) {
	files, err := paths.Glob(patterns...)
	if err != nil {
		return nil, err
	}
	return Load(files...)
}
