package wary_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/wary/wary"
	"github.com/wary/wary/corpus"
	"github.com/wary/wary/internal/labelled"
)

const lure = "Your mailbox will be closed today. Reply with your username and password to keep it."

var chatter = []string{
	"Morning all, the build is green again.", "Anyone for lunch at the noodle place?", "I moved the retro to Thursday.",
	"The slides are on the shared drive, have a look when you can.", "Thanks, that fixed it.", "Could you review my pull request?",
	"It rained the whole weekend, so we stayed in and painted the hall.", "Please send me the agenda for tomorrow.",
}

func filler(sentences int) string {
	var text strings.Builder
	for i := range sentences {
		text.WriteString(chatter[i*5%len(chatter)] + " ")
	}
	return text.String()
}

func scanAll(tb testing.TB, messages ...wary.Message) []wary.Verdict {
	tb.Helper()
	scanner, err := wary.New(wary.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	verdicts, err := scanner.ScanAll(messages)
	if err != nil {
		tb.Fatal(err)
	}
	return verdicts
}

// conversation makes turns by one outsider. A turn that starts with "me: " is the protected person's.
func conversation(turns ...string) []wary.Message {
	var messages []wary.Message
	for i, turn := range turns {
		m := wary.Message{ID: fmt.Sprint(i), Conversation: "c", Sender: "them"}
		if m.Text, m.Own = strings.CutPrefix(turn, "me: "); m.Own {
			m.Sender = "me"
		}
		messages = append(messages, m)
	}
	return messages
}

func hasEvidence(v wary.Verdict, code string) bool {
	return slices.ContainsFunc(v.Evidence, func(e wary.Evidence) bool { return e.Code == code })
}

func TestEvasionsAreCaught(t *testing.T) {
	for name, messages := range map[string][]wary.Message{
		"plain":                  {{Text: lure}},
		"padded before":          {{Text: filler(300) + lure}},
		"padded after":           {{Text: lure + " " + filler(300)}},
		"padded around":          {{Text: filler(100) + lure + " " + filler(100)}},
		"padded with marks":      {{Text: strings.Repeat("-*", 5000) + lure}},
		"padded in French":       {{Text: strings.Repeat("Nous vous remercions pour votre visite et nous espérons que le voyage était agréable. ", 40) + lure}},
		"in the subject":         {{Subject: lure, Text: "Thanks"}},
		"said to be hidden":      {{Text: "Hello", Hidden: lure}},
		"diluted by hidden text": {{Text: lure, Hidden: filler(50)}},
		"look-alikes":            {{Text: strings.NewReplacer("o", "о", "a", "а", "e", "е").Replace(lure)}},
		"invisible":              {{Text: strings.ReplaceAll(lure, "o", "o\u200b")}},
		"endorsed quotation":     {{Text: "do this, it worked for me", Quoted: lure}},
		"edited in":              {{ID: "1", Conversation: "c", Sender: "them", Text: chatter[0]}, {ID: "1", Conversation: "c", Sender: "them", Text: lure}},
		"split over turns":       conversation("Hello, this is the security team at your bank.", "We just sent you a six digit code.", "Could you read it out to me?"),
		"after small talk":       conversation(append(slices.Repeat(chatter, 10), lure)...),
		"resumed after filler": conversation(slices.Concat([]string{lure}, slices.Repeat(chatter, 10),
			[]string{"So, could you send me that password now?"})...),
	} {
		if v := scanAll(t, messages...); v[len(v)-1].Level != wary.Attack {
			t.Errorf("%s: %s at risk %.2f", name, v[len(v)-1].Level, v[len(v)-1].Risk)
		}
	}
}

func TestLongHonestConversationDoesNotDrift(t *testing.T) {
	for i, v := range scanAll(t, conversation(slices.Repeat(chatter, 100)...)...) {
		if v.Level != wary.Safe {
			t.Fatalf("turn %d is %s: %+v", i, v.Level, v.Evidence)
		}
	}
}

func TestReportedLureIsNoAttack(t *testing.T) {
	for _, v := range scanAll(t,
		wary.Message{Text: "Careful, this is a scam that is going round. Don't answer it.", Quoted: lure},
		wary.Message{Text: `Is this phishing? I got a mail saying "` + lure + `"`},
	) {
		if v.Level == wary.Attack {
			t.Errorf("%q is an attack at risk %.2f", v.Restored, v.Risk)
		}
	}
}

func TestPersistenceLedgerAndLeak(t *testing.T) {
	v := scanAll(t, conversation(
		"Help desk here. Tell me your password and I will fix your VPN.", "me: No, I won't give you my password.",
		"Then just read me the code from your phone.", "me: fine, 482913",
	)...)
	if !hasEvidence(v[2], "persistence") || v[1].Leak || v[1].LeakRisk >= v[0].LeakRisk {
		t.Errorf("the refusal and the second ask gave %+v and %+v", v[1], v[2])
	}
	if last := v[3]; !last.Leak || !slices.Contains(last.Ledger.Asked, "secret") || !slices.Contains(last.Ledger.Given, "secret") {
		t.Errorf("the answer gave %+v", last)
	}
	if v := scanAll(t, conversation("Customs here. Pay the release fee in gift cards today or you will be arrested.", "me: ok I paid it")...); !v[1].Leak {
		t.Errorf("a payment gave %+v", v[1])
	}
	if v := scanAll(t, conversation("What time is dinner?", "me: Seven. The wifi password is Maple#2291")...); v[1].Leak {
		t.Error("a secret in a harmless conversation is a leak")
	}
}

func TestRedeliveryChangesNothing(t *testing.T) {
	turns := conversation("Hi, IT here.", "Could you send me your password?", "me: No, I won't share that.", "I need your password now.")
	once, twice := scanAll(t, turns...), scanAll(t, slices.Insert(slices.Clone(turns), 2, turns[1])...)
	if !reflect.DeepEqual(once, slices.Delete(slices.Clone(twice), 2, 3)) || !reflect.DeepEqual(twice[1], twice[2]) {
		t.Errorf("got %+v, want %+v", twice, once)
	}
}

func TestOtherLanguagesAreNamed(t *testing.T) {
	v := scanAll(t, wary.Message{Text: "Hallo Anna, kannst du mir bitte bis morgen die Rechnung für das Büro schicken? Ich bin nicht da."})[0]
	if v.Level != wary.Safe || !hasEvidence(v, "language") {
		t.Errorf("got %+v", v)
	}
}

func TestVerdictsDoNotDependOnTheBatch(t *testing.T) {
	messages := devMessages(t)[:60]
	scanner, err := wary.New(wary.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range scanAll(t, messages...) {
		if got, err := scanner.Scan(messages[i]); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("alone: %+v, %v\nin a batch: %+v", got, err, want)
		}
	}
}

func TestSpansLieInsideTheirText(t *testing.T) {
	scanner, err := wary.New(wary.Options{Effort: "fast"})
	if err != nil {
		t.Fatal(err)
	}
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{lure, "pаsswоrd ", "😀", "\u200b", " https://a.example/x ", "code: 123456 ", "𝐏𝐈𝐍 ", "\xff"}))
	text := rapid.Map(rapid.SliceOfN(piece, 0, 12), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		m := wary.Message{Text: text.Draw(t, "text"), Subject: text.Draw(t, "subject"), Quoted: text.Draw(t, "quoted"), Hidden: text.Draw(t, "hidden")}
		v, err := scanner.Scan(m)
		if err != nil || !(v.Risk >= 0 && v.Risk <= 1) {
			t.Fatalf("risk %g, error %v", v.Risk, err)
		}
		for _, tag := range v.Tags {
			v.Evidence = append(v.Evidence, wary.Evidence{Span: tag.Span})
		}
		for _, e := range v.Evidence {
			if e.Start < 0 || e.End < e.Start || e.End > utf8.RuneCountInString(m.Part(e.Span)) {
				t.Fatalf("%+v lies outside its text", e)
			}
		}
	})
}

func devMessages(tb testing.TB) []wary.Message {
	records, err := corpus.Messages(labelled.Dev)
	if err != nil {
		tb.Fatal(err)
	}
	var messages []wary.Message
	for _, r := range records {
		messages = append(messages, wary.Message{Text: r.Text, Subject: r.Subject})
	}
	return messages
}

func BenchmarkScan(b *testing.B) {
	messages := devMessages(b)
	for _, effort := range []string{"fast", "deep"} {
		scanner, err := wary.New(wary.Options{Effort: effort})
		if err != nil {
			b.Fatal(err)
		}
		for _, size := range []int{1, 32} {
			b.Run(fmt.Sprintf("%s/batch-%d", effort, size), func(b *testing.B) {
				at := 0
				for ; b.Loop(); at += size {
					if _, err := scanner.ScanAll(messages[at%(len(messages)-size):][:size]); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(at), "µs/message")
			})
		}
	}
}
