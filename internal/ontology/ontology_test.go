package ontology

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wary/wary/internal/message"
)

var marks = regexp.MustCompile(`\[(\w+) ([^]]+)]`)

// tagged reads "[leaf words]" marks.
func tagged(marked string) (text string, tags []message.Tag) {
	for _, m := range marks.FindAllStringSubmatchIndex(marked, -1) {
		start := len(marks.ReplaceAllString(marked[:m[0]], "$2"))
		tags = append(tags, message.Tag{Span: message.Span{Start: start, End: start + m[5] - m[4]}, Label: marked[m[2]:m[3]]})
	}
	return marks.ReplaceAllString(marked, "$2"), tags
}

func TestRelations(t *testing.T) {
	for marked, want := range map[string]string{
		"Mr. [employee_name Robinson] is the [position Head] of [department Finance], and his [office office] is on the [office second floor]": "[{IS 0 1} {OF 1 2} {OF 0 2} {IN 3 4}]",
		"Our [position project leader] is Dr. [employee_name Mendel]":                                                                          "[{IS 1 0}]",
		"😀 [employee_name Ana] from [department payroll] at [company Acme]":                                                                    "[{OF 0 1} {AT 1 2}]",
		"[department HR] [position manager] [employee_name Li]":                                                                                "[{OF 1 0} {IS 2 1} {OF 2 0}]",
		"I need [name Tom]’s [password password] for the [network VPN]":                                                                        "[{OWNS 0 1} {OPENS 1 2}]",
		"Thanks [name Tom]. The [position manager] left":                                                                                       "[]",
		"[name Tom] hates the [position manager]":                                                                                              "[]",
		"[name Том] видел [position директора]":                                                                                                "[]",
	} {
		if got := fmt.Sprint(Relations(tagged(marked))); got != want {
			t.Errorf("%s: got %s, want %s", marked, got, want)
		}
	}
}

func TestFind(t *testing.T) {
	for _, marked := range []string{
		"Is it the [bank_account sort code] or the [code CODE] that [department IT] wants?",
		"Two [gift_card gift cards], your [security_answer mother’s maiden name] and its [network IP address]",
	} {
		text, want := tagged(marked)
		got := Default().Find(text)
		for i := range got {
			got[i].Category = ""
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestLeavesAreThoseOfTheGuidelines(t *testing.T) {
	guidelines, err := os.ReadFile("../../corpus/GUIDELINES.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile("(?m)^\\| ([A-Z]*) ?\\| `(\\w+)` \\|").FindAllStringSubmatch(string(guidelines), -1)
	if len(rows) != len(Default().Leaves) {
		t.Fatalf("the guidelines have %d leaves and the tree %d", len(rows), len(Default().Leaves))
	}
	want := ""
	for _, row := range rows {
		if row[1] != "" {
			want = row[1]
		}
		if got, _ := Default().Category(row[2]); got != want {
			t.Errorf("%s is under %q, want %s", row[2], got, want)
		}
	}
}

func extended(t *testing.T, content string) (*Ontology, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "firm.toml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestExtensionFollowsPriority(t *testing.T) {
	o, err := extended(t, "[tree.PERSONAL.health.chart]\nterms=['kiosk']\n[tree.IT.system.hardware]\nterms=['kiosk']")
	if err != nil {
		t.Fatal(err)
	}
	if tags := o.Find("the kiosk"); len(tags) != 1 || tags[0].Label != "hardware" {
		t.Errorf("got %v, want hardware", tags)
	}
	if len(Default().Find("the kiosk")) != 0 {
		t.Error("the extension changed the built-in tree")
	}
}

func TestBadExtensions(t *testing.T) {
	for content, want := range map[string]string{
		"[tree.IT.a.b.c]\nterms=['x']":                    "three levels",
		"[tree.IT.a]\nterms=['x']":                        "tree.CATEGORY.group.leaf",
		"[tree.SECRET.a.b]":                               "none of IT",
		"[tree.IT.system.card]":                           "taken by tree.PERSONAL.finance.card",
		"[tree.IT.system.'a b']":                          "lower-case letters",
		"[[relation]]\nname='X'\nfrom=['IT']\nto=['cat']": `"cat" is no leaf`,
	} {
		if _, err := extended(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func BenchmarkRelations(b *testing.B) {
	text, tags := tagged("[employee_name Ana], your [position manager] in [department payroll], needs the [password password]")
	for b.Loop() {
		Relations(text, tags)
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := Load(); err != nil {
			b.Fatal(err)
		}
	}
}
