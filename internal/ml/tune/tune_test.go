package tune

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wary/wary/internal/ml/train"
)

type recipe struct {
	Network struct{ Layers int }
	Pace    map[string]float64
	Tune    Space
}

const ranges = `network.layers = { low = 1, high = 9 }
pace."a.b" = { low = 1e-5, high = 1, log = true }`

// bowl is lowest at 7 layers and a pace of 0.001, and fails at 9 layers.
func bowl(_ context.Context, r recipe, _ Fold) (float64, error) {
	if r.Network.Layers == 9 {
		return 0, errors.New("too deep")
	}
	return math.Hypot(float64(r.Network.Layers-7)/2, math.Log10(r.Pace["a.b"])+3), nil
}

func search(t *testing.T, folder, table string, trials int) ([]Trial, error) {
	t.Helper()
	o := Options{filepath.Join(folder, "recipe.toml"), filepath.Join(folder, "trials.json"), trials, 2, 1, io.Discard}
	var r recipe
	if err := errors.Join(os.WriteFile(o.Recipe, []byte("[tune]\n"+table), 0o600), train.ReadTOML(o.Recipe, &r)); err != nil {
		return nil, err
	}
	best, err := Search(t.Context(), Problem[recipe]{Space: r.Tune, Loss: bowl}, o)
	s, _ := open(o.Out, "")
	return append(s.Trials, best), err
}

func TestSearchLearnsAndResumes(t *testing.T) {
	whole, err := search(t, t.TempDir(), ranges, 40)
	if err != nil {
		t.Fatal(err)
	}
	median := func(trials []Trial) float64 { return rank(trials)[len(trials)/2].Loss }
	if early, late, best := median(whole[:randomTrials]), median(whole[25:40]), whole[40]; late > early/2 || best.Loss > 0.2 || best.Error != "" {
		t.Errorf("the median loss went from %v to %v, and the best is %v", early, late, best)
	}
	if !slices.ContainsFunc(whole, func(trial Trial) bool { return trial.Error != "" }) {
		t.Error("no failed trial was recorded")
	}
	folder := t.TempDir()
	_, err = search(t, folder, ranges, 15)
	resumed, errResumed := search(t, folder, ranges, 40)
	if err != nil || errResumed != nil || !reflect.DeepEqual(resumed, whole) {
		t.Errorf("the resumed search differs: %v, %v", err, errResumed)
	}
}

func TestBadRanges(t *testing.T) {
	for table, want := range map[string]string{
		"":                                         "no [tune] table",
		"network.layers = [1, 3]":                  "needs a range",
		"network.layers = { low = 3, high = 1 }":   "needs a range",
		"pace.a = { low = 1, high = inf }":         "needs a range",
		"pace.a = { low = 1, high = 2, lg = 1 }":   "needs a range",
		"pace.a = { low = 0, high = 1, log=true }": "above zero",
		"network.layers = { low = 0.5, high = 3 }": "whole numbers",
		"network.depth = { low = 1, high = 3 }":    "no number called network.depth",
	} {
		if _, err := search(t, t.TempDir(), table, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", table, err, want)
		}
	}
}

func TestFolds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Rows come in twins, and each pair is of one stratum.
		strata, count := rapid.SliceOf(rapid.StringMatching("[abc]")).Draw(t, "strata"), rapid.IntRange(2, 5).Draw(t, "count")
		var rows, all []int
		for i := range 2 * len(strata) {
			rows = append(rows, i)
		}
		for index := range count {
			rest, held := Split(rows, Fold{index, count, 1}, func(i *int) (string, string) { return strata[*i/2], strconv.Itoa(*i / 2) })
			sizes := make(map[string]float64)
			for _, i := range held {
				sizes[strata[i/2]] += 0.5
				if slices.Contains(rest, i) || slices.Contains(rest, i^1) {
					t.Fatalf("row %d or its twin is on both sides", i)
				}
			}
			for _, stratum := range strata {
				if fair := float64(strings.Count(strings.Join(strata, ""), stratum)) / float64(count); math.Abs(sizes[stratum]-fair) >= 1 {
					t.Fatalf("a fold has %v pairs of %s, want about %v", sizes[stratum], stratum, fair)
				}
			}
			all = append(all, held...)
		}
		if slices.Sort(all); !slices.Equal(all, rows) {
			t.Fatalf("the folds hold %v", all)
		}
	})
}
