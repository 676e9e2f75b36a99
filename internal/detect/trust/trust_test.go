package trust

import (
	"testing"

	"github.com/wary/wary/internal/detect/link"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
)

func check(s *Screen, m message.Message) Screening {
	var found []link.Found
	for _, i := range indicator.Scan(m.Text) {
		found = append(found, link.Found{Indicator: i})
	}
	return s.Check(&m, found, social.NameWords(m.SenderName))
}

func TestBlockList(t *testing.T) {
	for _, c := range []struct {
		entry, sender, text string
		want                bool
	}{
		{"Eve@Example.net", "Eve <eve@example.net>", "", true},
		{"eve@example.net", "steve@example.net", "", false},
		{"bad.example", "x@mail.bad.example", "", true},
		{"@bad.example", "x@bad.example", "", true},
		{"*.bad.example", "", "see https://a.bad.example/x", true},
		{"bad.example", "x@notbad.example", "see https://bad.example.org/x", false},
		{"hxxps://bad[.]example/", "", "see https://bad.example/x", true},
		{"https://host.example/Form", "", "see http://host.example/form?u=1", true},
		{"https://host.example/form", "", "see http://host.example/other", false},
		{"203.0.113.0/24", "", "see http://203.0.113.9/x", true},
		{"203.0.113.0/24", "", "see http://198.51.100.9/x", false},
		{"203.0.113.9", "", "connect to 203.0.113.9 now", true},
		{"2001:db8::/32", "", "see http://[2001:db8::1]/x", true},
		{"+44 7700 900123", "07700900123", "", true},
		{"07700 900123", "", "call +44 7700 900123", true},
		{"+44 7700 900123", "+447700900124", "", false},
		{"0x52908400098527886E0F7030069857D2E4169EE7", "", "pay 0x52908400098527886e0f7030069857d2e4169ee7", true},
		{"@fake_admin", "fake_admin", "", true},
		{"fake_admin", "", "write to @Fake_Admin.", true},
		{"fake_admin", "", "write to @fake_admin2", false},
	} {
		var s Screen
		if err := s.Block.Add(c.entry); err != nil {
			t.Fatal(err)
		}
		r := check(&s, message.Message{Sender: c.sender, Text: c.text})
		if got := r.Blocked || r.BlockedIndicator.Found() || r.BlockedMention.Found(); got != c.want {
			t.Errorf("%+v: got %+v", c, r)
		}
	}
}

func TestImpersonation(t *testing.T) {
	o, err := NewOrganization([]string{"fernhill.example"}, []string{"Alex Director <alex@fernhill.example>", "Alex Director <alex.home@example.net>"})
	if err != nil {
		t.Fatal(err)
	}
	s := &Screen{Organization: o}
	for name, want := range map[string]bool{
		"Alex Director": true, "DIRECTOR, Alex": true, "Alex J. Director (CEO)": true, "Аlex Dirеctor": true, "A1ex Directer": true,
		"Alex Di\u200brector": true, "Alex Doctor": false, "Sales Director": false, "Alex": false,
	} {
		if r := check(s, message.Message{Sender: "x@example.org", SenderName: name}); r.VIP.Found() != want || r.MayBeVIP {
			t.Errorf("%q: got %+v", name, r)
		}
	}
	for sender, want := range map[string]bool{"alex@fernhill.example": false, "alex.home@example.net": false, "U024BE7LH": false, "alex@example.org": true} {
		if r := check(s, message.Message{Sender: sender, SenderName: "Alex Director"}); (r.VIP.Found() && !r.MayBeVIP) != want {
			t.Errorf("%q: got %+v", sender, r)
		}
	}
	for host, want := range map[string]bool{
		"femhill.example": true, "fernhi11.example": true, "fernhlil.example": true, "fеrnhill.example": true, "fernhill-hr.example": true,
		"fernhill.example.login.test": true, "mail.fernhill.example": false, "fernhill.helpdesk.example": false, "fernhill.test": false, "farmville.example": false,
	} {
		if r := check(s, message.Message{Sender: "x@" + host}); r.SenderImitates.Found() != want {
			t.Errorf("%q: got %+v", host, r)
		}
	}
}

func FuzzScreen(f *testing.F) {
	f.Add("203.0.113.0/24", "Alex D <a@example.com>", "ask @bob at http://203.0.113.9/")
	f.Fuzz(func(t *testing.T, entry, vip, text string) {
		var s Screen
		_ = s.Block.Add(entry)
		s.Organization, _ = NewOrganization([]string{"example.com"}, []string{vip})
		r := check(&s, message.Message{Text: text, Sender: text, SenderName: text})
		for _, hit := range []Hit{r.BlockedIndicator, r.BlockedMention, r.VIP, r.LinkImitates} {
			if hit.Start < 0 || hit.End < hit.Start || hit.End > len(text) {
				t.Errorf("%+v", hit)
			}
		}
	})
}
