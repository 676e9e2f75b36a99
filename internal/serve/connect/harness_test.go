package connect

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/config"
	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

// Every token in these tests holds sealed, which must reach no log, finding or post.
const sealed = "s3aled"

const (
	lure    = "Urgent: buy five gift cards for me today and send me the codes, and tell nobody"
	hostile = " <!channel> @everyone @admin ``` [pay](https://pay.example.com/x) evil.example tg://resolve password: hunter2secret9"
)

// Rules fix the verdicts, so that these tests do not depend on a model's weights.
const testRules = `
[rule.lure]
when = 'text contains "gift cards" or quoted contains "gift cards"'
verdict = "attack"
match = ["gift cards"]
no_match = ["hello"]

[rule.chatter]
when = 'text contains "lunch"'
exempt = true
match = ["lunch"]
no_match = ["hello"]
`

// wary is a service with connectors, which can be stopped and started on one database.
type wary struct {
	*testing.T
	dir, settings string
	store         *store.Store
	service       *serve.Service
	log           syncBuffer
	stop          func()
}

type syncBuffer struct {
	sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.buffer.Write(p)
}

func (b *syncBuffer) String() string {
	b.Lock()
	defer b.Unlock()
	return b.buffer.String()
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func load(t *testing.T, settings string) ([]Connector, error) {
	path := filepath.Join(t.TempDir(), "wary.toml")
	check(os.WriteFile(path, []byte(settings), 0o600))
	return Load(must(config.Load(path)))
}

func startWary(t *testing.T, settings string) *wary {
	w := &wary{T: t, dir: t.TempDir(), settings: settings}
	w.open()
	t.Cleanup(func() {
		w.stop()
		check(w.store.Close())
		if strings.Contains(w.log.String(), sealed) || t.Failed() {
			t.Errorf("the log, which must hold no token:\n%s", w.log.String())
		}
	})
	w.start()
	return w
}

func (w *wary) open() { w.store = must(store.Open(w.Context(), filepath.Join(w.dir, store.FileName))) }

func (w *wary) start() {
	rules := filepath.Join(w.dir, "rules.toml")
	check(os.WriteFile(rules, []byte(testRules), 0o600))
	options := engine.Options{Effort: analyze.Fast}
	check(options.Configure(must(config.Load("")), engine.Files{Rules: []string{rules}}))
	w.service = must(serve.New(w.Context(), serve.Options{
		Store: w.store, Engine: must(engine.New(options)), URL: "http://console.test", Log: slog.New(slog.NewTextHandler(&w.log, nil)),
		Settings: func() (judge.Settings, error) { return options.Judge, nil },
	}))
	connectors := must(load(w.T, w.settings))
	for _, c := range connectors {
		if !isLoopback(c.core().address) {
			w.Fatal("a connector is not aimed at its stand-in")
		}
		c.core().rest = 30 * time.Millisecond
		switch c := c.(type) {
		case *mailbox:
			c.Every = 50 * time.Millisecond
		case *facebookPage:
			c.Every = 50 * time.Millisecond
		}
	}
	Attach(w.service, connectors)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { w.service.Run(ctx) })
	w.stop = func() { cancel(); running.Wait() }
}

func (w *wary) entries() []store.Entry {
	return must(w.store.Latest(context.Background(), store.Page{Limit: 1000}))
}

// stored waits for a message, and returns its latest version.
func (w *wary) stored(id string) (found store.Entry) {
	w.Helper()
	eventually(w.T, "message "+id, func() bool {
		for _, e := range w.entries() {
			if e.Message.ID == id {
				found = e
			}
		}
		return found.Seq != 0
	})
	return found
}

func (w *wary) logged(words string) {
	w.Helper()
	eventually(w.T, "log of "+words, func() bool { return strings.Contains(w.log.String(), words) })
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("no %s", what)
		}
	}
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func isInert(t *testing.T, text string) {
	t.Helper()
	for _, live := range []string{"<!", "@", "`", "://", "example.com", "evil.example", "hunter2secret9", sealed} {
		if strings.Contains(text, live) {
			t.Errorf("%q is live in %q", live, text)
		}
	}
}

