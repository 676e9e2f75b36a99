// Package wikidata links entities to Wikidata through its API.
package wikidata

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/wary/wary/internal/fetch"
	"github.com/wary/wary/internal/intel/feed"
)

// Endpoint is the public API.
const Endpoint = "https://www.wikidata.org/w/api.php"

// Linker asks about one name at a time, and about each only once.
type Linker struct {
	Endpoint string
	Client   *fetch.Client
	Cache    feed.Memory
}

// candidate is what is kept of an item.
type candidate struct {
	ID, Description string
	Names, Types    []string
	Sitelinks       int
}

type text struct{ Value string }

type answer struct {
	Error    struct{ Code, Info string }
	Search   []struct{ ID string }
	Entities map[string]struct {
		Labels, Descriptions map[string]text
		Aliases              map[string][]text
		Sitelinks            map[string]json.RawMessage
		Claims               map[string][]struct {
			Mainsnak struct {
				Datavalue struct{ Value json.RawMessage }
			}
		}
	}
}

func (l *Linker) candidates(ctx context.Context, name string) (found []candidate, err error) {
	key := "wikidata " + l.Endpoint + " " + name
	if cached, err := l.Cache.Recall(key); err != nil || cached != "" {
		return found, cmp.Or(err, json.Unmarshal([]byte(cached), &found))
	}
	hits, err := l.ask(ctx, url.Values{"action": {"wbsearchentities"}, "search": {name}, "language": {"en"}, "limit": {"30"}})
	if err != nil {
		return nil, err
	}
	if len(hits.Search) > 0 {
		ids := ""
		for _, hit := range hits.Search {
			ids += "|" + hit.ID
		}
		items, err := l.ask(ctx, url.Values{
			"action": {"wbgetentities"}, "ids": {ids[1:]}, "props": {"labels|aliases|descriptions|claims|sitelinks"}, "languages": {"en|mul"},
		})
		if err != nil {
			return nil, err
		}
		for _, hit := range hits.Search {
			found = append(found, items.candidate(hit.ID))
		}
	}
	encoded, err := json.Marshal(found)
	return found, cmp.Or(err, l.Cache.Remember(key, string(encoded)))
}

func (a *answer) candidate(id string) candidate {
	item := a.Entities[id]
	c := candidate{ID: id, Description: item.Descriptions["en"].Value, Sitelinks: len(item.Sitelinks)}
	for _, language := range []string{"en", "mul"} {
		for _, name := range append(item.Aliases[language], item.Labels[language]) {
			c.Names = append(c.Names, name.Value)
		}
	}
	for _, claim := range append(item.Claims["P31"], item.Claims["P279"]...) {
		var class struct{ ID string }
		if json.Unmarshal(claim.Mainsnak.Datavalue.Value, &class) == nil {
			c.Types = append(c.Types, class.ID)
		}
	}
	return c
}

// ask makes one request, and waits a few times when the service is lagged or busy.
func (l *Linker) ask(ctx context.Context, query url.Values) (*answer, error) {
	const attempts, leastWait, mostWait = 3, 5, 120
	query.Set("format", "json")
	query.Set("maxlag", "5")
	for attempt := 1; ; attempt++ {
		response, err := l.Client.Get(ctx, l.Endpoint+"?"+query.Encode(), nil)
		if err != nil {
			return nil, err
		}
		var a answer
		if err = response.Err(); err == nil {
			err = json.Unmarshal(response.Body, &a)
		}
		if a.Error.Code != "" {
			err = fmt.Errorf("%s: %s", a.Error.Code, a.Error.Info)
		}
		busy := response.Status == http.StatusTooManyRequests || a.Error.Code == "maxlag" || a.Error.Code == "ratelimited"
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		if !busy || attempt == attempts || seconds > mostWait {
			return &a, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Duration(max(seconds, leastWait)) * time.Second):
		}
	}
}
