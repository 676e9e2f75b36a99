package engine

import (
	"iter"
	"runtime"
	"time"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/message"
)

// A batch closes at either bound, or as soon as the input pauses.
const (
	batchMessages = 64
	batchBytes    = 64 << 10
)

// Sink takes verdicts in input order.
type Sink interface {
	Write(*message.Message, *message.Verdict) error
	// Flush is called whenever the sink may have to wait for more.
	Flush() error
}

type batch struct {
	messages []message.Message
	findings []analyze.Findings
	err      error
	analyzed chan struct{}
}

// Stream analyzes messages on all cores and judges them in order, in bounded memory.
func (e *Engine) Stream(messages iter.Seq[message.Message], store history.Store, sink Sink) error {
	return e.Walk(messages, func(m *message.Message, f *analyze.Findings) error {
		v, err := e.Decide(m, f, store)
		if err != nil {
			return err
		}
		return sink.Write(m, &v)
	}, sink.Flush)
}

// Walk analyzes messages on all cores and visits them in order. It calls pause whenever it may have to wait for more.
func (e *Engine) Walk(messages iter.Seq[message.Message], visit func(*message.Message, *analyze.Findings) error, pause func() error) error {
	stop := make(chan struct{})
	defer close(stop)
	// A message without a time takes that of the one before it in its source.
	var latest time.Time
	var source string
	for b := range e.analyzeAhead(readAhead(messages, stop), stop) {
		if <-b.analyzed; b.err != nil {
			return b.err
		}
		for i := range b.messages {
			m := &b.messages[i]
			if m.Time.IsZero() && m.Source == source {
				m.Time = latest
			}
			latest, source = m.Time, m.Source
			if err := visit(m, &b.findings[i]); err != nil {
				return err
			}
		}
		if err := pause(); err != nil {
			return err
		}
	}
	return nil
}

func readAhead(messages iter.Seq[message.Message], stop <-chan struct{}) <-chan message.Message {
	queue := make(chan message.Message, batchMessages)
	go func() {
		defer close(queue)
		for m := range messages {
			select {
			case queue <- m:
			case <-stop:
				return
			}
		}
	}()
	return queue
}

func (e *Engine) analyzeAhead(queue <-chan message.Message, stop <-chan struct{}) <-chan *batch {
	ordered, work := make(chan *batch, 2*runtime.GOMAXPROCS(0)), make(chan *batch)
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for b := range work {
				b.findings, b.err = e.Analyze(b.messages)
				close(b.analyzed)
			}
		}()
	}
	go func() {
		defer close(ordered)
		defer close(work)
		for first := range queue {
			b := &batch{messages: gather(first, queue), analyzed: make(chan struct{})}
			select {
			case ordered <- b:
				work <- b
			case <-stop:
				return
			}
		}
	}()
	return ordered
}

// gather adds to a message those that are already waiting.
func gather(first message.Message, queue <-chan message.Message) []message.Message {
	messages, size := append(make([]message.Message, 0, min(len(queue)+1, batchMessages)), first), len(first.Text)
	for len(messages) < batchMessages && size < batchBytes && len(queue) > 0 {
		m := <-queue
		messages, size = append(messages, m), size+len(m.Text)+len(m.Quoted)
	}
	return messages
}