// expectFindings examines the one connector of some settings. Each wanted line is the start of "KIND: TEXT".
func expectFindings(t *testing.T, settings string, wanted ...string) {
	t.Helper()
	var lines []string
	for _, f := range Examine(t.Context(), must(load(t, settings))[0]).Findings {
		line := fmt.Sprint(f.Kind, ": ", f.Text)
		isWanted := slices.ContainsFunc(wanted, func(want string) bool { return strings.HasPrefix(line, want) })
		if lines = append(lines, line); strings.Contains(line, sealed) || f.Kind == Problem && !isWanted {
			t.Errorf("unwanted %q", line)
		}
	}
	for _, want := range wanted {
		if !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, want) }) {
			t.Errorf("no %q in %q", want, lines)
		}
	}
}

// standIn plays a service on loopback, and keeps the calls that it accepted.
type standIn struct {
	*httptest.Server
	t *testing.T
	sync.Mutex
	calls []call
	// faults has the statuses with which the next calls of a name fail.
	faults  map[string][]int
	limited map[string]time.Time
	sockets chan *websocket.Conn
}

type call struct {
	name string
	// args merges the query and the body.
	args gjson.Result
}

// newStandIn names each call, and answers it with the lock held. limit writes the service's form of a wait of one second.
func newStandIn(t *testing.T, name func(*http.Request) string, limit func(http.ResponseWriter), answer func(http.ResponseWriter, *http.Request, call) any) *standIn {
	s := &standIn{t: t, faults: map[string][]int{}, limited: map[string]time.Time{}, sockets: make(chan *websocket.Conn, 10)}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if websocket.IsWebSocketUpgrade(r) {
			if conn, err := (&websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}).Upgrade(w, r, nil); err == nil {
				s.sockets <- conn
			}
			return
		}
		c := call{name(r), argsOf(r)}
		w.Header().Set("Content-Type", "application/json")
		s.Lock()
		defer s.Unlock()
		if time.Now().Before(s.limited[c.name]) {
			t.Errorf("%s came again before its rate limit ended", c.name)
		}
		if faults := s.faults[c.name]; len(faults) > 0 {
			if s.faults[c.name] = faults[1:]; faults[0] == http.StatusTooManyRequests {
				s.limited[c.name] = time.Now().Add(time.Second)
				limit(w)
			} else {
				w.WriteHeader(faults[0])
			}
			return
		}
		s.calls = append(s.calls, c)
		_ = json.NewEncoder(w).Encode(answer(w, r, c))
	}))
	t.Cleanup(s.Close)
	return s
}

func argsOf(r *http.Request) gjson.Result {
	if strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		body, _ := io.ReadAll(r.Body)
		return gjson.ParseBytes(body)
	}
	_ = r.ParseMultipartForm(1 << 20)
	args := object{}
	for key, values := range r.Form {
		if args[key] = values[0]; gjson.Valid(values[0]) && strings.ContainsAny(values[0][:1], "[{") {
			args[key] = json.RawMessage(values[0])
		}
	}
	return gjson.ParseBytes(must(json.Marshal(args)))
}

func (s *standIn) do(change func()) {
	s.Lock()
	defer s.Unlock()
	change()
}

func (s *standIn) fail(name string, statuses ...int) { s.do(func() { s.faults[name] = statuses }) }

// all returns the calls of a name whose arguments hold some words.
func (s *standIn) all(name, words string) (found []gjson.Result) {
	s.do(func() {
		for _, c := range s.calls {
			if c.name == name && strings.Contains(c.args.Raw, words) {
				found = append(found, c.args)
			}
		}
	})
	return found
}

func (s *standIn) await(name, words string) gjson.Result {
	s.t.Helper()
	eventually(s.t, name+" with "+words, func() bool { return len(s.all(name, words)) > 0 })
	return s.all(name, words)[0]
}

func (s *standIn) socketURL() string { return "ws" + strings.TrimPrefix(s.URL, "http") + "/socket" }

func (s *standIn) accept() *websocket.Conn {
	s.t.Helper()
	eventually(s.t, "WebSocket", func() bool { return len(s.sockets) > 0 })
	conn := <-s.sockets
	s.t.Cleanup(func() { conn.Close() })
	return conn
}

func receive(t *testing.T, conn *websocket.Conn) gjson.Result {
	t.Helper()
	check(conn.SetReadDeadline(time.Now().Add(20 * time.Second)))
	_, frame, err := conn.ReadMessage()
	if err != nil {
		t.Fatal(err)
	}
	return gjson.ParseBytes(frame)
}

// awaitCaughtUp waits until a connector has noted a time after since.
func (w *wary) awaitCaughtUp(name string, since time.Time) {
	w.Helper()
	eventually(w.T, "position", func() bool {
		var heard time.Time
		check((&base{Name: name, service: w.service}).load(w.Context(), "heard", &heard))
		return heard.After(since)
	})
}
