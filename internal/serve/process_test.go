//go:build linux

package serve_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
	"github.com/wary/wary/internal/store/storetest"
	"github.com/wary/wary/internal/store/storetest/rig"
)

var program string

func TestMain(m *testing.M) {
	folder := must(os.MkdirTemp("", "wary"))
	defer os.RemoveAll(folder)
	program = must(rig.Build(folder))
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T, folder string, args ...string) *rig.Wary {
	t.Helper()
	w := must(rig.StartWary(program, folder, append([]string{"serve", "--data", "data"}, args...)...))
	t.Cleanup(func() { w.Stop() })
	return w
}

func TestScanAndTheAPIAgree(t *testing.T) {
	messages := must(rig.Dialogues("../../corpus/dialogues", 6))
	for n := range 60 {
		m := rig.Chat(n, 7)
		if n%9 == 8 {
			m.Sender, m.Text = "eve@example.net", rig.Lure
		}
		messages = append(messages, m)
	}
	edit := messages[len(messages)-1]
	edit.Text = rig.Lure
	messages = append(messages, edit, message.Message{ID: "alone", Text: "Send ßitcöın now to claim your prize"})
	folder := t.TempDir()
	var input bytes.Buffer
	for _, m := range messages {
		input.Write(append(must(json.Marshal(m)), '\n'))
	}
	scan := func(args ...string) (verdicts []message.Verdict) {
		cmd := exec.Command(program, append([]string{"scan", "--output", "jsonl"}, args...)...)
		cmd.Env, cmd.Stdin = rig.Environment(folder), bytes.NewReader(input.Bytes())
		output, err := cmd.Output()
		if cmd.ProcessState.ExitCode() != 1 {
			t.Fatalf("scan %v: %v", args, err)
		}
		for line := range bytes.Lines(output) {
			var v message.Verdict
			if err := json.Unmarshal(line, &v); err != nil {
				t.Fatal(err)
			}
			verdicts = append(verdicts, v)
		}
		return verdicts
	}
	restarted := t.TempDir()
	want, singly, w := scan(), make([]message.Verdict, len(messages)), start(t, restarted)
	for i, m := range messages {
		if i == len(messages)/3 {
			// History must survive the trip through the file.
			w.Stop()
			w = start(t, restarted)
		}
		if err := w.Call("/v1/messages?source=stdin", m, &singly[i]); err != nil {
			t.Fatal(err)
		}
	}
	for way, got := range map[string][]message.Verdict{"singly": singly, "scan --server": scan("--server", start(t, folder).URL)} {
		if len(got) != len(messages) || len(want) != len(messages) {
			t.Fatalf("%s: %d and %d verdicts on %d messages", way, len(got), len(want), len(messages))
		}
		for i := range want {
			if !reflect.DeepEqual(got[i], want[i]) {
				t.Fatalf("%s:\ngot  %+v\nwant %+v", way, got[i], want[i])
			}
		}
	}
}

func TestKillLosesAndDoublesNothing(t *testing.T) {
	const kills, clients = 20, 8
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	// A client sends one conversation in order. After a crash it sends again only what was not acknowledged.
	var acknowledged [clients][]message.Verdict
	sendNext := func(w *rig.Wary, client int) error {
		turn := len(acknowledged[client])
		m := rig.Chat(turn*clients+client, clients)
		if turn%10 == 3 {
			m.Text = rig.Lure
		}
		var v message.Verdict
		err := w.Call("/v1/messages", m, &v)
		if err == nil {
			acknowledged[client] = append(acknowledged[client], v)
		}
		return err
	}
	for range kills {
		w, busy := start(t, folder, "--effort", "fast"), make(chan struct{})
		var running sync.WaitGroup
		noteBusy := sync.OnceFunc(func() { close(busy) })
		for client := range clients {
			running.Go(func() {
				for err := error(nil); err == nil; noteBusy() {
					if err = sendNext(w, client); err != nil && rig.Status(err) != 0 {
						t.Error(err)
					}
				}
			})
		}
		<-busy
		time.Sleep(time.Duration(20+random.IntN(100)) * time.Millisecond)
		w.Kill()
		running.Wait()
	}
	w := start(t, folder, "--effort", "fast")
	for client := range clients {
		if err := sendNext(w, client); err != nil {
			t.Fatal(err)
		}
	}
	if !w.Stop() {
		t.Errorf("no clean stop: %s", w.Log())
	}

	db, turns, flagged := storetest.OpenAt(t, filepath.Join(folder, "data", store.FileName)), map[string]int{}, map[int64]int{}
	for e, err := range db.Entries(t.Context(), 0, time.Time{}) {
		conversation := must(e, err).Message.Conversation
		sent, turn := acknowledged[conversation[1]-'0'], turns[conversation]
		if turn >= len(sent) || sent[turn].ID != e.Message.ID || sent[turn].Risk != e.Verdict.Risk || (e.Alert != 0) != (e.Verdict.Level != message.Safe) {
			t.Fatalf("turn %d of %s is %+v", turn, conversation, e)
		}
		turns[conversation]++
		flagged[e.Alert]++
	}
	for client, sent := range acknowledged {
		if stored := turns[fmt.Sprint("c", client)]; stored != len(sent) {
			t.Errorf("client %d: %d acknowledged, %d stored", client, len(sent), stored)
		}
	}
	alerts := must(db.AlertsAfter(t.Context(), 0))
	for _, alert := range alerts {
		if alert.Messages != flagged[alert.ID] {
			t.Errorf("alert %d counts %d messages and has %d", alert.ID, alert.Messages, flagged[alert.ID])
		}
	}
	if len(alerts) == 0 || len(alerts) != len(flagged)-1 {
		t.Errorf("%d alerts for %v", len(alerts), flagged)
	}
	t.Logf("messages by alert: %v", flagged)
}

