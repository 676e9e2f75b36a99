package api_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/serve/api"
	"github.com/wary/wary/internal/store"
	"github.com/wary/wary/internal/store/storetest"
)

const adminToken = "the administrator's"

func TestMain(m *testing.M) { storetest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type server struct {
	*serve.Service
	t    *testing.T
	stop func()
}

type noQueue struct{}

func (noQueue) Enqueue(context.Context, []message.Message) error { return serve.ErrUpstream }

func start(t *testing.T) *server { return startOn(t, storetest.Open(t), 0, func(*serve.Service) {}) }

func startOn(t *testing.T, db *store.Store, patience time.Duration, attach func(*serve.Service)) *server {
	t.Helper()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	s := must(serve.New(t.Context(), serve.Options{
		Store: db, Engine: must(engine.New(engine.Options{Decoys: db.Decoys(nil)})), AdminToken: adminToken,
		URL: "http://" + listener.Addr().String(), Patience: patience,
	}))
	api.Mount(s, noQueue{})
	attach(s)
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if err := s.Serve(ctx, listener, "", ""); err != nil {
			t.Error(err)
		}
	}()
	stop := func() { client.CloseIdleConnections(); cancel(); <-stopped }
	t.Cleanup(stop)
	return &server{s, t, stop}
}

var client = &http.Client{Timeout: time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

type answer struct {
	status int
	header http.Header
	body   string
}

// send makes a request, such as "GET /healthz", with pairs of header names and values.
func (s *server) send(line string, body io.Reader, headers ...string) answer {
	method, path, _ := strings.Cut(line, " ")
	request := must(http.NewRequest(method, s.URL+path, body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := client.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	return answer{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

// try sends a string as it is, and any other body as JSON.
func (s *server) try(line string, in any) answer {
	body, isText := in.(string)
	if !isText && in != nil {
		body = string(must(json.Marshal(in)))
	}
	return s.send(line, strings.NewReader(body), "Authorization", "Bearer "+adminToken)
}

func call[Out any](s *server, line string, in any) (out Out) {
	s.t.Helper()
	if a := s.try(line, in); a.status != http.StatusOK || json.Unmarshal([]byte(a.body), &out) != nil {
		s.t.Fatalf("%s: %d %s", line, a.status, a.body)
	}
	return out
}

func (s *server) post(m message.Message) message.Verdict {
	s.t.Helper()
	return call[message.Verdict](s, "POST /v1/messages", m)
}

func (s *server) queue() []store.Alert { return call[store.Queue](s, "GET /v1/alerts", nil).Alerts }
