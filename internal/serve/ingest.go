package serve

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
	"github.com/wary/wary/internal/store"
)

// MaxBatch is the most messages that one request should carry, as they share one transaction.
const MaxBatch = 1000

// turnSize is how many messages are analyzed before others get the core.
const turnSize = 32

// Result is what became of one message.
type Result struct {
	// Verdict is unmasked, and is only for whoever sent the message in.
	Verdict message.Verdict
	// Stored has the secrets masked. Show, log and send on only this.
	Stored store.Entry
	// Redelivered is true when the message was already stored, so whatever it called for was already due.
	Redelivered bool
}

// Ingest judges messages in order and returns once all are durable. After an error it is safe to send them again. A
// message without an ID gets a random one, and so cannot be told from its own redelivery.
func (s *Service) Ingest(ctx context.Context, messages ...message.Message) ([]Result, error) {
	start := time.Now()
	messages, findings, err := s.analyze(ctx, messages)
	if err != nil {
		return nil, err
	}
	e, results, arrivals := s.Engine(), make([]Result, len(messages)), make([]store.Arrival, len(messages))
	for i := range messages {
		m, f, v := &messages[i], &findings[i], &results[i].Verdict
		arrivals[i] = store.Arrival{Message: m, Records: new(history.Snapshot).Records(m, f)}
		arrivals[i].Judge = func(past history.Store) (masked message.Message, verdict message.Verdict, err error) {
			err = recovered(func() (err error) {
				if *v, err = e.Decide(m, f, past); err == nil {
					masked, verdict = Mask(m, v)
				}
				return err
			})
			return masked, verdict, err
		}
	}
	appended, err := s.Store.Append(ctx, arrivals)
	s.metrics.noteWrite(err)
	if err != nil {
		return nil, err
	}
	for i, a := range appended {
		r := &results[i]
		if r.Stored, r.Redelivered = a.Entry, a.Redelivered; r.Redelivered {
			r.Verdict = a.Verdict
			r.Verdict.Restored = findings[i].Restored
		} else if a.Alert != 0 {
			s.alertsChanged.send()
		}
		s.metrics.count(r, findings[i].Deep)
	}
	s.metrics.latency.Observe(time.Since(start).Seconds())
	return results, nil
}

// Check judges messages in order after the stored history, and stores nothing. A draft is a message with Own set.
func (s *Service) Check(ctx context.Context, messages ...message.Message) ([]Result, error) {
	messages, findings, err := s.analyze(ctx, messages)
	if err != nil {
		return nil, err
	}
	e, past, results := s.Engine(), s.Store.History(ctx), make([]Result, len(messages))
	return results, s.OnCore(ctx, func() (err error) {
		for i := range messages {
			r := &results[i]
			if r.Verdict, err = e.Decide(&messages[i], &findings[i], past); err != nil {
				return err
			}
			r.Stored.Message, r.Stored.Verdict = Mask(&messages[i], &r.Verdict)
		}
		return nil
	})
}

// analyze returns bounded copies of the messages, each with an ID and a time, and their findings.
func (s *Service) analyze(ctx context.Context, messages []message.Message) ([]message.Message, []analyze.Findings, error) {
	messages, now := slices.Clone(messages), time.Now().UTC()
	for i := range messages {
		m := &messages[i]
		if read.Bound(m); m.ID == "" {
			m.ID = rand.Text()
		}
		// JSON cannot hold a year outside these.
		if m.Time.IsZero() || m.Time.Year() < 0 || m.Time.Year() > 9999 {
			m.Time = now
		}
	}
	findings := make([]analyze.Findings, 0, len(messages))
	for turn := range slices.Chunk(messages, turnSize) {
		err := s.OnCore(ctx, func() error {
			found, err := s.Engine().Analyze(turn)
			findings = append(findings, found...)
			return err
		})
		if err != nil {
			return nil, nil, err
		}
	}
	return messages, findings, nil
}

// OnCore runs heavy work when a core is free, or fails with ErrBusy.
func (s *Service) OnCore(ctx context.Context, work func() error) error {
	if !s.cores.TryAcquire(1) {
		waiting, cancel := context.WithTimeoutCause(ctx, s.options.Patience, ErrBusy)
		defer cancel()
		if s.cores.Acquire(waiting, 1) != nil {
			return context.Cause(waiting)
		}
	}
	defer s.cores.Release(1)
	return recovered(work)
}

// IsPassing reports whether an error is the server's state rather than the message's fault, so that a retry may succeed.
func IsPassing(err error) bool {
	return errors.Is(err, ErrBusy) || errors.Is(err, store.ErrUnavailable)
}