// A limit on the size of the server's files stands in for a full disk.
func TestAFullDiskIsRefusedAndSurvived(t *testing.T) {
	w := start(t, t.TempDir())
	limit := func(size uint64) {
		if err := unix.Prlimit(w.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil); err != nil {
			t.Fatal(err)
		}
	}
	limit(1 << 20)
	var err error
	stored := 0
	for ; stored < 900; stored++ {
		if err = w.Call("/v1/messages", rig.Chat(stored, 1), nil); err != nil {
			break
		}
	}
	if rig.Status(err) != http.StatusServiceUnavailable || !strings.Contains(err.Error(), "disk is full") || w.Call("/healthz", nil, nil) == nil {
		t.Fatalf("after %d messages: %v", stored, err)
	}
	expect := func(count int) {
		t.Helper()
		var c serve.Conversation
		if err := w.Call("/v1/conversations/c0", nil, &c); err != nil || len(c.Messages) != count {
			t.Errorf("%d messages, want %d: %v", len(c.Messages), count, err)
		}
	}
	expect(stored)
	limit(unix.RLIM_INFINITY)
	if w.Call("/v1/messages", rig.Chat(stored, 1), nil) != nil || w.Call("/healthz", nil, nil) != nil {
		t.Errorf("no recovery: %s", w.Log())
	}
	expect(stored + 1)
}

func TestADeepFloodIsShedInBoundedMemory(t *testing.T) {
	w := start(t, t.TempDir(), "--effort", "deep")
	var mu sync.Mutex
	var running sync.WaitGroup
	statuses, text := map[int]int{}, strings.Repeat(rig.Lure+" ", 400)
	for n := range 1500 {
		running.Go(func() {
			status := rig.Status(w.Call("/v1/messages", message.Message{Conversation: fmt.Sprint(n), Text: text}, nil))
			mu.Lock()
			defer mu.Unlock()
			statuses[status]++
		})
	}
	running.Wait()
	peak, stored := must(w.PeakMegabytes()), must(w.Metric("wary_messages_total"))
	t.Logf("statuses %v, peak %d MB", statuses, peak)
	if ok := statuses[http.StatusOK]; ok == 0 || ok+statuses[http.StatusTooManyRequests] != 1500 || int(stored) != ok || peak > 1024 {
		t.Errorf("stored %.0f", stored)
	}
}

func TestTLSAndPrivateFiles(t *testing.T) {
	folder := t.TempDir()
	certificate, key, err := rig.Certificate(folder)
	if err != nil {
		t.Fatal(err)
	}
	w, roots := start(t, folder, "--tls-cert", certificate, "--tls-key", key), x509.NewCertPool()
	roots.AppendCertsFromPEM(must(os.ReadFile(certificate)))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}
	defer transport.CloseIdleConnections()
	response, err := transport.RoundTrip(must(http.NewRequest(http.MethodGet, w.URL+"/session?token="+rig.Token, nil)))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if cookies := response.Cookies(); len(cookies) != 1 || !cookies[0].Secure || strings.Contains(w.Log(), rig.Token) {
		t.Errorf("cookies %v, log %s", cookies, w.Log())
	}
	for _, path := range append(must(filepath.Glob(filepath.Join(folder, "data", "*"))), filepath.Join(folder, "data")) {
		if mode := must(os.Stat(path)).Mode(); mode&0o077 != 0 {
			t.Errorf("%s is %v", path, mode)
		}
	}
}
