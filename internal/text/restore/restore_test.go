package restore

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/wary/wary/internal/text/perturb"
)

var disguised = []struct {
	kind        Kind
	given, want string
}{
	{Lookalike, "Yоur wаllеt is lоckеd", "Your wallet is locked"},
	{Lookalike, "Send ßitcöın", "Send Bitcoin"},
	{Lookalike, "Please confirm your pässword", "Please confirm your password"},
	{Lookalike, "Yöur Accöunt Is Löcked", "Your Account Is Locked"},
	{Lookalike, "We dоn’t ask José for a cаfé", "We don’t ask José for a café"},
	{Lookalike, "Ihr Kоntо wurde für Sie geöffnet", "Ihr Konto wurde für Sie geöffnet"},
	{Lookalike, "ᴄʟᴀɪᴍ ʏᴏᴜʀ ᴘʀɪᴢᴇ", "claim your prize"},
	{Lookalike, "Veriﬁcatiоn neеded", "Verification needed"},
	{Lookalike, "Pɭeɐsԑ seոԀ ycu ƅaпk deƭaiɭs tc ʋs", "Please send you bank details to us"},
	{Lookalike, "Sign in to your аррӏе account", "Sign in to your apple account"},
	{Lookalike, "Lоg in at pаypal.example/vеrify or hеlp@pаypal.example", "Log in at pаypal.example/vеrify or hеlp@pаypal.example"},
	{Lookalike, "Нужeн κοд из cοοбщeния", "Нужен код из сообщения"},
	{Lookalike, "Пpивeт, y нac ecть paбoтa в Telegram", "Привет, у нас есть работа в Telegram"},
	{Lookalike, "3apaбoтoк 6eз влoжeнuй", "заработок без вложений"},
	{Lookalike, "Ο λoγαριασμός σας κλειδώθηκε πρoσωρινά", "Ο λογαριασμός σας κλειδώθηκε προσωρινά"},
	{Invisible, "Co\u2062nfirm y\u2068our wa\u200bllet \u200c now 👩‍💻", "Confirm your wallet  now 👩‍💻"},
	{Invisible, "p\u00ada\u00ads\u00ads", "pass"},
	{Invisible, "hello \U000E0073\U000E0065\U000E006E\U000E0064", "hello "},
	{Bidi, "Enter \u202edrowssap ruoy\u202c now", "Enter your password now"},
	{Bidi, "open invoice\u202efdp.exe", "open invoicefdp.exe"},
	{Styled, "𝐘𝐨𝐮 𝐰𝐨𝐧 𝟓𝟎 ⓔⓤⓡⓞⓢ ｔｏｄａｙ 🅵🆁🅴🅴", "You won 50 euros today FREE"},
	{Marks, "u̸r̸g̸e̸n̸t̸ ṇ̵̢̛͠ot́̂̃̄ice", "urgent notice"},
	{Marks, "your devi\u0650ce", "your device"},
	{Spaced, "v e r i f y  y o u r  account", "verify  your  account"},
	{Spaced, "your p.a.s.s.w.o.r.d expired", "your password expired"},
	{Spaced, "c l a i m y o u r p r i z e", "claim your prize"},
	{Spaced, "нужен з а р а б о т о к", "нужен заработок"},
	{Leet, "Send y0ur p@ssw0rd t0 us by 5am!", "Send your password to us by 5am!"},
	{Leet, "Your payrnent to rnicrosoft", "Your payment to microsoft"},
	{Leet, "PayPaI lnvoice: CLlCK here", "PayPal Invoice: CLICK here"},
	{Leet, `Please \/erify your ban|< acc0unt`, "Please verify your bank account"},
	{Leet, "Your acc0unt at paypa1.c0m, code A7E5T9", "Your account at paypa1.c0m, code A7E5T9"},
}

