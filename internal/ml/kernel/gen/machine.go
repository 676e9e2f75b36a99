package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

type (
	vector  int // a vector register
	integer int // a general register, 0 to 11
	opcode  int
)

const (
	opAdd opcode = iota
	opSub
	opMul
	opDiv
	opMax
	opMin
	opAddInt
	opMulAdd // d += a*b
	opMove
	opSqrt
	opToFloat
	opToExponent // shift left by a float's 23 fraction bits
)

// shape is what differs in size between machines.
type shape struct {
	name                    string
	lanes                   int
	floatRows, floatVectors int
	int8Rows, int8Vectors   int
	// inputOffset is what the int8 dot product adds to each input to make it unsigned.
	inputOffset int
}

// machine prints instructions. The one flag selects a single element in place of a whole vector.
type machine interface {
	shape() shape
	flush() string
	label(name string)

	argument(d integer, location string)
	constants(d integer)
	copyInt(d, a integer)
	addInt(d, a integer)
	addImmediate(d integer, n int)
	jumpIfBelow(a integer, n int, label string)
	jumpIfAbove(a integer, n int, label string)

	scalarArgument(d vector, location string)
	zero(d vector)
	load(d vector, base integer, offset int)
	broadcast(d vector, base integer, offset int)
	// loadInt8 converts bytes to floats.
	loadInt8(d vector, base integer, one bool)
	prefetch(base integer)
	store(a vector, base integer, offset int, one bool)
	storeInt8(a vector, base integer, one bool)
	compute(op opcode, d, a, b vector)
	// reduce folds all lanes of a into its first.
	reduce(op opcode, a, spare vector)
	result(a vector, location string)
	leave()

	// The int8 dot product uses four registers from spare on: setUpDot once, then prepareDot for each input.
	setUpDot(spare vector)
	prepareDot(input, spare vector)
	dot(sum, input, weights, spare vector)
}

// listing collects one function's lines.
type listing struct{ text strings.Builder }

func (l *listing) line(format string, args ...any) { fmt.Fprintf(&l.text, "\t"+format+"\n", args...) }
func (l *listing) label(name string)               { fmt.Fprintf(&l.text, "%s:\n", name) }

func (l *listing) flush() string {
	defer l.text.Reset()
	return l.text.String()
}

// constants is a file's table of float32 values.
type constants []float32

func (c *constants) offset(value float32) int {
	if !slices.Contains(*c, value) {
		*c = append(*c, value)
	}
	return 4 * slices.Index(*c, value)
}

func (c *constants) data() string {
	var out strings.Builder
	for i, value := range *c {
		fmt.Fprintf(&out, "DATA constants<>+%d(SB)/4, $%#08x // %g\n", 4*i, math.Float32bits(value), value)
	}
	fmt.Fprintf(&out, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 4*len(*c))
	return out.String()
}
