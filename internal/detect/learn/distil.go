package learn

import (
	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ml/train"
	"github.com/wary/wary/internal/text/tagger"
	"github.com/wary/wary/internal/text/token"
)

// attackTemperature softens the teacher's verdict. The gate sits among low scores, whose order a hard label loses.
const attackTemperature = 2

// teach gives examples the teacher's attack score, and its answers wherever they have none of their own.
func teach(teacher *analyze.Model, examples []tagger.Example) {
	train.Each(len(examples), func(p *nn.Pass, i int) {
		e := &examples[i]
		prediction := teacher.Predict(p, [][]token.Token{e.Tokens})[0]
		prediction.Logits[teacher.Column(analyze.HeadAttack)] /= attackTemperature
		answers := teacher.Probabilities(prediction.Logits)
		for head, answer := range answers {
			switch known := e.Targets[head]; {
			case head == analyze.HeadClass && answers[analyze.HeadAttack][0] < 0.3:
			case known == nil:
				e.Targets[head] = answer
			case head == analyze.HeadAttack:
				known[0] = 0.2*known[0] + 0.8*answer[0]
			}
		}
		if e.Tags == nil {
			e.Tags = prediction.Tags
		}
	})
}
