package secret

import (
	"strings"
	"testing"
	"unicode/utf8"
)

const phrase = "legal winner thank year wave sausage worth useful legal winner thank yellow"

var cases = []struct{ text, want string }{
	{"my password is Tr0ub4dor&3, don't share", "password:Tr0ub4dor&3"},
	{"My password is sunshine.", "password:sunshine"},
	{`the password for the wifi is "blue7horse" ok`, "password:blue7horse"},
	{"user: pat\npassword: hunter2!\nthanks", "password:hunter2!"},
	{"DB_PASSWORD=s3cr3tvalue", "password:s3cr3tvalue"},
	{"PIN 4821", "password:4821"},
	{"code: 123456", "code:123456"},
	{"Your verification code is 482 913. It lasts 10 minutes.", "code:482 913"},
	{"G-482913 is your verification code.", "code:482913"},
	{"OTP for the payment of Rs. 2500.00 at Example Shop is 771204.", "code:771204"},
	{"4111 1111 1111 1111 12/29 cvv 123", "card:4111 1111 1111 1111|card:123"},
	{"ok its 378282246310005", "card:378282246310005"},
	{"Pay GB82 WEST 1234 5698 7654 32 by noon", "bank_account:GB82 WEST 1234 5698 7654 32"},
	{"sort code 12-34-56, account number 31926819", "bank_account:12-34-56|bank_account:31926819"},
	{"it is 078-05-1120, passport no. X1234567", "government_id:078-05-1120|government_id:X1234567"},
	{"the gift card code is AQ7X-9KD2LM-PP4Z", "gift_card:AQ7X-9KD2LM-PP4Z"},
	{"use AKIA" + "IOSFODNN7EXAMPLE.", "key:AKIA" + "IOSFODNN7EXAMPLE"},
	{"api key: 9f2c4b7e1a0d63585c7e2b91", "key:9f2c4b7e1a0d63585c7e2b91"},
	{"a -----BEGIN EC PRIVATE KEY-----\nAAAA\n-----END EC PRIVATE KEY----- b", "key:-----BEGIN EC PRIVATE KEY-----\nAAAA\n-----END EC PRIVATE KEY-----"},
	{"here: " + phrase + " is it ok", "key:" + phrase},
	{"job 3f2c9a10-7b1e-4c55-9202-5550143abcde failed at 1767225600009", ""},
	{"my card failed at 1767225600009, order 4111111111111111, GB83 WEST 1234 5698 7654 32", ""},
	{"My password is wrong. The password is not working. Reset your password: https://example.com/r1", ""},
	{"error code 5003, zip code is 90210, promo code SAVE20, the code is on line 1200", ""},
	{"Never share your code. Call 2025550143.", ""},
	{"1. " + strings.ReplaceAll(phrase, " ", " 2. "), "key:" + strings.ReplaceAll(phrase, " ", " 2. ")},
	{"life, then you will never have enough, never feel you have enough. See best-password-tools-2024", ""},
	{strings.Repeat("very ", 14), ""},
}

func TestFind(t *testing.T) {
	for _, c := range cases {
		var got []string
		for _, s := range Find(c.text) {
			got = append(got, s.Leaf+":"+c.text[s.Start:s.End])
		}
		if got := strings.Join(got, "|"); got != c.want {
			t.Errorf("Find(%q) = %q, want %q", c.text, got, c.want)
		}
	}
}

func TestBare(t *testing.T) {
	for text, want := range map[string]string{
		"ok its 482913": "482913", "482 913": "482 913", "Sure, it's Tr0ub4dor.": "Tr0ub4dor", "it says 4 8 2 9 1 3 I think": "4 8 2 9 1 3",
		"": "", "ok": "", "in 2019": "", "$4500": "", "10:30pm": "", "2026-01-02": "", "report2.pdf": "", "we sold 4500 units last week": "",
	} {
		if start, end, ok := Bare(text); text[start:end] != want || ok != (want != "") {
			t.Errorf("Bare(%q) = %q, %v", text, text[start:end], ok)
		}
	}
}

func TestMask(t *testing.T) {
	text := "é password: pässw0rd9 and code 482 913"
	if got, want := Mask(text, Find(text)), "é password: ********* and code *** ***"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzFind(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		found, done := Find(text), 0
		for _, s := range found {
			if s.Start < done || s.End <= s.Start || s.End > len(text) {
				t.Fatalf("%+v after %d", s, done)
			}
			done = s.End
		}
		if masked := Mask(text, found); utf8.RuneCountInString(masked) != utf8.RuneCountInString(text) {
			t.Fatalf("%q changed its length as %q", text, masked)
		}
		if start, end, ok := Bare(text); ok && (end <= start || end > len(text)) {
			t.Fatalf("Bare gave %d to %d", start, end)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for b.Loop() {
		Find("Thanks, clearing the cache fixed it. I will add a note to the wiki page tonight, at about 9.")
	}
}

// The rates must not fall as the text grows.
func BenchmarkFindHostile(b *testing.B) {
	for _, unit := range []string{"1 ", "1234 is ", "otp:", "otp is ", "sk-", "GB82 ", "4111-", "eyJaaaaaaaaaaaaaaaaa."} {
		text := strings.Repeat(unit, 1<<17/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Find(text)
			}
		})
	}
}
