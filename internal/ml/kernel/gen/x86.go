package main

import "fmt"

// x86 prints AVX-512 with VNNI when wide, and AVX2 with FMA otherwise.
type x86 struct {
	listing
	wide bool
}

var x86Integers = [...]string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13"}

var x86Mnemonics = map[opcode]string{
	opAdd: "VADDPS", opSub: "VSUBPS", opMul: "VMULPS", opDiv: "VDIVPS", opMax: "VMAXPS", opMin: "VMINPS",
	opAddInt: "VPADDD", opMulAdd: "VFMADD231PS", opMove: "VMOVAPS", opSqrt: "VSQRTPS", opToFloat: "VCVTDQ2PS",
	opToExponent: "VPSLLD $23,",
}

func (x *x86) shape() shape {
	if x.wide {
		return shape{name: "avx512", lanes: 16, floatRows: 8, floatVectors: 2, int8Rows: 4, int8Vectors: 4, inputOffset: 128}
	}
	return shape{name: "avx2", lanes: 8, floatRows: 6, floatVectors: 2, int8Rows: 4, int8Vectors: 2}
}

func (x *x86) v(r vector) string {
	if x.wide {
		return fmt.Sprint("Z", r)
	}
	return fmt.Sprint("Y", r)
}

func (x *x86) argument(d integer, location string) { x.line("MOVQ %s, %s", location, x86Integers[d]) }
func (x *x86) constants(d integer)                 { x.line("LEAQ constants<>(SB), %s", x86Integers[d]) }
func (x *x86) copyInt(d, a integer)                { x.line("MOVQ %s, %s", x86Integers[a], x86Integers[d]) }
func (x *x86) addInt(d, a integer)                 { x.line("ADDQ %s, %s", x86Integers[a], x86Integers[d]) }
func (x *x86) addImmediate(d integer, n int)       { x.line("ADDQ $%d, %s", n, x86Integers[d]) }

func (x *x86) jumpIfBelow(a integer, n int, label string) {
	x.line("CMPQ %s, $%d\n\tJLT %s", x86Integers[a], n, label)
}

func (x *x86) jumpIfAbove(a integer, n int, label string) {
	x.line("CMPQ %s, $%d\n\tJGT %s", x86Integers[a], n, label)
}

func (x *x86) scalarArgument(d vector, location string) {
	x.line("VBROADCASTSS %s, %s", location, x.v(d))
}

func (x *x86) zero(d vector) { x.line("VXORPS %[1]s, %[1]s, %[1]s", x.v(d)) }

func (x *x86) load(d vector, base integer, offset int) {
	x.line("VMOVUPS %d(%s), %s", offset, x86Integers[base], x.v(d))
}

func (x *x86) broadcast(d vector, base integer, offset int) {
	x.line("VBROADCASTSS %d(%s), %s", offset, x86Integers[base], x.v(d))
}

func (x *x86) loadInt8(d vector, base integer, one bool) {
	if one {
		x.line("VPBROADCASTB (%s), X%d\n\tVPMOVSXBD X%[2]d, %s", x86Integers[base], d, x.v(d))
	} else {
		x.line("VPMOVSXBD (%s), %s", x86Integers[base], x.v(d))
	}
	x.compute(opToFloat, d, d, d)
}

func (x *x86) prefetch(base integer) { x.line("PREFETCHT1 (%s)", x86Integers[base]) }

func (x *x86) store(a vector, base integer, offset int, one bool) {
	if one {
		x.line("VMOVSS X%d, %d(%s)", a, offset, x86Integers[base])
	} else {
		x.line("VMOVUPS %s, %d(%s)", x.v(a), offset, x86Integers[base])
	}
}

func (x *x86) storeInt8(a vector, base integer, one bool) {
	x.line("VCVTPS2DQ %[1]s, %[1]s", x.v(a))
	switch {
	case one:
		x.line("VPEXTRB $0, X%d, (%s)", a, x86Integers[base])
	case x.wide:
		x.line("VPMOVSDB %s, (%s)", x.v(a), x86Integers[base])
	default:
		x.line("VEXTRACTI128 $1, Y%d, X15", a)
		x.line("VPACKSSDW X15, X%d, X15", a)
		x.line("VPACKSSWB X15, X15, X15")
		x.line("VMOVQ X15, (%s)", x86Integers[base])
	}
}

func (x *x86) compute(op opcode, d, a, b vector) {
	if op >= opMove {
		x.line("%s %s, %s", x86Mnemonics[op], x.v(a), x.v(d))
	} else {
		x.line("%s %s, %s, %s", x86Mnemonics[op], x.v(b), x.v(a), x.v(d))
	}
}

func (x *x86) reduce(op opcode, a, spare vector) {
	if x.wide {
		x.line("VEXTRACTF64X4 $1, Z%d, Y%d", a, spare)
		x.line("%s Y%d, Y%d, Y%[3]d", x86Mnemonics[op], spare, a)
	}
	for _, shuffle := range []string{"VEXTRACTF128 $1, Y", "VPERMILPS $0x4e, X", "VPERMILPS $0xb1, X"} {
		x.line("%s%d, X%d", shuffle, a, spare)
		x.line("%s X%d, X%d, X%[3]d", x86Mnemonics[op], spare, a)
	}
}

func (x *x86) result(a vector, location string) { x.line("VMOVSS X%d, %s", a, location) }
func (x *x86) leave()                           { x.line("VZEROUPPER\n\tRET") }

// setUpDot fills a register with the bytes' sign bits for VNNI, or with 16-bit ones for AVX2.
func (x *x86) setUpDot(spare vector) {
	pattern := uint32(0x00010001)
	if x.wide {
		pattern = 0x80808080
	}
	x.line("MOVL $%#x, R13\n\tVMOVD R13, X%d\n\tVPBROADCASTD X%[2]d, %s", pattern, spare, x.v(spare))
}

// prepareDot makes the input unsigned, as both instruction sets need: VNNI offsets it, and AVX2 moves its sign to the
// weights, which keeps pairs of products from saturating.
func (x *x86) prepareDot(input, spare vector) {
	if x.wide {
		x.line("VPXORD %s, %s, %[2]s", x.v(spare), x.v(input))
	} else {
		x.line("VPABSB %s, %s", x.v(input), x.v(spare+1))
	}
}

func (x *x86) dot(sum, input, weights, spare vector) {
	if x.wide {
		x.line("VPDPBUSD %s, %s, %s", x.v(weights), x.v(input), x.v(sum))
		return
	}
	ones, magnitude, product := x.v(spare), x.v(spare+1), x.v(spare+2)
	x.line("VPSIGNB %s, %s, %s", x.v(input), x.v(weights), product)
	x.line("VPMADDUBSW %s, %s, %[1]s", product, magnitude)
	x.line("VPMADDWD %s, %s, %[2]s", ones, product)
	x.line("VPADDD %s, %s, %[2]s", product, x.v(sum))
}
