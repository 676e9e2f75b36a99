package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
	"github.com/wary/wary/internal/text/secret"
)

// ReasonHeader says why a dead letter could not be judged.
const ReasonHeader = "Wary-Reason"

// mostDeliveries is how often a delivery may go unanswered before it is taken to be what kills the workers. Outages
// count for little, since a worker that waits for a server keeps its delivery.
const mostDeliveries = 20

type worker struct {
	*Cluster
	service *serve.Service
	dead    prometheus.Counter
}

// Work adds to a service the jobs that judge queued messages, and that publish verdicts and alerts.
func (c *Cluster) Work(s *serve.Service) {
	with := promauto.With(s.Metrics())
	w := &worker{c, s, with.NewCounter(prometheus.CounterOpts{Name: "wary_dead_letters_total", Help: "Messages that could not be judged."})}
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "wary_backlog_bytes", Help: "Bytes that wait in JetStream."}, c.backlog)
	for partition := range c.partitions {
		s.Go("worker", func(ctx context.Context) error { return w.consume(ctx, partition) })
	}
	s.Follow("nats", time.Second, func(ctx context.Context, alert store.Alert) error {
		body, err := json.Marshal(serve.AlertEvent{Type: "alert", Data: alert})
		if err != nil {
			return err
		}
		return c.publish(ctx, &nats.Msg{Subject: AlertSubject, Data: body}, jetstream.WithMsgID(serve.EventID(&alert)))
	})
}

func (c *Cluster) backlog() float64 {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	stream, err := c.js.Stream(ctx, InStream)
	if err != nil {
		return math.NaN()
	}
	return float64(stream.CachedInfo().State.Bytes)
}

func (w *worker) consume(ctx context.Context, partition int) error {
	consumer, err := w.consumer(ctx, partition)
	for err == nil && ctx.Err() == nil {
		err = w.next(ctx, consumer)
	}
	return err
}

// next pulls only when it is free, so that no delivery waits in the buffer of a busy worker.
func (w *worker) next(ctx context.Context, consumer jetstream.Consumer) error {
	pulling, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	batch, err := consumer.Fetch(1, jetstream.FetchContext(pulling))
	if err != nil {
		return err
	}
	for delivery := range batch.Messages() {
		w.settle(ctx, delivery, consumer.CachedInfo().Config.AckWait)
	}
	if err := batch.Error(); pulling.Err() == nil && !errors.Is(err, jetstream.ErrConsumerLeadershipChanged) {
		return err
	}
	return nil
}

// settle keeps a delivery through any outage, and hands it back only when the worker stops. Whatever answer is lost,
// the delivery comes again and changes nothing.
func (w *worker) settle(ctx context.Context, delivery jetstream.Msg, ackWait time.Duration) {
	working, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for serve.Sleep(working, ackWait/3) {
			_ = delivery.InProgress()
		}
	}()
	if w.service.Retry(ctx, "worker", func(ctx context.Context) error { return w.judge(ctx, delivery) }) {
		_ = delivery.Ack()
	} else {
		_ = delivery.Nak()
	}
}

func (w *worker) judge(ctx context.Context, delivery jetstream.Msg) error {
	about, err := delivery.Metadata()
	if err != nil {
		return err
	}
	// The same for every delivery, and also after the stream is made anew.
	name := fmt.Sprintf("%d-%d", about.Timestamp.UnixNano(), about.Sequence.Stream)
	if about.NumDelivered > mostDeliveries {
		return w.bury(ctx, name, delivery.Data(), fmt.Errorf("no worker finished it in %d deliveries", mostDeliveries))
	}
	messages, _, err := serve.Decode(delivery.Data(), serve.DefaultSource, name)
	if err != nil {
		return w.bury(ctx, name, delivery.Data(), err)
	}
	for i := range messages {
		if messages[i].Time.IsZero() {
			messages[i].Time = about.Timestamp.UTC()
		}
	}
	results, err := w.ingest(ctx, name, messages)
	if err != nil {
		return err
	}
	return w.announce(ctx, name, results)
}

// ingest buries only the messages that fail by themselves.
func (w *worker) ingest(ctx context.Context, name string, messages []message.Message) ([]serve.Result, error) {
	results, err := w.service.Ingest(ctx, messages...)
	switch {
	case err == nil || serve.IsPassing(err) || ctx.Err() != nil:
		return results, err
	case len(messages) == 1:
		encoded, failure := serve.Encode(&messages[0])
		return nil, w.bury(ctx, name, encoded, errors.Join(err, failure))
	}
	for i := range messages {
		one, err := w.ingest(ctx, name+"-"+strconv.Itoa(i), messages[i:i+1])
		if err != nil {
			return nil, err
		}
		results = append(results, one...)
	}
	return results, nil
}

func (w *worker) bury(ctx context.Context, name string, data []byte, cause error) error {
	text, reason := string(data), strings.Join(strings.Fields(cause.Error()), " ")
	letter := nats.NewMsg(DeadSubject)
	letter.Data = []byte(secret.Mask(text, secret.Find(text)))
	letter.Data = letter.Data[:min(len(letter.Data), int(w.conn.MaxPayload())-headerRoom)]
	letter.Header.Set(ReasonHeader, reason[:min(len(reason), headerRoom/2)])
	if err := w.publish(ctx, letter, jetstream.WithMsgID(name)); err != nil {
		return err
	}
	w.dead.Inc()
	w.service.Log.Error("dead letter", "delivery", name, "reason", letter.Header.Get(ReasonHeader))
	return nil
}

// Published is a masked verdict, as an item of the arrays on VerdictSubject.
type Published struct {
	message.Verdict
	Source string `json:"source"`
	Alert  int64  `json:"alert,omitempty"`
	// Cut is true when the restored text, tags and evidence were too large for NATS. The API has them.
	Cut bool `json:"cut,omitempty"`
}

func (w *worker) announce(ctx context.Context, name string, results []serve.Result) error {
	var batch serve.Batch
	send := func(before int) error {
		if batch.Count == 0 {
			return nil
		}
		body := batch.Bytes()
		batch = serve.Batch{}
		return w.publish(ctx, &nats.Msg{Subject: VerdictSubject, Data: body}, jetstream.WithMsgID(name+"-"+strconv.Itoa(before)))
	}
	room := w.room()
	for i, r := range results {
		p := Published{Verdict: r.Stored.Verdict, Source: r.Stored.Message.Source, Alert: r.Stored.Alert}
		encoded, err := json.Marshal(p)
		if len(encoded)+len("[]") > room {
			p.Restored, p.Tags, p.Evidence, p.Cut = "", nil, []message.Evidence{}, true
			encoded, err = json.Marshal(p)
		}
		if err == nil && !batch.Add(encoded, room) {
			err = send(i)
			batch.Add(encoded, room)
		}
		if err != nil {
			return err
		}
	}
	return send(len(results))
}
