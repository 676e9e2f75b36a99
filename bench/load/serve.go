//go:build linux

package main

import (
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
	"github.com/wary/wary/internal/store/storetest/rig"
)

// serve starts a server on a data folder, and has it load its models.
func (b *bench) serve(data string, args ...string) (*rig.Wary, error) {
	w, err := rig.StartWary(b.program, b.folder, append([]string{"serve", "--data", data}, args...)...)
	if err != nil {
		return nil, err
	}
	return w, w.Call("/v1/check", message.Message{Text: rig.Lure}, nil)
}

// throughput reports a load of requests that hold so many messages, and returns the server's CPU time a message.
func (b *bench) throughput(name string, w *rig.Wary, clients, rate, size int) time.Duration {
	before := w.CPU()
	o := b.load(clients, rate, func() error {
		if size == 1 {
			return w.Call("/v1/messages", b.next(), nil)
		}
		return w.Call("/v1/messages/batch", b.batch(size), nil)
	})
	messages := len(o.latencies) * size
	cpu := each(w.CPU()-before, messages)
	row(name, "%.0f messages a second, p50 %s, p99 %s, %s of CPU a message, statuses %v",
		float64(messages)/o.elapsed.Seconds(), o.quantile(0.5), o.quantile(0.99), cpu, o.statuses)
	return cpu
}

func (b *bench) ingest() error {
	w, err := b.serve("ingest")
	if err != nil {
		return err
	}
	defer w.Stop()
	b.throughput("single messages, 32 clients", w, 32, 0, 1)
	b.throughput("single messages, offered at 2,000 a second", w, 256, 2000, 1)
	// A busy server commits many messages at once, so workers are compared with it at their own rate.
	b.singleCPU = b.throughput("single messages, offered at 500 a second", w, 32, 500, 1)
	b.batchCPU = b.throughput(fmt.Sprintf("batches of %d, 4 clients", batchSize), w, 4, 0, batchSize)
	all, errAll := w.Metric("wary_messages_total")
	deep, errDeep := w.Metric("wary_deep_messages_total")
	peak, errPeak := w.PeakMegabytes()
	w.Stop()
	file, err := os.Stat(filepath.Join(b.folder, "ingest", store.FileName))
	if err = errors.Join(err, errAll, errDeep, errPeak); err == nil {
		row("in those loads", "%.1f%% read by the deep model, peak memory %d MB, %.0f bytes on disk a message", 100*deep/all, peak, float64(file.Size())/all)
	}
	return err
}

func (b *bench) flood() error {
	w, err := b.serve("flood", "--effort", "deep")
	if err != nil {
		return err
	}
	defer w.Stop()
	o := b.load(1500, 0, func() error {
		m := b.next()
		m.Text = strings.Repeat(rig.Lure+" ", 4)
		return w.Call("/v1/messages", m, nil)
	})
	peak, err := w.PeakMegabytes()
	row("flood of long lures for the deep model, 1,500 clients", "statuses %v, p99 %s, peak memory %d MB", o.statuses, o.quantile(0.99), peak)
	return err
}

// fill stores messages under ready-made verdicts, which is quicker than judging them. One lure in ten is of a campaign.
func (b *bench) fill(path string) (err error) {
	db, err := store.Open(b.ctx, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	for done := 0; done < b.stored && err == nil; done += 5 * serve.MaxBatch {
		var arrivals []store.Arrival
		for i, m := range b.batch(min(5*serve.MaxBatch, b.stored-done)) {
			m.Source = serve.DefaultSource
			v := message.Verdict{ID: m.ID, Conversation: m.Conversation, Level: message.Safe, Risk: 0.01, Restored: m.Text, Action: message.Allow}
			if m.Text == rig.Lure {
				if v.Level, v.Risk, v.Class, v.Action = message.Attack, 0.9, "phishing", message.Warn; i%10 == 0 {
					v.Group, v.Campaign, v.Risk = "raid", "raid", 0.99
				}
			}
			arrivals = append(arrivals, store.Arrival{Message: &m, Judge: func(history.Store) (message.Message, message.Verdict, error) { return m, v, nil }})
		}
		_, err = db.Append(b.ctx, arrivals)
	}
	return err
}

var (
	link      = regexp.MustCompile(`<a [^>]*href="(/[^"#]*)`)
	parameter = regexp.MustCompile(`\?.*|/[^/]*[0-9@][^/]*`)
)

// pages times the API's reads, and one console page of each kind that links lead to.
func (b *bench) pages() error {
	if err := b.fill(filepath.Join(b.folder, "pages", store.FileName)); err != nil {
		return err
	}
	w, err := b.serve("pages")
	if err != nil {
		return err
	}
	defer w.Stop()
	var queue store.Queue
	if err := w.Call("/v1/alerts", nil, &queue); err != nil || len(queue.Alerts) == 0 {
		return errors.Join(err, errors.New("no alerts to read"))
	}
	paths := []string{"/", "/v1/alerts", fmt.Sprint("/v1/alerts/", queue.Alerts[0].ID), "/v1/conversations/c1", "/v1/senders/ann1@example.com", "/v1/trends?days=3650"}
	kinds := map[string]bool{"/": true}
	for i := 0; i < len(paths) && i < 40; i++ {
		var page string
		var slowest time.Duration
		for range 5 {
			start := time.Now()
			err = w.Call(paths[i], nil, &page)
			slowest = max(slowest, time.Since(start))
		}
		row(fmt.Sprintf("`GET %s` with %d messages stored", paths[i], b.stored), "slowest of five %s, status %d", slowest.Round(100*time.Microsecond), rig.Status(err))
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			if kind := parameter.ReplaceAllString(match[1], "*"); !kinds[kind] {
				kinds[kind], paths = true, append(paths, html.UnescapeString(match[1]))
			}
		}
	}
	b.throughput(fmt.Sprintf("single messages with %d stored, 32 clients", b.stored), w, 32, 0, 1)
	b.throughput(fmt.Sprintf("batches with %d stored, 4 clients", b.stored), w, 4, 0, batchSize)
	return nil
}
