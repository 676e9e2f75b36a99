package connect

import (
	"context"
	"encoding/json"
	"time"

	"github.com/wary/wary/internal/serve"
)

func (b *base) key(name string) string { return "connect/" + b.Name + "/" + name }

// load leaves value as it is when nothing is stored.
func (b *base) load(ctx context.Context, name string, value any) error {
	stored, err := b.service.Store.Get(ctx, b.key(name))
	if err != nil || stored == "" {
		return err
	}
	return json.Unmarshal([]byte(stored), value)
}

// save records what was done, even while the service stops.
func (b *base) save(ctx context.Context, name string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return b.service.Store.Set(context.WithoutCancel(ctx), b.key(name), string(encoded))
}

// overlap is read twice after a gap. It covers a wrong clock, and a connection that died unnoticed.
const overlap = 3 * time.Minute

// catchUp has fill read what was written since the last time that all was heard, or since now at the first start.
func (b *base) catchUp(ctx context.Context, fill func(ctx context.Context, since time.Time) error) error {
	start := time.Now()
	var heard time.Time
	err := b.load(ctx, "heard", &heard)
	if err == nil && heard.IsZero() {
		heard, err = start, b.save(ctx, "heard", start)
	}
	if err == nil {
		err = fill(ctx, heard.Add(-overlap))
	}
	if err != nil {
		return err
	}
	return b.save(ctx, "heard", start)
}

// keepUp serves one connection to a service that drops events while nobody listens. In the background it catches up,
// and then keeps noting that all is heard, until the returned function is called.
func (b *base) keepUp(ctx context.Context, fill func(ctx context.Context, since time.Time) error) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		b.service.Retry(ctx, b.Name+" catch-up", func(ctx context.Context) error { return b.scrubbed(b.catchUp(ctx, fill)) })
		for serve.Sleep(ctx, time.Minute) && ctx.Err() == nil {
			if err := b.save(ctx, "heard", time.Now()); err != nil {
				b.warn("cannot store a position", err)
			}
		}
	}()
	return func() { cancel(); <-done }
}
