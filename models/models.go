// Package models holds the weights that ship inside Wary. Each folder has its recipes and its card.
package models

import (
	_ "embed"
	"fmt"
)

// Byte slices, unlike an embed.FS, are used in place, so a model costs no memory until it is read.
var (
	//go:embed detect/fast.safetensors
	fast []byte
	//go:embed detect/deep.safetensors
	deep []byte
)

// Detect returns the file of the "fast" or the "deep" detection model. It must not be changed.
func Detect(tier string) []byte {
	switch tier {
	case "fast":
		return fast
	case "deep":
		return deep
	}
	panic(fmt.Sprintf("models: there is no tier %q", tier))
}
