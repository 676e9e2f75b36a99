// Package analyze finds what one message shows by itself. A fast model reads everything, and a deep one reads what the
// fast one cannot clear.
package analyze

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/wary/wary/internal/detect/link"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/mask"
	"github.com/wary/wary/internal/text/secret"
	"github.com/wary/wary/internal/text/token"
)

// Effort chooses which tiers read a message.
type Effort string

// Cascade, the default, sends only doubtful messages to the deep model.
const (
	Cascade Effort = "cascade"
	Fast    Effort = "fast"
	Deep    Effort = "deep"
)

const (
	// batchTokens keeps a batch's activations in the processor's cache.
	batchTokens = 768
	// deepWindows is how many windows of one message the deep model reads.
	deepWindows = 3
	// laterWindowCost offsets, in logits, the extra chances that a long honest text has to look bad somewhere.
	laterWindowCost = 1.6
	// costlyAskBoost lowers the gate for the few messages on which a miss costs most.
	costlyAskBoost = 2.5
)

// Analyzer is safe for concurrent use.
type Analyzer struct {
	fast   *Model
	deep   func() (*Model, error)
	effort Effort
	passes sync.Pool
}

// New returns an analyzer. loadDeep is called once, when a message first needs the deep model.
func New(fast *Model, loadDeep func() (*Model, error), effort Effort) (*Analyzer, error) {
	if effort = cmp.Or(effort, Cascade); !slices.Contains([]Effort{Cascade, Fast, Deep}, effort) {
		return nil, fmt.Errorf("effort %q is none of cascade, fast and deep", effort)
	}
	a := &Analyzer{fast: fast, effort: effort}
	a.passes.New = func() any { return new(nn.Pass) }
	a.deep = sync.OnceValues(func() (*Model, error) {
		deep, err := loadDeep()
		if err == nil && (deep.Vocabulary.String() != fast.Vocabulary.String() || !slices.Equal(deep.Spans, fast.Spans)) {
			err = errors.New("the deep and the fast model do not belong together: their vocabularies or tags differ")
		}
		return deep, err
	})
	return a, nil
}

// Warm loads the deep model now.
func (a *Analyzer) Warm() error {
	_, err := a.deep()
	return err
}

func (a *Analyzer) goesDeep(logit float64, asks []string) bool {
	if slices.ContainsFunc(asks, func(kind string) bool { return slices.Contains(ontology.Costly, kind) }) {
		logit += costlyAskBoost
	}
	return a.effort == Deep || a.effort == Cascade && logit >= a.fast.Calibration.Gate
}

// draft is a message on its way through the tiers.
type draft struct {
	Document
	tags []int32
	// windows are the opening one and those that look worst, worst first.
	windows []scoredWindow
}

type scoredWindow struct {
	Window
	score float32
}

// Analyze returns the findings of each message. They do not depend on what else is in the batch.
func (a *Analyzer) Analyze(messages []message.Message) ([]Findings, error) {
	return a.analyze(messages, 0)
}

// Scrutinize is Analyze for one message that passes the gate however harmless it looks.
func (a *Analyzer) Scrutinize(m *message.Message) (*Findings, error) {
	findings, err := a.analyze([]message.Message{*m}, math.Inf(1))
	if err != nil {
		return nil, err
	}
	return &findings[0], nil
}

func (a *Analyzer) analyze(messages []message.Message, gateBoost float64) ([]Findings, error) {
	p := a.passes.Get().(*nn.Pass)
	defer a.passes.Put(p)
	drafts, findings := make([]draft, len(messages)), make([]Findings, len(messages))
	for i := range messages {
		drafts[i].Document = a.fast.Read(&messages[i])
		findings[i] = inspect(&messages[i], &drafts[i].Document)
	}
	a.skim(p, drafts, findings)
	for i := range drafts {
		d, f := &drafts[i], &findings[i]
		if a.goesDeep(f.Logit()+gateBoost+headStart(&messages[i], &d.Document), f.Asks) {
			if err := a.study(p, d, f); err != nil {
				return nil, err
			}
		}
		worst := d.windows[0]
		f.Tags = a.fast.tags(&d.Document, d.tags, f.Secrets)
		f.Gist = d.textOf(worst.Window)
		if m := &messages[i]; !m.IsIndependent() {
			f.Gist = secret.Mask(f.Gist, mask.ByForm(m, f.Gist))
		}
		if len(f.Asks) > 0 || len(f.Indicators) > 0 {
			f.Vector = a.fast.vector(d.Tokens[worst.First:worst.End])
		}
	}
	return findings, nil
}

// headStart lowers the gate, which is set on short chat, where the fast model is weaker: in mail, and where other words
// dilute a lure.
func headStart(m *message.Message, d *Document) float64 {
	if m.Channel == message.Email || m.Subject != "" || m.Quoted != "" || len(d.Tokens) > WindowTokens {
		return laterWindowCost
	}
	return 0
}

// inspect returns the findings that need no model.
func inspect(m *message.Message, d *Document) Findings {
	f := Findings{Restored: d.parts[textPart].Text, Indicators: d.indicators, Secrets: secret.Find(m.Text), Evidence: link.Check(m, d.indicators)}
	if disguise := d.disguise(); disguise.Weight > 0 {
		f.Obfuscated, f.Evidence = true, append(f.Evidence, disguise)
	}
	return f
}

// skim runs the fast model over every window.
func (a *Analyzer) skim(p *nn.Pass, drafts []draft, findings []Findings) {
	type job struct {
		draft int
		Window
	}
	var jobs []job
	var passages [][]token.Token
	held := 0
	flush := func() {
		p.Reset()
		for i, prediction := range a.fast.Predict(p, passages) {
			d, f, w := &drafts[jobs[i].draft], &findings[jobs[i].draft], jobs[i].Window
			keepTags(d.tags, w, prediction.Tags)
			if d.rank(w, prediction.Logits, f.Reports) {
				f.Reading = a.fast.interpret(prediction.Logits, d.cues(w, prediction.Scores, prediction.Logits), d.english(w, prediction.Scores))
			}
		}
		jobs, passages, held = jobs[:0], passages[:0], 0
	}
	for i := range drafts {
		d := &drafts[i]
		d.tags = make([]int32, len(d.Tokens))
		for _, w := range d.Windows() {
			jobs, passages = append(jobs, job{i, w}), append(passages, d.Tokens[w.First:w.End])
			if held += w.End - w.First; held >= batchTokens && len(jobs) >= 16 {
				flush()
			}
		}
	}
	if len(jobs) > 0 {
		flush()
	}
}

// rank discounts a window's attack logit in place, files the window, and reports whether it is the worst so far.
// Once the sender's own words report a lure, its quotation is not held against them.
func (d *draft) rank(w Window, logits []float32, reported bool) bool {
	if w.First > 0 {
		if reported && w.First >= d.parts[textPart].End {
			return false
		}
		logits[attackColumn] -= laterWindowCost
	}
	next := scoredWindow{w, logits[attackColumn]}
	at := 0
	for at < len(d.windows) && d.windows[at].score >= next.score {
		at++
	}
	d.windows = slices.Insert(d.windows, at, next)
	if last := len(d.windows) - 1; last == deepWindows {
		if d.windows[last].First == 0 {
			last--
		}
		d.windows = slices.Delete(d.windows, last, last+1)
	}
	return at == 0
}
