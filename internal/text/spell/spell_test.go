package spell

import "testing"

func TestCorrect(t *testing.T) {
	const given = "Pleese confrim your (acount),\n Jonh, at secrue.example or paymnt_id"
	if got, want := Correct(given), "Pleese confirm your (account),\n Jonh, at secrue.example or paymnt_id"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNearestCountsEdits(t *testing.T) {
	if one, two := Nearest("pаsswоrd", 1), Nearest("pаsswоrd", 2); one != "" || two != "password" {
		t.Errorf("got %q and %q", one, two)
	}
}
