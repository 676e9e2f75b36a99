package models

import "embed"

// The files of the counter-agent.
var (
	// Policy sets every verdict's action.
	//go:embed counter/default.policy
	Policy string
	// Observations are what the detector made of the dialogues that the game draws from.
	//go:embed counter/observations.jsonl
	Observations string
	// WrittenPolicies are the rivals of the learnt one.
	//go:embed counter/written/*.policy
	WrittenPolicies embed.FS
)
