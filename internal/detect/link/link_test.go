package link

import (
	"slices"
	"strings"
	"testing"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
)

func scanAndCheck(m *message.Message) []message.Evidence {
	var found []Found
	for _, field := range []string{message.FieldText, message.FieldSubject, message.FieldQuoted} {
		for _, f := range indicator.Scan(m.Part(message.Span{Field: field})) {
			found = append(found, Found{field, f})
		}
	}
	return Check(m, found)
}

func text(s string) message.Message { return message.Message{Text: s} }

func labelled(label, url string) message.Message {
	return message.Message{Sender: "news@example.org", Links: []message.Link{{URL: url, Label: label}}}
}

func attached(name string) message.Message { return message.Message{Attachments: []string{name}} }

// Real hosts appear only where a table's own entry is under test. Nothing is ever opened.
var cases = []struct {
	m    message.Message
	want []string
}{
	{text("See https://example.com/a, https://login.example.org and http://localhost:3000 or http://192.168.1.1/"), nil},
	{text("https://pineapple.example https://purchase.example https://groups.example https://steam-trains.example https://bücher.example"), nil},
	{text("https://paypa1.example"), []string{CodeLookalike}},
	{text("https://rnicrosoft.example"), []string{CodeLookalike}},
	{text("https://pаypal.example"), []string{CodeLookalike}},
	{text("https://xn--pypal-4ve.example"), []string{CodeLookalike}},
	{text("https://steamcomunity.example"), []string{CodeTypo}},
	{text("https://gаrden.example"), []string{CodeIDN}},
	{text("https://usps-help.example"), []string{CodeBrandInHost}},
	{text("https://paypal.com.example.net/"), []string{CodeBrandInHost}},
	{text("https://apple-verify.example"), []string{CodeBrandInHost}},
	{text("https://example.net/paypal/login.php"), []string{CodeBrandInPath}},
	{text("USPS: your parcel is held, see https://example.net/a"), []string{CodeBrandClaim}},
	{text("I paid with PayPal at https://example.net/a"), nil},
	{text("USPS: track it at https://tools.usps.com/go"), []string{CodeKnown}},
	{text("See https://www.gov.uk/a and write to someone@gmail.com"), nil},
	{text("https://github.com/a/b https://www.paypal.fr/"), nil},
	{text("https://www.google.com/url?q=https%3A%2F%2Fpaypa1.example%2F&a=1"), []string{CodeLookalike}},
	{text("https://docs.google.com/forms/d/0"), []string{CodeFileSharing}},
	{text("@everyone look https://example.net/a"), []string{CodeMassMention}},
	{text("@everyones or ana@here.example: https://example.net/a"), nil},
	{text("bit.ly/0"), []string{CodeShortener}},
	{text("see https://quietfield.com/a"), []string{CodeUnknown}},
	{text("https://example.github.io/"), []string{CodeFreeHosting}},
	{text("https://discord.com/invite/0"), []string{CodeMessenger}},
	{text("http://203.0.113.9/a"), []string{CodeRawIP}},
	{text("http://3405803785/a"), []string{CodeDisguised, CodeRawIP}},
	{text("https://bank.example.com@example.net/"), []string{CodeDisguised}},
	{text("<https://exam\nple.net/a>"), []string{CodeDisguised}},
	{text("<ht\ntps://exam\nple.net/a>"), []string{CodeMangled}},
	{text("> <h\n> \n> ttp://exam\n> ple。net\\a>> ok"), []string{CodeMangled}},
	{text("[help](tel:/#@%65xample.net/a)"), []string{CodeMangled}},
	{text("<https://@example｡net/a>"), []string{CodeMangled}},
	{text("<mailto:ana@example.net> [call](tel:5550100) <xs:element> <https://example.net/a\nb> <a href=x>"), nil},
	{text("<https://example.net/a/long\n/path> and hxxps://example[.]net"), nil},
	{text("https://redelivery-fee.example"), []string{CodeLureWords}},
	{text("https://x7k2q9z.example"), []string{CodeRandomHost}},
	{text("https://example.net/update.apk"), []string{CodeProgram}},
	{text("[paypal.com/signin](https://example.net/a)"), []string{CodeMismatchKnown}},
	{labelled("www.example.org", "https://click.example.net/c/81"), []string{CodeTracked}},
	{labelled("www.example.org", "https://example.net/c/81"), []string{CodeMismatch}},
	{labelled("www.example.org", "https://a.safelinks.protection.outlook.com/?url=https%3A%2F%2Fexample.org%2F"), nil},
	{labelled("Read more", "https://example.net/c/81"), nil},
	{message.Message{Sender: "a@example.net", SenderName: "PayPal Support"}, []string{CodeSenderBrand}},
	{message.Message{Sender: "a@example.net", SenderName: "Chase Miller"}, nil},
	{message.Message{Sender: "a@paypa1.example"}, []string{CodeSenderLookalike}},
	{message.Message{Sender: "a@paypal.com", SenderName: "PayPal", Auth: message.AuthPass}, []string{CodeSenderKnown}},
	{message.Message{Sender: "a@paypal.com", Text: "Your PayPal account: https://example.net/a"}, []string{CodeBrandClaim}},
	{message.Message{Sender: "a@gmail.com", Auth: message.AuthPass}, nil},
	{message.Message{Sender: "a@paypal.com", Auth: message.AuthFail, Text: "https://paypal.com"}, []string{CodeAuthFailed}},
	{message.Message{Sender: "a@example.org", ReplyTo: "a@gmail.com"}, []string{CodeReplyTo}},
	{message.Message{Sender: "a@example.org", ReplyTo: "list@example.net"}, nil},
	{message.Message{Hidden: strings.Repeat("filler ", 100)}, []string{CodeHiddenText}},
	{attached("invoice.pdf   .EXE"), []string{CodeAttachmentDisguised}},
	{attached("setup.msi"), []string{CodeAttachmentProgram}},
	{attached("statement.html"), []string{CodeAttachmentRisky}},
	{attached("minutes.v2.docx"), nil},
}

