package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

// eventRest is the least time between two events on one alert.
const eventRest = 250 * time.Millisecond

// events streams alerts from now, or from after the revision that the client last saw.
func (a *api) events(w http.ResponseWriter, r *http.Request) error {
	after, err := a.Store.Revision(r.Context())
	if err != nil {
		return err
	}
	if seen := cmp.Or(r.Header.Get("Last-Event-ID"), r.URL.Query().Get("after")); seen != "" {
		if after, err = strconv.ParseInt(seen, 10, 64); err != nil {
			return fmt.Errorf("%w event id %q", serve.ErrInvalid, seen)
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	// A client that reconnects before its first alert resumes from here.
	fmt.Fprintf(w, "id: %d\n\n", after)
	ctx, cancel := serve.UntilStop(r.Context())
	defer cancel()
	// However the stream ends, the client's remedy is to reconnect.
	_ = a.Watch(ctx, after, eventRest, func(alerts []store.Alert) error {
		// The token may have been revoked.
		if _, err := a.Authenticate(r); err != nil {
			return err
		}
		if len(alerts) == 0 {
			fmt.Fprint(w, ":\n\n")
		}
		for _, alert := range alerts {
			data, err := json.Marshal(alert)
			if err != nil {
				return err
			}
			fmt.Fprintf(w, "id: %d\nevent: alert\ndata: %s\n\n", alert.Revision, data)
		}
		return http.NewResponseController(w).Flush()
	})
	return nil
}
