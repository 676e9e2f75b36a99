// Package restore undoes the disguises that attackers put on text, and leaves honest text alone.
//
// Text runs a row of stages, one for each kind of disguise. A stage proposes edits and says what each proves. Edits that
// would be wrong in honest text wait until some other edit has proved that the text is disguised.
package restore

import "math"

//go:generate go run ./gen

// stage proposes edits to a text, knowing whether it has been found to be obfuscated.
type stage func(s string, obfuscated bool) []edit

var (
	asciiStages = []stage{joinSpaced, readLeet}
	allStages   = []stage{undoOverrides, unstyleWords, dropInvisible, dropMarks, joinSpaced, readLookalikes, readLeet}
)

// mostRounds bounds the time spent on disguises that lie under one another.
const mostRounds = 8

// Text returns the plain reading of s. Links and addresses keep their look-alikes, so that a false domain never becomes
// the real one. It is safe for concurrent use.
func Text(s string) Result {
	result := Result{Text: s}
	if len(s) > math.MaxInt32 {
		return result
	}
	for range mostRounds {
		stages := allStages
		if isTypographic(result.Text) {
			stages = asciiStages
		}
		changed := false
		for _, propose := range stages {
			changed = result.apply(propose(result.Text, result.Obfuscated)) || changed
		}
		if !changed {
			break
		}
	}
	result.Changes = wholeWords(s, result.Changes)
	return result
}
