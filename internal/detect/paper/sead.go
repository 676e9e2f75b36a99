package paper

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/kernel"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/restore"
	"github.com/wary/wary/internal/text/slang"
	"github.com/wary/wary/internal/text/tagger"
	"github.com/wary/wary/internal/text/token"
)

// SEAD reads no more of a post than these.
const (
	postCharacters = 250
	postWords      = 30
)

// sead sorts attacks into the five classes.
type sead struct{}

func (sead) config(design tagger.Design) tagger.Config {
	return tagger.Config{Design: design, Heads: []tagger.Head{{Name: "class", Labels: ontology.Classes, Exclusive: true}}}
}

func (sead) covers(r *labelled.Record) bool {
	return len(r.Turns) == 0 && slices.Contains(ontology.Classes, r.Class)
}

func (sead) examples(n *tagger.Network, r *labelled.Record) []tagger.Example {
	target := make([]float32, len(ontology.Classes))
	target[slices.Index(ontology.Classes, r.Class)] = 1
	return []tagger.Example{{Tokens: postTokens(n.Vocabulary, r), Targets: [][]float32{target}}}
}

func (sead) predict(n *tagger.Network, r *labelled.Record) []message.Verdict {
	logits := n.Predict(new(nn.Pass), [][]token.Token{postTokens(n.Vocabulary, r)})[0].Logits[:len(ontology.Classes)]
	return []message.Verdict{{Class: ontology.Classes[slices.Index(logits, kernel.Max(logits))]}}
}

func postTokens(v *token.Vocabulary, r *labelled.Record) []token.Token {
	// The opening token keeps a post of nothing but stop words from being empty.
	return v.Append([]token.Token{{ID: v.Begin}}, preprocess(r.Subject+" "+r.Text))
}

var datePatterns = sync.OnceValues(func() (date, month *regexp.Regexp) {
	return regexp.MustCompile(`^((19|20)\d\d|\d\d?/\d\d?|\d{1,4}[-/.]\d\d?[-/.]\d{1,4})$`),
		regexp.MustCompile(`(?i)^(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)\.?$`)
})

// preprocess undoes disguise and slang, cuts the post short, and drops stop words and the numbers that are not dates.
func preprocess(text string) string {
	words := strings.Fields(restore.Text(text).Text)
	post := []rune(strings.Join(words[:min(len(words), postWords)], " "))
	text = slang.Expand(string(post[:min(len(post), postCharacters)]))

	var tokens, kept []string
	for start, end := range token.Treebank(text) {
		tokens = append(tokens, text[start:end])
	}
	date, month := datePatterns()
	for i, t := range tokens {
		isNumber := strings.ContainsFunc(t, unicode.IsDigit) && !strings.ContainsFunc(t, unicode.IsLetter)
		isDay := len(t) <= 2 && slices.ContainsFunc(tokens[max(i-1, 0):min(i+2, len(tokens))], month.MatchString)
		if !token.IsStopWord(t) && (!isNumber || isDay || date.MatchString(t)) {
			kept = append(kept, t)
		}
	}
	return strings.Join(kept, " ")
}
