package decoy

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func open(t testing.TB, path string) *File {
	t.Helper()
	f, err := OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestADecoyIsFoundInAnySurroundingsByAnotherProcess(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "decoys.jsonl")
	reader := open(t, path)
	var decoys []Decoy
	for _, kind := range []Kind{Password, EmployeeNumber, Link, Document} {
		d, err := Issue(open(t, path), Request{kind, "about " + string(kind), "https://wary.example.com/"})
		if err != nil {
			t.Fatal(err)
		}
		decoys = append(decoys, d)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is not private: %v, %v", info, err)
	}
	rapid.Check(t, func(t *rapid.T) {
		d := rapid.SampledFrom(decoys).Draw(t, "decoy")
		spelt := rapid.SampledFrom([]string{d.Value, strings.ToUpper(d.Value), strings.Join(strings.Split(d.Token, ""), " "), d.Token[:2] + "-" + d.Token[2:]})
		text := rapid.String().Draw(t, "before") + spelt.Draw(t, "spelling") + rapid.String().Draw(t, "after")
		if found, err := Find(reader, text); err != nil || len(found) != 1 || found[0].Conversation != d.Conversation {
			t.Fatalf("%q: %v, %v", text, found, err)
		}
		if found, _ := Find(reader, "call "+d.Token[2:]+" or "+d.Token[:11]); found != nil {
			t.Fatalf("a part was taken for %v", found)
		}
	})
}

// everything claims each token that it is asked about.
type everything struct{ Store }

func (everything) Find(tokens []string) (found []Decoy, _ error) {
	for _, token := range tokens {
		found = append(found, Decoy{Token: token})
	}
	return found, nil
}

func FuzzFind(f *testing.F) {
	f.Add("k1 user=KX-48219 37465 x")
	f.Fuzz(func(t *testing.T, text string) {
		found, _ := Find(everything{}, text)
		for _, s := range found {
			if got := strings.NewReplacer(" ", "", "-", "", ".", "").Replace(strings.ToLower(text[s.Start:s.End])); got != s.Token {
				t.Errorf("%q at the place of %q", got, s.Token)
			}
		}
	})
}
