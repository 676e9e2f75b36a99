package connect

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/report"
	"github.com/wary/wary/internal/store"
	"github.com/wary/wary/internal/text/indicator"
)

// card is what Wary posts. Only Body holds anything from a message, and a connector shows it without markup.
type card struct {
	Title, Body, Link string
	Buttons           []button
}

type button struct{ Label, Data string }

// bodySize leaves room for the rest in Discord's 2,000 characters, the least of any service.
const bodySize = 1500

func newCard(title string, lines ...string) card {
	return card{Title: title, Body: clip(strings.Join(lines, "\n"), bodySize)}
}

func width(text string) int { return len(utf16.Encode([]rune(text))) }

// clip cuts text to so many UTF-16 units, in which the services count.
func clip(text string, most int) string {
	for at, r := range text {
		if most -= utf16.RuneLen(r); most < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// inert returns the start of a hostile text as one line in which no client finds a link, a mention or a code fence.
func inert(text string, most int) string {
	runes := []rune(indicator.Defang(report.Plain(clip(text, most))))
	var out strings.Builder
	for i, r := range runes {
		// Clients link more hosts than the scanner knows.
		if (r == '.' || r == '。') && i > 0 && i+1 < len(runes) && runes[i-1] != ' ' && runes[i-1] != '。' && unicode.IsLetter(runes[i+1]) &&
			(r == '.' || runes[i+1] < unicode.MaxASCII) {
			out.WriteString("[.]")
		} else {
			out.WriteRune(r)
		}
	}
	return breaker.Replace(out.String())
}

var breaker = strings.NewReplacer("://", "[:]//", "@", "[at]", "<", "‹", ">", "›", "`", "'")

// describe says what to do about a stored message, what it said and why it was flagged.
func describe(e *store.Entry) (lines []string) {
	const mostReasons = 4
	m, v := &e.Message, &e.Verdict
	line := func(label, text string, most int) {
		if text = strings.TrimSpace(text); text != "" {
			lines = append(lines, label+inert(text, most))
		}
	}
	line("", v.Advice, 300)
	line("From: ", m.Sender, 80)
	line("Name: ", m.SenderName, 60)
	line("Reported by: ", m.Reporter, 80)
	line("Subject: ", m.Subject, 100)
	line("Text: ", m.Text, 400)
	line("Quoted: ", m.Quoted, 200)
	most := len(lines) + mostReasons
	for _, evidence := range v.Evidence {
		if evidence.Weight > 0 && len(lines) < most {
			line("- ", evidence.Detail, 160)
		}
	}
	return lines
}

func headline(v *message.Verdict) string {
	class := strings.ReplaceAll(cmp.Or(v.Class, "unclassified"), "_", " ")
	switch {
	case v.Leak:
		return "Something sensitive was given away"
	case v.Level == message.Attack:
		return fmt.Sprintf("Likely attack: %s, risk %.0f%%", class, 100*v.Risk)
	}
	return fmt.Sprintf("Suspicious: %s, risk %.0f%%", class, 100*v.Risk)
}

func isFlagged(v *message.Verdict) bool { return v.Level != message.Safe || v.Leak }

// answer tells a person what Wary makes of the messages that they asked about.
func answer(entries ...store.Entry) card {
	worst := &entries[0]
	for i := range entries {
		if entries[i].Verdict.Risk > worst.Verdict.Risk {
			worst = &entries[i]
		}
	}
	if !isFlagged(&worst.Verdict) {
		return newCard("Wary found no sign of an attack", "That is no guarantee. If it asks for money, a password or a code, first ask the sender in another way.")
	}
	return newCard(headline(&worst.Verdict), describe(worst)...)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
