package corpus

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Decided reports whether a ruling settles a dispute.
func (r Ruling) Decided() bool { return r == TakeA || r == TakeB || r == Neither }

// Key names a dispute in a log of rulings.
func (d Dispute) Key() string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{d.ID, d.Field, d.Text, d.A, d.B})))
}

// ParseRulings returns the latest ruling under each key of a log, which errors call by name.
func ParseRulings(name, log string) (map[string]Ruling, error) {
	rulings := map[string]Ruling{}
	for i, line := range strings.Split(log, "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		if len(fields) < 2 || !Ruling(fields[1]).Decided() {
			return nil, fmt.Errorf("%s:%d: not a ruling", name, i+1)
		}
		rulings[fields[0]] = Ruling(fields[1])
	}
	return rulings, nil
}
