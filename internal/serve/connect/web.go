package connect

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/fetch"
	"github.com/wary/wary/internal/serve"
)

// errUnavailable marks a failure that a later try may not meet. Any other is the service's refusal.
var errUnavailable = errors.New("the service is unavailable")

// Addresses come from the configuration, so they may be private. A redirect is not followed, as it would carry the token.
var client = sync.OnceValue(func() *fetch.Client {
	return fetch.New(fetch.Policy{Timeout: time.Minute, AllowPrivate: true, KeepRedirects: true})
})

// web puts the client libraries under Wary's HTTP policy, and waits as long as a rate limit asks. Its errors hold no
// URL, since a path or a query may be a secret.
type web struct{}

func (w web) RoundTrip(request *http.Request) (*http.Response, error) { return w.Do(request) }

func (w web) Do(request *http.Request) (*http.Response, error) {
	answer, err := w.send(request)
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: answer.Status, Status: http.StatusText(answer.Status), Header: answer.Header,
		Body: io.NopCloser(bytes.NewReader(answer.Body)), Request: request,
	}, nil
}

func (web) send(request *http.Request) (answer *fetch.Response, err error) {
	const mostTries = 4
	ctx := request.Context()
	var body []byte
	if request.Body != nil {
		defer request.Body.Close()
		if body, err = io.ReadAll(request.Body); err != nil {
			return nil, err
		}
	}
	for range mostTries {
		try := request.Clone(ctx)
		if len(body) > 0 {
			try.Body, try.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		}
		if answer, err = client().Do(try); err != nil {
			return nil, fmt.Errorf("%w: %s: %w", errUnavailable, request.URL.Host, cmp.Or(errors.Unwrap(err), err))
		}
		if answer.Status != http.StatusTooManyRequests {
			break
		}
		serve.Sleep(ctx, seconds(cmp.Or(gjson.GetBytes(answer.Body, "retry_after").Raw,
			gjson.GetBytes(answer.Body, "parameters.retry_after").Raw, answer.Header.Get("Retry-After"))))
	}
	if answer.Status == http.StatusTooManyRequests || answer.Status >= http.StatusInternalServerError {
		return nil, fmt.Errorf("%w: %s: %d %s", errUnavailable, request.URL.Host, answer.Status, http.StatusText(answer.Status))
	}
	// Discord bans an address that meets too many limits, and says when the next call would.
	if answer.Header.Get("X-RateLimit-Remaining") == "0" {
		serve.Sleep(ctx, seconds(answer.Header.Get("X-RateLimit-Reset-After")))
	}
	return answer, nil
}

func seconds(text string) time.Duration {
	if n, err := strconv.ParseFloat(text, 64); err == nil && n > 0 {
		return time.Duration(min(n, time.Hour.Seconds()) * float64(time.Second))
	}
	return time.Second
}

// object is a JSON object to send.
type object = map[string]any

// call sends body, unless it is nil, as JSON.
func (w web) call(ctx context.Context, method, address string, header http.Header, body object) (gjson.Result, *fetch.Response, error) {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return gjson.Result{}, nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, &content)
	if err != nil {
		return gjson.Result{}, nil, errors.New("the token or an id does not fit in a URL")
	}
	if maps.Copy(request.Header, header); body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	answer, err := w.send(request)
	if err != nil {
		return gjson.Result{}, nil, err
	}
	return gjson.ParseBytes(answer.Body), answer, nil
}

func bearer(token string) http.Header { return http.Header{"Authorization": {"Bearer " + token}} }

// isOwn reports whether an address that the service gave is at the configured one.
func (b *base) isOwn(address *url.URL) bool {
	return address.Scheme == b.address.Scheme && address.Host == b.address.Host
}

// dialer opens the WebSocket that a service names. A service on loopback stays there, and any other must use TLS.
func (b *base) dialer() *websocket.Dialer {
	return &websocket.Dialer{HandshakeTimeout: 30 * time.Second, Proxy: func(r *http.Request) (*url.URL, error) {
		if b.address.Scheme == "http" && !isLoopback(r.URL) || b.address.Scheme == "https" && r.URL.Scheme != "https" {
			return nil, fmt.Errorf("refused a WebSocket at %s: it is less private than the configured url", r.URL.Host)
		}
		return nil, nil
	}}
}