var honest = []string{
	"", "Lunch at 1:30\u202fPM? Zoë is in 👩‍💻", "Her résumé is at the café in São Paulo, with the naïve fiancé",
	"La décision de la télévision est importante", "Die Straße ist schön", "Bạn có thể đi", "Bu çok güzel", "Zażółć gęślą jaźń",
	"Отправь SMSку, PHPшник ждёт iPhone", "Он сказал: a или b", "Καλημέρα, το iPhone είναι εδώ", "می\u200cخواهم بروم", "क्\u200dष",
	"请在ＡＴＭ机上输入，谢谢", "5 μm of α-helix, TNFα, Δt and 10 kΩ", "x² + 𝑦 = ½, ℝ, x̄, the 1ˢᵗ, H₂O", "🇫🇷🇪🇪 1️⃣ ❤️ 🅰️ 🏴󠁧󠁢󠁳󠁣󠁴󠁿",
	"( ͡° ͜ʖ ͡°) ¯\\_(ツ)_/¯ (´・ω・`)", "pronounced /ˈpærɪs/ in English", "He said спасибо and left", "Call \u202d555 0100\u202c",
	"i18n, b2b, log4j, mp3, H1N1, gr8, l8r, 2day, some1, $5m, 1st", "Your code is B0A7 or 5A1E", "if err != nil { user1 = getId($value) }",
	"R.S.V.P. to the U.S.A. by a b c d e", "modern corner, carne, Iam Ian", "https://exаmple.com/l0gin pаypal[.]com @pаypal", "\x1b[1mbold\x1b[0m",
}

func TestRestoresDisguises(t *testing.T) {
	for _, c := range disguised {
		got := Text(c.given)
		if got.Text != c.want || !got.Obfuscated || !slices.ContainsFunc(got.Changes, func(change Change) bool { return change.Kind == c.kind }) {
			t.Errorf("%q gave %q, %v, %v; want %q by %s", c.given, got.Text, got.Obfuscated, got.Changes, c.want, c.kind)
		}
	}
}

func TestLeavesHonestText(t *testing.T) {
	for _, text := range honest {
		if got := Text(text); got.Text != text || got.Obfuscated || got.Changes != nil {
			t.Errorf("%q gave %q, %v", text, got.Text, got.Changes)
		}
	}
}

func TestSlipsAreMendedButProveNothing(t *testing.T) {
	for given, want := range map[string]string{
		"new tech\u00adnology": "new technology", "at the sh0p": "at the shop", "I L-O-V-E it": "I LOVE it", "cегодня будет дождь": "сегодня будет дождь",
	} {
		if got := Text(given); got.Text != want || got.Obfuscated {
			t.Errorf("%q gave %q, %v", given, got.Text, got.Obfuscated)
		}
	}
}

func TestSpansMapBack(t *testing.T) {
	const given = "𝐒𝐞𝐧𝐝 the pа\u200bssw0rd and p i n n u m b e r now"
	result := Text(given)
	for word, want := range map[string]string{"Send": "𝐒𝐞𝐧𝐝", "the": "the", "password": "pа\u200bssw0rd", "number": "n u m b e r", "now": "now"} {
		at := strings.Index(result.Text, word)
		if start, end := result.Original(at, at+len(word)); given[start:end] != want {
			t.Errorf("%q of %q maps to %q", word, result.Text, given[start:end])
		}
	}
}

func TestDomain(t *testing.T) {
	for given, want := range map[string]string{
		"Pаypal.example": "paypal.example", "xn--pypal-4ve.example": "paypal.example", "bıtcoin": "bitcoin", "аррӏе": "apple", "ɑppłe-ïd": "apple-id",
		"𝐛𝐚𝐧𝐤": "bank", "fifạ": "fifa", "paypa1": "paypa1", "例え": "例え", "": "",
	} {
		if got := Domain(given); got != want {
			t.Errorf("Domain(%q) = %q, want %q", given, got, want)
		}
	}
}

const chat = "Hi Sam, I think the 10am meeting moved to room 4B. Can you confirm? It's in the U.S. calendar, see https://example.com/a1b2. Thanks!"

