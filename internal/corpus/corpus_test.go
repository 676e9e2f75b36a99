package corpus

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
)

func record(id, text string, spans ...labelled.Span) labelled.Record {
	r := labelled.Record{ID: id}
	r.Text, r.Spans = text, spans
	return r
}

// babble returns a text that is like no other.
func babble(dice *rand.Rand) string {
	var text []byte
	for range 80 {
		text = append(text, "bcdfghjklmnpqrstvwxz   "[dice.IntN(23)])
	}
	return string(text)
}

// The counts are Table 6 of "Building and Evaluating an Annotated Corpus for Automated Recognition
// of Chat-Based Social Engineering Attacks".
func TestKappaOfThePublishedTable(t *testing.T) {
	labels := []string{"personal", "enterprise", "IT"}
	var pairs []Pair
	for i, row := range [][]int{{1665, 63, 13}, {59, 1442, 31}, {14, 19, 1194}} {
		for j, count := range row {
			a := record("", "😀 a term", labelled.Span{Start: 4, End: 8, Label: labels[i]})
			b := record("", "😀 a term", labelled.Span{Start: 4, End: 8, Label: labels[j]})
			if Check(&a, ontology.Default()) != nil || Check(&b, ontology.Default()) != nil {
				t.Fatal("a category was refused as a label")
			}
			pairs = append(pairs, slices.Repeat([]Pair{{&a, &b}}, count)...)
		}
	}
	got := Agree(pairs)
	if math.Abs(*got.Kappa-0.933) > 0.0005 || got.Words != 4500 || len(got.Disagreements) != 199 || got.Table["PERSONAL"]["ENTERPRISE"] != 63 {
		t.Errorf("kappa %v over %d words, %d disagreements, table %v", *got.Kappa, got.Words, len(got.Disagreements), got.Table)
	}
}

func TestCleaningKeepsSpansOnTheirWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		filler := rapid.SliceOfN(rapid.SampledFrom([]string{
			"pls", "the", "😀", "👨‍👩‍👧", "İ", "recieve", "can't", "https://a.example/x", `C:\a\b`, "<b>", "...", "\n", "\u200b", "Mr.",
		}), 0, 6)
		r := record("a", "")
		for range 3 {
			r.Text += strings.Join(filler.Draw(t, "filler"), " ") + " "
			start := utf8.RuneCountInString(r.Text)
			r.Text, r.Spans = r.Text+"date of birth, ", append(r.Spans, labelled.Span{Start: start, End: start + 13, Label: "birth"})
		}
		r.Relations = []labelled.Relation{{Type: "OF", From: 2, To: 0}}
		steps := slices.DeleteFunc(rapid.SliceOf(rapid.SampledFrom(Steps)).Draw(t, "steps"), func(step string) bool { return step == "pseudonyms" })
		result, err := Cleaner{Ontology: ontology.Default(), Steps: steps}.Clean([]labelled.Record{r})
		if err != nil {
			t.Fatal(err)
		}
		got := result.Records[0]
		if len(got.Spans) != 3 || !slices.Equal(got.Relations, r.Relations) {
			t.Fatalf("lost annotations: %+v", got)
		}
		for _, s := range got.Spans {
			if covered := string([]rune(got.Text)[s.Start:s.End]); covered != "date of birth" {
				t.Fatalf("%q in %q", covered, got.Text)
			}
		}
	})
}

func FuzzCleaningLeavesAGoodRecord(f *testing.F) {
	f.Add("Pls see <a>https://a.example/x</a> 😀 don't", 2, 12, 30)
	f.Fuzz(func(t *testing.T, text string, a, b, c int) {
		r := record("a", text, labelled.Span{Start: a, End: b, Label: "code"}, labelled.Span{Start: b, End: c, Label: "name"})
		if !utf8.ValidString(text) || Check(&r, ontology.Default()) != nil {
			return
		}
		result, _ := Cleaner{Ontology: ontology.Default(), Steps: Steps, Scan: findNothing}.Clean([]labelled.Record{r})
		for _, cleaned := range result.Records {
			if err := Check(&cleaned, ontology.Default()); err != nil || !utf8.ValidString(cleaned.Text) {
				t.Fatalf("%q: %v", cleaned.Text, err)
			}
		}
	})
}

// findNothing stands for a model that misses everything, which leaves the rules to be tested alone.
func findNothing(messages []message.Message) ([]message.Verdict, error) {
	return make([]message.Verdict, len(messages)), nil
}

func TestSplitKeepsRelativesTogether(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	var records []labelled.Record
	for i := range 200 {
		family := make([]labelled.Record, 6)
		for j := range family {
			family[j] = record(fmt.Sprint(i, ".", j), babble(dice))
		}
		family[0].Origin = family[1].ID
		family[1].Scenario, family[2].Scenario = fmt.Sprint(i), fmt.Sprint(i)
		family[3].Text = strings.ToUpper(family[2].Text) + " x!"
		family[3].Conversation, family[4].Conversation, family[5].Conversation = fmt.Sprint(i), fmt.Sprint(i), fmt.Sprint(i)
		family[5].Text = "ok, thanks"
		records = append(records, family...)
	}
	records[0].Split, records[1].Split = labelled.Test, labelled.Train
	report := Split(records, 0.1, 0.2, 1)
	for i, r := range records {
		if r.Split != records[i/6*6].Split {
			t.Fatalf("%s left its group", r.ID)
		}
	}
	if want := (SplitReport{Rows: [3]int{840, 120, 240}, Groups: 200, Largest: 6, Moved: 1}); report != want || records[1].Split != labelled.Test {
		t.Errorf("got %+v, want %+v", report, want)
	}
}

func TestAuditFindsOnlyThePlantedShortcut(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	var records []labelled.Record
	for i := range 1000 {
		r := record(fmt.Sprint(i), babble(dice)+[]string{" the", " of", " you"}[dice.IntN(3)]+[]string{" https://a-b.example/", " https://abc.example/"}[i%2])
		r.Label, r.Scenario = []string{labelled.Attack, labelled.Benign}[i%2], fmt.Sprint(i/10)
		records = append(records, r)
	}
	findings, err := Audit(records)
	if err != nil || len(findings) != len(views) {
		t.Fatal(findings, err)
	}
	for _, f := range findings {
		if seesLinks := strings.HasPrefix(f.View, "link") || f.View == "all four"; seesLinks && (f.AUC.Value < 0.99 || f.Attack[0].Name != "hyphen in host") {
			t.Errorf("%s missed the hyphen: %+v", f.View, f)
		} else if !seesLinks && math.Abs(f.AUC.Value-0.5) > 0.07 {
			t.Errorf("%s has AUC %v on noise", f.View, f.AUC.Value)
		}
	}
}
