// Package evaluate scores an engine on labelled messages and dialogues.
package evaluate

import (
	"context"
	"errors"
	"strconv"

	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
)

// Outcome is a record and the verdict on each of its messages.
type Outcome struct {
	*labelled.Record
	Verdicts []message.Verdict
}

// Worst returns the verdict with the highest risk, which stands for a whole dialogue.
func (o *Outcome) Worst() *message.Verdict {
	worst := &o.Verdicts[0]
	for i := range o.Verdicts {
		if o.Verdicts[i].Risk > worst.Risk {
			worst = &o.Verdicts[i]
		}
	}
	return worst
}

// passage returns what was annotated of one message.
func (o *Outcome) passage(i int) *labelled.Passage {
	if len(o.Turns) == 0 {
		return &o.Passage
	}
	return &o.Turns[i].Passage
}

// Messages returns a record as the detector may see it: its text and roles, and nothing that names its source.
func Messages(r *labelled.Record, conversation string) []message.Message {
	messages := []message.Message{{Text: r.Text, Subject: r.Subject, Quoted: r.Quoted}}
	if len(r.Turns) > 0 {
		messages = nil
	}
	for _, turn := range r.Turns {
		messages = append(messages, message.Message{
			Text: turn.Text, Conversation: conversation, Sender: turn.Role + conversation, Own: turn.Role == labelled.Target,
		})
	}
	for i := range messages {
		read.Bound(&messages[i])
	}
	return messages
}

// Run judges each record apart from the others.
func Run(ctx context.Context, e *engine.Engine, records []labelled.Record) ([]Outcome, error) {
	var verdicts collector
	err := e.Stream(func(yield func(message.Message) bool) {
		for i := range records {
			for _, m := range Messages(&records[i], strconv.Itoa(i)) {
				if ctx.Err() != nil || !yield(m) {
					return
				}
			}
		}
	}, new(history.Memory), &verdicts)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(records))
	for i := range records {
		count := max(len(records[i].Turns), 1)
		outcomes[i], verdicts = Outcome{&records[i], verdicts[:count]}, verdicts[count:]
	}
	return outcomes, nil
}

type collector []message.Verdict

func (c *collector) Write(_ *message.Message, v *message.Verdict) error {
	*c = append(*c, *v)
	return nil
}

func (*collector) Flush() error { return nil }
