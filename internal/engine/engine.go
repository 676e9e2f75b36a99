// Package engine takes a message from its text to its verdict. The command line, the Go package and the server all call
// it, so they agree.
package engine

import (
	"github.com/wary/wary/internal/counter/reply"
	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/message"
)

// Options configure an engine. The zero value is the default.
type Options struct {
	// Model is a folder with a fast and a deep model.
	Model  string
	Effort analyze.Effort
	Judge  judge.Settings
}

// Engine holds no history of its own, and is safe for concurrent use.
type Engine struct {
	analyzer *analyze.Analyzer
	judge    *judge.Judge
}

// New loads the models and checks the options.
func New(options Options) (*Engine, error) {
	j, err := judge.New(options.Judge)
	if err != nil {
		return nil, err
	}
	analyzer, err := newAnalyzer(options.Model, options.Effort)
	if err != nil {
		return nil, err
	}
	return &Engine{analyzer, j}, nil
}

// With returns an engine that shares e's models and judges by other settings.
func (e *Engine) With(settings judge.Settings) (*Engine, error) {
	j, err := judge.New(settings)
	other := *e
	other.judge = j
	return &other, err
}

// Analyze does the part of the work that needs no history. It is most of the work, and a batch makes it faster.
// The messages must be within the limits that read.Bound sets.
func (e *Engine) Analyze(messages []message.Message) ([]analyze.Findings, error) {
	return e.analyzer.Analyze(messages)
}

// Decide judges an analyzed message after what the store holds, and adds the message to it. It uses the findings up.
func (e *Engine) Decide(m *message.Message, f *analyze.Findings, store history.Store) (message.Verdict, error) {
	if history.IsIndependent(m) {
		v, _ := e.judge.Judge(m, f, history.Snapshot{})
		finish(m, &v)
		return v, nil
	}
	var snapshot history.Snapshot
	records := snapshot.Records(m, f)
	err := store.Load(records)
	if err != nil {
		return message.Verdict{}, err
	}
	if turns := e.judge.Recap(m, f, &snapshot); turns != nil {
		if f.Recap, err = e.analyzer.Reread(turns); err != nil {
			return message.Verdict{}, err
		}
	}
	v, next := e.judge.Judge(m, f, snapshot)
	finish(m, &v)
	return v, store.Save(snapshot.Advance(&next, records))
}

func finish(m *message.Message, v *message.Verdict) {
	v.Action, v.Advice = action(v), reply.Advice(v)
	v.CountPoints(m)
}

func action(v *message.Verdict) message.Action {
	switch {
	case v.Leak && v.Level == message.Attack:
		return message.Escalate
	case v.Level == message.Attack:
		return message.Warn
	case v.Level == message.Suspicious:
		return message.Watch
	}
	return message.Allow
}
