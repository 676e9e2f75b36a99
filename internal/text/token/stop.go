package token

import (
	"strings"
	"sync"
)

const stopWords = `a an the this that these those each every either neither some any all both such another other
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers herself
it its itself they them their theirs themselves who whom whose which what when where why how there here
am is are was were be been being do does did doing have has had having will would shall should can could may might must
's 'm 'd 'll 're 've n't ca wo no not nor and but or so if because as while until than though although whether
of at by for with about against between into onto through during before after above below to from up down in out on off
over under within without again then once more most few only own same too very just also`

var stopSet = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(stopWords) {
		set[word], set[strings.ReplaceAll(word, "'", "’")] = true, true
	}
	return set
})

// IsStopWord reports whether a Treebank token is an English function word. IT and US, in capitals, are not.
func IsStopWord(word string) bool {
	return word != "IT" && word != "US" && stopSet()[strings.ToLower(word)]
}
