package read

import (
	"cmp"
	"strings"

	"github.com/wary/wary/internal/message"
)

func isWhatsAppName(name string) bool {
	return name == "_chat.txt" || strings.Contains(name, "WhatsApp") && strings.HasSuffix(name, ".txt")
}

func isWhatsApp(lines []string) bool {
	for i, line := range lines[:min(len(lines), 3)] {
		if header, ok := cutWhatsAppHeader(line); ok && (i == 0 && header.framed || header.sender != "") {
			return true
		}
	}
	return false
}

// turnHeader is the start of a message in a chat that is kept as text.
type turnHeader struct {
	stamp                 *stamp
	written, sender, text string
	// framed is true when brackets or a dash set the stamp off, as WhatsApp's do.
	framed bool
}

func cutWhatsAppHeader(line string) (h turnHeader, ok bool) {
	const marks, longestStamp = "\u200e\u200f\ufeff", 60
	line, bracketed := strings.CutPrefix(strings.TrimLeft(line, marks), "[")
	if line = strings.TrimLeft(line, marks); line == "" || line[0] < '0' || line[0] > '9' {
		return h, false
	}
	folded := foldSpaces(strings.ToValidUTF8(line[:min(len(line), longestStamp)], "?"))
	s, rest, ok := cutDate(folded)
	if !ok {
		return h, false
	}
	if rest, ok = s.cutClock(rest); !ok {
		return h, false
	}
	h.stamp, h.written = &s, folded[:len(folded)-len(rest)]
	rest = skipFolded(line, h.written)
	for _, frame := range []string{"]", " - ", " – ", ": ", " "} {
		if after, found := strings.CutPrefix(rest, frame); found && bracketed == (frame == "]") {
			h.framed, h.text = frame != ": " && frame != " ", strings.TrimLeft(after, " ")
			if sender, text, found := strings.Cut(h.text, ":"); found && len(sender) < 100 && !strings.HasPrefix(text, "//") && !namesGroup(sender) {
				h.sender, h.text = strings.TrimLeft(strings.TrimSpace(foldSpaces(sender)), "~ "), strings.TrimPrefix(text, " ")
			}
			return h, h.framed || h.sender != ""
		}
	}
	return h, false
}

// namesGroup tells the start of a notice such as `Ana created group "Trip: 2025"` from a sender.
func namesGroup(sender string) bool {
	return strings.Count(sender, `"`) == 1 || strings.Contains(sender, "“") && !strings.Contains(sender, "”")
}

// skipFolded returns what follows the start of line that folds to prefix.
func skipFolded(line, prefix string) string {
	left := len(prefix)
	for at, r := range line {
		if left <= 0 {
			return line[at:]
		}
		if left--; r >= 0x80 {
			left += 1 - len(foldSpaces(string(r)))
		}
	}
	return ""
}

var (
	groupNotice = pattern(`^(?:You were added|[^.:!?]{1,40} (?:created (?:this |the )?group(?: ["“].{0,100}["”])?|(?:added|removed) [^.:!?]{1,40}|left|` +
		`joined using (?:this|a) group(?:'s)? (?:invite )?link|changed (?:this|the) group(?:'s)? (?:icon|description|settings)))\.?$`)
	chatNotice = pattern(`^(?:Messages (?:and calls are|to this (?:chat|group)[a-z ]* are now secured with) end-to-end encrypt(?:ed|ion)\.` +
		`(?: (?:No one outside of this chat, not even WhatsApp, can read or listen to them|Only people in this chat can read, listen to, or share them)\.)?|` +
		`Your security code with [^.:!?]{1,40} changed\.|[^.:!?]{1,40} (?:changed their phone number(?: to a new number)?|is a contact)\.?|` +
		`Missed (?:voice|video) call|(?:Voice|Video) call[,.] (?:\d+ \w{2,3}|No answer))(?: (?:Tap (?:to|for) [a-z ]{1,30}|Learn more)\.?)?$`)
	placeholder = pattern(`^(?:<Media omitted>|(?:image|video|audio|sticker|GIF|document|Contact card) omitted|This message was deleted\.?|You deleted this message\.?)$`)
	attachedTag = pattern(`<attached: ([^>\n]+)>|^([^\n]+\.\w+) \(file attached\)`)
)

func readWhatsApp(in *input) error {
	c := in.chat("")
	dates := in.dater(c.add)
	err := readTurns(in, cutWhatsAppHeader, func(m message.Message, h turnHeader) error {
		notice := m.Sender == "" || strings.HasPrefix(m.Text, "\u200e")
		// iOS sets its own words off with this mark, which is no disguise.
		m.Text = strings.ReplaceAll(m.Text, "\u200e", "")
		// A sender can forge a notice, so one that is not known word for word is judged.
		if notice && groupNotice().MatchString(foldSpaces(m.Text)) {
			c.group = true
			return nil
		} else if notice && chatNotice().MatchString(foldSpaces(m.Text)) {
			return nil
		}
		if strings.Contains(m.Text, "attached") {
			for _, file := range attachedTag().FindAllStringSubmatch(m.Text, -1) {
				m.Attachments = append(m.Attachments, cmp.Or(file[1], file[2]))
			}
			m.Text = attachedTag().ReplaceAllString(m.Text, "")
		}
		if m.Text = strings.TrimSpace(strings.TrimSuffix(m.Text, "<This message was edited>")); placeholder().MatchString(m.Text) {
			m.Text = ""
		}
		return dates.addStamped(datedMessage{m, h.stamp, h.written})
	})
	return cmp.Or(dates.flush(), c.flush(), err)
}
