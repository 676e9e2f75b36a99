package serve

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/wary/wary/internal/store"
)

// pollPause is how soon an alert that another process raised is seen.
const pollPause = time.Second

// broadcast wakes all who wait.
type broadcast struct {
	mu   sync.Mutex
	next chan struct{}
}

func (b *broadcast) wait() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.next
}

func (b *broadcast) send() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next != nil {
		close(b.next)
		b.next = nil
	}
}

// Watch passes on the alerts that change after a revision, in order, until ctx ends or visit fails. It rests between
// rounds, and all of an alert's changes in that time come as one. A round may be empty; one comes about every second.
func (s *Service) Watch(ctx context.Context, after int64, rest time.Duration, visit func([]store.Alert) error) error {
	for {
		changed := s.alertsChanged.wait()
		alerts, err := s.Store.AlertsAfter(ctx, after)
		if err == nil {
			err = visit(alerts)
		}
		if err != nil {
			return err
		}
		if len(alerts) > 0 {
			if after = alerts[len(alerts)-1].Revision; len(alerts) < store.DefaultLimit {
				Sleep(ctx, rest)
			}
			continue
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-changed:
		case <-time.After(pollPause):
		}
	}
}

// Follow adds a job that delivers each new, grown or ruled alert at least once, across restarts. An alert keeps its ID
// as it changes, so post it once and edit it afterwards. When deliver fails, it is tried again later with the alert as
// it is then. The name keys the stored position; a new name starts with the alerts raised since the service began.
func (s *Service) Follow(name string, rest time.Duration, deliver func(context.Context, store.Alert) error) {
	s.Go(name, func(ctx context.Context) error {
		after, err := s.position(ctx, name)
		if err != nil {
			return err
		}
		return s.Watch(ctx, after, rest, func(alerts []store.Alert) error {
			for _, alert := range alerts {
				if err := deliver(ctx, alert); err != nil {
					return err
				}
				if err := s.setPosition(context.WithoutCancel(ctx), name, alert.Revision); err != nil {
					return err
				}
			}
			return nil
		})
	})
	// Stored before any message is taken, so that a crash cannot move a new follower past an alert. The job tries again.
	if _, err := s.position(context.Background(), name); err != nil {
		s.Log.Error("cannot store a position", "job", name, "error", err)
	}
}

func (s *Service) position(ctx context.Context, name string) (int64, error) {
	stored, err := s.Store.Get(ctx, "follow/"+name)
	if err != nil {
		return 0, err
	}
	if stored == "" {
		return s.firstRevision, s.setPosition(ctx, name, s.firstRevision)
	}
	return strconv.ParseInt(stored, 10, 64)
}

func (s *Service) setPosition(ctx context.Context, name string, revision int64) error {
	return s.Store.Set(ctx, "follow/"+name, strconv.FormatInt(revision, 10))
}
