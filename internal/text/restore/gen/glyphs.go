package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/runenames"
)

const targets = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// customary lists readings that people use and Unicode does not record, as a glyph and then its reading.
const customary = `ßB þp ðd æae ÆAE œoe ŒOE ŋn ĸk ſf ƒf ɛe ɵo ɔc əe ǝe ɩi ʋv ʊu ƅb ƿp ƨs ɑa ƐE ƩE ÞP ÐD ȷj ʃf µu
	βB γy δd εe ηn θo ιi κk μu πn ςc τt χx ωw ϵe ΔA ΛA ΣE ΘO ΩO ΞE ΠN
	бb вb гr дd зe иn кk лn мm нh пn тt цu чy шw щw ъb ьb эe яr єe ѡw ԋh ԃd ЄE ИN ЯR ПN ШW ДA ЦU
	€e £L ¢c ¥Y ¡i §S ∂d ∈e ℮e †t ղn ռn աw`

// Classes of glyph, as the restorer reads them.
const (
	twin     = "t" // cannot be told from its reading
	accented = "a" // its reading with a mark or a stroke
	smallCap = "c"
	similar  = "s"
)

type reading struct{ class, text string }

var (
	alphanumeric = regexp.MustCompile(`^[A-Za-z0-9]{1,3}$`)
	latinName    = regexp.MustCompile(`^LATIN (?:SMALL |CAPITAL )?LETTER (SMALL CAPITAL )?(?:DOTLESS |BARRED |SCRIPT )?([A-Z])( WITH .*| BAR)?$`)
)

func withoutMarks(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFD.String(s))
}

// plainReadings gives the one reading of each glyph that has an obvious one. Earlier sources win.
func plainReadings() map[rune]reading {
	readings := map[rune]reading{}
	add := func(r rune, class, text string) {
		if _, known := readings[r]; !known && r > unicode.MaxASCII && alphanumeric.MatchString(text) {
			readings[r] = reading{class, text}
		}
	}
	add('ӏ', twin, "l")
	for entry := range strings.FieldsSeq(customary) {
		add([]rune(entry)[0], similar, string([]rune(entry)[1:]))
	}
	for r := range rune(0x10000) {
		if name := latinName.FindStringSubmatch(runenames.Name(r)); name != nil {
			class, text := accented, name[2]
			if name[1] != "" {
				class = smallCap
			}
			if !unicode.IsUpper(r) {
				text = strings.ToLower(text)
			}
			add(r, class, text)
		}
		if letter, ok := strings.CutPrefix(runenames.Name(r), "COMBINING LATIN SMALL LETTER "); ok && len(letter) == 1 {
			add(r, similar, strings.ToLower(letter))
		}
		if ligature := withoutMarks(norm.NFKC.String(string(r))); unicode.IsLetter(r) && len(ligature) > 1 {
			add(r, similar, ligature)
		}
	}
	for _, row := range table("confusables") {
		r, skeleton := []rune(codePoints(row[0]))[0], codePoints(row[1])
		class, text := twin, withoutMarks(skeleton)
		if text != skeleton {
			class = accented
		}
		if capital := readings[[]rune(skeleton)[0]]; capital.class == smallCap {
			class, text = similar, capital.text
		}
		// Skeletons write m as rn, and I as l.
		if text == "rn" {
			text = "m"
		} else if text == "l" && unicode.IsUpper(r) {
			text = "I"
		}
		if r < 0x1D400 && !unicode.IsMark(r) && (len(text) == 1 || unicode.IsLetter(r)) {
			add(r, class, text)
		}
	}
	for r := range rune(0x2000) {
		if base := []rune(norm.NFD.String(string(r))); len(base) > 1 && !unicode.IsMark(r) {
			add(r, accented, readings[base[0]].text)
		}
	}
	// The name-based generator writes letters as the vowel signs that are named after them.
	for _, row := range table("viper_dces") {
		if r := []rune(codePoints(row[1]))[0]; unicode.IsMark(r) {
			add(r, similar, row[0])
		}
	}
	return readings
}

// weights says how often each target is written as each glyph, in any unit.
type weights map[rune]map[rune]float64

func (w weights) add(target, glyph rune, weight float64) {
	if !strings.ContainsRune(targets, target) || target == glyph {
		return
	}
	if w[target] == nil {
		w[target] = map[rune]float64{}
	}
	w[target][glyph] += weight
}

