package kernel

import "golang.org/x/sys/cpu"

// supported lists the sets that this processor runs, fastest first.
func supported() []*set {
	var sets []*set
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512VNNI {
			sets = append(sets, &avx512)
		}
		sets = append(sets, &avx2)
	}
	return append(sets, &portable)
}
