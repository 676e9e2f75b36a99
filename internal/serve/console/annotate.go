package console

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/report"
	"github.com/wary/wary/internal/store"
)

// task is one person's work on a file. It goes to a file of their own, so that nobody sees another's answers.
type task struct {
	File, Own  string
	todo, done []labelled.Record
}

func (c *console) taskOf(r *http.Request) (t task, err error) {
	t.File = r.FormValue("file")
	if t.todo, err = c.records(t.File); err != nil {
		return t, err
	}
	if len(t.todo) == 0 {
		return t, invalid("%s has no records", t.File)
	}
	mine := ".by-" + url.QueryEscape(actor(r)) + corpusSuffix
	t.Own = strings.TrimSuffix(strings.TrimSuffix(t.File, mine), corpusSuffix) + mine
	if t.done, err = c.records(t.Own); errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return t, err
}

// current returns the person's version of a record, or else the file's. saved is its place among those done, or -1.
func (t *task) current(at int) (record labelled.Record, saved int) {
	if saved = slices.IndexFunc(t.done, func(r labelled.Record) bool { return r.ID == t.todo[at].ID }); saved >= 0 {
		return t.done[saved], saved
	}
	return t.todo[at], saved
}

type annotationView struct {
	task
	Record          labelled.Record
	At, Total, Done int
	Saved           bool
	Passages        []passageView
	Labels, Classes []string
	Categories      []string
	Leaves          []ontology.Leaf
}

type passageView struct {
	Speaker, Spans string
	Pieces         []piece
}

// piece is a word or a mark that can be chosen. Its offsets come from the server, so the script never counts text.
type piece struct {
	Text       string
	Start, End int
	Spaced     bool
}

func (c *console) annotation(r *http.Request) (http.Handler, error) {
	t, err := c.taskOf(r)
	if err != nil {
		return nil, err
	}
	view := annotationView{
		task: t, At: min(number(r.FormValue("at")), len(t.todo)-1), Total: len(t.todo), Done: len(t.done),
		Labels: []string{labelled.Attack, labelled.Benign, labelled.Spam}, Classes: ontology.Classes,
		Categories: ontology.Categories, Leaves: c.ontology().Leaves,
	}
	if !r.Form.Has("at") {
		done := map[string]bool{}
		for i := range t.done {
			done[t.done[i].ID] = true
		}
		view.At = max(0, slices.IndexFunc(t.todo, func(r labelled.Record) bool { return !done[r.ID] }))
	}
	record, saved := t.current(view.At)
	view.Record, view.Saved = record, saved >= 0
	if record.Class != "" && !slices.Contains(view.Classes, record.Class) {
		view.Classes = append(slices.Clone(view.Classes), record.Class)
	}
	for i, p := range record.Passages() {
		spans, err := json.Marshal(append([]labelled.Span{}, p.Spans...))
		if err != nil {
			return nil, err
		}
		shown := passageView{Spans: string(spans), Pieces: piecesOf(p)}
		if len(record.Turns) > 0 {
			shown.Speaker = cmp.Or(record.Turns[i].Speaker, record.Turns[i].Role)
		}
		view.Passages = append(view.Passages, shown)
	}
	return page{Template: "annotate", Title: "Annotate", Section: "/corpus", Data: view}, nil
}

// piecesOf cuts a passage between words and marks, and wherever a span starts or ends.
func piecesOf(p *labelled.Passage) (pieces []piece) {
	cuts, text := map[int]bool{}, []rune(p.Text)
	for _, s := range p.Spans {
		cuts[s.Start], cuts[s.End] = true, true
	}
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	clings := func(r rune) bool { return unicode.In(r, unicode.M, unicode.Sk, unicode.Cf) }
	wordy := false
	for at, r := range text {
		last := len(pieces) - 1
		switch {
		case unicode.IsSpace(r):
		case last >= 0 && pieces[last].End == at && !cuts[at] && (clings(r) || text[at-1] == '\u200d' || wordy && inWord(r)):
			pieces[last].End++
		default:
			pieces, wordy = append(pieces, piece{Start: at, End: at + 1, Spaced: at > 0 && unicode.IsSpace(text[at-1])}), inWord(r)
		}
	}
	for i := range pieces {
		pieces[i].Text = report.Plain(string(text[pieces[i].Start:pieces[i].End]))
	}
	return pieces
}

func (c *console) saveAnnotation(r *http.Request) (http.Handler, error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	t, err := c.taskOf(r)
	if err != nil {
		return nil, err
	}
	at := min(number(r.FormValue("at")), len(t.todo)-1)
	record, saved := t.current(at)
	passages, answers := record.Passages(), r.PostForm["spans"]
	if r.FormValue("version") != (annotationView{Record: record}).Version() || len(answers) != len(passages) {
		return nil, invalid("%s changed since this page was opened: open it again", t.File)
	}
	for i, p := range passages {
		spans := []labelled.Span{}
		if err := json.Unmarshal([]byte(answers[i]), &spans); err != nil {
			return nil, invalid("the spans could not be read: %w", err)
		}
		replaceSpans(p, spans)
	}
	record.Label, record.Class = r.FormValue("label"), r.FormValue("class")
	if err := corpus.Check(&record, c.ontology()); err != nil {
		return nil, invalid("%w", err)
	}
	if saved >= 0 {
		t.done[saved] = record
	} else {
		t.done = append(t.done, record)
	}
	next := url.Values{"file": {t.File}, "at": {strconv.Itoa(at + 1)}}
	return seeOther("/corpus/annotate?" + next.Encode()), c.saveRecords(t.Own, t.done)
}

// Version stands for the record's id and text, so that spans cannot land on another's.
func (v annotationView) Version() string {
	parts := []string{v.Record.ID}
	for _, p := range v.Record.Passages() {
		parts = append(parts, p.Text)
	}
	return fingerprint(strings.Join(parts, "\x00"))
}

// replaceSpans keeps the relations whose two ends stay where they were.
func replaceSpans(p *labelled.Passage, spans []labelled.Span) {
	place := func(old int) int {
		return slices.IndexFunc(spans, func(s labelled.Span) bool { return s.Start == p.Spans[old].Start && s.End == p.Spans[old].End })
	}
	var kept []labelled.Relation
	for _, relation := range p.Relations {
		if from, to := place(relation.From), place(relation.To); from >= 0 && to >= 0 {
			kept = append(kept, labelled.Relation{Type: relation.Type, From: from, To: to})
		}
	}
	p.Spans, p.Relations = spans, kept
}
