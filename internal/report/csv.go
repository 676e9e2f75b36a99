package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/spreadsheet"
)

type csvRows struct {
	out         *csv.Writer
	showSecrets bool
}

func newCSV(out io.Writer, opts Options) (Writer, error) {
	w := &csvRows{csv.NewWriter(out), opts.ShowSecrets}
	return w, w.out.Write([]string{
		"source", "line", "id", "conversation", "time", "sender", "verdict", "risk", "class", "action", "leak", "campaign",
		"reasons", "advice", "subject", "text",
	})
}

func (w *csvRows) Write(m *message.Message, v *message.Verdict) error {
	secrets := newMasker(m, v, w.showSecrets)
	var line, sent string
	if m.Line > 0 {
		line = strconv.Itoa(m.Line)
	}
	if !m.Time.IsZero() {
		sent = m.Time.Format(time.RFC3339)
	}
	var details []string
	for _, e := range reasons(v) {
		details = append(details, e.Detail)
	}
	row := []string{
		m.Source, line, v.ID, v.Conversation, sent, m.Sender, string(v.Level), strconv.FormatFloat(v.Risk, 'f', -1, 64), v.Class,
		string(v.Action), strconv.FormatBool(v.Leak), v.Campaign,
		inert(secrets.mask(strings.Join(details, " "))), v.Advice, inert(secrets.mask(m.Subject)), inert(secrets.text),
	}
	for i, value := range row {
		row[i] = cell(value)
	}
	return w.out.Write(row)
}

func cell(value string) string {
	const longest = 16000 // Excel holds 32,767 UTF-16 units, and a code point takes up to two.
	return clip(spreadsheet.Escape(Plain(value)), longest)
}

func (w *csvRows) Flush() error {
	w.out.Flush()
	return w.out.Error()
}

func (w *csvRows) Close(Totals) error { return w.Flush() }
