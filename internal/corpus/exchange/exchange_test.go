package exchange_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/corpus/exchange"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ontology"
)

var tools = []string{"iob", "doccano", "prodigy", "label-studio", "xml"}

func drawPassage(t *rapid.T) (p labelled.Passage) {
	words := []string{"code", "😀", "👨‍👩‍👧", "é", "中文", "#", "=", "O", "can't", `"<&>\`, "\x1b[1m", "\u202e", "\uffff", "-DOCSTART-", "a.example/x"}
	for range rapid.IntRange(1, 8).Draw(t, "words") {
		start := utf8.RuneCountInString(p.Text)
		p.Text += rapid.SampledFrom(words).Draw(t, "word")
		if label := rapid.SampledFrom([]string{"", "code", "name", "IT"}).Draw(t, "label"); label != "" {
			p.Spans = append(p.Spans, labelled.Span{Start: start, End: utf8.RuneCountInString(p.Text), Label: label})
		}
		p.Text += rapid.SampledFrom([]string{"", " ", "\r\n", "\t ", "\u2028", "\u0085", "\v"}).Draw(t, "gap")
	}
	if len(p.Spans) > 1 {
		p.Relations, p.Asks = []labelled.Relation{{Type: "OF", From: len(p.Spans) - 1, To: 0}}, []string{"secret"}
	}
	return p
}

func written(t rapid.TB, format string, records []labelled.Record) *bytes.Buffer {
	var out bytes.Buffer
	if err := exchange.Write(format, &out, records); err != nil {
		t.Fatal(err)
	}
	return &out
}

func TestRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		records := []labelled.Record{
			{ID: "m = 1", Label: labelled.Attack, Subject: "😀\uffff", Passage: drawPassage(t), Extra: labelled.Extra{"ticket": []byte(`{"n":7}`)}},
			{ID: "d", Leak: new(1), Turns: []labelled.Turn{
				{Role: labelled.Outsider, Passage: drawPassage(t), Lure: true}, {Role: labelled.Target}, {Role: labelled.Target, Passage: drawPassage(t)},
			}},
		}
		for i := range records {
			if err := corpus.Check(&records[i], ontology.Default()); err != nil {
				t.Fatal(err)
			}
		}
		for _, format := range tools {
			entries, err := exchange.Read(format, "f", written(t, format, records))
			if err != nil {
				t.Fatal(format, err)
			}
			var back []labelled.Record
			for _, e := range entries {
				if err := corpus.Check(&e.Record, ontology.Default()); err != nil || e.Err != nil {
					t.Fatal(format, e.Err, err)
				}
				back = append(back, e.Record)
			}
			if got, want := written(t, "jsonl", back).String(), written(t, "jsonl", records).String(); got != want {
				t.Fatalf("%s:\ngot  %s\nwant %s", format, got, want)
			}
		}
	})
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for _, table := range []string{
		"text,label\n\"hi, é\",attack\n",
		"\ufeffReported texts\r\n\r\n Label ;Message\r\n;\r\nScam;hi, é\r\n",
		"sep=\t\nTEXT\tlabel\t\nhi, é\t1\t\n",
	} {
		entries, err := exchange.Read("csv", "f", strings.NewReader(table))
		if err != nil || len(entries) != 1 || entries[0].Record.Text != "hi, é" || entries[0].Record.Label != labelled.Attack {
			t.Errorf("%q: %+v, %v", table, entries, err)
		}
	}
}

// FuzzRead holds that whatever is accepted can be written in every tool's format.
func FuzzRead(f *testing.F) {
	formats := exchange.ReadFormats()
	r := labelled.Record{ID: "a"}
	r.Text, r.Spans = "😀 code", []labelled.Span{{Start: 2, End: 6, Label: "code", Category: "IT"}}
	for _, format := range append(tools, "jsonl") {
		f.Add(uint(slices.Index(formats, format)), written(f, format, []labelled.Record{r}).Bytes())
	}
	f.Add(uint(slices.Index(formats, "csv")), []byte("text,label\na,ham\n"))
	f.Add(uint(slices.Index(formats, "conllu")), []byte("# text = a\n1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n"))
	f.Fuzz(func(t *testing.T, format uint, content []byte) {
		entries, _ := exchange.Read(formats[format%uint(len(formats))], "f", bytes.NewReader(content))
		for _, e := range entries {
			if e.Err == nil && corpus.Check(&e.Record, ontology.Default()) == nil {
				for _, tool := range tools {
					written(t, tool, []labelled.Record{e.Record})
				}
			}
		}
	})
}
