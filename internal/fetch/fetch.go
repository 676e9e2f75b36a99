// Package fetch is Wary's one policy for HTTP: limits of time and size, a user agent, and public addresses only.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"time"
)

// Agent is the name that Wary gives to servers, and answers to in robots.txt.
const Agent = "wary"

const (
	userAgent       = Agent + " (+https://github.com/wary/wary)"
	defaultTimeout  = 30 * time.Second
	defaultMaxBytes = 16 << 20
	maxHeaderBytes  = 1 << 20
	maxRedirects    = 5
)

// Errors that callers branch on.
var (
	ErrPrivate  = errors.New("not a public address")
	ErrTooLarge = errors.New("the response is over the size limit")
)

// Policy sets a client's limits. The zero value allows 30 seconds, 16 MB and public addresses.
type Policy struct {
	// Timeout covers one request, with its redirects and its body.
	Timeout time.Duration
	// MaxBytes limits a body after decompression.
	MaxBytes int64
	// AllowPrivate admits loopback and private networks. Link-local addresses stay refused.
	AllowPrivate bool
	// KeepRedirects returns a redirect as the response, for a caller that must vet each hop itself.
	KeepRedirects bool
}

// Client makes requests under a Policy. It is safe for concurrent use.
type Client struct {
	http     *http.Client
	maxBytes int64
}

// Response is a whole answer, whatever its status.
type Response struct {
	// URL is where the redirects ended.
	URL    *url.URL
	Status int
	Header http.Header
	Body   []byte
}

// New returns a client. It uses no proxy, which would hide the real address from the check.
func New(policy Policy) *Client {
	dialer := &net.Dialer{Control: policy.control}
	return &Client{maxBytes: cmp.Or(policy.MaxBytes, defaultMaxBytes), http: &http.Client{
		Timeout:       cmp.Or(policy.Timeout, defaultTimeout),
		CheckRedirect: policy.checkRedirect,
		Transport: &http.Transport{
			DialContext: dialer.DialContext, ForceAttemptHTTP2: true, IdleConnTimeout: defaultTimeout, MaxResponseHeaderBytes: maxHeaderBytes,
		},
	}}
}

func (p Policy) checkRedirect(next *http.Request, before []*http.Request) error {
	switch {
	case p.KeepRedirects:
		return http.ErrUseLastResponse
	case len(before) > maxRedirects:
		return fmt.Errorf("more than %d redirects", maxRedirects)
	case before[len(before)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("redirected from https to plain http")
	}
	// Any header may hold a key, and is for the host that the caller named.
	if next.URL.Host != before[0].URL.Host {
		next.Header = http.Header{"User-Agent": {userAgent}}
	}
	return nil
}

// Get fetches a URL. header may be nil.
func (c *Client) Get(ctx context.Context, address string, header http.Header) (*Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	return c.Do(request)
}

// Do sends a request and reads the whole answer.
func (c *Client) Do(request *http.Request) (*Response, error) {
	if request.UserAgent() == "" {
		request.Header.Set("User-Agent", userAgent)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, c.maxBytes+1))
	if int64(len(body)) > c.maxBytes {
		err = fmt.Errorf("%w of %d bytes", ErrTooLarge, c.maxBytes)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.URL.Redacted(), err)
	}
	return &Response{URL: response.Request.URL, Status: response.StatusCode, Header: response.Header, Body: body}, nil
}

// Err returns an error unless the status is a success.
func (r *Response) Err() error {
	if r.Status/100 == 2 {
		return nil
	}
	return fmt.Errorf("%s: %d %s", r.URL.Redacted(), r.Status, http.StatusText(r.Status))
}
