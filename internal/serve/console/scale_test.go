package console_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"testing"

	"github.com/wary/wary/internal/message"
)

// BenchmarkPages times each page over a million messages and 20,000 open alerts. A thousand messages are judged, and the
// rest are copies of their rows, so one sender, the campaign and every conversation are very long.
func BenchmarkPages(b *testing.B) {
	s := newSite(b)
	messages := week()
	for i := len(messages); i < 1000; i++ {
		m := message.Message{Conversation: fmt.Sprint("dm-", i%50), Sender: fmt.Sprint("colleague", i%7), Text: fmt.Sprint("Shall we go through the plan in room ", i)}
		if i >= 950 {
			m.Sender, m.Text, m.Recipients = "boss@mail.example", giftCards, []string{fmt.Sprintf("staff%d@firm.example", i)}
		}
		messages = append(messages, m)
	}
	campaign := s.ingest(messages...)[999].Stored
	db := must(sql.Open("sqlite", "file:"+s.database+"?_pragma=synchronous(off)&_pragma=cache_size(-200000)"))
	defer db.Close()
	const copies = `WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?) `
	must(db.Exec(copies+`INSERT INTO messages (digest, conversation, sender, received, alert, message, verdict)
		SELECT CAST(printf('%04d%04d', n, seq) AS BLOB), conversation, sender, received, alert, replace(message, '"id":"', '"id":"' || n), verdict
		FROM copies CROSS JOIN messages WHERE seq <= 1000`, 999))
	must(db.Exec(copies+`INSERT INTO alerts SELECT n + 10000, n + 10000, ruling, priority, body FROM copies, alerts WHERE id = ?`, 20_000, campaign.Alert))
	var stored int
	if err := db.QueryRow(`SELECT count(*) FROM messages`).Scan(&stored); err != nil || stored != 1_000_000 {
		b.Fatal(stored, err)
	}
	for name, path := range map[string]string{
		"queue": "/", "queue's last page": "/?at=99999", "campaign": fmt.Sprint("/alerts/", campaign.Alert), "sender": "/sender?account=boss@mail.example",
		"conversation": "/conversations/" + campaign.Conversation.String(), "messages": "/messages?before=500000", "trends": "/trends?days=365",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.expect(path, nil, http.StatusOK)
			}
		})
	}
}