func TestCleanASCIIDoesNotAllocate(t *testing.T) {
	if allocations := testing.AllocsPerRun(10, func() { Text(chat) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func checkInvariants(t interface{ Fatalf(string, ...any) }, given string) {
	result := Text(given)
	Domain(given)
	if again := Text(result.Text); again.Text != result.Text {
		t.Fatalf("%+q gave %+q, then %+q", given, result.Text, again.Text)
	}
	if utf8.ValidString(given) && !utf8.ValidString(result.Text) {
		t.Fatalf("%+q gave invalid %+q", given, result.Text)
	}
	previous := 0
	for at := range len(result.Text) + 1 {
		start, end := result.Original(at, at+1)
		if start < previous || end < start || end > len(given) {
			t.Fatalf("%+q: byte %d maps to %d:%d", given, at, start, end)
		}
		previous = start
	}
	previous = 0
	for _, c := range result.Changes {
		if c.Start < previous || c.End <= c.Start || c.End > len(given) {
			t.Fatalf("%+q: changes %v", given, result.Changes)
		}
		previous = c.End
	}
}

func samples() []string {
	all := slices.Clone(honest)
	for _, c := range disguised {
		all = append(all, c.given)
	}
	return all
}

func TestInvariants(t *testing.T) {
	text := strings.Join(samples(), " ")
	piece := rapid.OneOf(
		rapid.SampledFrom(samples()), rapid.SampledFrom(strings.SplitAfter(text, " ")), rapid.SampledFrom(strings.Split(text, "")),
		rapid.StringN(0, 4, -1), rapid.Map(rapid.SliceOfN(rapid.Byte(), 0, 3), func(b []byte) string { return string(b) }),
	)
	rapid.Check(t, func(t *rapid.T) { checkInvariants(t, strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")) })
}

func FuzzText(f *testing.F) {
	for _, text := range samples() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkInvariants(t, text) })
}

const lure = "Your account has been suspended because we could not verify your payment details so please confirm the password today"

func perturbed(tb testing.TB, method perturb.Method, probability float64) (texts []string) {
	tb.Helper()
	for seed := range uint64(50) {
		perturber, err := perturb.New(method, probability, seed)
		if err != nil {
			tb.Fatal(err)
		}
		texts = append(texts, perturber.Text(lure))
	}
	return texts
}

func TestUndoesEachGenerator(t *testing.T) {
	want := strings.Fields(lure)
	for _, method := range []perturb.Method{perturb.ECES, perturb.DCES, perturb.ICES} {
		right, total := 0, 0
		for _, text := range perturbed(t, method, 0.2) {
			for i, word := range strings.Fields(Text(text).Text) {
				if total++; strings.EqualFold(word, want[i]) {
					right++
				}
			}
		}
		if right < total*97/100 {
			t.Errorf("%s: %d of %d words came back", method, right, total)
		}
	}
}

func BenchmarkText(b *testing.B) {
	repeated := func(s string) []string { return []string{strings.Repeat(s, 1<<20/len(s))} }
	for _, c := range []struct {
		name  string
		texts []string
	}{
		{"ascii", []string{chat}},
		{"punctuation", []string{strings.ReplaceAll(chat, "'", "’") + " 🙂"}},
		{"russian", []string{"Привет! Встреча перенеслась на десять утра, в переговорную на четвёртом этаже. Подтверди, пожалуйста."}},
		{"disguised", perturbed(b, perturb.ICES, 0.4)},
		{"megabyte/marks", repeated("\u0301\u0336")},
		{"megabyte/invisible", repeated("a\u200b")},
		{"megabyte/overrides", repeated("\u202eabc")},
		{"megabyte/spaced", repeated("a n d ")},
		{"megabyte/dots", repeated("а.a1")},
		{"megabyte/leet", repeated("p@ssw0rd 1l1l1I|!1 ")},
		{"megabyte/one word", repeated("ааb")},
		{"megabyte/styled", repeated("𝐚 ")},
		{"megabyte/disguised", repeated(perturbed(b, perturb.ICES, 0.9)[0] + " yоur the ")},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.texts[0])))
			for i := 0; b.Loop(); i++ {
				Text(c.texts[i%len(c.texts)])
			}
		})
	}
}
