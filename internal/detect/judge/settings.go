package judge

import (
	"cmp"
	"errors"
	"math"
)

// The risks from which a message is suspicious and an attack, unless configured otherwise. Models are calibrated to them.
const (
	DefaultSuspicious = 0.4
	DefaultAttack     = 0.8
)

// Settings configure a Judge. The zero value is the default.
type Settings struct {
	// Suspicious and Attack are the risks from which a message gets each verdict.
	Suspicious, Attack float64
	// Leak, when set, makes an attack of any ask that leaves a leak at least this likely.
	Leak float64
}

func (s Settings) withDefaults() (Settings, error) {
	s.Attack = cmp.Or(s.Attack, DefaultAttack)
	s.Suspicious = cmp.Or(s.Suspicious, min(DefaultSuspicious, s.Attack))
	switch {
	case !(s.Suspicious > 0 && s.Attack < 1 && s.Leak >= 0 && s.Leak < 1):
		return s, errors.New("a threshold must lie between 0 and 1")
	case s.Suspicious > s.Attack:
		return s, errors.New("the suspicious threshold cannot be above the attack threshold")
	}
	return s, nil
}

// Logit returns the log-odds of a risk.
func Logit(risk float64) float64 { return math.Log(risk / (1 - risk)) }
