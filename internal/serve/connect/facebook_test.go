package connect

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wary/wary/internal/message"
)

type fakeGraph struct {
	*standIn
	// comments are latest first.
	comments []object
	// nextHost is where the links to further pages lead, and code is an error that the feed gives once.
	nextHost string
	code     int
}

func newGraph(t *testing.T) *fakeGraph {
	s := &fakeGraph{}
	s.standIn = newStandIn(t, func(r *http.Request) string { return r.URL.Path }, nil, s.answer)
	s.nextHost = s.URL
	return s
}

func (s *fakeGraph) answer(w http.ResponseWriter, r *http.Request, c call) any {
	code := 0
	if r.Header.Get("Authorization") != "Bearer "+sealed {
		code = 190
	} else if c.name == "/5/feed" {
		code, s.code = s.code, 0
	}
	if code != 0 {
		w.WriteHeader(http.StatusBadRequest)
		return object{"error": object{"code": code, "message": "Bad token " + strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")}}
	}
	next := func(path string, after int) object {
		return object{"next": fmt.Sprint(s.nextHost, path, "?access_token=", sealed, "&after=", after)}
	}
	comments := func(at int) object {
		page := object{"data": s.comments[at:min(at+2, len(s.comments))]}
		if at+2 < len(s.comments) {
			page["paging"] = next("/5_1/comments", at+2)
		}
		return page
	}
	switch after := int(c.args.Get("after").Int()); {
	case c.name == "/me":
		return object{"id": "5", "name": "Bakery"}
	case c.name == "/5_1/comments":
		return comments(after)
	case after == 0:
		return object{"data": []object{}, "paging": next("/5/feed", 1)}
	}
	post := graphSays("5", "5_1", "lunch is served", started)
	post["comments"] = comments(0)
	return object{"data": []object{post}}
}

func graphSays(user, id, text string, at time.Time) object {
	return object{"id": id, "message": text, "from": object{"id": user, "name": "Sam"}, "created_time": at.Format("2006-01-02T15:04:05-0700")}
}

func (s *fakeGraph) settings() string {
	return fmt.Sprintf("[connect.facebook]\nurl = %q\ntoken = %q\npage = 5", s.URL, sealed)
}

func TestFacebookPagesResumesAndSeesEdits(t *testing.T) {
	t.Parallel()
	s := newGraph(t)
	s.code, s.comments = 32, []object{graphSays("8", "c1", "lunch 1", started), graphSays("8", "old", lure, started.Add(-time.Hour))}
	w := startWary(t, s.settings())
	w.logged("rate limit")
	m := w.stored("facebook#5_1/c1").Message
	equal(t, "the comment", []any{m.Sender, m.InReplyTo, m.Channel, m.Own}, "[meta:8 facebook#5_1/5_1 social false]")
	equal(t, "the Page's post is own", w.stored("facebook#5_1/5_1").Message.Own, true)
	w.stop()

	s.do(func() {
		for n := 2; n <= 6; n++ {
			s.comments = slices.Insert(s.comments, 0, graphSays("8", fmt.Sprint("c", n), fmt.Sprint("lunch ", n), time.Now()))
		}
	})
	w.start()
	w.stored("facebook#5_1/c6")
	var texts []string
	for _, e := range w.entries() {
		texts = append(texts, e.Message.Text)
	}
	equal(t, "messages", texts, "[lunch is served lunch 1 lunch 2 lunch 3 lunch 4 lunch 5 lunch 6]")
	s.do(func() { s.comments[0]["message"] = lure })
	eventually(t, "edit", func() bool { return w.stored("facebook#5_1/c6").Verdict.Level == message.Attack })

	other := newGraph(t)
	s.do(func() { s.nextHost = other.URL })
	w.logged("another host")
	equal(t, "calls to another host", len(other.all("/5/feed", "")), 0)
}

func TestFacebookDoctor(t *testing.T) {
	t.Parallel()
	s := newGraph(t)
	expectFindings(t, s.settings(), "sees: the latest 50 posts of Bakery")
	expectFindings(t, strings.Replace(s.settings(), "page = 5", "page = 6", 1), "problem: the token belongs to Bakery")
	expectFindings(t, strings.Replace(s.settings(), sealed, "old"+sealed, 1), "problem: the token is wrong or has expired: Bad token [secret]")
}
