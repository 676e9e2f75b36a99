package paper

import (
	"strings"
	"testing"
)

func TestPreprocess(t *testing.T) {
	for text, want := range map[string]string{
		"Send the code 482913 to me":                 "Send code",
		"Pay 40 by 12 March 2031 or 14/03/2031":      "Pay 12 March 2031 14/03/2031",
		"AFAIK the prize is yours":                   "far know prize",
		"your p@ssw0rd expired 🎁":                    "password expired 🎁",
		strings.Repeat("win ", 40):                   strings.TrimSpace(strings.Repeat("win ", 30)),
		strings.Repeat("confirmation ", 25) + "late": strings.Repeat("confirmation ", 19) + "con",
		"it is what it is":                           "",
	} {
		if got := preprocess(text); !strings.EqualFold(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
