package main

// neon prints ARMv8.2 with the dot product extension. Go's assembler lacks most of these instructions, so they are
// encoded here.
type neon struct{ listing }

type encoding struct {
	mnemonic string
	bits     uint32
}

var neonEncodings = map[opcode]encoding{
	opAdd: {"fadd", 0x4e20d400}, opSub: {"fsub", 0x4ea0d400}, opMul: {"fmul", 0x6e20dc00}, opDiv: {"fdiv", 0x6e20fc00},
	opMax: {"fmax", 0x4e20f400}, opMin: {"fmin", 0x4ea0f400}, opAddInt: {"add", 0x4ea08400}, opMulAdd: {"fmla", 0x4e20cc00},
	opMove: {"orr", 0x4ea01c00}, opSqrt: {"fsqrt", 0x6ea1f800}, opToFloat: {"scvtf", 0x4e21d800},
	opToExponent: {"shl #23", 0x4f375400},
}

var neonPairwise = map[opcode]encoding{opAdd: {"faddp", 0x6e20d400}, opMax: {"fmaxp", 0x6e20f400}}

func (*neon) shape() shape {
	return shape{name: "neon", lanes: 4, floatRows: 6, floatVectors: 4, int8Rows: 6, int8Vectors: 4}
}

// word takes 0 as the b of an instruction with one input.
func (n *neon) word(e encoding, d, a, b vector) {
	n.line("WORD $%#08x // %s v%d", e.bits|uint32(b)<<16|uint32(a)<<5|uint32(d), e.mnemonic, d)
}

func (n *neon) argument(d integer, location string) { n.line("MOVD %s, R%d", location, d) }
func (n *neon) constants(d integer)                 { n.line("MOVD $constants<>(SB), R%d", d) }
func (n *neon) copyInt(d, a integer)                { n.line("MOVD R%d, R%d", a, d) }
func (n *neon) addInt(d, a integer)                 { n.line("ADD R%d, R%d", a, d) }
func (n *neon) addImmediate(d integer, value int)   { n.line("ADD $%d, R%d", value, d) }

func (n *neon) jumpIfBelow(a integer, value int, label string) {
	n.line("CMP $%d, R%d\n\tBLT %s", value, a, label)
}

func (n *neon) jumpIfAbove(a integer, value int, label string) {
	n.line("CMP $%d, R%d\n\tBGT %s", value, a, label)
}

func (n *neon) scalarArgument(d vector, location string) {
	n.line("FMOVS %s, F%d\n\tVDUP V%[2]d.S[0], V%[2]d.S4", location, d)
}

func (n *neon) zero(d vector) { n.line("VEOR V%d.B16, V%[1]d.B16, V%[1]d.B16", d) }

func (n *neon) load(d vector, base integer, offset int) {
	n.line("FMOVQ %d(R%d), F%d", offset, base, d)
}

func (n *neon) broadcast(d vector, base integer, offset int) {
	if offset != 0 {
		const address = 12
		n.line("ADD $%d, R%d, R%d", offset, base, address)
		base = address
	}
	n.line("VLD1R (R%d), [V%d.S4]", base, d)
}

func (n *neon) loadInt8(d vector, base integer, one bool) {
	if one {
		n.line("VLD1R (R%d), [V%d.B8]", base, d)
	} else {
		n.line("FMOVS (R%d), F%d", base, d)
	}
	n.word(encoding{"sxtl .8h", 0x0f08a400}, d, d, 0)
	n.word(encoding{"sxtl .4s", 0x0f10a400}, d, d, 0)
	n.compute(opToFloat, d, d, d)
}

func (n *neon) prefetch(base integer) { n.line("PRFM (R%d), PLDL2KEEP", base) }

func (n *neon) store(a vector, base integer, offset int, one bool) {
	if one {
		n.line("FMOVS F%d, %d(R%d)", a, offset, base)
	} else {
		n.line("FMOVQ F%d, %d(R%d)", a, offset, base)
	}
}

func (n *neon) storeInt8(a vector, base integer, one bool) {
	n.word(encoding{"fcvtns", 0x4e21a800}, a, a, 0)
	n.word(encoding{"sqxtn .4h", 0x0e614800}, a, a, 0)
	n.word(encoding{"sqxtn .8b", 0x0e214800}, a, a, 0)
	if one {
		n.line("VST1 V%d.B[0], (R%d)", a, base)
	} else {
		n.line("FMOVS F%d, (R%d)", a, base)
	}
}

func (n *neon) compute(op opcode, d, a, b vector) {
	if op > opMove {
		b = 0
	}
	n.word(neonEncodings[op], d, a, b)
}

func (n *neon) reduce(op opcode, a, _ vector) {
	n.word(neonPairwise[op], a, a, a)
	n.word(neonPairwise[op], a, a, a)
}

func (n *neon) result(a vector, location string) { n.line("FMOVS F%d, %s", a, location) }
func (n *neon) leave()                           { n.line("RET") }
func (*neon) setUpDot(vector)                    {}
func (*neon) prepareDot(_, _ vector)             {}

func (n *neon) dot(sum, input, weights, _ vector) {
	n.word(encoding{"sdot", 0x4e809400}, sum, input, weights)
}
