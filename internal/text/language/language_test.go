package language

import "testing"

func TestIsEnglish(t *testing.T) {
	for text, want := range map[string]bool{
		"":           true,
		"lol ok cya": true,
		"INR 250.00 debited A/c XX1234 Avl Bal 90":                true,
		"x := de.Parse(el); https://example.com/de/que/para":      true,
		"Vеrifу уоur ассоunt nоw":                                 true,
		"𝐕𝐞𝐫𝐢𝐟𝐲 𝐲𝐨𝐮𝐫 𝐰𝐚𝐥𝐥𝐞𝐭":                                      true,
		"vérífy yóúr áccóúnt tódáy":                               true,
		"Meet José de la Cruz at the café in Los Angeles":         true,
		"Bitte bestätigen Sie Ihr Konto bis morgen.":              false,
		"Votre colis est en attente de paiement":                  false,
		"Ваш счёт заблокирован, https://example.com/your/account": false,
		"您的账户已被冻结，请点击example.com":                                 false,
	} {
		if IsEnglish(text) != want {
			t.Errorf("IsEnglish(%q) is not %v", text, want)
		}
	}
}

func BenchmarkIsEnglish(b *testing.B) {
	for b.Loop() {
		IsEnglish("Thanks, clearing the cache fixed it. I will add a note to the wiki page tonight, at about 9.")
	}
}
