package serve

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/time/rate"

	"github.com/wary/wary/internal/store"
)

type metrics struct {
	registry                     *prometheus.Registry
	verdicts, requests, failures *prometheus.CounterVec
	redelivered, deep            prometheus.Counter
	latency                      prometheus.Histogram
	// writeFailure is why the latest messages were not stored, or nil if they were.
	writeFailure atomic.Pointer[writeFailure]
	logFailure   rate.Sometimes
}

type writeFailure struct {
	err error
	at  time.Time
}

func newMetrics() *metrics {
	m := &metrics{registry: prometheus.NewRegistry(), logFailure: rate.Sometimes{Interval: time.Second}}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(m.registry)
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m.verdicts = counters("wary_messages_total", "Messages stored, by verdict.", "verdict")
	m.requests = counters("wary_http_requests_total", "Requests, by route and status.", "route", "code")
	m.failures = counters("wary_job_failures_total", "Failed tries of connectors, webhooks and other jobs.", "job")
	m.redelivered = counters("wary_redeliveries_total", "Messages that were already stored.").WithLabelValues()
	m.deep = counters("wary_deep_messages_total", "Messages that the deep model read.").WithLabelValues()
	m.latency = with.NewHistogram(prometheus.HistogramOpts{Name: "wary_ingest_seconds", Help: "Time from taking a batch to its commit."})
	return m
}

func (m *metrics) count(r *Result, deep bool) {
	if r.Redelivered {
		m.redelivered.Inc()
	} else {
		m.verdicts.WithLabelValues(string(r.Verdict.Level)).Inc()
	}
	if deep {
		m.deep.Inc()
	}
}

func (m *metrics) noteWrite(err error) {
	if err == nil {
		m.writeFailure.Store(nil)
	} else if errors.Is(err, store.ErrUnavailable) {
		m.writeFailure.Store(&writeFailure{err, time.Now()})
	}
}

func (m *metrics) counted(route string, next http.Handler) http.Handler {
	counter := m.requests.MustCurryWith(prometheus.Labels{"route": route})
	return promhttp.InstrumentHandlerCounter(counter, next)
}

// Metrics is where a part registers its own.
func (s *Service) Metrics() prometheus.Registerer { return s.metrics.registry }

// health forgets a failed write after a while, since a balancer sends an unhealthy server nothing to succeed with.
func (s *Service) health(ctx context.Context) error {
	if failure := s.metrics.writeFailure.Load(); failure != nil && time.Since(failure.at) < 30*time.Second {
		return failure.err
	}
	return s.Store.Ping(ctx)
}

func (s *Service) handleHealth() {
	s.Handle(Route{Pattern: "GET /metrics", Role: store.Ingest, Handler: promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{})})
	s.Handle(Route{Pattern: "GET /healthz", Role: store.Anyone, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.health(r.Context()); err != nil {
			s.Fail(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"status":"ok"}`+"\n")
	})})
}
