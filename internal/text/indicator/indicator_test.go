package indicator

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Each want lists kind:value, and >host where that is not plain from the value.
var cases = []struct{ text, want string }{
	{"Seen: hxxps[:]//go.example[.]com/r?u=https%3A%2F%2Fb.example.net%2Fa.", "url:https://go.example.com/r?u=https%3A%2F%2Fb.example.net%2Fa"},
	{"(see HTTP://Example.com/a_(b)), then", "url:http://Example.com/a_(b)"},
	{"tap herehttps://example.org/x", "url:https://example.org/x"},
	{"see.https://example.org", "url:https://example.org"},
	{"[a.example.com](https://b.example.net/x)", "domain:a.example.com url:https://b.example.net/x"},
	{"[https://a.example.com/x](https://b.example.net/x)", "url:https://a.example.com/x url:https://b.example.net/x"},
	{"https://bank.example.com:443@other.example.net/in", "url:https://bank.example.com:443@other.example.net/in>other.example.net"},
	{"bank.example.com@other.example.net/in", "url:bank.example.com@other.example.net/in>other.example.net"},
	{"http://%65xample%2Ecom/a", "url:http://%65xample%2Ecom/a>example.com"},
	{"https://ｅｘａｍｐｌｅ。com/a", "url:https://ｅｘａｍｐｌｅ.com/a>example.com"},
	{"https://exam\u200bple.com", "url:https://exam\u200bple.com>example.com"},
	{"open bücher.example now", "domain:bücher.example"},
	{"请访问example.com查看 https://example.org/a。好", "domain:example.com url:https://example.org/a"},
	{"<ht\ntp\ns:/\\exam\nple.com/gift>", "url:https://example.com/gift"},
	{"> <ht\n> tps://exam\n> ple.com/a> now", "url:https://example.com/a"},
	{"[gift](https://exam\nple.com/a)", "url:https://example.com/a"},
	{"http://[2001:db8::1]:80/a http://3221225985/", "url:http://[2001:db8::1]:80/a>2001:db8::1 url:http://3221225985/"},
	{"http__example.org/a http:\\\\example.org/b", "url:http://example.org/a url:http://example.org/b"},
	{"http:// example .org /in", "url:http://example.org/in"},
	{"https%3A%2F%2Fexample%2Eorg%2Fin", "url:https://example.org/in"},
	{"www.example.com.Please hurry", "domain:www.example.com"},
	{"example[.]org/a/1 and cdn(dot)example[.net]", "url:example.org/a/1 domain:cdn.example.net"},
	{"parcel-fee.test or example DOT org", "domain:parcel-fee.test domain:example.org"},
	{"pat.o'neil+x@example.com, kim [at] example [.] org", "email:pat.o'neil+x@example.com email:kim@example.org"},
	{"MEET US AT example.com", "domain:example.com"},
	{"192[.]0[.]2[.]1, 192.0.2.0/24, 192.0.2.9:81/a, 2001:db8::7.", "ip:192.0.2.1 ip:192.0.2.0 url:192.0.2.9:81/a ip:2001:db8::7"},
	{"+44 7700 900123 or (202) 555-0143 or 1-800-555-0199.", "phone:+44 7700 900123 phone:(202) 555-0143 phone:1-800-555-0199"},
	{"call us on 2025550143 24 hours, 07700900123", "phone:2025550143 phone:07700900123"},
	{"cve-2021-44228, d41d8cd98f00b204e9800998ecf8427e", "cve:CVE-2021-44228 hash:d41d8cd98f00b204e9800998ecf8427e"},
	// The examples of the wallet specifications, and then each with one character changed.
	{"1BvBMSEYstWetqTFn5Au4m4GFg7xJaNVN2", "wallet:1BvBMSEYstWetqTFn5Au4m4GFg7xJaNVN2"},
	{"bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4", "wallet:bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"},
	{"0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed", "wallet:0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"},
	{"1BvBMSEYstWetqTFn5Au4m4GFg7xJaNVN3 bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t5 0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAeD", ""},
	{"thanks.it was fine.So long, tomorrow.in the end ok.me too", ""},
	{"main.py notes.txt my-photos.zip foo.bar logger.info(x) java.io.File user.name ASP.NET a::b", ""},
	{"job 3f2c9a10-7b1e-4c55-9202-5550143abcde failed at 1767225600009", ""},
	{"2026-01-02 10:42:17, $1,250,000.00, Rs.2500000, order 202-555-0143, #07700900123, version 1.2.3.4", ""},
	{"card 4111 1111 1111 1111, http: the protocol, https://", ""},
}

func TestScan(t *testing.T) {
	for _, c := range cases {
		var got []string
		for _, found := range Scan(c.text) {
			entry := found.Kind.String() + ":" + found.Value
			if strings.Contains(c.want, entry+">") {
				entry += ">" + found.Host
			}
			got = append(got, entry)
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("Scan(%q)\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestDefangKeepsTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		link := rapid.StringMatching(`https?://([a-z][a-z0-9]{0,8}\.){1,3}example(/[a-z0-9]{1,5}(\.php)?){0,3}`).Draw(t, "link")
		text := Defang("Go to " + link + ", please.")
		if found := Scan(text); strings.Contains(text, "http:") || len(found) != 1 || found[0].Value != link {
			t.Fatalf("%q gave %v", text, found)
		}
	})
}

func FuzzScan(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		done := 0
		for _, found := range Scan(text) {
			if found.Start < done || found.End <= found.Start || found.End > len(text) || found.Value == "" {
				t.Fatalf("%+v after %d", found, done)
			}
			done = found.End
		}
	})
}

func BenchmarkScan(b *testing.B) {
	for name, text := range map[string]string{
		"chat": "Thanks, clearing the cache fixed it. I will add a note to the wiki page tonight, at about 9.",
		"link": "Your parcel is held. Pay the fee at https://parcel.example.com/pay?id=7 or call 202-555-0143.",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Scan(text)
			}
		})
	}
}

// The rates must not fall as the text grows.
func BenchmarkScanHostile(b *testing.B) {
	for _, unit := range []string{"a.", "a@", "a+", "1 ", "1.", "a:", "<h\n", "](h", "http:", "http:a", "http://", "a-", "-", "a.com?", "a.com#(", "a[.]", "<h\n> "} {
		text := strings.Repeat(unit, 1<<17/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Scan(text)
			}
		})
	}
}
