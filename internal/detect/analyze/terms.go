package analyze

import (
	"slices"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ml/nn"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/tagger"
)

// Evidence codes that other packages act on.
const (
	CodeWording  = "wording"
	CodeReported = "reported"
	CodeLanguage = "language"
	CodeDisguise = "disguise"
)

// foreignFloor keeps words that a model cannot read from reassuring it, which would drown the evidence of links.
const foreignFloor = -1

// term is a part of an attack that a head predicts.
type term struct {
	code, detail string
	column       int
}

var (
	layout = tagger.Config{Heads: Heads}

	attackColumn  = layout.Column(HeadAttack)
	reportsColumn = layout.Column(HeadReports)

	terms = [...]term{
		{"asks_secret", "Asks for a password, code, card number or other secret.", column(HeadAsks, ontology.Secret)},
		{"asks_details", "Asks for personal or company details.", column(HeadAsks, ontology.Details)},
		{"asks_money", "Asks for money.", column(HeadAsks, ontology.Money)},
		{"asks_click", "Asks you to open a link or an attachment.", column(HeadAsks, ontology.Click)},
		{"asks_install", "Asks you to install something or give access.", column(HeadAsks, ontology.Install)},
		{"asks_channel", "Asks you to carry on somewhere else.", column(HeadAsks, ontology.Channel)},
		{"pressure", "Hurries you.", column(HeadPrinciples, "scarcity")},
		{"authority", "Leans on rank, rules or the law.", column(HeadPrinciples, "authority")},
		{CodeReported, "Describes a scam to warn or ask about it.", reportsColumn},
	}

	classDetails = map[string]string{
		"pretexting":   "Reads like someone playing a role to get something out of you.",
		"phishing":     "Reads like a fake notice from an organisation.",
		"scareware":    "Reads like a scare meant to rush you into acting.",
		"baiting":      "Reads like bait: an offer too good to be true.",
		"quid_pro_quo": "Reads like false help, offered in return for something of yours.",
	}
)

func column(head int, label string) int {
	return layout.Column(head) + slices.Index(Heads[head].Labels, label)
}

// UnitCalibration leaves every term at its raw value, which is what a calibration is fitted to.
func UnitCalibration() Calibration {
	weights := map[string]float64{CodeWording: 1, CodeLanguage: 1}
	for _, t := range terms {
		weights[t.code] = 1
	}
	return Calibration{Weights: weights}
}

// cues says where the attack, and then each term, shows in a window.
type cues [1 + len(terms)]message.Span

// interpret turns a window's logits into a reading.
func (m *Model) interpret(logits []float32, where *cues, english bool) Reading {
	r := Reading{Wording: m.Calibration.Bias, Class: choice(logits, HeadClass), Reports: logits[reportsColumn] > 0, Deep: m.Backbone == tagger.Encoder}
	r.Intent = message.Intent{
		Asks: kinds(logits, HeadAsks), Discloses: kinds(logits, HeadDiscloses), Refuses: kinds(logits, HeadRefuses),
		Tone: present(logits, HeadTone), Principles: present(logits, HeadPrinciples),
	}
	if pretext := choice(logits, HeadPretext); pretext != ontology.NoPretext {
		r.Pretext = pretext
	}
	add := func(code, detail string, value float64, span message.Span) {
		weight := value * m.Calibration.Weights[code]
		r.Wording += weight
		r.Terms = append(r.Terms, message.Evidence{Code: code, Detail: detail, Weight: weight, Span: span})
	}
	wording := float64(logits[attackColumn])
	if !english {
		wording = max(wording, foreignFloor)
	}
	add(CodeWording, classDetails[r.Class], wording, where[0])
	for i, t := range terms {
		if logits[t.column] > 0 {
			add(t.code, t.detail, 1, where[1+i])
		}
	}
	if !english {
		add(CodeLanguage, "Not in English, which is all that the models know well: links and disguise count, and the wording less.", 1, message.Span{})
	}
	return r
}

func choice(logits []float32, head int) string {
	labels := Heads[head].Labels
	logits = logits[layout.Column(head):][:len(labels)]
	return labels[max(slices.Index(logits, slices.Max(logits)), 0)]
}

func present(logits []float32, head int) []string {
	var labels []string
	for i, logit := range logits[layout.Column(head):][:len(Heads[head].Labels)] {
		if logit > 0 {
			labels = append(labels, Heads[head].Labels[i])
		}
	}
	return labels
}

// kinds is present for the heads that name kinds. A model can be sure that something is asked or refused and split over
// what, and then its best guess counts.
func kinds(logits []float32, head int) []string {
	if labels := present(logits, head); labels != nil {
		return labels
	}
	total := 0.0
	for _, logit := range logits[layout.Column(head):][:len(Heads[head].Labels)] {
		if logit > -4 {
			total += nn.Sigmoid(float64(logit))
		}
	}
	if total > 0.5 {
		return []string{choice(logits, head)}
	}
	return nil
}
