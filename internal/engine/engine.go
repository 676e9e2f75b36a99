// Package engine takes a message from its text to its verdict. The command line, the Go package and the server all call
// it, so they agree.
package engine

import (
	"github.com/wary/wary/internal/counter/decoy"
	"github.com/wary/wary/internal/counter/policy"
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
	// Policy chooses actions, and is the built-in one when nil.
	Policy *policy.Policy
	// Decoys, when set, are looked for in every message.
	Decoys decoy.Store
}

// Engine holds no history of its own, and is safe for concurrent use.
type Engine struct {
	analyzer *analyze.Analyzer
	judge    *judge.Judge
	policy   *policy.Policy
	decoys   decoy.Store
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
	if options.Policy == nil {
		options.Policy, err = policy.Shipped()
	}
	return &Engine{analyzer, j, options.Policy, options.Decoys}, err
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

// Decide judges an analyzed message after what the store holds, and adds the message to it.
func (e *Engine) Decide(m *message.Message, f *analyze.Findings, store history.Store) (message.Verdict, error) {
	if m.IsIndependent() {
		v, _, err := e.respond(m, f, history.Snapshot{})
		return v, err
	}
	var snapshot history.Snapshot
	records := snapshot.Records(m, f)
	err := store.Load(records)
	if err != nil {
		return message.Verdict{}, err
	}
	if !f.Deep && e.judge.MayLeak(m, &snapshot) {
		if f, err = e.analyzer.Scrutinize(m); err != nil {
			return message.Verdict{}, err
		}
	}
	if turns := e.judge.Recap(m, f, &snapshot); turns != nil {
		f = new(*f)
		if f.Recap, err = e.analyzer.Reread(turns); err != nil {
			return message.Verdict{}, err
		}
	}
	v, next, err := e.respond(m, f, snapshot)
	if err != nil {
		return v, err
	}
	return v, store.Save(snapshot.Advance(&next, records))
}
