package read

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/net/html"

	"github.com/wary/wary/internal/message"
)

// readSMS reads the XML of SMS Backup & Restore. That is often not well formed, so a lenient tokenizer reads it.
func readSMS(in *input) error {
	tokens := html.NewTokenizer(in.text())
	tokens.SetMaxBuf(maxMail)
	var (
		all  timeline // texts and multimedia messages are listed apart
		open *message.Message
	)
	finish := func() error {
		if open == nil {
			return nil
		}
		m := *open
		open = nil
		return all.add(m)
	}
	var err error
	closed := false
	for line := 1; err == nil && tokens.Next() != html.ErrorToken; {
		raw := string(tokens.Raw())
		name, tag := smsTag(raw)
		switch {
		case name == "sms" || name == "mms":
			err = finish()
			open = in.startSMS(tag, line)
		case name == "part" && open != nil && tag["ct"] == "text/plain":
			open.Text = joinLines(open.Text[:min(len(open.Text), message.MaxText+1)], tag["text"])
		case name == "part" && open != nil && tag["ct"] != "application/smil":
			addAttachment(open, cmp.Or(tag["name"], tag["cl"], tag["fn"]))
		case name == "addr" && open != nil && tag["type"] == "137" && !open.Own && tag["address"] != "":
			open.Sender = smsAddress(tag["address"])
		}
		closed = closed || raw == "</smses>" || name == "smses" && strings.HasSuffix(raw, "/>")
		line += strings.Count(raw, "\n")
	}
	err = cmp.Or(err, finish(), all.drain(in.emit))
	switch {
	case err != nil:
		return err
	case errors.Is(tokens.Err(), html.ErrBufferExceeded):
		return refusal(tooLarge("a message", maxMail))
	case !errors.Is(tokens.Err(), io.EOF):
		return tokens.Err()
	case !closed:
		return refusal("the XML ends early, so the file may have been cut short")
	}
	return nil
}

var surrogatePair = pattern(`&#(5[56]\d{3});&#(5[67]\d{3});`)

// smsTag parses a start tag, in which an emoji may be spelt as the two halves of a surrogate pair.
func smsTag(raw string) (name string, attributes map[string]string) {
	if !strings.HasPrefix(raw, "<") || strings.HasPrefix(raw, "</") {
		return "", nil
	}
	if strings.Contains(raw, "&#5") {
		raw = surrogatePair().ReplaceAllStringFunc(raw, func(pair string) string {
			if high, low := rune(number(pair[2:7])), rune(number(pair[10:15])); utf16.IsSurrogate(high) {
				return string(utf16.DecodeRune(high, low))
			}
			return pair
		})
	}
	tokens := html.NewTokenizer(strings.NewReader(raw))
	if kind := tokens.Next(); kind != html.StartTagToken && kind != html.SelfClosingTagToken {
		return "", nil
	}
	token := tokens.Token()
	attributes = make(map[string]string, len(token.Attr))
	for _, a := range token.Attr {
		if a.Val != "null" && a.Val != "(Unknown)" {
			attributes[a.Key] = a.Val
		}
	}
	return token.Data, attributes
}

func smsAddress(address string) string {
	if isPhone(address) {
		return dialled(address)
	}
	return address
}

func (in *input) startSMS(tag map[string]string, line int) *message.Message {
	others := strings.Split(tag["address"], "~")
	for i, other := range others {
		others[i] = smsAddress(other)
	}
	slices.Sort(others)
	me := "me"
	if len(in.Me) > 0 {
		me = smsAddress(in.Me[0])
	}
	milliseconds, _ := strconv.ParseFloat(tag["date"], 64)
	m := &message.Message{
		Line: line, Channel: message.SMS, Text: tag["body"], Subject: cmp.Or(tag["subject"], tag["sub"]), Time: unixTime(milliseconds),
		Conversation: in.chat(strings.Join(others, "~")).name, Sender: others[0], Recipients: []string{me},
	}
	if box := cmp.Or(tag["msg_box"], tag["type"]); box != "1" && box != "" {
		m.Own, m.Sender, m.Recipients = true, me, others
	} else if len(others) == 1 {
		m.SenderName = tag["contact_name"]
	}
	return m
}
