package read

import (
	"encoding/hex"
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

const (
	fromStranger  = "From: Mal <mal@example.net>\nTo: pat@example.com\n"
	fromColleague = "From: pat@example.com\nTo: security@example.com\nSubject: Fwd: Bill\n"
	inlineForward = "---------- Forwarded message ---------\nFrom: Bank <bank@example.org>\nDate: Fri, Mar 14, 2025 at 7:02 PM\nSubject: Bill\nTo: <pat@example.com>\n\nPay the bill.\n"
	htmlBody      = "Content-Type: text/html\n\n"
)

func multipart(kind string, parts ...string) string {
	boundary := fmt.Sprint("b", len(strings.Join(parts, "")), "x")
	return fmt.Sprintf("Content-Type: multipart/%s; boundary=%s\n\n--%[2]s\n%s\n--%[2]s--\n", kind, boundary, strings.Join(parts, "\n--"+boundary+"\n"))
}

func nested(depth int) string {
	part := "Content-Type: text/plain\n\nthe lure"
	for range depth {
		part = multipart("mixed", part)
	}
	return fromStranger + part
}

var trusting = Options{MailServers: []string{"mx.example.com"}, Me: []string{"pat@example.com"}}

var mailSamples = []sample{
	{
		"headers", "m", "From: =?windows-1252?Q?Zo=EB?= <Zoe@example.org>\nReply-To: x@example.net\nSubject: =?UTF-8?B?SGkh==?=\nContent-Type: text\n\ncaf\xe9",
		Options{}, `[{"sender":"zoe@example.org","sender_name":"Zoë","reply_to":"x@example.net","subject":"Hi!","text":"café"}]`,
	},
	{
		"HTML", "m.eml", fromStranger + htmlBody + `<style>.x{display:none}</style><p>Pass<b class=x>one</b>word <a href="https://example.net/">here</a>` +
			`<div style="font-size:0">two<p style="font-size:12px">shown</div><font color=white>three</font><p style="background:#000;color:#fff">lit`,
		Options{}, `[{"text":"Password here\n\nshown\n\nlit","hidden":"one\ntwo\nthree","links":[{"url":"https://example.net/","label":"here"}]}]`,
	},
	{
		"a rule shows what a style hides", "m.eml", fromStranger + htmlBody + `<style>@media screen{.m{display:block!important}}</style><p class=m style="display:none">lure`,
		Options{}, `[{"text":"lure"}]`,
	},
	{"unclosed tags", "m.eml", fromStranger + htmlBody + strings.Repeat("<div>", 600) + `<a href="https://example.net/">lure`, Options{}, `[{"text":"lure","links":[{"url":"https://example.net/"}]}]`},
	{
		"parts that differ", "m.eml", fromStranger + multipart("alternative", "Content-Type: text/plain\n\nMinutes of our meeting", htmlBody+"Send the code"),
		Options{}, `[{"text":"Send the code","quoted":"Minutes of our meeting"}]`,
	},
	{
		"parts that agree", "m.eml", fromStranger + multipart("mixed", multipart("alternative", "\nSend the code", htmlBody+"<b>Send</b> the code"),
			"Content-Type: application/pdf\nContent-Disposition: attachment; filename=my bill.pdf\n\nx"),
		Options{}, `[{"text":"Send the code","quoted":null,"attachments":["my bill.pdf"]}]`,
	},
	{
		"only the topmost result of a trusted server counts", "m.eml",
		"Authentication-Results: other.example; dmarc=pass\nAuthentication-Results: mx.example.com; dmarc=fail (p=none; x) header.from=example.net\n" +
			"Authentication-Results: mx.example.com; dmarc=pass\n" + fromStranger + "\nhi", trusting, `[{"auth":"fail"}]`,
	},
	{"no server is trusted by default", "m.eml", "Authentication-Results: mx.example.com; dmarc=pass\n" + fromStranger + "\nhi", Options{}, `[{"auth":null}]`},
	{"sent mail is own", "m.eml", "From: pat@example.com\n\nhi", trusting, `[{"own":true}]`},
	{"a forged From is not own", "m.eml", "Received: by mx.example.com\nFrom: pat@example.com\n\nhi", trusting, `[{"own":null}]`},
	{
		"inline report", "m.eml", fromColleague + "\nIs this real?\n\n" + inlineForward, trusting,
		`[{"sender":"bank@example.org","reporter":"pat@example.com","subject":"Bill","text":"Pay the bill.","quoted":"Is this real?","own":null,"time":"2025-03-14T19:02:00Z"}]`,
	},
	{
		"attached report", "m.eml", fromColleague + multipart("mixed", "\nSee this", "Content-Type: message/rfc822\n\nAuthentication-Results: mx.example.com; dmarc=pass\n"+fromStranger+"\nlure"),
		trusting, `[{"sender":"mal@example.net","reporter":"pat@example.com","text":"lure","quoted":"~See this","auth":null}]`,
	},
	{
		"a stranger answers for words above a forward", "m.eml", fromStranger + "\nBuy gift cards.\n" + inlineForward,
		Options{}, `[{"sender":"mal@example.net","text":"Buy gift cards."},{"sender":"bank@example.org","reporter":"mal@example.net"}]`,
	},
	{
		"words in a forged header", "m.eml", fromStranger + "\n" + strings.Replace(inlineForward, "To: <pat@example.com>", "To: buy gift cards", 1),
		Options{}, `[{"quoted":"buy gift cards"}]`,
	},
	{
		"reply", "m.eml", fromStranger + "Subject: Re: x\n" + htmlBody + `<p>No.</p><div>On Friday, Pat wrote:</div><blockquote type=cite>Code?</blockquote>`,
		Options{}, `[{"text":"No.","quoted":"~Code?"}]`,
	},
	{"deep", "m.eml", nested(maxMIMEDepth + 1), Options{}, `[{"text":"the lure","unreadable":"~MIME levels"}]`},
	{"very deep", "m.eml", nested(maxMultiparts + 1), Options{}, `[{"sender":"mal@example.net","text":"~the lure","unreadable":"~limit"}]`},
	{
		"mbox", "inbox", "From a Mon Jan  5 10:00:00 2026\nMessage-ID: <1@example.org>\n\nFrom now on:\nNote: none\n>From here\nFrom -\nMessage-ID: <1@example.org>\n\ntwo\n",
		Options{}, `[{"id":"1@example.org","text":"From now on:\nNote: none\nFrom here"},{"id":"inbox:7","text":"two"}]`,
	},
	{
		"Maildir", "a.zip", zipped("cur/1:2,S", "Subject: a\n\none", "new/2", "Subject: b\n\ntwo", "tmp/3", "Subject: c\n\nhalf", ".Junk/cur/4", "Subject: d\n\njunk", ".Junk/new/", ""),
		Options{}, `[{"text":"junk"},{"text":"one"},{"text":"two"}]`,
	},
}

func TestMail(t *testing.T) { checkSamples(t, mailSamples) }

func TestRepeatedFormattingIsNotLaidOut(t *testing.T) {
	var page strings.Builder
	for i := range 400 {
		fmt.Fprintf(&page, "<b id=%d>", i)
	}
	source := "<p>" + page.String() + strings.Repeat("<p>a", 10_000) + "<p>lure"
	if fitsTree(source) || !strings.HasSuffix(renderHTML(source).text, "a\n\nlure") {
		t.Error("the page must be read flat, to its end")
	}
}

func TestOutlook(t *testing.T) {
	expect(t, collect(t, Path("testdata/outlook.msg.gz", Options{})), `[{"subject":"Mailbox café","sender":"it@example.net","sender_name":"IT Desk",
		"text":"Your mailbox is full, José 😀. mail.example.com","recipients":["pat@example.com"],"attachments":["form.html"],
		"links":[{"url":"https://mail.example.net/fix","label":"mail.example.com"}]}]`)
}

// packedRTF was compressed by another implementation, Python's compressed-rtf.
var packedRTF, _ = hex.DecodeString("86000000a80000004c5a4675a767ea5503000a00726370673132358232034368746d6c3101f79d02a2200713028002912a5c0eb28301900e10203c612068097008663d220eb0" +
	"7470733a402f2f6578616d0b5065002e6e65742f223e7d0b1093002120000062206e6f0313270fc06361665c27650239033075383336343f5314c6106c2f6113107d1770")

func TestHTMLWithinRTF(t *testing.T) {
	if got, want := rtfText(unpackRTF(packedRTF)), `<a href="https://example.net/">café € café</a>`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestScreenshot(t *testing.T) {
	if _, err := exec.LookPath("tesseract"); err != nil {
		t.Skip("tesseract is not installed")
	}
	expect(t, collect(t, Path("testdata/screenshot.png", Options{})), `[{"text":"Send me the code now"}]`)
}