func TestCheck(t *testing.T) {
	for _, c := range cases {
		var got []string
		for _, e := range scanAndCheck(&c.m) {
			got = append(got, e.Code)
			if e.Weight == 0 || indicator.Defang(e.Detail) != e.Detail {
				t.Errorf("%+v has no weight or a live link", e)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q %v %s %v: got %v, want %v", c.m.Text, c.m.Links, c.m.Sender, c.m.Attachments, got, c.want)
		}
	}
}

func TestHostModelPrefersWordsToNoise(t *testing.T) {
	noise, words := lookUp("xkqzjw.top"), lookUp("gardenclub.org")
	if !resemblesPhishing(noise) || resemblesPhishing(words) || !noise.is(cheap) {
		t.Error("the host model or the list of endings is not loaded")
	}
}

func FuzzCheck(f *testing.F) {
	for _, c := range cases {
		f.Add(c.m.Text, c.m.Sender, c.m.SenderName)
	}
	f.Fuzz(func(t *testing.T, text, address, name string) {
		m := message.Message{
			Text: text, Subject: name, Sender: address, SenderName: name, ReplyTo: text,
			Links: []message.Link{{URL: text, Label: name}}, Attachments: []string{name},
		}
		seen := map[string]bool{}
		for _, e := range scanAndCheck(&m) {
			if seen[e.Code] || e.Start < 0 || e.Start > e.End || e.End > len(m.Part(e.Span)) {
				t.Fatalf("%+v is repeated or out of bounds", e)
			}
			seen[e.Code] = true
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	for name, s := range map[string]string{"no link": "See you at nine.", "unknown link": "Your parcel is held, pay at https://parcel.example.net/pay"} {
		b.Run(name, func(b *testing.B) {
			m := text(s)
			for b.Loop() {
				scanAndCheck(&m)
			}
		})
	}
}
