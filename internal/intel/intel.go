// Package intel reads threat reports into entities, relations and events.
package intel

import (
	"slices"

	"github.com/wary/wary/internal/intel/document"
	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/intel/relation"
	"github.com/wary/wary/internal/message"
)

// Report is a document and what it says. Its offsets count bytes.
type Report struct {
	document.Document
	Entities []entity.Entity `json:"entities"`
	relation.Findings
	Events []relation.Event `json:"events,omitempty"`
}

// Reader reads documents. Without an event tagger it finds entities alone.
type Reader struct{ Entities, Events extract.Tagger }

// Read returns what a document says.
func (r Reader) Read(d document.Document) Report {
	text := extract.Prepare(d.Text)
	report := Report{Document: d, Entities: r.Entities.Entities(text)}
	if r.Events.Network != nil {
		report.Findings = relation.Find(d.Text, report.Entities)
		report.Events = relation.Events(d.Text, r.Events.Tag(text))
	}
	return report
}

// InPoints returns a copy whose offsets count code points.
func (r Report) InPoints() Report {
	offsets := message.NewOffsets(r.Text)
	convert := func(start, end *int) { *start, *end = offsets.Point(*start), offsets.Point(*end) }
	r.Entities, r.References, r.Events = append([]entity.Entity{}, r.Entities...), slices.Clone(r.References), slices.Clone(r.Events)
	for i := range r.Entities {
		convert(&r.Entities[i].Start, &r.Entities[i].End)
	}
	for i := range r.References {
		convert(&r.References[i].Start, &r.References[i].End)
	}
	for i := range r.Events {
		e := &r.Events[i]
		convert(&e.Start, &e.End)
		e.Arguments = slices.Clone(e.Arguments)
		for j := range e.Arguments {
			convert(&e.Arguments[j].Start, &e.Arguments[j].End)
		}
	}
	return r
}
