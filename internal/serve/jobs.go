package serve

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"
)

type job struct {
	name string
	run  func(context.Context) error
}

// Go adds a job for Run. It is started again after an error or a panic, but not after it returns nil. Its error is
// logged, so it must hold no token.
func (s *Service) Go(name string, run func(context.Context) error) {
	s.jobs = append(s.jobs, job{name, run})
}

// Every adds a job that runs at the start, and again after each pause.
func (s *Service) Every(name string, pause time.Duration, run func(context.Context) error) {
	s.Go(name, func(ctx context.Context) error {
		for {
			if err := run(ctx); err != nil || !Sleep(ctx, pause) {
				return err
			}
		}
	})
}

// Run runs the jobs until ctx ends, and waits for them.
func (s *Service) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, j := range s.jobs {
		running.Go(func() { s.Retry(ctx, j.name, j.run) })
	}
	<-ctx.Done()
	running.Wait()
}

// Retry calls try until it succeeds or ctx ends, and reports which. It logs each failure, and pauses for up to a minute.
func (s *Service) Retry(ctx context.Context, name string, try func(context.Context) error) (succeeded bool) {
	const shortest, longest = 200 * time.Millisecond, time.Minute
	for pause := shortest; ; pause = min(2*pause, longest) {
		start := time.Now()
		err := recovered(func() error { return try(ctx) })
		if err == nil || ctx.Err() != nil {
			return err == nil
		}
		if time.Since(start) > longest {
			pause = shortest
		}
		s.Log.Error("will try again", "job", name, "error", err)
		s.metrics.failures.WithLabelValues(name).Inc()
		if !Sleep(ctx, pause/2+rand.N(pause/2)) {
			return false
		}
	}
}

// recovered turns a panic into an error, so that one message or job cannot end the server.
func recovered(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return run()
}

// Sleep pauses, and returns false if ctx ends first.
func Sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
