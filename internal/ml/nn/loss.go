package nn

import (
	"math"

	"github.com/wary/wary/internal/ml/kernel"
)

// Sigmoid turns log-odds into a probability.
func Sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

// Losses return their weighted value, and add its gradient to their input when it has one.

// BinaryLoss is the cross-entropy of one logit against a probability.
func BinaryLoss(x Tensor, row, column int, target, weight float32) float64 {
	logit := float64(x.Row(row)[column])
	if x.Grad.Data != nil {
		x.Grad.Row(row)[column] += weight * (float32(Sigmoid(logit)) - target)
	}
	return float64(weight) * (max(logit, 0) + math.Log1p(math.Exp(-math.Abs(logit))) - float64(target)*logit)
}

// ChoiceLoss is the cross-entropy of the logits from a column on against a distribution over as many choices.
func ChoiceLoss(x Tensor, row, column int, target []float32, weight float32) float64 {
	logits, powers := x.Row(row)[column:][:len(target)], make([]float32, len(target))
	largest := kernel.Max(logits)
	sum := kernel.Exp(powers, logits, -largest)
	if x.Grad.Data != nil {
		grad := x.Grad.Row(row)[column:][:len(target)]
		kernel.AddScaled(grad, powers, weight/sum)
		kernel.AddScaled(grad, target, -weight)
	}
	return float64(weight) * (float64(largest-kernel.Dot(logits, target)) + math.Log(float64(sum)))
}
