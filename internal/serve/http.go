package serve

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"time"

	"golang.org/x/net/netutil"

	"github.com/wary/wary/internal/store"
)

const (
	// MaxBody is the limit on a request's body, unless its route has another.
	MaxBody = 4 << 20
	// bodyBudget bounds the bytes of all requests in progress. Each counts at least leastBody, and at most MaxBody.
	bodyBudget, leastBody = 32 << 20, 32 << 10
	maxConnections        = 4096
	// slowestRate, in bytes a second, is what a client must keep up once its grace is over.
	slowestRate = 32 << 10

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
		"font-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// Route is one entry of the route table.
type Route struct {
	// Pattern is an http.ServeMux pattern with a method.
	Pattern string
	// Role is the least that a caller needs. store.Anyone opens the route, and an empty role closes it to all.
	Role store.Role
	// MaxBody replaces the package's limit. A handler that raises it must stream the body.
	MaxBody int64
	Handler http.Handler
}

// Handle adds a route. Call it before Handler or Serve.
func (s *Service) Handle(route Route) { s.routes = append(s.routes, route) }

// Routes returns the route table.
func (s *Service) Routes() []Route { return slices.Clone(s.routes) }

// Handler serves the routes.
func (s *Service) Handler() http.Handler {
	mux := http.NewServeMux()
	for _, route := range s.routes {
		mux.Handle(route.Pattern, s.metrics.counted(route.Pattern, s.authorize(route.Role, s.limit(route))))
	}
	origins := http.NewCrossOriginProtection()
	origins.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		WriteProblem(w, http.StatusForbidden, "a page of another site may not send this request")
	}))
	protected := origins.Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		if r.ContentLength != 0 {
			// Also bounds the wait for the body of a request that is refused.
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(s.options.Patience))
		}
		protected.ServeHTTP(w, r)
	})
}

// limit refuses a body that is too large, or for which there is no room now.
func (s *Service) limit(route Route) http.Handler {
	most := cmp.Or(route.MaxBody, MaxBody)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > most {
			s.Fail(w, &http.MaxBytesError{Limit: most})
			return
		}
		if r.ContentLength != 0 {
			size := min(most, MaxBody)
			if r.ContentLength > 0 {
				size = min(max(r.ContentLength, leastBody), size)
			}
			// Strangers must not be able to use the budget up. Their routes take little.
			if route.Role != store.Anyone {
				if !s.bodies.TryAcquire(size) {
					s.Fail(w, ErrBusy)
					return
				}
				defer s.bodies.Release(size)
			}
			r.Body = &pacedBody{ReadCloser: http.MaxBytesReader(w, r.Body, most), control: http.NewResponseController(w), credit: s.options.Patience}
		}
		route.Handler.ServeHTTP(w, r)
	})
}

// pacedBody fails when the client keeps it waiting longer than the bytes so far have earned.
type pacedBody struct {
	io.ReadCloser
	control *http.ResponseController
	credit  time.Duration
}

func (b *pacedBody) Read(p []byte) (int, error) {
	start := time.Now()
	_ = b.control.SetReadDeadline(start.Add(b.credit)) // Only a test's recorder has no deadlines.
	n, err := b.ReadCloser.Read(p)
	b.credit = min(b.credit+time.Duration(n)*time.Second/slowestRate-time.Since(start), time.Minute)
	if errors.Is(err, io.EOF) {
		_ = b.control.SetReadDeadline(time.Time{})
	}
	return n, err
}

// pacedConn fails a write that the client does not take.
type pacedConn struct {
	net.Conn
	patience time.Duration
}

func (c pacedConn) Write(p []byte) (int, error) {
	if err := c.SetWriteDeadline(time.Now().Add(c.patience + time.Duration(len(p))*time.Second/slowestRate)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}

type pacedListener struct {
	net.Listener
	patience time.Duration
}

func (l pacedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return pacedConn{conn, l.patience}, err
}

// Serve answers requests and runs the jobs until ctx ends, and then lets the requests in progress finish. It speaks TLS
// when given the files of a certificate and its key.
func (s *Service) Serve(ctx context.Context, listener net.Listener, certificate, key string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	server := &http.Server{
		Handler: s.Handler(), ReadHeaderTimeout: s.options.Patience, IdleTimeout: time.Minute, MaxHeaderBytes: 32 << 10,
		ErrorLog:    slog.NewLogLogger(s.Log.Handler(), slog.LevelDebug),
		BaseContext: func(net.Listener) context.Context { return context.WithValue(context.Background(), stoppingKey{}, ctx) },
	}
	listener = pacedListener{netutil.LimitListener(listener, maxConnections), s.options.Patience}
	failed := make(chan error, 1)
	go func() {
		defer stop()
		if certificate != "" {
			failed <- server.ServeTLS(listener, certificate, key)
		} else {
			failed <- server.Serve(listener)
		}
	}()
	s.Run(ctx)
	grace, cancel := context.WithTimeout(context.Background(), 2*s.options.Patience)
	defer cancel()
	if server.Shutdown(grace) != nil {
		s.Log.Warn("ending unfinished requests", "error", server.Close())
	}
	if err := <-failed; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

type stoppingKey struct{}

// UntilStop returns a request's context that also ends when the server begins to stop, for a response without an end.
func UntilStop(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if server, ok := ctx.Value(stoppingKey{}).(context.Context); ok {
		release := context.AfterFunc(server, cancel)
		context.AfterFunc(ctx, func() { release() })
	}
	return ctx, cancel
}

// Status returns the HTTP status of an error, and a sentence that the caller may see.
func Status(err error) (int, string) {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over the limit of %d bytes", large.Limit)
	}
	switch {
	case errors.Is(err, ErrInvalid):
		return http.StatusBadRequest, err.Error()
	case errors.Is(err, ErrTooLarge):
		return http.StatusRequestEntityTooLarge, err.Error()
	case errors.Is(err, ErrUpstream):
		return http.StatusServiceUnavailable, err.Error()
	case errors.Is(err, store.ErrNotFound):
		return http.StatusNotFound, err.Error()
	case errors.Is(err, ErrBusy):
		return http.StatusTooManyRequests, err.Error()
	case errors.Is(err, context.Canceled):
		return http.StatusRequestTimeout, "the request was abandoned"
	case store.IsFull(err):
		return http.StatusServiceUnavailable, "the database cannot be written: its disk is full or failing"
	case errors.Is(err, store.ErrUnavailable):
		return http.StatusServiceUnavailable, "the database is unavailable: try again shortly"
	case errors.Is(err, os.ErrDeadlineExceeded):
		return http.StatusRequestTimeout, "the body came too slowly"
	}
	return http.StatusInternalServerError, "internal error: see the server's log"
}

// Fail answers with an error's Status, and logs it if the fault is the server's.
func (s *Service) Fail(w http.ResponseWriter, err error) {
	status, detail := Status(err)
	if status >= http.StatusInternalServerError {
		s.metrics.logFailure.Do(func() { s.Log.Error("request failed", "error", err) })
	}
	WriteProblem(w, status, detail)
}

// WriteProblem answers with an RFC 9457 problem.
func WriteProblem(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", "application/problem+json")
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"title": http.StatusText(status), "status": status, "detail": detail})
}
