package read

import (
	"cmp"
	"strings"

	"github.com/wary/wary/internal/message"
)

var speakerLine = pattern(`^\s*(?:[\[(]?\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?[\])]?[ -]*)?\**([\pL+][\pL\pN_.'’@()+-]*(?: [\pL\pN_.'’()-]+){0,3})\** ?[:：]\**(?:\s+|$)`)

func cutSpeaker(line string) (turnHeader, bool) {
	start := line[:min(len(line), 100)]
	parts := speakerLine().FindStringSubmatch(start)
	if parts == nil {
		return turnHeader{}, false
	}
	return turnHeader{sender: parts[1], text: line[len(parts[0]):]}, true
}

// isTranscript tells people who take turns from a list of texts that each open with a brand.
func isTranscript(lines []string) bool {
	lines = lines[:min(len(lines), 200)]
	speakers, turns := map[string]bool{}, 0
	for i, line := range lines {
		if header, ok := cutSpeaker(line); ok {
			speakers[header.sender] = true
			turns++
		} else if turns == 0 && i == 2 {
			return false
		}
	}
	return len(speakers) >= 2 && turns*2 > len(lines) && (turns > len(speakers) && turns*4 >= len(speakers)*5 || len(lines) == 2)
}

func readTranscript(in *input) error {
	c := in.chat("")
	err := readTurns(in, cutSpeaker, func(m message.Message, _ turnHeader) error {
		m.Own = m.Own || strings.EqualFold(m.Sender, "me")
		return c.add(m)
	})
	return cmp.Or(c.flush(), err)
}

// readTurns reads a chat in which a line without a header continues the message before it.
func readTurns(in *input, cutHeader func(string) (turnHeader, bool), next func(message.Message, turnHeader) error) error {
	lines := in.lines()
	var (
		m      = message.Message{Line: 1}
		header turnHeader
		text   []byte
	)
	finish := func() error {
		if m.Text = strings.TrimSpace(string(text)); m.Text == "" && header.sender == "" {
			return nil
		}
		m.Sender, m.SenderName, m.Own = header.sender, header.sender, in.isMe(header.sender)
		if isPhone(m.Sender) {
			m.Sender = dialled(m.Sender)
		}
		return next(m, header)
	}
	for lines.next() {
		if h, ok := cutHeader(lines.text); ok {
			if err := finish(); err != nil {
				return err
			}
			m, header, text = lines.message(), h, append(text[:0], h.text...)
		} else if len(text) <= maxRecord {
			text = append(append(text, '\n'), lines.text...)
		} else {
			markUnreadable(&m, tooLarge("the text", message.MaxText))
		}
	}
	return cmp.Or(finish(), lines.err())
}
