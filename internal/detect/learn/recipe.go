// Package learn trains and calibrates the detection models.
package learn

import (
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/ml/tune"
	"github.com/wary/wary/internal/text/tagger"
)

// Recipe says how to make one model. Its paths are relative to its own folder.
type Recipe struct {
	Kind   string `toml:"kind"`
	Output string `toml:"output"`
	// Mix is the file that lists the sources.
	Mix string `toml:"mix"`
	// Start is a trained model to go on from, in place of Network. It also picks the benign passages that it finds hardest.
	Start string `toml:"start"`
	// Teacher is a trained model that labels every passage for this one.
	Teacher string `toml:"teacher"`
	// Scale multiplies the rows that each source gives an epoch.
	Scale float64 `toml:"scale"`
	// Pace multiplies the learning rate of the weights whose names start with each key. Longer keys win.
	Pace map[string]float32 `toml:"pace"`
	// Loss weighs each head by its name, and the spans as "tags". What is left out is not learnt.
	Loss        map[string]float32 `toml:"loss"`
	Network     tagger.Design      `toml:"network"`
	Training    train.Settings     `toml:"training"`
	Calibration Targets            `toml:"calibration"`
	// Tune holds the ranges that wary tune searches.
	Tune tune.Space `toml:"tune"`
}

// Targets are shares of benign development rows.
type Targets struct {
	// FalseAlarms reach the attack threshold.
	FalseAlarms float64 `toml:"false_alarms"`
	// DeepShare of ordinary chat passes the gate.
	DeepShare float64 `toml:"deep_share"`
}

// Mix lists what is learnt from.
type Mix struct {
	// Exclude names files that are kept for trials. A row that nearly repeats one of theirs is dropped.
	Exclude []string `toml:"exclude"`
	// Labels names stand-off files that annotate or relabel the sources' rows.
	Labels []string `toml:"labels"`
	// Annotated is how many passages with stand-off annotations an epoch gets.
	Annotated int      `toml:"annotated"`
	Sources   []Source `toml:"source"`
}

// Source is a set of files, and how many of their passages an epoch gets.
type Source struct {
	Files  string `toml:"files"`
	Attack int    `toml:"attack"`
	Benign int    `toml:"benign"`
	// Unlabelled passages teach only what their annotations or a teacher say.
	Unlabelled int `toml:"unlabelled"`
	// Annotated sources follow the guidelines in full, so a label that is absent is false.
	Annotated bool `toml:"annotated"`
	// Chat marks ordinary talk, on which the gate is set.
	Chat bool `toml:"chat"`
}
