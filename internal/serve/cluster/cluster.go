// Package cluster spreads judging over workers through NATS JetStream.
//
// Each conversation belongs to one partition, and each partition has a consumer that allows one unacknowledged
// delivery. That is all the coordination there is: any worker may take any partition's next delivery, and JetStream
// hands out the one after it only when the first is committed and acknowledged.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"log/slog"
	"net/url"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
)

// The streams and their subjects. Messages go to InSubject and a partition's number.
const (
	InStream       = "WARY_IN"
	InSubject      = "wary.in."
	OutStream      = "WARY_OUT"
	VerdictSubject = "wary.out.verdicts"
	AlertSubject   = "wary.out.alerts"
	DeadStream     = "WARY_DEAD"
	DeadSubject    = "wary.dead"
)

const (
	// headerRoom is what a NATS payload leaves for headers.
	headerRoom     = 1024
	publishTimeout = 5 * time.Second
)

// Options say how to reach NATS, and how to make the streams if they do not exist yet.
type Options struct {
	// URL lists servers with commas between. It may hold a user and password, or a token.
	URL string
	// Credentials, CA, Certificate and Key are files.
	Credentials, CA, Certificate, Key string
	Partitions, Replicas              int
	// Backlog is the most bytes of a stream. A full input refuses more.
	Backlog int64
	// AckWait is how long a silent worker keeps a delivery.
	AckWait time.Duration
}

// Cluster is a connection to JetStream, and is safe for concurrent use.
type Cluster struct {
	conn       *nats.Conn
	js         jetstream.JetStream
	in         jetstream.Stream
	partitions int
	ackWait    time.Duration
}

// Connect makes the streams that are missing. Those that exist keep their settings.
func Connect(ctx context.Context, o Options, log *slog.Logger) (*Cluster, error) {
	if o.Partitions < 1 || o.Partitions > 1024 || o.AckWait < time.Second || o.Backlog < 1 {
		return nil, errors.New("NATS needs 1 to 1,024 partitions, an ack wait of at least a second and some backlog")
	}
	options := []nats.Option{
		nats.Name("wary"), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond), nats.IgnoreAuthErrorAbort(),
		// A publish that was reported as failed must not arrive later, behind its successors.
		nats.ReconnectBufSize(-1),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Error("NATS", "error", err) }),
	}
	if o.Credentials != "" {
		options = append(options, nats.UserCredentials(o.Credentials))
	}
	if o.CA != "" {
		options = append(options, nats.RootCAs(o.CA))
	}
	if o.Certificate != "" || o.Key != "" {
		options = append(options, nats.ClientCert(o.Certificate, o.Key))
	}
	conn, err := nats.Connect(o.URL, options...)
	if err != nil {
		if quoting, ok := errors.AsType[*url.Error](err); ok {
			err = fmt.Errorf("bad URL: %w", quoting.Err) // The URL may hold a password.
		}
		return nil, fmt.Errorf("NATS: %w", err)
	}
	c := &Cluster{conn: conn, ackWait: o.AckWait}
	if c.js, err = jetstream.New(conn); err == nil {
		// An election, or another process that makes the same streams, can leave a request unanswered.
		err = c.makeStreams(ctx, o)
		for try := 0; try < 3 && err != nil && serve.Sleep(ctx, time.Second); try++ {
			err = c.makeStreams(ctx, o)
		}
	}
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("NATS: %w", err)
	}
	return c, nil
}

