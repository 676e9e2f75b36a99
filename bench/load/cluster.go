//go:build linux

package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/serve/cluster"
	"github.com/wary/wary/internal/store/storetest/rig"
)

// cost is processor time by part.
type cost struct{ workers, postgres, nats, front time.Duration }

func (b *bench) cluster() error {
	postgres, err := rig.StartPostgres()
	if err != nil {
		return err
	}
	defer postgres.Close()
	queue, err := rig.StartNATS(b.folder)
	if err != nil {
		return err
	}
	defer queue.Close()
	database, err := postgres.NewDatabase()
	if err != nil {
		return err
	}
	var nodes []*rig.Wary
	for _, command := range []string{"serve", "worker", "worker", "worker"} {
		w, err := rig.StartWary(b.program, b.folder, append([]string{command, "--database", database}, queue.Flags()...)...)
		if err != nil {
			return err
		}
		defer w.Stop()
		nodes = append(nodes, w)
	}
	spent := func() cost {
		return cost{nodes[1].CPU() + nodes[2].CPU() + nodes[3].CPU(), postgres.CPU(), queue.CPU(), nodes[0].CPU()}
	}
	drain := func() error {
		return rig.Eventually(2*time.Minute, func() error {
			info, err := queue.Stream(cluster.InStream)
			if err == nil && info.State.Msgs > 0 && b.ctx.Err() == nil {
				err = fmt.Errorf("%d deliveries still wait", info.State.Msgs)
			}
			return err
		})
	}
	// The workers load their models and make their consumers before anything is timed.
	warming := b.batch(batchSize)
	for i := range warming {
		warming[i].Text = rig.Lure
	}
	if err := errors.Join(nodes[0].Call("/v1/queue", warming, nil), drain()); err != nil {
		return err
	}

	var batched cost
	total := len(warming)
	for _, load := range []struct {
		size, rate int
		sqlite     time.Duration
	}{{1, 500, b.singleCPU}, {serve.MaxBatch, 5, b.batchCPU}} {
		before, start := spent(), time.Now()
		o := b.load(min(load.rate, 32), load.rate, func() error { return nodes[0].Call("/v1/queue", b.batch(load.size), nil) })
		if err := drain(); err != nil {
			return err
		}
		after, count := spent(), len(o.latencies)*load.size
		total += count
		batched = cost{each(after.workers-before.workers, count), each(after.postgres-before.postgres, count), each(after.nats-before.nats, count), each(after.front-before.front, count)}
		name := fmt.Sprintf("cluster, requests of %d offered at %d messages a second", load.size, load.size*load.rate)
		row(name, "%.0f a second; CPU a message: workers %s, PostgreSQL %s, three NATS nodes %s, `serve` in front %s",
			float64(count)/time.Since(start).Seconds(), batched.workers, batched.postgres, batched.nats, batched.front)
		if load.sqlite > 0 {
			row("the workers' CPU against `serve` on SQLite", "%.2f times", float64(batched.workers)/float64(load.sqlite))
		}
	}
	var bytes int64
	if err := rig.Query(database, `SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables`, &bytes); err != nil {
		return err
	}
	row("PostgreSQL's tables and indexes", "%d bytes a message", bytes/int64(total))
	printSizing(batched, float64(bytes)/float64(total))
	return nil
}

func printSizing(c cost, bytes float64) {
	const peak = 3
	fmt.Printf("\nEstimated cores for batches at a peak of %d times the mean rate:\n\n", peak)
	fmt.Println("| messages a day | peak a second | workers | PostgreSQL | NATS | `serve` | stored a day |\n| --- | --- | --- | --- | --- | --- | --- |")
	for _, daily := range []float64{1e6, 1e7, 1e8, 1e9} {
		rate := peak * daily / (24 * time.Hour).Seconds()
		fmt.Printf("| %.0f million | %.0f | %.2f | %.2f | %.2f | %.2f | %.1f GB |\n", daily/1e6, rate,
			rate*c.workers.Seconds(), rate*c.postgres.Seconds(), rate*c.nats.Seconds(), rate*c.front.Seconds(), daily*bytes/1e9)
	}
}
