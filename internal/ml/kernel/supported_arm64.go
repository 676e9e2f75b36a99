package kernel

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// supported lists the sets that this processor runs, fastest first.
func supported() []*set {
	if cpu.ARM64.HasASIMDDP || runtime.GOOS == "darwin" {
		return []*set{&neon, &portable}
	}
	withoutDot := neon
	withoutDot.int8Tile, withoutDot.multiplyInt8 = portable.int8Tile, portable.multiplyInt8
	return []*set{&withoutDot, &portable}
}
