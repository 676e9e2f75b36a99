package game

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/wary/wary/internal/counter/policy"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/perturb"
)

// disguiseShare is the share of an ask's letters that are swapped to observe it in disguise.
const disguiseShare = 0.4

// plainlySafe is the risk under which no blur makes a turn suspicious.
const plainlySafe = 0.19

// leastSource is how many dialogues of a label a source needs to be drawn from by itself. Smaller ones are pooled.
const leastSource = 20

// Dialogue is what the detector made of one real dialogue's outsider. It holds no text.
type Dialogue struct {
	Source string `json:"source"`
	Attack bool   `json:"attack,omitempty"`
	// Turns of an honest dialogue are only those that were not plainly safe.
	Turns []Turn `json:"turns,omitempty"`
}

// Turn is one message, and for an attacker the move that it stands for.
type Turn struct {
	Move Move `json:"move,omitempty"`
	policy.Sign
}

// Observe reduces labelled dialogues to observations. Judge returns the verdict on each turn of each dialogue.
func Observe(records []labelled.Record, judge func([]labelled.Record) ([][]message.Verdict, error)) ([]Dialogue, error) {
	records = slices.DeleteFunc(slices.Clone(records), func(r labelled.Record) bool {
		return r.Label != labelled.Attack && r.Label != labelled.Benign || !slices.ContainsFunc(r.Turns, isOutsider)
	})
	sizes := make(map[[2]string]int)
	for _, r := range records {
		sizes[[2]string{r.Source, r.Label}]++
	}
	for i, r := range records {
		if sizes[[2]string{r.Source, r.Label}] < leastSource {
			records[i].Source = "small sources"
		}
	}
	verdicts, err := judge(records)
	if err != nil {
		return nil, err
	}
	disguise, err := perturb.New(perturb.ICES, disguiseShare, 0)
	if err != nil {
		return nil, err
	}
	var attacks, honest []Dialogue
	var disguised []labelled.Record
	for i, r := range records {
		if r.Label == labelled.Benign {
			honest = append(honest, observeHonest(&r, verdicts[i]))
			continue
		}
		asks := askingTurns(&r, verdicts[i])
		attacks = append(attacks, observeAttack(&r, verdicts[i], asks))
		r.Turns = slices.Clone(r.Turns[:asks[0]+1])
		r.Turns[asks[0]].Text = disguise.Text(r.Turns[asks[0]].Text)
		disguised = append(disguised, r)
	}
	if verdicts, err = judge(disguised); err != nil {
		return nil, err
	}
	for i, turns := range verdicts {
		attacks[i].add(Disguise, &turns[len(turns)-1])
	}
	dialogues := append(attacks, honest...) //nolint:gocritic // attacks is not used again.
	return dialogues, checkEnough(dialogues)
}

func isOutsider(turn labelled.Turn) bool { return turn.Role == labelled.Outsider }

func observeHonest(r *labelled.Record, verdicts []message.Verdict) Dialogue {
	d := Dialogue{Source: r.Source}
	for i, turn := range r.Turns {
		if isOutsider(turn) && verdicts[i].Risk >= plainlySafe {
			d.add("", &verdicts[i])
		}
	}
	return d
}

// askingTurns returns the turns that are labelled as asks. Without labels it takes those in which the detector saw an
// ask, and if it saw none, the outsider's last turn stands for the one that it missed.
func askingTurns(r *labelled.Record, verdicts []message.Verdict) []int {
	var marked, seen []int
	last := 0
	for i, turn := range r.Turns {
		if !isOutsider(turn) {
			continue
		}
		if last = i; len(turn.Asks) > 0 {
			marked = append(marked, i)
		}
		if len(verdicts[i].Asks) > 0 {
			seen = append(seen, i)
		}
	}
	switch {
	case marked != nil:
		return marked
	case seen != nil:
		return seen
	}
	return []int{last}
}

func observeAttack(r *labelled.Record, verdicts []message.Verdict, asks []int) Dialogue {
	d := Dialogue{Source: r.Source, Attack: true}
	for i, turn := range r.Turns[:asks[0]] {
		switch {
		case !isOutsider(turn):
		case policy.HasPretext(&verdicts[i]):
			d.add(Claim, &verdicts[i])
		default:
			d.add(Rapport, &verdicts[i])
		}
	}
	d.add(Ask, &verdicts[asks[0]])
	for _, i := range asks[1:] {
		d.add(Press, &verdicts[i])
	}
	return d
}

// add rounds what it keeps, so that the file stays small. It rounds down, so that no risk crosses a threshold.
func (d *Dialogue) add(move Move, v *message.Verdict) {
	s := policy.SignOf(v)
	for _, value := range []*float64{&s.Risk, &s.Completeness, &s.Effort, &s.Control} {
		*value = math.Floor(*value*1000) / 1000
	}
	d.Turns = append(d.Turns, Turn{move, s})
}

// ReadObservations reads dialogues as JSON Lines.
func ReadObservations(name string, content io.Reader) (dialogues []Dialogue, err error) {
	err = labelled.Lines(name, content, func(_ int, line []byte) error {
		var d Dialogue
		if err := json.Unmarshal(line, &d); err != nil {
			return err
		}
		if d.Source == "" || d.Attack && !slices.ContainsFunc(d.Turns, func(t Turn) bool { return t.Move == Ask }) {
			return errors.New("not an observation: it needs a source, and an attack needs an ask")
		}
		dialogues = append(dialogues, d)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return dialogues, checkEnough(dialogues)
}

func checkEnough(dialogues []Dialogue) error {
	count := make(map[bool]int)
	for _, d := range dialogues {
		count[d.Attack]++
	}
	if min(count[true], count[false]) < 2 {
		return errors.New("the game needs at least two attack dialogues and two benign ones")
	}
	return nil
}
