package read

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding"
)

// rtfDictionary is what the window of [MS-OXRTFCP] holds at the start.
const rtfDictionary = `{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript \fdecor ` +
	`MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0` + "\r\n" + `\par \pard\plain\f0\fs20\b\i\u\tab\tx`

// addRTF reads the body that Outlook keeps as compressed RTF, which is often the only copy of a mail's HTML.
func (l *letter) addRTF(packed []byte) {
	rtf := unpackRTF(packed)
	if bytes.Contains(rtf[:min(len(rtf), 1024)], []byte(`\fromhtml`)) {
		l.html = []string{rtfText(rtf)}
	} else if l.alternative == "" {
		l.alternative = rtfText(rtf)
	}
}

func unpackRTF(packed []byte) []byte {
	const headerSize, windowSize = 16, 4096
	if len(packed) < headerSize {
		return nil
	}
	data := packed[headerSize:]
	if string(packed[8:12]) != "LZFu" {
		return data
	}
	var window [windowSize]byte
	var out []byte
	at := copy(window[:], rtfDictionary)
	put := func(b byte) { out, window[at], at = append(out, b), b, (at+1)%windowSize }
	for len(data) > 0 && len(out) < maxMail {
		flags := data[0]
		data = data[1:]
		for bit := 0; bit < 8 && len(data) > 0; bit++ {
			if flags>>bit&1 == 0 {
				put(data[0])
				data = data[1:]
				continue
			}
			if len(data) < 2 || int(binary.BigEndian.Uint16(data)>>4) == at {
				return out
			}
			reference := int(binary.BigEndian.Uint16(data))
			for i := range reference&15 + 2 {
				put(window[(reference>>4+i)%windowSize])
			}
			data = data[2:]
		}
	}
	return out
}

// rtfGroup is the state that ends with a pair of braces.
type rtfGroup struct {
	// skipped is true in a table or a picture, and muted in what only an RTF viewer is meant to show.
	skipped, muted bool
	// standIns is the number of characters that follow a \u for old viewers.
	standIns int
}

type rtfReader struct {
	rtfGroup
	charset encoding.Encoding
	pending []byte
	units   []uint16
	drop    int
}

// rtfText returns the text of RTF, or the HTML that it wraps as [MS-OXRTFEX] describes.
func rtfText(rtf []byte) string {
	r := rtfReader{rtfGroup: rtfGroup{standIns: 1}, charset: codePage(0)}
	var stack []rtfGroup
	for len(rtf) > 0 {
		c := rtf[0]
		rtf = rtf[1:]
		switch {
		case c == '{':
			stack = append(stack, r.rtfGroup)
		case c == '}' && len(stack) > 0:
			r.rtfGroup, stack = stack[len(stack)-1], stack[:len(stack)-1]
		case c == '\\' && len(rtf) > 0:
			rtf = r.control(rtf)
		case c != '\r' && c != '\n' && c != 0:
			r.put(c)
		}
	}
	r.flush()
	return string(utf16.Decode(r.units))
}

func (r *rtfReader) put(c byte) {
	if r.drop > 0 {
		r.drop--
	} else if !r.skipped && !r.muted {
		r.pending = append(r.pending, c)
	}
}

func (r *rtfReader) flush() {
	r.units, r.pending = append(r.units, utf16.Encode([]rune(decode(r.charset, r.pending)))...), r.pending[:0]
}

// control obeys what follows a backslash, and returns the rest.
func (r *rtfReader) control(rtf []byte) []byte {
	afterWord := bytes.TrimLeftFunc(rtf, func(c rune) bool { return c >= 'a' && c <= 'z' })
	word := string(rtf[:len(rtf)-len(afterWord)])
	if word == "" {
		return r.symbol(rtf)
	}
	rest := bytes.TrimLeft(bytes.TrimPrefix(afterWord, []byte("-")), "0123456789")
	argument := string(afterWord[:len(afterWord)-len(rest)])
	switch {
	case word == "par", word == "line":
		r.put('\n')
	case word == "tab":
		r.put('\t')
	case word == "htmlrtf":
		r.muted = argument != "0"
	case word == "htmltag":
		r.skipped, r.muted = false, false
	case word == "ansicpg":
		r.charset = codePage(uint32(number(argument)))
	case word == "uc":
		r.standIns = number(argument)
	case word == "u" && !r.skipped && !r.muted:
		r.flush()
		r.units, r.drop = append(r.units, uint16(number(argument))), r.standIns
	case slices.Contains([]string{"fonttbl", "colortbl", "stylesheet", "info", "pict"}, word):
		r.skipped = true
	}
	return bytes.TrimPrefix(rest, []byte(" "))
}

func (r *rtfReader) symbol(rtf []byte) []byte {
	switch c := rtf[0]; {
	case c == '\'' && len(rtf) >= 3:
		code, _ := strconv.ParseUint(string(rtf[1:3]), 16, 8)
		r.put(byte(code))
		return rtf[3:]
	case c == '*':
		r.skipped = true
	case c == '~':
		r.put(' ')
	case strings.IndexByte(`\{}`, c) >= 0:
		r.put(c)
	}
	return rtf[1:]
}
