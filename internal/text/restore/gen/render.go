package main

import (
	"image"
	"math"
	"os"
	"path/filepath"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	side     = 32
	fontSize = 24
	baseline = 24
)

// picture is a glyph's ink, centred on a common baseline.
type picture [side * side]float64

// renderAll draws the letters, numbers and symbols of the alphabetic blocks in the first Noto Sans font that has each.
func renderAll() map[rune]*picture {
	paths := append([]string{filepath.Join(*fonts, "NotoSans-Regular.ttf")}, must(filepath.Glob(filepath.Join(*fonts, "NotoSans?*-Regular.ttf")))...)
	pictures := map[rune]*picture{}
	for _, path := range paths {
		parsed := must(opentype.Parse(must(os.ReadFile(path))))
		face := must(opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize, DPI: 72}))
		for r := '0'; r < 0xAC00; r++ {
			if pictures[r] != nil || r >= 0x2E00 && r < 0xA4D0 || !unicode.In(r, unicode.L, unicode.N, unicode.S) {
				continue
			}
			if must(parsed.GlyphIndex(nil, r)) != 0 {
				pictures[r] = render(face, r)
			}
		}
	}
	return pictures
}

func render(face font.Face, r rune) *picture {
	bounds, _, _ := face.GlyphBounds(r)
	canvas := image.NewAlpha(image.Rect(0, 0, side, side))
	dot := fixed.Point26_6{X: fixed.I(side/2) - (bounds.Min.X+bounds.Max.X)/2, Y: fixed.I(baseline)}
	(&font.Drawer{Dst: canvas, Src: image.Opaque, Face: face, Dot: dot}).DrawString(string(r))
	var p picture
	for i, ink := range canvas.Pix {
		p[i] = float64(ink) / 255
	}
	return &p
}

// differingPixels is SimChar's distance.
func differingPixels(a, b *picture) (count int) {
	for i := range a {
		if (a[i] > 0.5) != (b[i] > 0.5) {
			count++
		}
	}
	return count
}

// blurred spreads the ink by a pixel and scales it to unit length, so that a dot product is a forgiving cosine.
func (p *picture) blurred() *picture {
	var out picture
	var squares float64
	for y := 1; y < side-1; y++ {
		for x := 1; x < side-1; x++ {
			for _, step := range []int{-side - 1, -side, -side + 1, -1, 0, 1, side - 1, side, side + 1} {
				out[y*side+x] += p[y*side+x+step]
			}
			squares += out[y*side+x] * out[y*side+x]
		}
	}
	for i := range out {
		out[i] /= math.Sqrt(squares) + 1e-9
	}
	return &out
}

func dot(a, b *picture) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
