package judge

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/wary/wary/internal/detect/campaign"
	"github.com/wary/wary/internal/detect/rule"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/detect/trust"
)

// The risks from which a message is suspicious and an attack, unless configured otherwise. Models are calibrated to them.
const (
	DefaultSuspicious = 0.4
	DefaultAttack     = 0.8
)

// Fusion is how the text, the source and the graph become one risk.
type Fusion string

// Calibrated, the default, adds log-odds to the text's. Mean is SEAD's mean of three scores.
const (
	Calibrated Fusion = "calibrated"
	Mean       Fusion = "mean"
)

// MeanAttack is SEAD's threshold.
const MeanAttack = 0.5

// Settings configure a Judge. The zero value is the default.
type Settings struct {
	// Suspicious and Attack are the risks from which a message gets each verdict.
	Suspicious, Attack float64
	// Leak, when set, makes an attack of any ask that leaves a leak at least this likely.
	Leak   float64
	Fusion Fusion
	// Screen holds the organisation and the lists.
	Screen trust.Screen
	// Graph is imported, and may be nil.
	Graph     *social.Graph
	Campaigns campaign.Settings
	Rules     []rule.Rule
}

func (s Settings) withDefaults() (Settings, error) {
	if s.Fusion = cmp.Or(s.Fusion, Calibrated); s.Fusion == Mean {
		s.Attack = cmp.Or(s.Attack, MeanAttack)
	}
	s.Attack = cmp.Or(s.Attack, DefaultAttack)
	s.Suspicious = cmp.Or(s.Suspicious, min(DefaultSuspicious, s.Attack))
	switch {
	case !(s.Suspicious > 0 && s.Attack < 1 && s.Leak >= 0 && s.Leak < 1):
		return s, errors.New("a threshold must lie between 0 and 1")
	case s.Suspicious > s.Attack:
		return s, errors.New("the suspicious threshold cannot be above the attack threshold")
	case s.Fusion != Calibrated && s.Fusion != Mean:
		return s, fmt.Errorf("fusion %q is neither calibrated nor mean", s.Fusion)
	}
	var err error
	s.Campaigns, err = s.Campaigns.WithDefaults()
	return s, err
}

// Logit returns the log-odds of a risk.
func Logit(risk float64) float64 { return math.Log(risk / (1 - risk)) }
