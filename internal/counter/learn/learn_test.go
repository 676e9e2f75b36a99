package learn

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

var solvedGames = map[string]struct {
	payoffs  [][]float64
	strategy []float64
	value    float64
}{
	"matching pennies":    {[][]float64{{1, -1}, {-1, 1}}, []float64{0.5, 0.5}, 0},
	"rock-paper-scissors": {[][]float64{{0, -1, 1}, {1, 0, -1}, {-1, 1, 0}}, []float64{1. / 3, 1. / 3, 1. / 3}, 0},
	"uneven pennies":      {[][]float64{{3, -1}, {-2, 1}}, []float64{3. / 7, 4. / 7}, 1. / 7},
}

func TestMinimaxQLearnsKnownSolutions(t *testing.T) {
	for name, game := range solvedGames {
		random, size := rand.New(rand.NewPCG(1, 1)), len(game.payoffs)
		q := NewQ(Settings{States: 1, Actions: size, Opponents: size, Recency: 1})
		for range 1000 {
			action, opponent := q.Choose(0, 0.5, random), random.IntN(size)
			q.Learn([]Step{{0, action, opponent, game.payoffs[action][opponent]}}, End)
		}
		if got := q.states[0].strategy; !floats.EqualApprox(got, game.strategy, 1e-9) || math.Abs(q.Value(0)-game.value) > 1e-9 {
			t.Errorf("%s: strategy %v, value %v", name, got, q.Value(0))
		}
	}
}

func TestIndependentQExploitsABiasedOpponent(t *testing.T) {
	random, payoffs := rand.New(rand.NewPCG(1, 1)), solvedGames["rock-paper-scissors"].payoffs
	q := NewQ(Settings{States: 1, Actions: 3, Opponents: 1, Recency: 1})
	for range 5000 {
		action := q.Choose(0, 0.2, random)
		q.Learn([]Step{{Action: action, Reward: payoffs[action][Draw([]float64{0.6, 0.2, 0.2}, random)]}}, End)
	}
	if q.Likeliest(0) != 1 || math.Abs(q.Value(0)-0.4) > 0.05 {
		t.Errorf("plays %d for %v, want paper for 0.4", q.Likeliest(0), q.Value(0))
	}
}

// Small whole payoffs make ties, which are what breaks a solver.
func TestNobodyGainsByLeavingAnEquilibrium(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, columns := rapid.IntRange(1, 7).Draw(t, "rows"), rapid.IntRange(1, 7).Draw(t, "columns")
		cell := rapid.Map(rapid.IntRange(-2, 2), func(n int) float64 { return float64(n) })
		matrix := rapid.SliceOfN(rapid.SliceOfN(cell, columns, columns), rows, rows)
		a, b := matrix.Draw(t, "a"), matrix.Draw(t, "b")
		x, y := Equilibrium(a, b)
		forRow, forColumn := make([]float64, rows), make([]float64, columns)
		for i := range rows {
			forRow[i] = floats.Dot(a[i], y)
			floats.AddScaled(forColumn, x[i], b[i])
		}
		if !(floats.Max(forRow)-floats.Dot(forRow, x) < 1e-7 && floats.Max(forColumn)-floats.Dot(forColumn, y) < 1e-7) {
			t.Fatalf("%v and %v are no equilibrium", x, y)
		}
	})
}

// Littman's soccer has five columns and four rows. A state is both players' squares and who has the ball.
const (
	squares      = 20
	soccerStates = squares * squares * 2
	soccerMoves  = 5
	discount     = 0.9
)

// kick plays both moves, one player first. Walking into the other fails, and hands them the ball.
func kick(state int, moves [2]int, first int) (next int, reward float64) {
	at, holder := [2]int{state / 2 / squares, state / 2 % squares}, state%2
	for _, player := range []int{first, 1 - first} {
		x, y := at[player]%5+[]int{0, 0, 1, -1, 0}[moves[player]], at[player]/5+[]int{1, -1, 0, 0, 0}[moves[player]]
		switch {
		case holder == player && (y == 1 || y == 2) && (x < 0 || x > 4):
			return End, math.Copysign(1, float64(-x))
		case x < 0 || x > 4 || y < 0 || y > 3:
		case y*5+x == at[1-player]:
			holder = 1 - player
		default:
			at[player] = y*5 + x
		}
	}
	return (at[0]*squares+at[1])*2 + holder, 0
}

// solveSoccer is Shapley's value iteration, which knows the rules.
func solveSoccer() []float64 {
	values := make([]float64, soccerStates)
	for range 25 {
		for state := range values {
			payoffs := make([][]float64, soccerMoves)
			for a := range payoffs {
				payoffs[a] = make([]float64, soccerMoves)
				for turn := range 2 * soccerMoves {
					next, reward := kick(state, [2]int{a, turn / 2}, turn%2)
					if next != End {
						reward = discount * values[next]
					}
					payoffs[a][turn/2] += reward / 2
				}
			}
			_, values[state] = Minimax(payoffs)
		}
	}
	return values
}

func TestMinimaxQLearnsSoccer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	q := NewQ(Settings{States: soccerStates, Actions: soccerMoves, Opponents: soccerMoves, Discount: discount, Recency: 4})
	for range 1_000_000 {
		state, moves := random.IntN(soccerStates), [2]int{random.IntN(soccerMoves), random.IntN(soccerMoves)}
		next, reward := kick(state, moves, random.IntN(2))
		q.Learn([]Step{{state, moves[0], moves[1], reward}}, next)
	}
	miss, size := 0.0, 0.0
	for state, value := range solveSoccer() {
		miss, size = miss+math.Abs(q.Value(state)-value), size+math.Abs(value)
	}
	if miss > 0.1*size {
		t.Errorf("the learnt values are off by %.0f%%", 100*miss/size)
	}
}
