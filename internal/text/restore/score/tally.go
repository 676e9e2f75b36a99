package score

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// longestRow bounds the alignment, whose time and memory grow with the square of the length.
const longestRow = 10_000

// Row is a text and its plain reading.
type Row struct {
	Text  string  `json:"text"`
	Clean *string `json:"clean"`
	// Tokens pairs each raw token with its normal form, in sets that label slang.
	Tokens [][2]string `json:"tokens"`
}

// Check reports a row that cannot be scored.
func (r Row) Check() error {
	if r.Clean == nil {
		return errors.New(`the row has no "clean" text`)
	}
	if max(utf8.RuneCountInString(r.Text), utf8.RuneCountInString(*r.Clean)) > longestRow {
		return fmt.Errorf("the row is longer than %d characters", longestRow)
	}
	return nil
}

// PerturbedShare is the share of the text's characters that the clean text does not account for.
func (r Row) PerturbedShare() float64 {
	spare := map[rune]int{}
	for _, c := range *r.Clean {
		spare[c]++
	}
	perturbed, total := 0, 0
	for _, c := range r.Text {
		if total, spare[c] = total+1, spare[c]-1; spare[c] < 0 {
			perturbed++
		}
	}
	return float64(perturbed) / float64(max(total, 1))
}

// Band names the tenth in which the row's share of perturbed characters lies, such as "0.2-0.3".
func (r Row) Band() string {
	tenth := min(int(10*r.PerturbedShare()), 9)
	return fmt.Sprintf("%.1f-%.1f", float64(tenth)/10, float64(tenth+1)/10)
}

// Tally sums the scores of rows. The zero value is empty.
type Tally struct {
	disguised, honest, harmed        int
	accuracy, aligned, jaccard, bleu float64
}

// Add scores one row.
func (t *Tally) Add(row Row, restored string) {
	if row.Text == *row.Clean {
		t.honest++
		if restored != row.Text {
			t.harmed++
		}
		return
	}
	t.disguised++
	t.accuracy += WordAccuracy(row.Text, *row.Clean, restored)
	t.aligned += AlignedAccuracy(row.Text, *row.Clean, restored)
	t.jaccard += Jaccard(*row.Clean, restored)
	t.bleu += BLEU(*row.Clean, restored)
}

// Figures are means over the disguised rows, but for Harmed, the share of honest rows that changed. A mean over no rows
// is nil.
type Figures struct {
	Disguised       int      `json:"disguised"`
	Honest          int      `json:"honest"`
	WordAccuracy    *float64 `json:"word_accuracy,omitempty"`
	AlignedAccuracy *float64 `json:"aligned_accuracy,omitempty"`
	Jaccard         *float64 `json:"jaccard,omitempty"`
	BLEU            *float64 `json:"bleu,omitempty"`
	Harmed          *float64 `json:"harmed,omitempty"`
}

// Figures returns the means so far.
func (t *Tally) Figures() Figures {
	mean := func(sum float64, rows int) *float64 {
		if rows == 0 {
			return nil
		}
		return new(sum / float64(rows))
	}
	return Figures{
		t.disguised, t.honest, mean(t.accuracy, t.disguised), mean(t.aligned, t.disguised),
		mean(t.jaccard, t.disguised), mean(t.bleu, t.disguised), mean(float64(t.harmed), t.honest),
	}
}

// Normalisation scores a slang expander token by token.
type Normalisation struct {
	Tokens    int     `json:"tokens"`
	Accuracy  float64 `json:"accuracy"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	// ErrorReduction is the gain over leaving every token alone: 0 for none, 1 for all.
	ErrorReduction float64 `json:"error_reduction"`
}

// Normalise scores expand on the rows' tokens, ignoring case.
func Normalise(rows []Row, expand func(string) string) Normalisation {
	var total, right, needed, changed, mended int
	for _, row := range rows {
		for _, token := range row.Tokens {
			raw, normal, got := token[0], token[1], expand(token[0])
			total++
			if !strings.EqualFold(raw, normal) {
				needed++
			}
			if strings.EqualFold(got, normal) {
				right++
			}
			if !strings.EqualFold(got, raw) {
				changed++
				if strings.EqualFold(got, normal) {
					mended++
				}
			}
		}
	}
	return Normalisation{total, share(right, total), share(mended, changed), share(mended, needed), share(right-(total-needed), needed)}
}
