package corpus

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/token"
)

const (
	// neutral is the category of a sentence without spans.
	neutral    = "neutral"
	topWords   = 5
	sampleSize = 10
)

// Stats describes a corpus. A sentence takes the highest category among its spans.
type Stats struct {
	Messages   int      `json:"messages"`
	Dialogues  int      `json:"dialogues"`
	Turns      int      `json:"turns"`
	Sentences  int      `json:"sentences"`
	Words      int      `json:"words"`
	Vocabulary int      `json:"vocabulary"`
	Spans      int      `json:"spans"`
	Charts     []Chart  `json:"charts"`
	Sample     []string `json:"sample"`
}

// Chart is a list of figures, the highest first.
type Chart struct {
	Title string `json:"title"`
	Bars  []Bar  `json:"bars"`
}

// Bar is one figure.
type Bar struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// ranked returns at most so many of the highest figures.
func ranked(figures map[string]float64, most int) []Bar {
	bars := make([]Bar, 0, len(figures))
	for name, value := range figures {
		bars = append(bars, Bar{name, value})
	}
	slices.SortFunc(bars, func(a, b Bar) int { return cmp.Or(cmp.Compare(b.Value, a.Value), cmp.Compare(a.Name, b.Name)) })
	return bars[:min(most, len(bars))]
}

// tallies counts names under titles.
type tallies map[string]map[string]float64

func (t tallies) add(title string, names ...string) {
	for _, name := range names {
		if t[title] == nil && name != "" {
			t[title] = map[string]float64{}
		}
		if name != "" {
			t[title][name]++
		}
	}
}

// Describe counts what a corpus holds.
func Describe(records []labelled.Record) Stats {
	var s Stats
	counts, frequent, lengths := tallies{}, tallies{}, map[string]float64{}
	vocabulary, dice := map[string]bool{}, rand.New(rand.NewPCG(1, 1))
	for _, r := range records {
		if s.Turns += len(r.Turns); len(r.Turns) > 0 {
			s.Dialogues++
		}
		counts.addRecord(&r)
		for _, p := range r.Passages() {
			s.Spans += len(p.Spans)
			tags := tagsOf(p)
			for start, end := range token.Sentences(p.Text) {
				category, sentence := neutral, p.Text[start:end]
				for i := tagOver(tags, start, end); i >= 0 && i < len(tags) && tags[i].Start < end; i++ {
					if category == neutral || ontology.Priority(tags[i].Category) < ontology.Priority(category) {
						category = tags[i].Category
					}
				}
				counts.add("Sentences by category", category)
				words := frequent.addWords(category, sentence, vocabulary)
				s.Sentences, s.Words, lengths[category] = s.Sentences+1, s.Words+words, lengths[category]+float64(words)
				if len(s.Sample) < sampleSize {
					s.Sample = append(s.Sample, sentence)
				} else if place := dice.IntN(s.Sentences); place < sampleSize {
					s.Sample[place] = sentence
				}
			}
		}
	}
	s.Messages, s.Vocabulary = len(records)-s.Dialogues, len(vocabulary)
	for category := range lengths {
		lengths[category] /= counts["Sentences by category"][category]
	}
	counts["Sentences: mean words by category"] = lengths
	for _, title := range slices.Sorted(maps.Keys(counts)) {
		s.Charts = append(s.Charts, Chart{title, ranked(counts[title], 40)})
	}
	for _, title := range slices.Sorted(maps.Keys(frequent)) {
		s.Charts = append(s.Charts, Chart{title, ranked(frequent[title], topWords)})
	}
	return s
}

func (t tallies) addRecord(r *labelled.Record) {
	t.add("Records by label", cmp.Or(r.Label, "unlabelled"))
	t.add("Records by class", r.Class)
	t.add("Records by pretext", r.Pretext)
	t.add("Records by channel", r.Channel)
	t.add("Records by split", r.Split)
	for _, p := range r.Passages() {
		t.add("Texts that ask", p.Asks...)
		t.add("Texts that disclose", p.Discloses...)
		t.add("Texts that refuse", p.Refuses...)
		t.add("Texts by tone", p.Tone...)
		t.add("Texts by principle", p.Principles...)
		for _, span := range p.Spans {
			t.add("Spans by category", span.Category)
			t.add("Spans by leaf", span.Label)
		}
		for _, relation := range p.Relations {
			t.add("Spans by relation", relation.Type)
		}
	}
}

// addWords counts a sentence's content words and their pairs, and returns how many words it has.
func (t tallies) addWords(category, sentence string, vocabulary map[string]bool) (words int) {
	before, wordTitle, pairTitle := "", "Top words: "+category, "Top bigrams: "+category
	for start, end := range token.Treebank(sentence) {
		word := strings.ToLower(sentence[start:end])
		isMark := token.ShapeOf(word) == token.Mark
		if !isMark {
			words, vocabulary[word] = words+1, true
		}
		if isMark || token.IsStopWord(sentence[start:end]) {
			before = ""
			continue
		}
		if t.add(wordTitle, word); before != "" {
			t.add(pairTitle, before+" "+word)
		}
		before = word
	}
	return words
}

//go:embed stats.html
var statsPage string

// WriteHTML writes the figures as one page, which loads nothing and links to nothing. Corpus text goes through defang.
func (s Stats) WriteHTML(w io.Writer, defang func(string) string) error {
	page := template.New("stats").Funcs(template.FuncMap{
		"defang":  defang,
		"percent": func(bar Bar, chart Chart) int { return int(100 * bar.Value / max(chart.Bars[0].Value, 1)) },
		"round":   func(value float64) string { return strings.TrimSuffix(strconv.FormatFloat(value, 'f', 1, 64), ".0") },
	})
	return template.Must(page.Parse(statsPage)).Execute(w, s)
}
