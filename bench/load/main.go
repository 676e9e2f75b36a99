//go:build linux

// Command load measures wary serve, and a cluster of workers, on loopback. It starts and stops its own servers, and
// prints Markdown tables. Run it from the repository, on a quiet machine:
//
//	go run ./bench/load
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
	"github.com/wary/wary/internal/store/storetest/rig"
)

const (
	conversations = 5000
	// One message in lureEvery is an attack.
	lureEvery = 199
	batchSize = 250
)

type bench struct {
	ctx             context.Context
	program, folder string
	length          time.Duration
	stored          int
	texts           []string
	sent            atomic.Int64
	// singleCPU and batchCPU are those of wary serve on SQLite, a message.
	singleCPU, batchCPU time.Duration
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	var b bench
	flag.DurationVar(&b.length, "length", 10*time.Second, "how long each load lasts, up to a minute")
	flag.IntVar(&b.stored, "stored", 1_000_000, "how many messages are stored before pages are timed")
	texts := flag.String("texts", "", "take the ordinary messages' texts from this file, not from a few made-up phrases")
	only := flag.String("parts", "ingest,flood,pages,cluster", "what to measure")
	flag.Parse()
	b.length = min(b.length, time.Minute)
	if *texts != "" {
		for m, err := range read.Path(*texts, read.Options{}) {
			if err != nil {
				return err
			}
			b.texts = append(b.texts, m.Text)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b.ctx, stop = context.WithTimeout(ctx, 20*time.Minute)
	defer stop()
	if b.folder, err = os.MkdirTemp("", "wary-load"); err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	if b.program, err = rig.Build(b.folder); err != nil {
		return err
	}
	fmt.Printf("%d cores, %s, %s a load.\n\n| measure | result |\n| --- | --- |\n", runtime.NumCPU(), runtime.Version(), b.length)
	parts := map[string]func() error{"ingest": b.ingest, "flood": b.flood, "pages": b.pages, "cluster": b.cluster}
	for name := range strings.SplitSeq(*only, ",") {
		if parts[name] == nil {
			return fmt.Errorf("unknown part %q", name)
		}
		if err := errors.Join(parts[name](), b.ctx.Err()); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func row(measure, format string, args ...any) {
	fmt.Printf("| %s | %s |\n", measure, fmt.Sprintf(format, args...))
}

func (b *bench) next() message.Message {
	n := int(b.sent.Add(1))
	m := rig.Chat(n, conversations)
	if len(b.texts) > 0 {
		m.Text = b.texts[n%len(b.texts)]
	}
	if n%lureEvery == 0 {
		m.Text = rig.Lure
	}
	return m
}

func (b *bench) batch(size int) []message.Message {
	messages := make([]message.Message, size)
	for i := range messages {
		messages[i] = b.next()
	}
	return messages
}

// outcome is what a load saw. Latencies are those of the successes, sorted.
type outcome struct {
	latencies []time.Duration
	statuses  map[int]int
	elapsed   time.Duration
}

func (o *outcome) quantile(share float64) time.Duration {
	if len(o.latencies) == 0 {
		return 0
	}
	return o.latencies[int(share*float64(len(o.latencies)-1))].Round(100 * time.Microsecond)
}

// load keeps some clients busy. With a rate, requests are due at even times, and a latency counts from then.
func (b *bench) load(clients, rate int, send func() error) *outcome {
	o, start := &outcome{statuses: map[int]int{}}, time.Now()
	var mu sync.Mutex
	var count atomic.Int64
	var running sync.WaitGroup
	for range clients {
		running.Go(func() {
			for b.ctx.Err() == nil && time.Since(start) < b.length {
				due := time.Now()
				if rate > 0 {
					due = start.Add(time.Duration(count.Add(1)) * time.Second / time.Duration(rate))
					time.Sleep(time.Until(due))
				}
				err := send()
				mu.Lock()
				if o.statuses[rig.Status(err)]++; err == nil {
					o.latencies = append(o.latencies, time.Since(due))
				}
				mu.Unlock()
				if err != nil {
					time.Sleep(time.Second) // As Retry-After says.
				}
			}
		})
	}
	running.Wait()
	o.elapsed = time.Since(start)
	slices.Sort(o.latencies)
	return o
}

func each(total time.Duration, count int) time.Duration {
	return (total / time.Duration(max(count, 1))).Round(time.Microsecond)
}
