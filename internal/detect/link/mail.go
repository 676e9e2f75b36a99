package link

import (
	"path"
	"strings"
	"unicode"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
)

// addressHost looks up the host of a mail address. The name is empty for a handle or a telephone number.
func addressHost(address string) host {
	at := strings.LastIndexByte(address, '@')
	if at < 1 || !strings.Contains(address[at:], ".") {
		return host{}
	}
	return lookUp(strings.ToLower(strings.TrimRight(address[at+1:], "> .")))
}

func (c *checker) checkSender() {
	m := c.m
	c.sender = addressHost(m.Sender)
	name := message.Span{End: len(m.SenderName), Field: message.FieldSenderName}
	if m.Auth == message.AuthFail {
		c.add(CodeAuthFailed, name, "The mail server could not confirm that this mail comes from the sender it names.")
	}
	c.checkHidden()
	if c.sender.name == "" {
		return
	}
	if c.sender.owned != "" {
		if code, b := imitation(c.sender); b != nil {
			c.add(CodeSenderLookalike, name, "The sender's domain "+imitationDetails[code], c.sender, b.name)
		}
	}
	c.checkSenderName()
	// A mailing list or a help desk also takes replies elsewhere, but not at a free mailbox or an imitation.
	if reply := addressHost(m.ReplyTo); reply.name != "" && !strings.EqualFold(m.ReplyTo, m.Sender) {
		_, imitated := imitation(reply)
		if reply.is(freeMail) || reply.site != c.sender.site && (imitated != nil || reply.owned != "" && (reply.is(cheap) || isNearMiss(reply, c.sender))) {
			c.add(CodeReplyTo, name, "Replies would go to another address, at %s, and not to the sender at %s.", reply, c.sender)
		}
	}
	if m.Auth == message.AuthPass && c.sender.isOwnSite() && !c.has(CodeReplyTo) && !c.has(CodeSenderBrand) {
		c.add(CodeSenderKnown, name, "The mail server confirmed that this mail comes from %s, a well-known organisation.", c.sender)
	}
}

func isNearMiss(a, b host) bool { return withinEdits(skeleton(a.site), skeleton(b.site), 1) }

// checkSenderName compares the address with the brand or the other address that the sender's name shows.
func (c *checker) checkSenderName() {
	if c.sender.isEstablished() && !c.sender.is(freeMail) {
		return
	}
	if b, span := claimedBrand(c.m, message.FieldSenderName); b != nil && (c.sender.is(freeMail) || !b.owns(c.sender)) {
		c.add(CodeSenderBrand, span, "The sender's name says %s, but the address is at %s.", b.name, c.sender)
	}
	for _, found := range indicator.Scan(c.m.SenderName) {
		if shown := lookUp(found.Host); found.Host != "" && shown.isOwnSite() && shown.site != c.sender.site {
			span := message.Span{Start: found.Start, End: found.End, Field: message.FieldSenderName}
			c.add(CodeSenderBrand, span, "The sender's name shows %s, but the address is at %s.", shown, c.sender)
		}
	}
}

// checkHidden passes over the one line of preview text that honest newsletters hide.
func (c *checker) checkHidden() {
	const previewLetters = 500
	letters := 0
	for _, r := range c.m.Hidden {
		if !unicode.IsLetter(r) {
			continue
		}
		if letters++; letters > previewLetters {
			span := message.Span{End: len(c.m.Hidden), Field: message.FieldHidden}
			c.add(CodeHiddenText, span, "The mail hides a long text from its reader, a common way to mislead filters.")
			return
		}
	}
}

func extension(name string) string { return path.Ext(strings.TrimRight(name, ". ")) }

// isDownloadedProgram leaves out the program endings that are ordinary in a link, such as ".js" and ".com".
func isDownloadedProgram(ending string) bool {
	switch ending {
	case ".exe", ".apk", ".scr", ".msi", ".hta", ".bat", ".vbs", ".lnk", ".pif", ".mobileconfig":
		return true
	}
	return false
}

func (c *checker) checkAttachments() {
	for i, name := range c.m.Attachments {
		span := message.Span{End: len(name), Field: message.FieldAttachments, Item: i}
		lower := strings.TrimRight(strings.ToLower(name), ". ")
		ending := extension(lower)
		program, risky := extensions()[ending] == "program", isRisky(ending)
		switch {
		case strings.ContainsAny(name, "\u202e\u202d\u2067"):
			c.add(CodeAttachmentDisguised, span, "An attachment's name is partly reversed, to hide that it ends in %q.", ending)
		case (program || risky) && isHarmless(extension(strings.TrimRight(strings.TrimSuffix(lower, ending), "_"))):
			c.add(CodeAttachmentDisguised, span, "An attachment poses as a document or a picture, but ends in %q.", ending)
		case program:
			c.add(CodeAttachmentProgram, span, "An attachment is a program (%s).", ending)
		case risky:
			c.add(CodeAttachmentRisky, span, "An attachment is of a kind (%s) that can hold a false sign-in page or run code.", ending)
		}
	}
}

func isRisky(ending string) bool {
	switch ending {
	case ".html", ".htm", ".shtml", ".xhtml", ".svg", ".iso", ".img", ".vhd", ".vhdx", ".one", ".url", ".chm", ".xll", ".wsf", ".reg", ".rdp":
		return true
	}
	return extensions()[ending] == "macro"
}

func isHarmless(ending string) bool {
	switch ending {
	case ".pdf", ".doc", ".docx", ".xls", ".xlsx", ".ppt", ".pptx", ".txt", ".jpg", ".jpeg", ".png", ".gif", ".mp3", ".mp4", ".wav":
		return true
	}
	return false
}
