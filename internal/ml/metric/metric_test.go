package metric

import (
	"math"
	"testing"
)

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 0.0005) {
		t.Errorf("%s is %.4f, want %.4f", name, got, want)
	}
}

func TestDetection(t *testing.T) {
	s := NewScores([]float64{0.9, 0.4, 0.2}, []float64{0.4, 0.1, 0.3, 0.5})
	near(t, "AUC", s.AUC().Value, (4+2.5+1)/12)
	near(t, "caught at 0%", s.CaughtAt(0).Value, 1.0/3)
	near(t, "caught at 50%", s.CaughtAt(0.5).Value, 2.0/3)
	near(t, "Wilson's low", Share(8, 10).Low, 0.4902)
	near(t, "Wilson's high", Share(8, 10).High, 0.9433)
}

// The counts are Table 6 of Tsinganos and Mavridis (2021).
func TestKappaOfThePublishedTable(t *testing.T) {
	c := Confusion{
		"personal":   {"personal": 1665, "enterprise": 63, "it": 13},
		"enterprise": {"personal": 59, "enterprise": 1442, "it": 31},
		"it":         {"personal": 14, "enterprise": 19, "it": 1194},
	}
	near(t, "kappa", c.Kappa(), 0.933)
	near(t, "F1", c.Of("it").F1(), 2*1194.0/(1227+1238))
	_, recall := c.Macro()
	near(t, "recall", recall, (1665.0/1741+1442.0/1532+1194.0/1227)/3)
}
