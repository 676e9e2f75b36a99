// Package restore holds the weights of the character-level transformer behind "wary restore --method transformer".
package restore

import _ "embed"

// Weights is a safetensors file, made by recipe.toml.
//
//go:embed model.safetensors
var Weights []byte
