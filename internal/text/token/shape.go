package token

import "unicode"

// Shape is what lower-casing loses about a subword.
type Shape uint8

// The shapes of words. A subword after a word's first is Inner.
const (
	Lower Shape = iota
	Title
	Upper
	Mixed
	Digits
	Alphanumeric
	Mark
	Inner
	// Spare is the first of the shapes that callers may define.
	Spare
	// Shapes is how many there can be.
	Shapes = 16
)

// ShapeOf returns the shape of a word.
func ShapeOf(word string) Shape {
	var lower, upper, digits int
	startsUpper := false
	for at, r := range word {
		switch {
		case unicode.IsUpper(r):
			upper++
			startsUpper = startsUpper || at == 0
		case unicode.IsLetter(r):
			lower++
		case unicode.IsDigit(r):
			digits++
		}
	}
	switch {
	case lower+upper+digits == 0:
		return Mark
	case lower+upper == 0:
		return Digits
	case digits > 0:
		return Alphanumeric
	case upper == 0:
		return Lower
	case upper == 1 && startsUpper:
		return Title
	case lower == 0:
		return Upper
	}
	return Mixed
}
