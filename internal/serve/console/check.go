package console

import (
	"net/http"
	"strings"

	"github.com/wary/wary/internal/counter/reply"
	"github.com/wary/wary/internal/message"
)

func checkPage(result *threadView) page {
	return page{Template: "check", Title: "Check", Section: "/check", Data: result}
}

func checkForm(*http.Request) (http.Handler, error) { return checkPage(nil), nil }

func (c *console) check(r *http.Request) (http.Handler, error) {
	m := message.Message{
		Source: "console", Text: typed(r, "text"), Subject: r.FormValue("subject"),
		Sender: strings.TrimSpace(r.FormValue("sender")), SenderName: strings.TrimSpace(r.FormValue("name")),
	}
	if strings.TrimSpace(m.Text+m.Subject) == "" {
		return c.failed(checkPage(nil), invalid("paste a message first")), nil
	}
	judge := c.Check
	if r.Form.Has("keep") {
		judge = c.Ingest
	}
	results, err := judge(r.Context(), m)
	if err != nil {
		return nil, err
	}
	shown := viewOf(results[0].Stored, entire)
	return checkPage(&threadView{Focus: &shown, Drafts: reply.Drafts(&shown.Verdict)}), nil
}
