package main

import "math"

// elementwiseKernels mirrors portable.go, which says what each one means.
func elementwiseKernels(table *constants) []kernel {
	k := func(name, parameters string, describe func(*body)) kernel {
		return loop(table, name, parameters, describe)
	}
	return []kernel{
		k("sum", "x:[]float32", func(b *body) { b.fold(opAdd, b.load("x")) }),
		k("dot", "x,y:[]float32", func(b *body) { b.fold(opAdd, b.op(opMul, b.load("x"), b.load("y"))) }),
		k("max", "x:[]float32", func(b *body) { b.fold(opMax, b.load("x")) }),
		k("maxAbs", "x:[]float32", func(b *body) { b.fold(opMax, b.abs(b.load("x"))) }),
		k("affine", "dst,x:[]float32 scale,shift:float32", func(b *body) {
			b.store("dst", b.mulAdd(b.load("x"), b.scalar("scale"), b.scalar("shift")))
		}),
		k("addScaled", "dst,x:[]float32 scale:float32", func(b *body) {
			b.store("dst", b.mulAdd(b.load("x"), b.scalar("scale"), b.load("dst")))
		}),
		k("addScaledInt8", "dst:[]float32 x:[]int8 scale:float32", func(b *body) {
			b.store("dst", b.mulAdd(b.load("x"), b.scalar("scale"), b.load("dst")))
		}),
		k("maxShifted", "dst,x:[]float32 shift:float32", func(b *body) {
			b.store("dst", b.op(opMax, b.load("dst"), b.op(opAdd, b.load("x"), b.scalar("shift"))))
		}),
		k("addProduct", "dst,x,y:[]float32", func(b *body) {
			b.store("dst", b.mulAdd(b.load("x"), b.load("y"), b.load("dst")))
		}),
		k("quantize", "dst:[]int8 x:[]float32 scale:float32", func(b *body) {
			b.store("dst", b.op(opMul, b.load("x"), b.scalar("scale")))
		}),
		k("exp", "dst,x:[]float32 shift:float32", func(b *body) {
			b.fold(opAdd, b.store("dst", b.exp(b.op(opAdd, b.load("x"), b.scalar("shift")), 1)))
		}),
		k("gelu", "dst,x:[]float32", func(b *body) {
			x := b.load("x")
			cdf, _ := b.normal(x)
			b.store("dst", b.op(opMul, x, cdf))
		}),
		k("geluGradient", "dx,dy,x:[]float32", func(b *body) {
			x := b.load("x")
			cdf, bell := b.normal(x)
			slope := b.mulAdd(b.times(x, 1/math.Sqrt2/math.SqrtPi), bell, cdf)
			b.store("dx", b.mulAdd(slope, b.load("dy"), b.load("dx")))
		}),
		k("lstmCell", "hidden,cell,input,forget,candidate,output:[]float32", func(b *body) {
			input := b.store("input", b.sigmoid(b.load("input"), 1))
			forget := b.store("forget", b.sigmoid(b.load("forget"), 1))
			candidate := b.store("candidate", b.tanh(b.load("candidate")))
			output := b.store("output", b.sigmoid(b.load("output"), 1))
			cell := b.store("cell", b.mulAdd(forget, b.load("cell"), b.op(opMul, input, candidate)))
			b.store("hidden", b.op(opMul, output, b.tanh(cell)))
		}),
		k("adam", "weights,gradient,mean,square:[]float32 scale,rate,keep,epsilon:float32", func(b *body) {
			g := b.op(opMul, b.load("gradient"), b.scalar("scale"))
			mean := b.store("mean", b.mulAdd(g, b.constant(0.1), b.flushed(b.times(b.load("mean"), 0.9))))
			square := b.mulAdd(b.op(opMul, g, g), b.constant(0.001), b.times(b.load("square"), 0.999))
			spread := b.op(opAdd, b.op(opSqrt, b.store("square", square)), b.scalar("epsilon"))
			move := b.op(opDiv, b.op(opMul, mean, b.scalar("rate")), spread)
			b.store("weights", b.op(opSub, b.op(opMul, b.load("weights"), b.scalar("keep")), move))
		}),
	}
}

func (b *body) times(x value, factor float32) value { return b.op(opMul, x, b.constant(factor)) }
func (b *body) abs(x value) value                   { return b.op(opMax, x, b.times(x, -1)) }

// flushed rounds a vanishing value to zero before it decays into slow subnormal numbers.
func (b *body) flushed(x value) value {
	floor := b.constant(1e-20)
	return b.op(opSub, b.op(opAdd, x, floor), floor)
}

func (b *body) clamp(x value, limit float32) value {
	return b.op(opMin, b.op(opMax, x, b.constant(-limit)), b.constant(limit))
}

// polynomial takes its coefficients from the highest power down.
func (b *body) polynomial(x value, coefficients ...float32) value {
	sum := b.constant(coefficients[0])
	for _, c := range coefficients[1:] {
		sum = b.mulAdd(sum, x, b.constant(c))
	}
	return sum
}

// exp returns e^(factor*x) as 2^whole * 2^fraction, the second by its Taylor series.
func (b *body) exp(x value, factor float32) value {
	const ln2 = math.Ln2
	power := b.clamp(b.times(x, factor*math.Log2E), 100)
	// Adding 1.5*2^23 leaves the nearest integer in the low bits.
	rounder := b.constant(3 << 22)
	whole := b.op(opAdd, power, rounder)
	fraction := b.op(opSub, power, b.op(opSub, whole, rounder))
	series := b.polynomial(fraction,
		ln2*ln2*ln2*ln2*ln2*ln2/720, ln2*ln2*ln2*ln2*ln2/120, ln2*ln2*ln2*ln2/24, ln2*ln2*ln2/6, ln2*ln2/2, ln2, 1)
	return b.op(opAddInt, series, b.op(opToExponent, whole))
}

func (b *body) sigmoid(x value, steepness float32) value {
	one := b.constant(1)
	return b.op(opDiv, one, b.op(opAdd, one, b.exp(x, -steepness)))
}

func (b *body) tanh(x value) value { return b.mulAdd(b.sigmoid(x, 2), b.constant(2), b.constant(-1)) }

// normal returns the standard normal distribution function and e^(-x²/2), by Abramowitz and Stegun's formula 26.2.17.
func (b *body) normal(x value) (cdf, bell value) {
	bell = b.exp(b.op(opMin, b.op(opMul, x, x), b.constant(64)), -0.5)
	t := b.op(opDiv, b.constant(1), b.mulAdd(b.abs(x), b.constant(0.2316419), b.constant(1)))
	const c = -1 / math.Sqrt2 / math.SqrtPi
	tail := b.op(opMul, t, b.polynomial(t, c*1.330274429, c*-1.821255978, c*1.781477937, c*-0.356563782, c*0.319381530))
	fromMiddle := b.mulAdd(tail, bell, b.constant(0.5))
	sign := b.clamp(b.times(x, 1e20), 1)
	return b.mulAdd(sign, fromMiddle, b.constant(0.5)), bell
}