// mix adds a source, scaled so that each target's glyphs sum to share.
func (w weights) mix(source weights, share float64) {
	for target, glyphs := range source {
		var total float64
		for _, glyph := range slices.Sorted(maps.Keys(glyphs)) {
			total += glyphs[glyph]
		}
		for glyph, weight := range glyphs {
			w.add(target, glyph, share*weight/total)
		}
	}
}

func viperWeights(space string) weights {
	w := weights{}
	for target, glyphs := range viperNeighbours(space) {
		for _, glyph := range glyphs {
			w.add(rune(target[0]), glyph, 1)
		}
	}
	return w
}

func adwordWeights(attack string) weights {
	w := weights{}
	for _, line := range lines("adword.train.jsonl") {
		var row struct{ Text, Clean, Attack string }
		must(0, json.Unmarshal([]byte(line), &row))
		if text, clean := []rune(row.Text), []rune(row.Clean); row.Attack == attack && len(text) == len(clean) {
			for i := range text {
				w.add(clean[i], text[i], 1)
			}
		}
	}
	return w
}

// comparison holds what the rendered glyphs say.
type comparison struct {
	likeness     weights
	simChar, ocr map[rune]rune
}

func compareGlyphs() comparison {
	// SimChar pairs glyphs that differ in four pixels or fewer. An accent is about ten at this size.
	const simCharPixels, sharpness = 14, 30
	pictures := renderAll()
	soft := map[rune]*picture{}
	for r, p := range pictures {
		soft[r] = p.blurred()
	}
	c := comparison{weights{}, map[rune]rune{}, map[rune]rune{}}
	for r, p := range pictures {
		fewest, nearest := simCharPixels+1, 0.0
		for _, target := range targets {
			if pixels := differingPixels(p, pictures[target]); pixels < fewest {
				fewest, c.simChar[r] = pixels, target
			}
			cosine := dot(soft[r], soft[target])
			if cosine > nearest {
				nearest, c.ocr[r] = cosine, target
			}
			// Glyphs outside the European blocks are many, and are seldom used.
			weight := math.Exp(sharpness * min(cosine, 0.92))
			if r >= 0x590 {
				weight /= 5
			}
			c.likeness.add(target, r, weight)
		}
	}
	return c
}

// writeGlyphs writes one line a glyph: its code point, its class, its plain reading, its SimChar and OCR readings, and the
// letters that it may stand for, each with the cost in tenths of writing that letter so.
func writeGlyphs() {
	readings, rendered := plainReadings(), compareGlyphs()
	channel := weights{}
	channel.mix(rendered.likeness, 0.2)
	channel.mix(viperWeights("dces"), 0.1)
	if !strings.Contains(*without, "ices") {
		channel.mix(viperWeights("ices"), 0.4)
	}
	if !strings.Contains(*without, "adword") {
		channel.mix(adwordWeights("ices"), 0.1)
		channel.mix(adwordWeights("legit_extended"), 0.2)
	}
	type option struct {
		target rune
		cost   int
	}
	const mostOptions, highestCost = 24, 115
	options := map[rune][]option{}
	for r := range readings {
		options[r] = nil
	}
	for r := range rendered.ocr {
		options[r] = nil
	}
	for _, target := range targets {
		for glyph, probability := range channel[target] {
			if cost := int(math.Round(-10 * math.Log(probability))); cost <= highestCost && unicode.IsGraphic(glyph) && !unicode.In(glyph, unicode.M, unicode.Z) {
				options[glyph] = append(options[glyph], option{target, cost})
			}
		}
	}
	var out []byte
	for _, r := range slices.Sorted(maps.Keys(options)) {
		slices.SortStableFunc(options[r], func(a, b option) int { return cmp.Compare(a.cost, b.cost) })
		var listed []string
		for _, o := range options[r][:min(len(options[r]), mostOptions)] {
			listed = append(listed, fmt.Sprintf("%c%d", o.target, o.cost))
		}
		letter := func(r rune) string { return strings.Trim(string(r), "\x00") }
		out = fmt.Appendf(out, "%04X\t%s\t%s\t%s\t%s\t%s\n", r, readings[r].class, readings[r].text,
			letter(rendered.simChar[r]), letter(rendered.ocr[r]), strings.Join(listed, " "))
	}
	write("glyphs.tsv", out)
}
