//go:build cluster

package cluster_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/wary/wary/internal/counter/decoy"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/serve/api"
	"github.com/wary/wary/internal/serve/cluster"
	"github.com/wary/wary/internal/store"
	"github.com/wary/wary/internal/store/storetest"
	"github.com/wary/wary/internal/store/storetest/rig"
)

const ackWait = 2 * time.Second

var program string

func TestMain(m *testing.M) {
	folder := must(os.MkdirTemp("", "wary"))
	defer os.RemoveAll(folder)
	program = must(rig.Build(folder))
	storetest.Main(m)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site is a database, a NATS cluster and a server in front of them.
type site struct {
	*testing.T
	folder, database string
	queue            *rig.NATS
	db               *store.Store
	front            *rig.Wary
}

func newSite(t *testing.T, flags ...string) *site {
	s := &site{T: t, folder: t.TempDir(), database: storetest.Location(t)}
	var err error
	if s.queue, err = rig.StartNATS(s.folder); errors.Is(err, rig.ErrAbsent) {
		storetest.Absent(t, err)
	}
	s.check(err)
	t.Cleanup(s.queue.Close)
	s.front, s.db = s.join("serve", flags...), storetest.OpenAt(t, s.database)
	return s
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// step runs a subtest that builds on those before it.
func (s *site) step(name string, run func()) {
	whole := s.T
	passed := whole.Run(name, func(t *testing.T) { s.T = t; run() })
	if s.T = whole; !passed {
		whole.FailNow()
	}
}

func (s *site) join(command string, flags ...string) *rig.Wary {
	args := []string{command, "--database", s.database, "--nats-partitions", "8", "--nats-ack-wait", ackWait.String()}
	w := must(rig.StartWary(program, s.folder, slices.Concat(args, s.queue.Flags(), flags)...))
	s.Cleanup(func() {
		if w.Stop(); s.Failed() {
			s.Logf("%s: %s", command, w.Log())
		}
	})
	return w
}

// enqueue sends until the messages are accepted, as a producer must.
func (s *site) enqueue(messages ...message.Message) {
	if err := rig.Eventually(time.Minute, func() error { return s.front.Call("/v1/queue", messages, nil) }); err != nil {
		s.Error(err)
	}
}

func (s *site) entries() (all []store.Entry, _ error) {
	for e, err := range s.db.Entries(s.Context(), 0, time.Time{}) {
		if all = append(all, e); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// drained returns what is stored, once that is at least so many messages and nothing waits.
func (s *site) drained(count int) (entries []store.Entry) {
	s.Helper()
	s.check(rig.Eventually(time.Minute, func() error {
		info, err := s.queue.Stream(cluster.InStream)
		if err == nil && info.State.Msgs > 0 {
			return fmt.Errorf("%d deliveries wait", info.State.Msgs)
		}
		if err == nil {
			entries, err = s.entries()
		}
		if err == nil && len(entries) < count {
			err = fmt.Errorf("%d of %d messages are stored", len(entries), count)
		}
		return err
	}))
	return entries
}

// published returns a subject's messages, once there are some.
func (s *site) published(name, subject string) (messages []*jetstream.RawStreamMsg) {
	s.check(rig.Eventually(30*time.Second, func() error {
		ctx, cancel := context.WithTimeout(s.Context(), 20*time.Second)
		defer cancel()
		stream, err := s.queue.JetStream.Stream(ctx, name)
		if err != nil {
			return err
		}
		state := stream.CachedInfo().State
		messages = make([]*jetstream.RawStreamMsg, state.Msgs)
		var reading errgroup.Group
		reading.SetLimit(64)
		for i := range messages {
			reading.Go(func() (err error) {
				messages[i], err = stream.GetMsg(ctx, state.FirstSeq+uint64(i))
				return err
			})
		}
		if err := reading.Wait(); err != nil {
			return err
		}
		messages = slices.DeleteFunc(messages, func(m *jetstream.RawStreamMsg) bool { return m.Subject != subject })
		if len(messages) == 0 {
			return errors.New("nothing on " + subject)
		}
		return nil
	}))
	return messages
}

func (s *site) expectAllPublished(entries []store.Entry) {
	risks := map[string]float64{}
	for _, m := range s.published(cluster.OutStream, cluster.VerdictSubject) {
		var verdicts []cluster.Published
		s.check(json.Unmarshal(m.Data, &verdicts))
		for _, v := range verdicts {
			risks[v.ID] = v.Risk
		}
	}
	for _, e := range entries {
		if risk, found := risks[e.Message.ID]; !found || risk != e.Verdict.Risk {
			s.Fatalf("%s was published (%t) with the risk %v, not %v", e.Message.ID, found, risk, e.Verdict.Risk)
		}
	}
}

func TestThreeWorkersAgreeWithOneProcess(t *testing.T) {
	s := newSite(t)
	// The order of look-alikes in different conversations is not fixed, so they are kept from adding to the risk.
	config := s.folder + "/wary.toml"
	s.check(os.WriteFile(config, []byte("[campaigns]\npeople = 16\n"), 0o600))
	workers := []*rig.Wary{s.join("worker", "--config", config), s.join("worker", "--config", config), s.join("worker", "--config", config)}
	messages := must(rig.Dialogues("../../../corpus/dialogues", 6))
	for batch := range slices.Chunk(messages, 20) {
		s.enqueue(batch...)
	}
	entries := s.drained(len(messages))
	alone := must(rig.StartWary(program, s.folder, "serve", "--data", "alone", "--config", config))
	defer alone.Stop()
	var one api.Verdicts
	s.check(alone.Call("/v1/messages/batch", messages, &one))
	want := map[string]message.Verdict{}
	for i := range messages {
		_, want[messages[i].ID] = serve.Mask(&messages[i], &one.Verdicts[i])
	}
	for _, e := range entries {
		expected := want[e.Message.ID]
		// A group is named after whichever of its messages came first.
		if expected.Group = e.Verdict.Group; !reflect.DeepEqual(e.Verdict, expected) {
			t.Fatalf("got  %+v\nwant %+v", e.Verdict, expected)
		}
	}
	for i, w := range workers {
		if must(w.Metric("wary_messages_total")) == 0 {
			t.Errorf("worker %d judged nothing", i)
		}
	}
	s.expectAllPublished(entries)
}

func TestWhatWorkersShare(t *testing.T) {
	s := newSite(t, "--nats-backlog", "200000")
	stored := 0
	s.step("a backlog slows intake and loses nothing", func() {
		var err error
		for ; err == nil && stored < 5000; stored += 100 {
			batch := make([]message.Message, 100)
			for i := range batch {
				batch[i] = rig.Chat(stored+i, 1)
			}
			err = s.front.Call("/v1/queue", batch, nil)
		}
		if stored -= 100; rig.Status(err) != http.StatusTooManyRequests {
			s.Fatalf("after %d messages: %v", stored, err)
		}
		defer s.join("worker").Stop()
		if got := len(s.drained(stored)); got != stored {
			s.Errorf("%d stored of %d accepted", got, stored)
		}
	})
	s.step("a campaign that each worker sees once", func() {
		for n := range 3 {
			w := s.join("worker")
			s.enqueue(message.Message{ID: "lure", Conversation: fmt.Sprint("dm", n), Sender: fmt.Sprint("stranger", n), Text: rig.Lure})
			stored++
			if v := s.drained(stored)[stored-1].Verdict; (v.Campaign != "") != (n == 2) || !w.Stop() {
				s.Errorf("lure %d: %+v", n, v)
			}
		}
	})
	s.join("worker")
	s.step("alerts, decoys and poison", func() {
		var d decoy.Decoy
		s.check(s.front.Call("/v1/decoys", api.DecoyRequest{Kind: decoy.EmployeeNumber, Conversation: "dm0"}, &d))
		for _, body := range []string{`{"text": "my password is Tr0ub4dor&3 `, `{"conversation": "desk", "text": "hello, I am ` + d.Value + `"}`} {
			must(s.queue.JetStream.Publish(t.Context(), cluster.InSubject+"0", []byte(body)))
		}
		if v := s.drained(stored + 1)[stored].Verdict; v.Action != message.Escalate {
			s.Errorf("the decoy behind the poison: %+v", v)
		}
		letter := s.published(cluster.DeadStream, cluster.DeadSubject)[0]
		if !strings.Contains(letter.Header.Get(cluster.ReasonHeader), "invalid JSON") || !strings.Contains(string(letter.Data), "password is ****") {
			s.Errorf("dead letter: %v %s", letter.Header, letter.Data)
		}
		s.check(rig.Eventually(30*time.Second, func() error {
			for _, m := range s.published(cluster.OutStream, cluster.AlertSubject) {
				if event := new(serve.AlertEvent); json.Unmarshal(m.Data, event) == nil && event.Data.Campaign != "" && event.Data.Messages == 3 {
					return nil
				}
			}
			return errors.New("the campaign's alert was not published")
		}))
	})
	s.step("credentials and TLS are checked", func() {
		wrong := func(url string) string { return strings.ReplaceAll(url, "wary:", "wary:hunter2") }
		for want, flags := range map[string][]string{
			"authorization":         {"--database", s.database, "--nats", wrong(s.queue.URL), "--nats-ca", s.queue.CA},
			"x509":                  {"--database", s.database, "--nats", s.queue.URL},
			"authentication failed": append([]string{"--database", wrong(s.database)}, s.queue.Flags()...),
		} {
			if _, err := rig.StartWary(program, s.folder, append([]string{"worker"}, flags...)...); err == nil ||
				!strings.Contains(strings.ToLower(err.Error()), want) || strings.Contains(err.Error(), "hunter2") {
				s.Errorf("want %q, got %v", want, err)
			}
		}
	})
}

func TestFailuresUnderLoadLoseAndDoubleNothing(t *testing.T) {
	const producers, size, conversations = 4, 10, 40
	s := newSite(t)
	workers := []*rig.Wary{s.join("worker"), s.join("worker"), s.join("worker")}
	var stopping atomic.Bool
	var producing sync.WaitGroup
	var turns [producers]int
	for p := range producers {
		producing.Go(func() {
			for ; !stopping.Load(); turns[p]++ {
				batch := make([]message.Message, size)
				for i := range batch {
					if batch[i] = rig.Chat(turns[p]*conversations+p*size+i, conversations); i == 0 && turns[p]%10 == 0 {
						batch[i].Text = rig.Lure
					}
				}
				s.enqueue(batch...)
				time.Sleep(400 * time.Millisecond)
			}
		})
	}
	stop := func() { stopping.Store(true); producing.Wait() }
	defer stop()
	progress := func(after string) {
		t.Helper()
		start, from := time.Now(), int64(-1)
		s.check(rig.Eventually(time.Minute, func() error {
			latest, err := s.db.Latest(t.Context(), store.Page{Limit: 1})
			if err == nil && len(latest) > 0 {
				if from < 0 {
					from = latest[0].Seq
				}
				if latest[0].Seq >= from+3*conversations {
					return nil
				}
			}
			return errors.Join(errors.New("no progress after "+after), err)
		}))
		t.Logf("progress %s after %s", time.Since(start).Round(time.Millisecond), after)
	}
	progress("the start")

	workers[0].Kill()
	progress("killing a worker")
	s.join("worker")

	// While the database is down, the workers hold deliveries. One of them then freezes past its deadline.
	storetest.Postgres.Signal(syscall.SIGQUIT)
	storetest.Postgres.Stop()
	time.Sleep(ackWait)
	workers[1].Signal(syscall.SIGSTOP)
	s.check(storetest.Postgres.Start())
	progress("a crash of PostgreSQL")
	time.Sleep(2 * ackWait)
	workers[1].Signal(syscall.SIGCONT)
	progress("pausing a worker")

	s.queue.Nodes[must(s.queue.Stream(cluster.InStream)).Cluster.Leader].Kill()
	progress("killing the NATS leader")
	stop()

	accepted := 0
	for _, n := range turns {
		accepted += n * size
	}
	stopped := time.Now()
	entries, next, flagged := s.drained(accepted), map[string]int{}, 0
	t.Logf("drained in %s", time.Since(stopped).Round(time.Millisecond))
	for _, e := range entries {
		var conversation int
		must(fmt.Sscanf(e.Message.Conversation, "c%d", &conversation))
		if want := rig.Chat(next[e.Message.Conversation]*conversations+conversation, conversations).ID; e.Message.ID != want {
			t.Fatalf("%s has %s where %s belongs", e.Message.Conversation, e.Message.ID, want)
		}
		if next[e.Message.Conversation]++; e.Alert != 0 {
			flagged++
		}
	}
	for _, alert := range must(s.db.AlertsAfter(t.Context(), 0)) {
		flagged -= alert.Messages
	}
	if len(entries) != accepted || flagged != 0 {
		t.Errorf("%d stored of %d accepted; the alerts miscount by %d", len(entries), accepted, flagged)
	}
	s.expectAllPublished(entries)
	t.Logf("%d messages; the paused worker met %.0f redeliveries", accepted, must(workers[1].Metric("wary_redeliveries_total")))
}

func TestMigrateMovesAnInstallation(t *testing.T) {
	folder, database := t.TempDir(), storetest.Location(t)
	verdict := func(n int, flags ...string) (v message.Verdict) {
		w := must(rig.StartWary(program, folder, append([]string{"serve"}, flags...)...))
		defer w.Stop()
		if err := w.Call("/v1/messages", message.Message{Conversation: fmt.Sprint(n), Sender: fmt.Sprint("s", n), Text: rig.Lure}, &v); err != nil {
			t.Fatal(err)
		}
		return v
	}
	migrate := func() ([]byte, error) {
		cmd := exec.Command(program, "migrate", "--data", folder+"/data", "--database", database)
		cmd.Env = rig.Environment(folder)
		return cmd.CombinedOutput()
	}
	verdict(1, "--data", "data")
	verdict(2, "--data", "data")
	if output, err := migrate(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if v := verdict(3, "--database", database); v.Campaign == "" {
		t.Errorf("the first two lures were forgotten: %+v", v)
	}
	if output, err := migrate(); err == nil || !strings.Contains(string(output), "already in use") {
		t.Errorf("%v: %s", err, output)
	}
}
