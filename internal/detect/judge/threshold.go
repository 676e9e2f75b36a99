package judge

import "math"

// The risks from which a message is suspicious and an attack, unless configured otherwise. Models are calibrated to them.
const (
	DefaultSuspicious = 0.4
	DefaultAttack     = 0.8
)

// Logit returns the log-odds of a risk.
func Logit(risk float64) float64 { return math.Log(risk / (1 - risk)) }
