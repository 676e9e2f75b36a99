package tune

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/BurntSushi/toml"
)

// Space is the [tune] table of a recipe, which has lines such as
//
//	training.rate = { low = 1e-3, high = 1e-2, log = true }
type Space []Range

// Range bounds one setting, whose name is a dotted TOML key.
type Range struct {
	Name      string
	Low, High float64
	Log       bool
	whole     bool
}

// UnmarshalTOML reads the table.
func (s *Space) UnmarshalTOML(table any) error { return s.add(toml.Key{}, table) }

func (s *Space) add(key toml.Key, value any) error {
	table, isTable := value.(map[string]any)
	_, hasLow := table["low"]
	if isTable && !hasLow {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			if err := s.add(append(slices.Clip(key), name), table[name]); err != nil {
				return err
			}
		}
		return nil
	}
	r, keys := Range{Name: key.String(), Low: number(table["low"]), High: number(table["high"])}, 2
	if log, given := table["log"].(bool); given {
		r.Log, keys = log, 3
	}
	switch {
	case len(table) != keys || !(r.Low < r.High) || math.IsInf(r.High-r.Low, 0):
		return fmt.Errorf("%s needs a range such as { low = 0.1, high = 0.5 }, with log = true if it spans magnitudes", r.Name)
	case r.Log && r.Low <= 0:
		return fmt.Errorf("%s: a log range must lie above zero", r.Name)
	}
	*s = append(*s, r)
	return nil
}

func number(value any) float64 {
	switch n := value.(type) {
	case int64:
		return float64(n)
	case float64:
		return n
	}
	return math.NaN()
}

// typed returns the space, having asked recipes of type R which settings take whole numbers.
func typed[R any](s Space) (Space, error) {
	if len(s) == 0 {
		return nil, errors.New("the recipe has no [tune] table of ranges")
	}
	s = slices.Clone(s)
	for i, r := range s {
		if (Settings{r.Name: 1}).apply(new(R)) != nil {
			return nil, fmt.Errorf("tune: the recipe has no number called %s", r.Name)
		}
		s[i].whole = Settings{r.Name: 0.5}.apply(new(R)) != nil
		if s[i].whole && (r.Low != math.Round(r.Low) || r.High != math.Round(r.High)) {
			return nil, fmt.Errorf("tune: %s takes whole numbers", r.Name)
		}
	}
	return s, nil
}

// place returns where a value lies in the range, from 0 to 1.
func (r Range) place(value float64) float64 {
	low, high := r.ends()
	if r.Log {
		return math.Log(value/low) / math.Log(high/low)
	}
	return (value - low) / (high - low)
}

// at undoes place, to three digits.
func (r Range) at(place float64) float64 {
	low, high := r.ends()
	value := low + place*(high-low)
	if r.Log {
		value = low * math.Pow(high/low, place)
	}
	if r.whole {
		value = math.Round(value)
	} else {
		value, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", value), 64)
	}
	return min(max(value, r.Low), r.High)
}

// ends give the first and last whole numbers as much room as the others.
func (r Range) ends() (low, high float64) {
	if r.whole {
		return r.Low - 0.5, r.High + 0.5
	}
	return r.Low, r.High
}

// Settings are a value for each range.
type Settings map[string]float64

// Lines returns the settings as lines of TOML.
func (s Settings) Lines() []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		lines = append(lines, name+" = "+strconv.FormatFloat(s[name], 'f', -1, 64))
	}
	return lines
}

func (s Settings) apply(recipe any) error {
	for _, line := range s.Lines() {
		meta, err := toml.Decode(line, recipe)
		if err != nil {
			return err
		}
		if len(meta.Undecoded()) > 0 {
			return fmt.Errorf("%s: unknown setting", line)
		}
	}
	return nil
}