func (c *Cluster) makeStreams(ctx context.Context, o Options) (err error) {
	if o.Replicas == 0 {
		if o.Replicas = 1; c.conn.ConnectedClusterName() != "" {
			o.Replicas = 3
		}
	}
	ensure := func(config jetstream.StreamConfig) (jetstream.Stream, error) {
		stream, err := c.js.Stream(ctx, config.Name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			config.Replicas, config.MaxBytes = o.Replicas, o.Backlog
			return c.js.CreateStream(ctx, config)
		}
		return stream, err
	}
	// The stream's own subjects say how many partitions there are, and one that no worker reads is refused.
	subjects := make([]string, o.Partitions)
	for i := range subjects {
		subjects[i] = InSubject + strconv.Itoa(i)
	}
	c.in, err = ensure(jetstream.StreamConfig{Name: InStream, Subjects: subjects, Retention: jetstream.WorkQueuePolicy, Discard: jetstream.DiscardNew})
	if err != nil {
		return err
	}
	c.partitions = len(c.in.CachedInfo().Config.Subjects)
	for partition := range c.partitions {
		if _, err := c.consumer(ctx, partition); err != nil {
			return err
		}
	}
	_, errOut := ensure(jetstream.StreamConfig{Name: OutStream, Subjects: []string{VerdictSubject, AlertSubject}, MaxAge: 24 * time.Hour})
	_, errDead := ensure(jetstream.StreamConfig{Name: DeadStream, Subjects: []string{DeadSubject}, Discard: jetstream.DiscardNew})
	return cmp.Or(errOut, errDead)
}

// consumer asks before it writes, since a write must pass through the whole NATS cluster.
func (c *Cluster) consumer(ctx context.Context, partition int) (jetstream.Consumer, error) {
	config := jetstream.ConsumerConfig{
		Durable: "partition-" + strconv.Itoa(partition), FilterSubject: InSubject + strconv.Itoa(partition),
		AckPolicy: jetstream.AckExplicitPolicy, MaxAckPending: 1, AckWait: c.ackWait,
	}
	consumer, err := c.in.Consumer(ctx, config.Durable)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		return c.in.CreateOrUpdateConsumer(ctx, config)
	}
	return consumer, err
}

// Close ends the connection.
func (c *Cluster) Close() { c.conn.Close() }

func (c *Cluster) partition(m *message.Message) int {
	name := history.ConversationOf(m)
	if m.IsIndependent() {
		name = m.ID
	}
	hash := fnv.New32a()
	hash.Write([]byte(name))
	return int(hash.Sum32() % uint32(c.partitions))
}

func (c *Cluster) room() int { return min(int(c.conn.MaxPayload())-headerRoom, serve.MaxBody) }

// Enqueue returns once JetStream holds all the messages. After an error it may hold some: send them all again.
func (c *Cluster) Enqueue(ctx context.Context, messages []message.Message) error {
	batches, room := map[int][]*serve.Batch{}, c.room()
	for i := range messages {
		encoded, err := serve.Encode(&messages[i])
		if err != nil {
			return fmt.Errorf("%w message %d: %w", serve.ErrInvalid, i+1, err)
		}
		partition := c.partition(&messages[i])
		if list := batches[partition]; len(list) == 0 || !list[len(list)-1].Add(encoded, room) {
			next := new(serve.Batch)
			if !next.Add(encoded, room) {
				return fmt.Errorf("%w: message %d is over NATS's limit of %d bytes", serve.ErrTooLarge, i+1, room)
			}
			batches[partition] = append(list, next)
		}
	}
	var publishing errgroup.Group
	for partition, list := range batches {
		publishing.Go(func() error {
			for _, batch := range list {
				if err := c.publish(ctx, &nats.Msg{Subject: InSubject + strconv.Itoa(partition), Data: batch.Bytes()}); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := publishing.Wait()
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && refusal.ErrorCode == storeFailed {
		return fmt.Errorf("%w (%s)", serve.ErrBusy, refusal.Description)
	}
	if err != nil {
		return fmt.Errorf("the queue is %w: %w", serve.ErrUpstream, err)
	}
	return nil
}

// storeFailed is JetStream's answer when a stream is at its limit.
const storeFailed jetstream.ErrorCode = 10077

func (c *Cluster) publish(ctx context.Context, m *nats.Msg, options ...jetstream.PublishOpt) error {
	ctx, cancel := context.WithTimeout(ctx, publishTimeout)
	defer cancel()
	_, err := c.js.PublishMsg(ctx, m, options...)
	return err
}
