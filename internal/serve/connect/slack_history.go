package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// pages visits the items of a method that lists. It reads the JSON itself, so that a message from the history is
// parsed exactly as its event was.
func (s *slackApp) pages(ctx context.Context, method, list string, query url.Values, visit func(gjson.Result)) error {
	query.Set("limit", "200")
	for {
		page, response, err := web{}.call(ctx, http.MethodGet, s.URL+"/"+method+"?"+query.Encode(), bearer(s.BotToken), nil)
		if err != nil {
			return err
		}
		if !page.Get("ok").Bool() {
			return fmt.Errorf("%s: %s", method, cmp.Or(page.Get("error").Str, http.StatusText(response.Status)))
		}
		for _, item := range page.Get(list).Array() {
			visit(item)
		}
		cursor := page.Get("response_metadata.next_cursor").Str
		if cursor == "" {
			return nil
		}
		query.Set("cursor", cursor)
	}
}

// joined returns the conversations that the app is in, but for its direct ones.
func (s *slackApp) joined(ctx context.Context) (channels []gjson.Result, err error) {
	query := url.Values{"types": {"public_channel,private_channel,mpim"}, "exclude_archived": {"true"}}
	err = s.pages(ctx, "users.conversations", "channels", query, func(channel gjson.Result) {
		channels = append(channels, channel)
		s.titles.Store(channel.Get("id").Str, "#"+channel.Get("name").Str)
	})
	return channels, err
}

func (s *slackApp) readHistory(ctx context.Context, since time.Time) error {
	channels, err := s.joined(ctx)
	for _, channel := range channels {
		id := channel.Get("id").Str
		missed, err := s.missedIn(ctx, id, since)
		if errors.Is(err, errUnavailable) {
			return err
		} else if err != nil {
			s.warn("cannot catch up on "+id, err)
		}
		for _, item := range missed {
			if _, err := s.ingest(ctx, s.read(ctx, id, item)...); err != nil {
				return err
			}
		}
	}
	return err
}

// missedIn returns what was written or edited since a time, oldest first. Slack lists a reply only under its parent,
// so the day before is searched for parents.
func (s *slackApp) missedIn(ctx context.Context, channel string, since time.Time) (missed []gjson.Result, err error) {
	oldest := func(t time.Time) []string { return []string{strconv.FormatInt(t.Unix(), 10)} }
	isNew := func(item gjson.Result, path string) bool { return item.Get(path).Float() >= float64(since.Unix()) }
	keep := func(item gjson.Result) {
		if (isNew(item, "ts") || isNew(item, "edited.ts")) && !s.isSelf(item) {
			missed = append(missed, item)
		}
	}
	var threads []string
	query := url.Values{"channel": {channel}, "oldest": oldest(since.AddDate(0, 0, -1))}
	err = s.pages(ctx, "conversations.history", "messages", query, func(item gjson.Result) {
		if keep(item); isNew(item, "latest_reply") {
			threads = append(threads, item.Get("ts").Str)
		}
	})
	for _, thread := range threads {
		if err == nil {
			err = s.pages(ctx, "conversations.replies", "messages", url.Values{"channel": {channel}, "ts": {thread}, "oldest": oldest(since)}, keep)
		}
	}
	slices.SortFunc(missed, func(a, b gjson.Result) int { return cmp.Compare(a.Get("ts").Str, b.Get("ts").Str) })
	return missed, err
}
