package main

import (
	"fmt"
	"slices"
)

// value is a result inside a loop's body, before it is given a register.
type value int

// step computes one value from earlier ones.
type step struct {
	inputs []value
	// inPlace steps overwrite their first input.
	inPlace bool
	emit    func(m machine, d vector, in []vector, one bool)
}

// body is what an element-wise kernel does to each element.
type body struct {
	signature
	table     *constants
	steps     []step
	reduction opcode
}

const (
	remaining integer = iota
	constantTable
	firstSlice
)

const (
	total vector = iota
	firstScalar
)

// loop makes a kernel that runs a body over slices as long as the first.
func loop(table *constants, name, parameters string, describe func(*body)) kernel {
	b := &body{signature: parse(parameters), table: table}
	describe(b)
	return kernel{name, b.signature, func(m machine, _ signature) { b.emitLoop(m) }}
}

func (b *body) push(s step) value {
	b.steps = append(b.steps, s)
	return value(len(b.steps) - 1)
}

// place returns a parameter's position among the slices, or among the scalars that follow them.
func (b *body) place(name string) int {
	at := slices.IndexFunc(b.parameters, func(p parameter) bool { return p.name == name })
	if b.parameters[at].isSlice() {
		return at
	}
	return at - slices.IndexFunc(b.parameters, func(p parameter) bool { return !p.isSlice() })
}

func (b *body) load(slice string) value {
	base := firstSlice + integer(b.place(slice))
	return b.push(step{emit: func(m machine, d vector, _ []vector, one bool) {
		switch {
		case b.parameters[b.place(slice)].kind == "[]int8":
			m.loadInt8(d, base, one)
		case one:
			m.broadcast(d, base, 0)
		default:
			m.load(d, base, 0)
		}
	}})
}

func (b *body) store(slice string, x value) value {
	at := b.place(slice)
	b.push(step{inputs: []value{x}, emit: func(m machine, _ vector, in []vector, one bool) {
		if b.parameters[at].kind == "[]int8" {
			m.storeInt8(in[0], firstSlice+integer(at), one)
		} else {
			m.store(in[0], firstSlice+integer(at), 0, one)
		}
	}})
	return x
}

func (b *body) scalar(name string) value {
	held := firstScalar + vector(b.place(name))
	return b.push(step{emit: func(m machine, d vector, _ []vector, _ bool) { m.compute(opMove, d, held, held) }})
}

func (b *body) constant(x float32) value {
	offset := b.table.offset(x)
	return b.push(step{emit: func(m machine, d vector, _ []vector, _ bool) { m.broadcast(d, constantTable, offset) }})
}

func (b *body) op(op opcode, inputs ...value) value {
	return b.push(step{inputs: inputs, emit: func(m machine, d vector, in []vector, _ bool) {
		m.compute(op, d, in[0], in[len(in)-1])
	}})
}

// mulAdd returns x*y + z.
func (b *body) mulAdd(x, y, z value) value {
	return b.push(step{inputs: []value{z, x, y}, inPlace: true, emit: func(m machine, d vector, in []vector, _ bool) {
		if d != in[0] {
			m.compute(opMove, d, in[0], in[0])
		}
		m.compute(opMulAdd, d, in[1], in[2])
	}})
}

// fold makes the kernel return the sum or the maximum of x.
func (b *body) fold(op opcode, x value) {
	b.returns, b.reduction = true, op
	b.push(step{inputs: []value{x}, emit: func(m machine, _ vector, in []vector, _ bool) { m.compute(op, total, total, in[0]) }})
}

// emitLoop runs whole vectors, then single elements through the same arithmetic, so position never changes a result.
func (b *body) emitLoop(m machine) {
	free := firstScalar
	m.argument(remaining, b.parameters[0].name+"_len+8(FP)")
	m.constants(constantTable)
	for _, p := range b.parameters {
		if p.isSlice() {
			m.argument(firstSlice+integer(b.place(p.name)), b.location(p.name))
		} else {
			m.scalarArgument(free, b.location(p.name))
			free++
		}
	}
	if b.reduction == opMax {
		m.broadcast(total, constantTable, b.table.offset(-3e38))
	} else {
		m.zero(total)
	}
	b.emitPass(m, "vectors", m.shape().lanes, free)
	if b.returns {
		m.reduce(b.reduction, total, free)
	}
	b.emitPass(m, "elements", 1, free)
	if b.returns {
		m.result(total, fmt.Sprintf("ret+%d(FP)", b.resultOffset()))
	}
	m.leave()
}

func (b *body) emitPass(m machine, name string, width int, free vector) {
	m.jumpIfBelow(remaining, width, name+"Done")
	m.label(name)
	b.emitSteps(m, width == 1, free)
	for i, p := range b.parameters {
		switch p.kind {
		case "[]float32":
			m.addImmediate(firstSlice+integer(i), 4*width)
		case "[]int8":
			m.addImmediate(firstSlice+integer(i), width)
		}
	}
	m.addImmediate(remaining, -width)
	m.jumpIfAbove(remaining, width-1, name)
	m.label(name + "Done")
}

// emitSteps gives each value the lowest register that holds nothing still needed.
func (b *body) emitSteps(m machine, one bool, free vector) {
	lastUse := make([]int, len(b.steps))
	for i, s := range b.steps {
		for _, input := range s.inputs {
			lastUse[input] = i
		}
	}
	var busyUntil [16]int
	registers := make([]vector, len(b.steps))
	for i, s := range b.steps {
		var in []vector
		for _, input := range s.inputs {
			in = append(in, registers[input])
		}
		d := free
		for busyUntil[d] >= i && i > 0 {
			d++
		}
		if s.inPlace && lastUse[s.inputs[0]] == i {
			d = in[0]
		}
		registers[i], busyUntil[d] = d, lastUse[i]
		s.emit(m, d, in, one)
	}
}
