package analyze

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/tagger"
)

// ModelKind marks a detection model's file.
const ModelKind = "detect"

// Indices into Heads.
const (
	HeadAttack = iota
	HeadReports
	HeadClass
	HeadPretext
	HeadAsks
	HeadDiscloses
	HeadRefuses
	HeadTone
	HeadPrinciples
)

// Heads are what both tiers say of a whole passage.
var Heads = []tagger.Head{
	HeadAttack:     {Name: "attack", Labels: []string{"attack"}},
	HeadReports:    {Name: "reports", Labels: []string{"reports"}},
	HeadClass:      {Name: "class", Labels: ontology.Classes, Exclusive: true},
	HeadPretext:    {Name: "pretext", Labels: ontology.Pretexts, Exclusive: true},
	HeadAsks:       {Name: "asks", Labels: ontology.Kinds},
	HeadDiscloses:  {Name: "discloses", Labels: ontology.Kinds},
	HeadRefuses:    {Name: "refuses", Labels: ontology.Kinds},
	HeadTone:       {Name: "tone", Labels: ontology.Tones},
	HeadPrinciples: {Name: "principles", Labels: ontology.Principles},
}

// Model is one tier: a network, and the small layer that turns its heads into log-odds.
type Model struct {
	*tagger.Network
	Calibration Calibration
	*Encoder
}

// Calibration is fitted on development data after training.
type Calibration struct {
	Bias float64 `json:"bias"`
	// Weights multiply the terms of the wording, by evidence code.
	Weights map[string]float64 `json:"weights"`
	// Gate is the log-odds from which the fast tier hands a message to the deep one.
	Gate float64 `json:"gate"`
}

// LoadModel reads a model file for inference.
func LoadModel(content []byte) (*Model, error) {
	var calibration Calibration
	network, err := tagger.Load(content, ModelKind, &calibration)
	if err != nil {
		return nil, err
	}
	return NewModel(network, calibration)
}

// NewModel checks that a network answers the questions that Wary asks.
func NewModel(network *tagger.Network, calibration Calibration) (*Model, error) {
	if !network.HasHeads(Heads) {
		return nil, errors.New("the model's heads are not those of this release: train it again")
	}
	if positions := network.Encoder.Positions; network.Backbone == tagger.Encoder && positions < recapTokens+2 {
		return nil, fmt.Errorf("the encoder reads %d tokens, and Wary needs %d", positions, recapTokens+2)
	}
	return &Model{network, calibration, NewEncoder(network.Vocabulary)}, nil
}

// SpanLabel is how a network names an ontology leaf, so that a model carries its own categories.
func SpanLabel(category, leaf string) string { return category + "/" + leaf }

func splitSpanLabel(label string) (category, leaf string) {
	category, leaf, _ = strings.Cut(label, "/")
	return category, leaf
}
