// Package serve is the running Wary: one Service that the HTTP API, the console, the connectors and the workers all call.
//
// # Adding a part
//
// A part lives in a package of its own, and is attached by one file in internal/cli:
//
//	func init() {
//		registerServePart(func(a *app, cmd *cobra.Command) func(*serve.Service) error {
//			room := cmd.Flags().String("chat-room", "", "...") // Also WARY_CHAT_ROOM, and chat_room under [serve].
//			return func(s *serve.Service) error {
//				s.Handle(serve.Route{Pattern: "GET /chat", Role: store.Reviewer, Handler: page})
//				s.Go("chat", func(ctx context.Context) error { return watch(ctx, s, *room) })
//				return nil
//			}
//		})
//	}
//
// [Service.Handle] adds the check of token and role, CSRF protection, a strict CSP and limits on the body; [Caller] tells
// who is asking, and [Status] turns an error into a status. The printed link signs a browser in at /session and leads
// to "/". A browser without a session is sent to "GET /login" if a part has that route; its form posts "token" to
// /session, and a post to /session/end signs out. [Service.Go] keeps a background job running.
//
// # What to call
//
//   - Judge: [Service.Ingest] stores, [Service.Check] does not. Set each message's Source and a stable ID, and retry
//     after [ErrBusy] or [store.ErrUnavailable]: a redelivery changes nothing.
//   - Review: Store.Queue, [Service.Case], [Service.Conversation], [Service.Neighbourhood], [Service.Rule] (also undo),
//     [Service.Labels], [Service.IssueDecoy], Store.RemoveAlert, Store.Trends, Store.AuditLog and Store.Audit.
//   - Configure: [Service.Policy], [Service.EditPolicy], [Service.TryRules].
//   - Notify: [Service.Follow] delivers alerts durably, a raid as one alert whose revision rises. [Service.Watch] is the
//     same without a stored position. Store.Get and Store.Set keep cursors, such as which chat message shows an alert.
//
// Whatever comes from the store has its secrets masked, and is still hostile text. Tests start a service with
// store.Open on a temporary file and [New], and then call [Service.Serve], or [Service.Handler] and [Service.Run].
package serve

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/store"
)

// Errors that callers branch on, besides those of the store.
var (
	ErrBusy = errors.New("too many messages are waiting: try again shortly")
	// ErrInvalid wraps a fault in what the caller gave.
	ErrInvalid  = errors.New("invalid")
	ErrTooLarge = errors.New("too large")
	// ErrUpstream wraps a failure of another server, such as the queue. Trying again later is safe.
	ErrUpstream = errors.New("unavailable")
)

// Options configure a Service. Store and Engine are required.
type Options struct {
	Store  *store.Store
	Engine *engine.Engine
	// Decoys should be those that Engine looks for. Nil means the store's alone.
	Decoys *store.Decoys
	// Settings returns the configured settings, with lists that the service may add to. Nil means the defaults.
	Settings func() (judge.Settings, error)
	// AdminToken is accepted besides the stored tokens, unless it is empty.
	AdminToken string
	// URL is where people reach the server, without a closing slash.
	URL string
	// Patience is how long a message waits for a free core before ErrBusy, and how long a client may stall. The
	// default is five seconds.
	Patience time.Duration
	Log      *slog.Logger
}

// Service is safe for concurrent use, once its routes and jobs are added.
type Service struct {
	Store  *store.Store
	Decoys *store.Decoys
	Log    *slog.Logger
	// URL is where people reach the server, for links in alerts.
	URL string

	options Options
	judging atomic.Pointer[judging]
	// reloading keeps an older policy from replacing a newer one.
	reloading sync.Mutex
	cores     *semaphore.Weighted
	bodies    *semaphore.Weighted
	metrics   *metrics
	routes    []Route
	jobs      []job
	// firstRevision is where a new follower starts.
	firstRevision int64
	alertsChanged broadcast
}

// New returns a service with the stored lists and rules in force. The caller closes the store.
func New(ctx context.Context, options Options) (*Service, error) {
	options.Patience = cmp.Or(options.Patience, 5*time.Second)
	if options.Settings == nil {
		options.Settings = func() (judge.Settings, error) { return judge.Settings{}, nil }
	}
	s := &Service{
		Store: options.Store, Decoys: cmp.Or(options.Decoys, options.Store.Decoys(nil)),
		Log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)), URL: options.URL, options: options,
		cores: semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))), bodies: semaphore.NewWeighted(bodyBudget), metrics: newMetrics(),
	}
	var err error
	if s.firstRevision, err = s.Store.Revision(ctx); err != nil {
		return nil, err
	}
	s.handleSessions()
	s.handleHealth()
	s.handleDecoyLinks()
	// Another process may change the policy.
	s.Every("policy", time.Second, s.reloadPolicy)
	return s, s.reloadPolicy(ctx)
}

// Engine returns the engine with the current lists and rules.
func (s *Service) Engine() *engine.Engine { return s.judging.Load().engine }

// Settings returns those of Engine. They must not be changed.
func (s *Service) Settings() judge.Settings { return s.judging.Load().settings }
