// Package method offers the default restorer and the five methods of the BitAbuse paper (Lee et al., 2025) behind one
// function type, so that they can be compared.
package method

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/wary/wary/internal/text/lexicon"
	"github.com/wary/wary/internal/text/restore"
	"github.com/wary/wary/internal/text/restore/charbert"
	"github.com/wary/wary/internal/text/spell"
)

// Names lists the methods. The first is the default.
var Names = []string{"cascade", "simchar", "ocr", "spell", "transformer", "llm"}

// Func restores a text. After an error the result holds the text as it came. Only the cascade lists its changes and
// tells a disguise from honest text; for the others, any change makes a text obfuscated.
type Func func(ctx context.Context, text string) (restore.Result, error)

// Options configure the methods that need it.
type Options struct {
	// Model is a transformer's file. Empty means the built-in one.
	Model string
	LLM   LLM
}

// New returns the method with the given name.
func New(name string, options Options) (Func, error) {
	switch name {
	case "cascade":
		return func(_ context.Context, text string) (restore.Result, error) { return restore.Text(text), nil }, nil
	case "simchar":
		return WordForWord(restore.SimChar), nil
	case "ocr":
		return WordForWord(restore.OCR), nil
	case "spell":
		return WordForWord(spellCheck), nil
	case "transformer":
		model, err := charbert.Load(options.Model)
		if err != nil {
			return nil, err
		}
		return WordForWord(model.Text), nil
	case "llm":
		return options.LLM.restore, options.LLM.check()
	}
	return nil, fmt.Errorf("unknown method %q: want %s", name, strings.Join(Names, ", "))
}

// WordForWord makes a method of a function that keeps white space where it is. Links and addresses are left alone.
func WordForWord(read func(string) string) Func {
	return func(_ context.Context, text string) (restore.Result, error) {
		return rewritten(text, strings.Fields(read(text))), nil
	}
}

func rewritten(text string, words []string) restore.Result {
	restored := restore.Rewrite(text, words)
	return restore.Result{Text: restored, Obfuscated: restored != text}
}

// spellCheck replaces each unlisted word with the nearest listed one, without regard to glyphs or context.
func spellCheck(text string) string {
	const edits = 2
	return spell.ReplaceWords(text, func(word string) string {
		if lexicon.Find(word).IsWord() || !strings.ContainsFunc(word, unicode.IsLetter) {
			return word
		}
		switch fixed := spell.Nearest(word, edits); {
		case fixed == "":
			return word
		case !strings.ContainsFunc(word, unicode.IsLower):
			return strings.ToUpper(fixed)
		case unicode.IsUpper([]rune(word)[0]):
			return strings.ToUpper(fixed[:1]) + fixed[1:]
		default:
			return fixed
		}
	})
}
