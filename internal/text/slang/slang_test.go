package slang

import "testing"

func TestExpand(t *testing.T) {
	for given, want := range map[string]string{
		"AFAIK u r goin 2moro, pls!":         "as far as I know you are going tomorrow, please!",
		"Thx, sooo goood":                    "Thanks, so good",
		"Plan R in 500 BC:\n  u.example/pls": "Plan R in 500 BC:\n  u.example/pls",
		"@u the cabin is thin, www":          "@u the cabin is thin, www",
	} {
		if got := Expand(given); got != want {
			t.Errorf("%q gave %q, want %q", given, got, want)
		}
	}
}
