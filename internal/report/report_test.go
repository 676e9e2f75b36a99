package report

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"charm.land/lipgloss/v2"

	"github.com/wary/wary/internal/message"
)

type judged struct {
	m message.Message
	v message.Verdict
}

func render(t testing.TB, format string, opts Options, all ...judged) string {
	t.Helper()
	var out strings.Builder
	w, err := New(format, &out, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, j := range all {
		if err := w.Write(&j.m, &j.v); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(Totals{Read: len(all), Skipped: 1}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func because(text, words, detail string, weight float64) message.Evidence {
	before, _, _ := strings.Cut(text, words)
	start := utf8.RuneCountInString(before)
	return message.Evidence{Detail: detail, Weight: weight, Span: message.Span{Start: start, End: start + utf8.RuneCountInString(words)}}
}

func sample() []judged {
	const (
		ask  = "To stop the payment, read me the code we just sent you."
		lure = "Your parcel is on hold. Pay the £1.45 fee within 12 hours at https://parcel-fee.example/pay or it will be returned."
	)
	long := strings.Repeat("Our terms have changed in several small ways. ", 20) + "Confirm your password today. " + strings.Repeat("Thank you for reading. ", 20)
	chat := func(line int, own bool, text string, v message.Verdict) judged {
		return judged{message.Message{Source: "chat.jsonl", Line: line, Conversation: "c7", Sender: "fraud-desk", Own: own, Text: text}, v}
	}
	return []judged{
		{message.Message{Source: "terms.eml", SenderName: "Accounts", Sender: "a@example.net", Subject: "New terms", Text: long}, message.Verdict{
			Level: message.Suspicious, Risk: 0.41, Class: "quid_pro_quo", Advice: "Check with the sender by a route you already know.",
			Evidence: []message.Evidence{because(long, "Confirm your password", "It asks for a password.", 1), {Detail: "This reassures.", Weight: -1}},
		}},
		{message.Message{Source: "texts.csv", Line: 4, Text: lure}, message.Verdict{
			Level: message.Attack, Risk: 0.97, Class: "phishing", Advice: "Do not open the link or pay. Look the parcel up on the carrier's own site, and then report and delete this message.",
			Evidence: []message.Evidence{
				because(lure, "Pay the £1.45 fee within 12 hours", "It asks for money against a deadline.", 2),
				because(lure, "https://parcel-fee.example/pay", "parcel-fee[.]example is not a known site.", 1),
			},
		}},
		chat(1, false, "Hello, this is your bank's fraud desk.", message.Verdict{Level: message.Safe, Risk: 0.12}),
		chat(2, true, "Oh no, what happened?", message.Verdict{Level: message.Safe, Risk: 0.01}),
		chat(3, false, ask, message.Verdict{
			Level: message.Attack, Risk: 0.93, Class: "pretexting", Advice: "Do not answer.",
			Evidence: []message.Evidence{because(ask, "read me the code", "It asks for a one-time code.", 3)},
		}),
		chat(4, true, "ok its 482913", message.Verdict{
			Level: message.Attack, Risk: 0.95, Leak: true, Advice: "Ring your bank on the number on your card now.",
			Ledger: &message.Ledger{Asked: []string{"secret"}, Given: []string{"secret"}},
		}),
		{message.Message{Text: "Lunch?"}, message.Verdict{Level: message.Safe}},
	}
}

func TestTextView(t *testing.T) {
	t.Setenv("CLICOLOR_FORCE", "1")
	t.Setenv("NO_COLOR", "yes please")
	want, err := os.ReadFile("testdata/view.txt")
	if err != nil {
		t.Fatal(err)
	}
	if got := render(t, Text, Options{Width: 80}, sample()...); got != string(want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestColourKeepsTheWidth(t *testing.T) {
	t.Setenv("CLICOLOR_FORCE", "1")
	t.Setenv("NO_COLOR", "")
	got := render(t, Text, Options{Width: 50}, sample()...)
	if !strings.Contains(got, "\x1b[") || lipgloss.Width(got) > 50 {
		t.Errorf("got:\n%s", got)
	}
}

func TestTextKeepsTheWorst(t *testing.T) {
	all := sample()[2:6]
	for i := range 3 * liveConversations {
		all = append(all, judged{
			message.Message{Conversation: fmt.Sprint(i), Text: "A lure."},
			message.Verdict{Level: message.Suspicious, Risk: float64(i%1000) / 1000},
		})
	}
	for range 50 {
		all = append(all, sample()[3])
	}
	got := render(t, Text, Options{Top: 2}, all...)
	for _, want := range []string{"! LEAK", "read me the code", " 54 ", "conversation 999\n", fmt.Sprint(3*liveConversations-1, " more flagged")} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestSecretsAreMaskedUnlessAskedFor(t *testing.T) {
	j := judged{
		message.Message{Subject: "re: Tr0ub4dor", Text: "my password is Tr0ub4dor"},
		message.Verdict{Level: message.Attack, Evidence: []message.Evidence{{Detail: `It says "Tr0ub4dor".`, Weight: 1}}},
	}
	for _, format := range []string{Text, CSV} {
		for show, want := range map[bool]int{false: 0, true: 3} {
			if got := render(t, format, Options{ShowSecrets: show}, j); strings.Count(got, "Tr0ub4dor") != want {
				t.Errorf("%s with ShowSecrets %v:\n%s", format, show, got)
			}
		}
	}
}

func TestNewNamesTheFormats(t *testing.T) {
	if _, err := New("xml", nil, Options{}); err == nil || !strings.Contains(err.Error(), "jsonl") {
		t.Errorf("got %v", err)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestWriteErrorsSurface(t *testing.T) {
	for _, format := range []string{Text, JSONLines, CSV} {
		w, _ := New(format, fullDisk{}, Options{})
		if err := errors.Join(w.Write(&sample()[1].m, &sample()[1].v), w.Close(Totals{})); !errors.Is(err, os.ErrClosed) {
			t.Errorf("%s gave %v", format, err)
		}
	}
}

func FuzzHostileText(f *testing.F) {
	for _, s := range []string{"\x1b]8;;https://example.com\x07a\u009b2J\u202e\r\n", "=1+1", " @a;-b", "<b>&\x7f\xff", "see https://example.com/a"} {
		f.Add(s, 1, 9)
	}
	f.Fuzz(func(t *testing.T, s string, start, end int) {
		t.Setenv("NO_COLOR", "1")
		j := judged{
			message.Message{ID: s, Source: s, Conversation: s, Sender: s, SenderName: s, Subject: s, Text: s, Reporter: s},
			message.Verdict{ID: s, Level: message.Attack, Restored: s, Evidence: []message.Evidence{{Detail: s, Span: message.Span{Start: start, End: end}}}},
		}
		outputs := map[string]string{}
		for _, format := range []string{Text, JSONLines, CSV} {
			outputs[format] = render(t, format, Options{}, j, j)
			if got := outputs[format]; !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && isActive(r) }) {
				t.Fatalf("%s is not inert: %q", format, got)
			}
		}
		var back message.Verdict
		line, _, _ := strings.Cut(outputs[JSONLines], "\n")
		if err := json.Unmarshal([]byte(line), &back); err != nil || back.Restored != string([]rune(s)) || strings.Contains(s, "<") && !strings.Contains(line, "<") {
			t.Fatalf("%s: %v", line, err)
		}
		rows, err := csv.NewReader(strings.NewReader(outputs[CSV])).ReadAll()
		if err != nil || len(rows) != 3 {
			t.Fatalf("%d rows: %v", len(rows), err)
		}
		for value := range strings.SplitSeq(strings.Join(rows[1], ";"), ";") {
			if strings.IndexAny(strings.TrimSpace(value), "=+-@") == 0 {
				t.Fatalf("%q can run as a formula", value)
			}
		}
	})
}

func BenchmarkJSONLines(b *testing.B) {
	w, _ := New(JSONLines, io.Discard, Options{})
	v := message.Verdict{ID: "17", Level: message.Safe, Risk: 0.00123456, Restored: sample()[1].m.Text, Action: message.Allow}
	for b.Loop() {
		if err := w.Write(nil, &v); err != nil {
			b.Fatal(err)
		}
	}
}
