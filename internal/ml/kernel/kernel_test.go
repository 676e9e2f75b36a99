package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func use(tb testing.TB, s *set) {
	before := active
	active = s
	tb.Cleanup(func() { active = before })
}

func random(rng *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(rng.NormFloat64() * 3)
	}
	return x
}

func requireClose(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("element %d of %d is %g, want %g", i, len(want), got[i], want[i])
		}
	}
}

func TestElementwiseKernelsMatchPortable(t *testing.T) {
	// Each case may change its inputs, which are compared along with its result.
	cases := map[string]func(v [][]float32) float32{
		"sum":          func(v [][]float32) float32 { return Sum(v[0]) },
		"max":          func(v [][]float32) float32 { Affine(v[0], v[0], 1, -50); return Max(v[0]) },
		"dot":          func(v [][]float32) float32 { return Dot(v[0], v[1]) },
		"addScaled":    func(v [][]float32) float32 { AddScaled(v[0], v[1], -0.3); return 0 },
		"maxShifted":   func(v [][]float32) float32 { MaxShifted(v[0], v[1], 1); return 0 },
		"addProduct":   func(v [][]float32) float32 { AddProduct(v[0], v[1], v[2]); return 0 },
		"exp":          func(v [][]float32) float32 { return Exp(v[0], v[1], -2) },
		"softmax":      func(v [][]float32) float32 { v[1][0] = -1e30; v[1][len(v[1])/2] = 500; Softmax(v[0], v[1]); return 0 },
		"gelu":         func(v [][]float32) float32 { v[1][0] = 0; GELU(v[0], v[1]); return 0 },
		"geluGradient": func(v [][]float32) float32 { GELUGradient(v[0], v[1], v[2]); return 0 },
		"lstmCell":     func(v [][]float32) float32 { LSTMCell(v[0], v[1], v[4]); return 0 },
		"adam": func(v [][]float32) float32 {
			Exp(v[3], v[3], 0)
			Adam(v[0], v[1], v[2], v[3], 0.5, 0.01, 0.99, 1e-6)
			return 0
		},
		"quantize": func(v [][]float32) float32 {
			var q Quantized
			q.Set(RowMajor(v[0], len(v[0])))
			q.AddRow(v[1], 0)
			return q.Scales[0]
		},
	}
	for _, s := range supported() {
		for name, run := range cases {
			t.Run(s.name+"/"+name, func(t *testing.T) {
				for n := 1; n < 70; n++ {
					results := make(map[*set][]float32)
					for _, one := range []*set{&portable, s} {
						use(t, one)
						// The last element lies past every input, and must not change.
						all := random(rand.New(rand.NewPCG(1, uint64(n))), 8*n+1)
						result := run([][]float32{all[:n], all[n : 2*n], all[2*n : 3*n], all[3*n : 4*n], all[4*n : 8*n]})
						results[one] = append(all, result)
					}
					requireClose(t, results[s], results[&portable], 2e-5)
				}
			})
		}
	}
}

func naiveProduct(c []float32, a, b Matrix) []float32 {
	c = slices.Clone(c)
	for i := range a.Rows {
		for j := range b.Cols {
			var sum float64
			for k := range a.Cols {
				sum += float64(a.Data[i*a.RowStride+k*a.ColStride]) * float64(b.Data[k*b.RowStride+j*b.ColStride])
			}
			c[i*b.Cols+j] += float32(sum)
		}
	}
	return c
}

func realValues(q *Quantized) Matrix {
	m := RowMajor(make([]float32, len(q.Values)), q.Cols)
	for row := range m.Rows {
		q.AddRow(m.Row(row), row)
	}
	return m
}

func TestProductsMatchNaiveOnes(t *testing.T) {
	for _, s := range supported() {
		t.Run(s.name, func(t *testing.T) {
			use(t, s)
			rng := rand.New(rand.NewPCG(2, 2))
			for _, size := range [][3]int{{1, 1, 1}, {3, 5, 7}, {8, 32, 64}, {13, 300, 70}, {200, 18, 33}} {
				m, k, n := size[0], size[1], size[2]
				for _, a := range []Matrix{RowMajor(random(rng, m*k), k), RowMajor(random(rng, m*k), m).T()} {
					for _, b := range []Matrix{RowMajor(random(rng, k*n), n), RowMajor(random(rng, k*n), k).T()} {
						c := random(rng, m*n)
						want := naiveProduct(c, a, b)
						var packed Packed
						packed.Pack(b)
						MulAdd(RowMajor(c, n), a, &packed)
						requireClose(t, c, want, 3e-4)
					}
				}

				var a, weights Quantized
				a.Set(RowMajor(random(rng, m*k), k))
				weights.Set(RowMajor(random(rng, n*k), k))
				// Full-range pairs are where 16-bit sums would saturate.
				for i := range min(k, 4) {
					a.Values[i], weights.Values[i] = -127, -127
				}
				c := random(rng, m*n)
				want := naiveProduct(c, realValues(&a), realValues(&weights).T())
				MulAddInt8(RowMajor(c, n), &a, PackInt8(&weights))
				requireClose(t, c, want, 1e-4)
			}
		})
	}
}

func BenchmarkProduct(b *testing.B) {
	const k, n = 384, 1536
	for _, s := range supported() {
		for _, m := range []int{32, 512} {
			rng := rand.New(rand.NewPCG(3, 3))
			a, w, c := RowMajor(random(rng, m*k), k), RowMajor(random(rng, n*k), k), RowMajor(make([]float32, m*n), n)
			run := func(name string, multiply func()) {
				b.Run(fmt.Sprintf("%s/%s/%d", s.name, name, m), func(b *testing.B) {
					for b.Loop() {
						multiply()
					}
					b.ReportMetric(float64(2*m*k*n*b.N)/float64(b.Elapsed()), "GOPS")
				})
			}
			use(b, s)
			var packed, inputs Packed
			packed.Pack(w.T())
			run("float32", func() { MulAdd(c, a, &packed) })
			run("gradient", func() { inputs.Pack(a); MulAdd(w, c.T(), &inputs) })
			var quantized, weights Quantized
			weights.Set(w)
			packedInt8 := PackInt8(&weights)
			run("int8", func() { quantized.Set(a); MulAddInt8(c, &quantized, packedInt8) })
		}
	}
}
