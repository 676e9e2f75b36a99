// Package feed collects new articles from RSS and Atom feeds.
package feed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/wary/wary/internal/fetch"
	"github.com/wary/wary/internal/fetch/syndication"
	"github.com/wary/wary/internal/intel/document"
)

// Memory keeps values between runs. An absent one is "".
type Memory interface {
	Recall(key string) (string, error)
	Remember(key, value string) error
}

// Poller fetches feeds and their articles.
type Poller struct {
	Client *fetch.Client
	Memory Memory
	// Offline takes each article's text from the feed, and fetches no page.
	Offline bool
	// Deliver gets each new article. Its error ends the poll.
	Deliver func(document.Document) error
	// Skip gets the error of a feed or an article that cannot be read. The next poll tries it again.
	Skip func(error)
}

// validators pairs the headers of an answer with those that make the next request conditional.
var validators = map[string]string{"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}

// Poll delivers the new articles of a feed, which is an address or a file.
func (p *Poller) Poll(ctx context.Context, source string) error {
	response, err := p.get(ctx, source)
	var items []syndication.Item
	if err == nil && response.Status != http.StatusNotModified {
		if items, err = syndication.Parse(response.Body); err != nil {
			err = fmt.Errorf("%s: %w", cmp.Or(response.URL.Redacted(), source), err)
		}
	}
	if err != nil {
		p.Skip(err)
		return ctx.Err()
	}
	complete := response.Status != http.StatusNotModified
	for _, entry := range items {
		read, err := p.collect(ctx, source, response.URL, &entry)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		complete = complete && read
	}
	// While an article is owed, the feed must not answer "not modified".
	if complete {
		for header := range validators {
			err = cmp.Or(err, p.Memory.Remember(key(header, source), response.Header.Get(header)))
		}
	}
	return err
}

// key is hashed, since a feed's address may hold a password.
func key(kind, value string) string { return fmt.Sprintf("%s %x", kind, sha256.Sum256([]byte(value))) }

func (p *Poller) get(ctx context.Context, source string) (*fetch.Response, error) {
	if !strings.Contains(source, "://") {
		content, err := os.ReadFile(source)
		return &fetch.Response{URL: &url.URL{}, Body: content}, err
	}
	header := http.Header{}
	for answer, request := range validators {
		value, err := p.Memory.Recall(key(answer, source))
		if err != nil {
			return nil, err
		}
		if value != "" {
			header.Set(request, value)
		}
	}
	response, err := p.Client.Get(ctx, source, header)
	if err != nil || response.Status == http.StatusNotModified {
		return response, err
	}
	return response, response.Err()
}

// collect delivers an article unless its address, its id or its text was seen before, and reports whether it is settled.
func (p *Poller) collect(ctx context.Context, source string, base *url.URL, entry *syndication.Item) (bool, error) {
	var keys []string
	var address string
	if link, err := base.Parse(entry.Link()); err == nil && entry.Link() != "" {
		link.Fragment, link.User = "", nil
		address = link.String()
		keys = append(keys, key("article", address))
	}
	id := strings.TrimSpace(cmp.Or(entry.GUID, entry.ID))
	if id != "" {
		keys = append(keys, key("entry", source+" "+id))
	}
	if seen, err := p.seen(keys); seen || err != nil {
		return true, err
	}
	d, err := p.article(ctx, address, entry)
	if err != nil {
		p.Skip(fmt.Errorf("article %q: %w", entry.Title, err))
		return false, nil
	}
	keys = append(keys, key("text", d.Text))
	d.ID, d.Title = cmp.Or(address, id, keys[len(keys)-1]), cmp.Or(strings.TrimSpace(entry.Title), d.Title)
	seen, err := p.seen(keys)
	if err == nil && !seen && d.Text != "" {
		err = p.Deliver(d)
	}
	for _, k := range keys {
		if err == nil {
			err = p.Memory.Remember(k, "seen")
		}
	}
	return true, err
}

func (p *Poller) seen(keys []string) (bool, error) {
	for _, k := range keys {
		if value, err := p.Memory.Recall(k); value != "" || err != nil {
			return true, err
		}
	}
	return false, nil
}

func (p *Poller) article(ctx context.Context, address string, entry *syndication.Item) (d document.Document, err error) {
	if p.Offline || address == "" {
		d.Text, err = entry.Text()
		return d, err
	}
	response, err := p.Client.Get(ctx, address, nil)
	if err != nil {
		return d, err
	}
	if err := response.Err(); err != nil {
		return d, err
	}
	return document.Parse(address, response.Header.Get("Content-Type"), response.Body)
}
