package models

import _ "embed"

// The taggers of "wary intel". They must not be changed.
var (
	//go:embed intel/entities.safetensors
	Entities []byte
	//go:embed intel/events.safetensors
	Events []byte
)
