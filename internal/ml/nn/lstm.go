package nn

import (
	"slices"

	"github.com/wary/wary/internal/ml/kernel"
)

// LSTM reads each sequence in one direction.
type LSTM struct {
	// gates maps an input joined to the previous output to the four gates' logits.
	gates    Dense
	units    int
	backward bool
}

// NewLSTM adds a left-to-right LSTM to ps.
func NewLSTM(ps *Params, name string, inputs, units int) LSTM {
	l := LSTM{gates: NewDense(ps, name, inputs+units, 4*units), units: units}
	if _, stored := ps.stored[l.gates.Bias.Name]; !stored && ps.err == nil {
		// An open forget gate lets early gradients through.
		kernel.Affine(l.gates.Bias.Data[units:2*units], l.gates.Bias.Data, 0, 1)
	}
	return l
}

// Forward returns the output at every token.
func (l LSTM) Forward(p *Pass, x Tensor, lengths []int) Tensor {
	y := p.tensor(x.Rows, l.units)
	l.run(p, x, y, 0, newSchedule(lengths))
	return y
}

// BiLSTM joins the outputs of an LSTM in each direction.
type BiLSTM struct{ forward, backward LSTM }

// NewBiLSTM adds two LSTMs of the given units each to ps.
func NewBiLSTM(ps *Params, name string, inputs, units int) BiLSTM {
	b := BiLSTM{NewLSTM(ps, name+".forward", inputs, units), NewLSTM(ps, name+".backward", inputs, units)}
	b.backward.backward = true
	return b
}

// Forward returns both outputs at every token.
func (b BiLSTM) Forward(p *Pass, x Tensor, lengths []int) Tensor {
	y, plan := p.tensor(x.Rows, 2*b.forward.units), newSchedule(lengths)
	b.forward.run(p, x, y, 0, plan)
	b.backward.run(p, x, y, b.forward.units, plan)
	return y
}

// schedule lists sequences longest first, so those still running at any step are a prefix.
type schedule []struct{ first, length int }

func newSchedule(lengths []int) schedule {
	plan := make(schedule, len(lengths))
	for index, first := range sequences(lengths) {
		plan[index].first, plan[index].length = first, lengths[index]
	}
	slices.SortStableFunc(plan, func(a, b struct{ first, length int }) int { return b.length - a.length })
	return plan
}

func (plan schedule) running(step int) schedule {
	for len(plan) > 0 && plan[len(plan)-1].length <= step {
		plan = plan[:len(plan)-1]
	}
	return plan
}

// row returns where the token that a sequence reads at a step lies in the batch.
func (l LSTM) row(plan schedule, sequence, step int) int {
	if l.backward {
		step = plan[sequence].length - 1 - step
	}
	return plan[sequence].first + step
}

// trace holds the steps' values, one row a token in the order of reading. Inference reuses the first rows.
type trace struct{ joined, gates, cells kernel.Matrix }

// run writes the outputs into y from the given column on.
func (l LSTM) run(p *Pass, x, y Tensor, column int, plan schedule) {
	rows := len(plan)
	if p.training {
		rows = x.Rows
	}
	t := trace{p.zeros(rows, x.Cols+l.units), p.matrix(rows, 4*l.units), p.zeros(rows, l.units)}
	at, previous := 0, 0
	for step, running := 0, plan.running(0); len(running) > 0; step, running = step+1, running.running(step+1) {
		for i := range running {
			joined := t.joined.Row(at + i)
			copy(joined, x.Row(l.row(plan, i, step)))
			if step > 0 {
				copy(joined[x.Cols:], y.Row(l.row(plan, i, step-1))[column:])
				copy(t.cells.Row(at+i), t.cells.Row(previous+i))
			}
		}
		l.gates.apply(p, t.gates.Block(at, 0, len(running), t.gates.Cols), t.joined.Block(at, 0, len(running), t.joined.Cols))
		for i := range running {
			kernel.LSTMCell(y.Row(l.row(plan, i, step))[column:][:l.units], t.cells.Row(at+i), t.gates.Row(at+i))
		}
		if p.training {
			previous, at = at, at+len(running)
		}
	}
	p.record(func() { l.backpropagate(p, x, y, column, plan, t) })
}

func (l LSTM) backpropagate(p *Pass, x, y Tensor, column int, plan schedule, t trace) {
	dGates, dCells := p.matrix(x.Rows, 4*l.units), p.zeros(len(plan), l.units)
	dJoined, emptyCell := p.zeros(len(plan), t.joined.Cols), p.zeros(1, l.units).Data
	at := x.Rows
	for step := plan[0].length - 1; step >= 0; step-- {
		running := len(plan.running(step))
		at -= running
		previous := at - len(plan.running(step-1))
		for i := range running {
			row, before := l.row(plan, i, step), emptyCell
			if step > 0 {
				before = t.cells.Row(previous + i)
			}
			dHidden := dJoined.Row(i)[x.Cols:]
			kernel.AddScaled(dHidden, y.Grad.Row(row)[column:], 1)
			cellGradient(dGates.Row(at+i), dCells.Row(i), dHidden, t.gates.Row(at+i), before, y.Row(row)[column:])
		}
		clear(dJoined.Data[:running*dJoined.Cols])
		l.gates.Weight.multiplyBack(dJoined.Block(0, 0, running, dJoined.Cols), dGates.Block(at, 0, running, dGates.Cols))
		for i := range running {
			kernel.AddScaled(x.Grad.Row(l.row(plan, i, step)), dJoined.Row(i), 1)
		}
	}
	l.gates.learn(p, dGates, t.joined)
}

// cellGradient fills dGates, and turns dCell into the gradient of the cell before.
func cellGradient(dGates, dCell, dHidden, gates, before, hidden []float32) {
	n := len(dCell)
	for j := range dCell {
		input, forget, candidate, output := gates[j], gates[n+j], gates[2*n+j], gates[3*n+j]
		squashed := hidden[j] / output
		d := dCell[j] + dHidden[j]*output*(1-squashed*squashed)
		dGates[j] = d * candidate * input * (1 - input)
		dGates[n+j] = d * before[j] * forget * (1 - forget)
		dGates[2*n+j] = d * input * (1 - candidate*candidate)
		dGates[3*n+j] = dHidden[j] * hidden[j] * (1 - output)
		dCell[j] = d * forget
	}
}
