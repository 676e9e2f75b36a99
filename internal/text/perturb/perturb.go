// Package perturb disguises text as the VIPER generator does (Eger et al., 2019), to build training sets and test filters.
package perturb

import (
	_ "embed"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"
)

//go:embed neighbours.tsv
var neighbours string

// Method names the space from which a letter's stand-ins are drawn.
type Method string

// The methods.
const (
	ECES Method = "eces" // one accented twin for each letter
	DCES Method = "dces" // letters whose Unicode name has the same base
	ICES Method = "ices" // the twenty nearest glyph images of each letter and digit
)

// Perturber disguises text. It is safe for concurrent use.
type Perturber struct {
	standIns    [utf8.RuneSelf][]rune
	probability float64
	seed        uint64
}

// New returns a Perturber that swaps each character with the given probability.
func New(method Method, probability float64, seed uint64) (*Perturber, error) {
	if method != ECES && method != DCES && method != ICES {
		return nil, fmt.Errorf("unknown method %q: want eces, dces or ices", method)
	}
	if inRange := 0 <= probability && probability <= 1; !inRange {
		return nil, fmt.Errorf("probability %v is not between 0 and 1", probability)
	}
	p := &Perturber{probability: probability, seed: seed}
	for line := range strings.Lines(neighbours) {
		if fields := strings.Fields(line); Method(fields[0]) == method {
			p.standIns[fields[1][0]] = []rune(fields[2])
		}
	}
	return p, nil
}

// Text swaps characters one for one, so offsets in code points still hold. Links and addresses are kept, since an
// attacker needs them to work. The result depends only on the settings and on s.
func (p *Perturber) Text(s string) string {
	hash := fnv.New64a()
	hash.Write([]byte(s))
	random := rand.New(rand.NewPCG(p.seed, hash.Sum64()))
	var out strings.Builder
	for s != "" {
		end := strings.IndexFunc(s, unicode.IsSpace)
		if end < 0 {
			end = len(s)
		}
		field := s[:max(end, 1)]
		s = s[len(field):]
		if isAddress(field) {
			out.WriteString(field)
			continue
		}
		for _, c := range []byte(field) {
			if c < utf8.RuneSelf && len(p.standIns[c]) > 0 && random.Float64() < p.probability {
				out.WriteRune(p.standIns[c][random.IntN(len(p.standIns[c]))])
			} else {
				out.WriteByte(c)
			}
		}
	}
	return out.String()
}

// isAddress reports whether a field has a scheme, or a dot with two letters after it.
func isAddress(field string) bool {
	for at := 1; at+2 < len(field); at++ {
		if field[at] == '.' && field[at-1] != '.' && unicode.IsLower(rune(field[at+1])) && unicode.IsLower(rune(field[at+2])) {
			return true
		}
	}
	return strings.Contains(field, "://")
}

// StandIns returns the characters that any method can write, some more than once.
func StandIns() string {
	var all strings.Builder
	for line := range strings.Lines(neighbours) {
		all.WriteString(strings.Fields(line)[2])
	}
	return all.String()
}
