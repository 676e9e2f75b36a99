package console

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/corpus/exchange"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/report"
)

// rulingsLog has the lines of wary corpus adjudicate, so that either can go on where the other stopped.
const rulingsLog = "rulings.log"

// hearing is two files with the rulings so far.
type hearing struct {
	A, B     string
	pairs    []corpus.Pair
	Unpaired int
	Disputes []dispute
	Open     int
	gold     []labelled.Record
}

type dispute struct {
	corpus.Dispute
	Key    string
	Ruling corpus.Ruling
}

// Shown is the disputed text.
func (d dispute) Shown() template.HTML { return paragraphs(d.Text, nil, entire.size) }

func (c *console) hearingOf(r *http.Request) (h hearing, err error) {
	h.A, h.B = r.FormValue("a"), r.FormValue("b")
	if h.A == h.B {
		return h, invalid("choose two different files")
	}
	var sides [2][]labelled.Record
	for i, name := range []string{h.A, h.B} {
		if sides[i], err = c.records(name); err != nil {
			return h, err
		}
	}
	var conflicts []error
	if h.pairs, h.Unpaired, conflicts = corpus.Match(sides[0], sides[1]); len(conflicts) > 0 {
		return h, invalid("%w", conflicts[0])
	}
	made, err := c.loggedRulings()
	h.gold = corpus.Adjudicate(h.pairs, func(d corpus.Dispute, _, _ int) corpus.Ruling {
		key := d.Key()
		if h.Disputes = append(h.Disputes, dispute{d, key, made[key]}); made[key] == corpus.Undecided {
			h.Open++
		}
		return made[key]
	})
	return h, err
}

// loggedRulings returns the latest ruling on each dispute.
func (c *console) loggedRulings() (map[string]corpus.Ruling, error) {
	content, err := os.ReadFile(filepath.Join(c.options.Corpus, rulingsLog))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	made, err := corpus.ParseRulings(rulingsLog, string(content))
	if err != nil {
		return nil, invalid("%w", err)
	}
	return made, nil
}

type hearingView struct {
	hearing
	At      int
	Current *dispute
	// Kappa is over the labels of the words that both marked, and is empty when there are none.
	Kappa          string
	SpanF1         float64
	Pairs, Settled int
}

func (c *console) disputes(r *http.Request) (http.Handler, error) {
	h, err := c.hearingOf(r)
	if err != nil {
		return nil, err
	}
	agreement := corpus.Agree(h.pairs)
	view := hearingView{hearing: h, At: number(r.FormValue("at")), SpanF1: agreement.SpanF1, Pairs: len(h.pairs), Settled: len(h.gold)}
	if agreement.Kappa != nil {
		view.Kappa = fmt.Sprintf("%.2f", *agreement.Kappa)
	}
	if !r.Form.Has("at") || view.At >= len(h.Disputes) {
		view.At = slices.IndexFunc(h.Disputes, func(d dispute) bool { return d.Ruling == corpus.Undecided })
	}
	if view.At >= 0 {
		view.Current = &h.Disputes[view.At]
	}
	return page{Template: "adjudicate", Title: "Adjudicate", Section: "/corpus", Data: view}, nil
}

func (c *console) settle(r *http.Request) (http.Handler, error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	h, err := c.hearingOf(r)
	if err != nil {
		return nil, err
	}
	ruling := corpus.Ruling(r.FormValue("ruling"))
	at := slices.IndexFunc(h.Disputes, func(d dispute) bool { return d.Key == r.FormValue("dispute") })
	if at < 0 || !ruling.Decided() {
		return nil, invalid("these files have no such dispute or ruling: open them again")
	}
	log, err := os.OpenFile(filepath.Join(c.options.Corpus, rulingsLog), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, unwritable(err)
	}
	d := h.Disputes[at]
	_, err = fmt.Fprintln(log, d.Key, ruling, d.Field, report.Inert(d.ID, nameSize))
	next := url.Values{"a": {h.A}, "b": {h.B}, "at": {strconv.Itoa(at + 1)}}
	return seeOther("/corpus/adjudicate?" + next.Encode()), errors.Join(err, log.Sync(), log.Close())
}

func (c *console) gold(r *http.Request) (http.Handler, error) {
	h, err := c.hearingOf(r)
	if err != nil {
		return nil, err
	}
	var lines bytes.Buffer
	err = exchange.WriteLines(&lines, h.gold)
	return download("gold.jsonl", lines.Bytes()), err
}
