package connect

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
	"github.com/wary/wary/internal/store"
)

func FuzzHostileTextStaysInert(f *testing.F) {
	for _, seed := range []string{hostile, "a\u202eb\n```", "pay。example", "x.unknowntld/y", strings.Repeat("😀@", 2000), "\xff"} {
		f.Add(seed)
	}
	live := regexp.MustCompile("[<>@`\u202e\x00-\x09]|://|\\w[.。][a-z]")
	f.Fuzz(func(t *testing.T, text string) {
		c := answer(store.Entry{
			Message: message.Message{Text: text, Quoted: text, Subject: text, Sender: text, SenderName: text},
			Verdict: message.Verdict{Level: message.Attack, Evidence: []message.Evidence{{Detail: text, Weight: 1}}},
		})
		if live.MatchString(c.Body) || width(c.Body) > bodySize+1 || !utf8.ValidString(c.Body) || strings.Count(c.Body, "\n") > 5 {
			t.Errorf("%q gives %q", text, c.Body)
		}
	})
}

func FuzzLiveMessagesStayInTheirChat(f *testing.F) {
	f.Add(`{"message_id":1,"text":"😀a","entities":[{"offset":1,"length":9223372036854775807,"url":"u"}],"reply_markup":{"text":"b"}}`)
	f.Add(`{"id":"1","content":"[a](https://a.example)","message_snapshots":[{"message":{"poll":{"text":"b"}}}]}`)
	f.Add(`{"ts":"1.2","user":"U1","text":"<@U2> <https://a.example|a>","message":"c"}`)
	f.Fuzz(func(t *testing.T, raw string) {
		live, item := read.Live{Source: "source", Chat: "chat"}, gjson.Parse(raw)
		for _, messages := range [][]message.Message{live.Telegram(item), live.Discord(item), live.Graph(item), live.Slack(item, strings.ToLower)} {
			for _, m := range messages {
				if chat, _ := read.Locate(&m); chat != "chat" || m.Source != "source" || m.Own {
					t.Errorf("%q gives %+v", raw, m)
				}
			}
		}
	})
}
