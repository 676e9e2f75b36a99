// Package learn trains the taggers of entities and events.
package learn

import (
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/tagger"
)

// Recipe says how to make one tagger. Its paths are relative to its own folder.
type Recipe struct {
	Kind   string `toml:"kind"`
	Output string `toml:"output"`
	// Mix is a file that holds the sources, for recipes that share them.
	Mix string `toml:"mix"`
	Sources
	// Start is a trained tagger to go on from, or "default". The result is kept only if it scores better on dev.
	Start string `toml:"start"`
	// Teacher labels the Unlabelled files. Without one, Start labels the sentences that it is confident of.
	Teacher    string   `toml:"teacher"`
	Unlabelled []string `toml:"unlabelled"`
	// Taught is how many unlabelled sentences are kept, and TaughtShare how many of those an epoch gets.
	Taught      int     `toml:"taught"`
	TaughtShare float64 `toml:"taught_share"`
	// Hidden is the share of sentences read without the gazetteers' marks, so that the tagger learns to do without them.
	Hidden float64 `toml:"hidden"`
	// Renamed is the share of sentences with malware or groups that get a twin with other names.
	Renamed float64 `toml:"renamed"`
	// Validation is the most sentences of each source's dev file that are scored.
	Validation int `toml:"validation"`
	// Pace multiplies the learning rate of the weights whose names start with each key. Longer keys win.
	Pace     map[string]float32 `toml:"pace"`
	Network  tagger.Design      `toml:"network"`
	Training train.Settings     `toml:"training"`
}

// Sources lists what is learnt from.
type Sources struct {
	// Exclude names files whose sentences must not be learnt from the unlabelled ones.
	Exclude []string `toml:"exclude"`
	List    []Source `toml:"source"`
}

// Source is one labelled set.
type Source struct {
	Train string `toml:"train"`
	Dev   string `toml:"dev"`
	// Labels maps the source's labels to the tagger's. Any type that it leaves out is masked, not taken as absent.
	// Without it, the source's labels are learnt as they are.
	Labels map[string]string `toml:"labels"`
	// Partial lists mapped types that the source labels only now and then, whose absence is masked too.
	Partial []string `toml:"partial"`
	// NamesOnly drops common nouns that the source labels as names, such as "attackers".
	NamesOnly bool `toml:"names_only"`
	// Events learns the triggers and the roles of the rows' events.
	Events bool `toml:"events"`
	// Weight is how often an epoch gets each sentence. Empty is the same for those without a span, relative to that.
	Weight float64 `toml:"weight"`
	Empty  float64 `toml:"empty"`
}
