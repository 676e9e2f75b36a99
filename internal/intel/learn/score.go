package learn

import (
	"slices"
	"strings"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/gazetteer"
	"github.com/wary/wary/internal/ml/metric"
)

// Mapping pairs a source's labels with Wary's types. Either side may merge several.
type Mapping struct{ Labels, Types []string }

// Scores are exact-span counts.
type Scores struct {
	ByType map[string]metric.Counts
	All    metric.Counts
	// Unseen counts the mentions whose name is in no gazetteer and no training row.
	Unseen metric.Counts
	// Links counts the true mentions of ATT&CK's groups and software, and those that are resolved rightly.
	Links metric.Counts
}

// Score compares what find returns with the rows' spans. Without mappings, each label stands for the type of its name.
func Score(rows, trained []Row, mappings []Mapping, find func(text string) []entity.Entity) Scores {
	seen := make(map[string]bool)
	for _, row := range trained {
		for _, s := range row.Spans {
			seen[entity.Key(row.Text[s.Start:s.End])] = true
		}
	}
	asNamed := len(mappings) == 0
	scores := Scores{ByType: make(map[string]metric.Counts)}
	type span struct {
		start, end int
		kind       string
	}
	for _, row := range rows {
		truth, found := make(map[span]bool), make(map[span]bool)
		for _, s := range row.Spans {
			i := slices.IndexFunc(mappings, func(m Mapping) bool { return slices.Contains(m.Labels, s.Label) })
			if asNamed {
				truth[span{s.Start, s.End, s.Label}] = true
			} else if i >= 0 {
				truth[span{s.Start, s.End, mappings[i].Types[0]}] = true
				scores.link(mappings[i].Types[0], row.Text[s.Start:s.End], s.Link)
			}
		}
		for _, e := range find(row.Text) {
			if i := slices.IndexFunc(mappings, func(m Mapping) bool { return slices.Contains(m.Types, e.Type) }); i >= 0 {
				found[span{e.Start, e.End, mappings[i].Types[0]}] = true
			} else if asNamed {
				found[span{e.Start, e.End, e.Type}] = true
			}
		}
		add := func(s span, c metric.Counts) {
			scores.ByType[s.kind], scores.All = sum(scores.ByType[s.kind], c), sum(scores.All, c)
			if name := row.Text[s.start:s.end]; !seen[entity.Key(name)] && !gazetteer.Known(name) {
				scores.Unseen = sum(scores.Unseen, c)
			}
		}
		for s := range truth {
			add(s, metric.Counts{True: 1})
		}
		for s := range found {
			if add(s, metric.Counts{Predicted: 1}); truth[s] {
				add(s, metric.Counts{Hits: 1})
			}
		}
	}
	return scores
}

func (s *Scores) link(kind, mention, link string) {
	if !strings.Contains(link, "attack.mitre.org/groups/") && !strings.Contains(link, "attack.mitre.org/software/") {
		return
	}
	s.Links.True++
	if id := gazetteer.Resolve(kind, mention).Attack; id != "" {
		s.Links.Predicted++
		if strings.Contains(link, id) {
			s.Links.Hits++
		}
	}
}

func sum(a, b metric.Counts) metric.Counts {
	return metric.Counts{Hits: a.Hits + b.Hits, Predicted: a.Predicted + b.Predicted, True: a.True + b.True}
}
