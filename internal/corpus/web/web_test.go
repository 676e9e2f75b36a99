package web

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// Each case would have to wait past its deadline, or may not fetch at all, so no page is ever asked for.
func TestNoPageIsFetchedOutOfTurn(t *testing.T) {
	for _, c := range []struct {
		delay        time.Duration
		status       int
		robots, want string
	}{
		{time.Hour, http.StatusNotFound, "", "deadline"},
		{0, http.StatusOK, "User-agent: *\nCrawl-delay: 200\n", "deadline"},
		{0, http.StatusOK, "User-agent: *\nCrawl-delay: 86400\n", "the most that Wary waits"},
		{0, http.StatusInternalServerError, "", "robots.txt: 500"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/robots.txt" {
				t.Errorf("%+v: the page was fetched", c)
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.robots)
		}))
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		if _, err := New(Options{Delay: c.delay, AllowPrivate: true}).Messages(ctx, server.URL+"/page"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
		cancel()
		server.Close()
	}
}
