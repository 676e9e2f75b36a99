// Package web collects messages from the pages and feeds that a user names. It follows no link that it finds in them.
package web

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/temoto/robotstxt"
	"golang.org/x/time/rate"

	"github.com/wary/wary/internal/fetch"
	"github.com/wary/wary/internal/message"
)

const (
	maxRedirects  = 5
	maxCrawlDelay = 5 * time.Minute
)

// Options say how to collect.
type Options struct {
	// Delay is the least time between two requests to a site. Its robots.txt may ask for more.
	Delay time.Duration
	// State is a folder that keeps each finished address's messages, so that it is not fetched again. It may be empty.
	State        string
	AllowPrivate bool
}

// Collector fetches one address at a time.
type Collector struct {
	options       Options
	pages, robots *fetch.Client
	sites         map[string]*site
}

type site struct {
	rules *robotstxt.RobotsData
	pace  *rate.Limiter
	err   error
}

// New returns a collector that knows no site yet.
func New(options Options) *Collector {
	return &Collector{
		options: options, sites: map[string]*site{},
		pages:  fetch.New(fetch.Policy{AllowPrivate: options.AllowPrivate, KeepRedirects: true}),
		robots: fetch.New(fetch.Policy{AllowPrivate: options.AllowPrivate}),
	}
}

// Messages returns the paragraphs of a page, the entries of a feed, or the messages of any other file.
func (c *Collector) Messages(ctx context.Context, address string) (messages []message.Message, err error) {
	saved := filepath.Join(c.options.State, fmt.Sprintf("%x.json", sha256.Sum256([]byte(address))))
	if c.options.State != "" {
		content, err := os.ReadFile(saved)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		// A file that an interruption cut short does not parse, and its address is fetched again.
		if json.Unmarshal(content, &messages) == nil {
			return messages, nil
		}
	}
	response, err := c.get(ctx, address)
	if err != nil {
		return nil, err
	}
	if messages, err = parse(response); err != nil {
		return nil, fmt.Errorf("%s: %w", response.URL.Redacted(), err)
	}
	if c.options.State == "" {
		return messages, nil
	}
	content, err := json.Marshal(messages)
	return messages, errors.Join(err, os.MkdirAll(c.options.State, 0o700), os.WriteFile(saved, content, 0o600))
}

// get follows redirects itself, since each hop is subject to its own site's rules.
func (c *Collector) get(ctx context.Context, address string) (*fetch.Response, error) {
	target, err := url.Parse(address)
	for hop := 0; err == nil && hop <= maxRedirects; hop++ {
		var response *fetch.Response
		if err = c.admit(ctx, target); err != nil {
			break
		}
		if response, err = c.pages.Get(ctx, target.String(), nil); err != nil {
			break
		}
		if response.Status/100 != 3 || response.Header.Get("Location") == "" {
			return response, response.Err()
		}
		target, err = target.Parse(response.Header.Get("Location"))
	}
	if err == nil {
		err = fmt.Errorf("%s: more than %d redirects", target.Redacted(), maxRedirects)
	}
	return nil, err
}

// admit waits for the site's turn, unless its robots.txt forbids the address.
func (c *Collector) admit(ctx context.Context, target *url.URL) error {
	origin := target.Scheme + "://" + target.Host
	s := c.sites[origin]
	if s == nil {
		s = &site{}
		s.err, c.sites[origin] = c.meet(ctx, s, origin), s
	}
	if s.err != nil {
		return fmt.Errorf("%s: %w", target.Redacted(), s.err)
	}
	if !s.rules.TestAgent(target.RequestURI(), fetch.Agent) {
		return fmt.Errorf("%s: forbidden by robots.txt", target.Redacted())
	}
	return s.pace.Wait(ctx)
}

func (c *Collector) meet(ctx context.Context, s *site, origin string) error {
	response, err := c.robots.Get(ctx, origin+"/robots.txt", nil)
	if err != nil {
		return err
	}
	if response.Status >= http.StatusInternalServerError || response.Status == http.StatusTooManyRequests {
		return response.Err()
	}
	if s.rules, err = robotstxt.FromStatusAndBytes(response.Status, response.Body); err != nil {
		return fmt.Errorf("robots.txt: %w", err)
	}
	delay := s.rules.FindGroup(fetch.Agent).CrawlDelay
	if delay > maxCrawlDelay {
		return fmt.Errorf("robots.txt asks for %s between requests, and the most that Wary waits is %s", delay, maxCrawlDelay)
	}
	s.pace = rate.NewLimiter(rate.Every(max(delay, c.options.Delay)), 1)
	// Asking for robots.txt was a request too.
	return s.pace.Wait(ctx)
}
