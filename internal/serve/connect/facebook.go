package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
	"github.com/wary/wary/internal/serve"
)

// facebookPage reads a Page's posts and comments, and changes nothing.
type facebookPage struct {
	base
	polling
	Token string     `toml:"token"`
	Page  identifier `toml:"page"`
	// Posts is how many of the latest posts are watched.
	Posts int `toml:"posts"`

	// seen has a checksum for each item of the last round. The API marks no edit, so this is how one is told.
	seen map[string]uint32
}

const (
	commentFields = "id,message,from,created_time,parent{id},attachment,message_tags"
	postFields    = "id,message,story,from,created_time,attachments,comments.filter(stream).order(reverse_chronological).limit(25){" + commentFields + "}"
)

var errThrottled = errors.New("the Graph API's rate limit was reached")

func (p *facebookPage) prepare() error {
	if p.Posts = cmp.Or(p.Posts, 50); p.Page == "" || p.Posts < 0 {
		return errors.New("page must be the Page's numeric id, and posts a positive number")
	}
	return cmp.Or(p.resolve("token", &p.Token), p.webAddress("https://graph.facebook.com"), p.polling.prepare(time.Minute), numeric("page", p.Page))
}

func (p *facebookPage) start() {
	p.run("comments", func(ctx context.Context) error {
		for pause := time.Duration(0); serve.Sleep(ctx, pause); {
			// Calls made while throttled count against the limit too.
			if err := p.catchUp(ctx, p.readFeed); errors.Is(err, errThrottled) {
				pause = min(max(2*pause, 4*p.Every), time.Hour)
				p.warn(fmt.Sprint("waiting ", pause), err)
			} else if pause = p.Every; err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *facebookPage) get(ctx context.Context, address string) (gjson.Result, error) {
	if next, err := url.Parse(address); err != nil || !p.isOwn(next) {
		return gjson.Result{}, errors.New("the next page is at another host, which must not get the token")
	}
	reply, response, err := web{}.call(ctx, http.MethodGet, address, bearer(p.Token), nil)
	switch code, text := reply.Get("error.code").Int(), reply.Get("error.message").Str; {
	case err != nil:
	case slices.Contains([]int64{4, 17, 32, 613, 80001}, code):
		err = errThrottled
	case code == 190:
		err = fmt.Errorf("the token is wrong or has expired: %s", text)
	case response.Status != http.StatusOK || code != 0:
		err = errors.New(cmp.Or(text, http.StatusText(response.Status)))
	}
	return reply, err
}

// walk visits a list's pages while visit wants more. Only the lack of a next page ends it, as one may be empty.
func (p *facebookPage) walk(ctx context.Context, page gjson.Result, visit func([]gjson.Result) bool) (err error) {
	for err == nil && visit(page.Get("data").Array()) && page.Get("paging.next").Str != "" {
		page, err = p.get(ctx, page.Get("paging.next").Str)
	}
	return err
}

func (p *facebookPage) feed(ctx context.Context) (gjson.Result, error) {
	return p.get(ctx, p.URL+"/"+string(p.Page)+"/feed?"+url.Values{"fields": {postFields}, "limit": {"25"}}.Encode())
}

func (p *facebookPage) readFeed(ctx context.Context, since time.Time) error {
	var posts []gjson.Result
	page, err := p.feed(ctx)
	if err == nil {
		err = p.walk(ctx, page, func(items []gjson.Result) bool { posts = append(posts, items...); return len(posts) < p.Posts })
	}
	if err != nil {
		return err
	}
	seen := map[string]uint32{}
	for _, post := range slices.Backward(posts[:min(len(posts), p.Posts)]) {
		live := read.Live{Source: p.Name, Chat: post.Get("id").Str, Me: []string{string(p.Page)}}
		var latestFirst []message.Message
		err := p.walk(ctx, post.Get("comments"), func(items []gjson.Result) bool {
			for _, item := range items {
				latestFirst = append(latestFirst, live.Graph(item)...)
			}
			return len(latestFirst) == 0 || !latestFirst[len(latestFirst)-1].Time.Before(since)
		})
		if err != nil {
			return err
		}
		for _, m := range slices.Backward(append(latestFirst, live.Graph(post)...)) {
			seen[m.ID] = checksum([]any{m.Text, m.Quoted, m.Links})
			if sum, known := p.seen[m.ID]; known && sum == seen[m.ID] || !known && !m.Time.IsZero() && m.Time.Before(since) {
				continue
			}
			if _, err := p.ingest(ctx, m); err != nil {
				return err
			}
		}
	}
	p.seen = seen
	return nil
}

func (p *facebookPage) examine(ctx context.Context, c *Checkup) error {
	self, err := p.get(ctx, p.URL+"/me?fields=id,name")
	if err != nil {
		return err
	}
	if self.Get("id").Str != string(p.Page) {
		return fmt.Errorf("the token belongs to %s, and is not the access token of the Page %s", self.Get("name").Str, p.Page)
	}
	if _, err := p.feed(ctx); err != nil {
		return fmt.Errorf("the feed needs pages_read_engagement and pages_read_user_content: %w", err)
	}
	c.add(Sees, "the latest %s of %s and their comments, every %s", count(p.Posts, "post"), self.Get("name").Str, p.Every)
	c.add(Blind, "Messenger, comments on older posts and unpublished ads, and who wrote a comment when Facebook withholds it")
	c.add(Does, "nothing to the Page")
	return nil
}
