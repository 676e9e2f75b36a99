package corpus

import (
	"cmp"
	"math"
	"slices"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/text/indicator"
	"github.com/wary/wary/internal/text/secret"
)

// Scanner judges messages, each on its own, and returns a verdict for each.
type Scanner func([]message.Message) ([]message.Verdict, error)

// scanBatch is how many texts are judged at once.
const scanBatch = 512

// each calls visit with the index and the verdict of each message.
func (scan Scanner) each(messages []message.Message, visit func(int, message.Verdict)) error {
	for first := 0; first < len(messages); first += scanBatch {
		verdicts, err := scan(messages[first:min(first+scanBatch, len(messages))])
		if err != nil {
			return err
		}
		for i, verdict := range verdicts {
			visit(first+i, verdict)
		}
	}
	return nil
}

// modelTags returns a verdict's tags in bytes of the text.
func modelTags(text string, verdict message.Verdict) (tags []message.Tag) {
	offsets := message.NewOffsets(text)
	for _, tag := range verdict.Tags {
		tag.Start, tag.End = offsets.Byte(tag.Start), offsets.Byte(tag.End)
		if tag.Field == message.FieldText && !tag.Empty() && (len(tags) == 0 || tags[len(tags)-1].End <= tag.Start) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// linkLabel marks links and hashes among formTags. It is no leaf.
const linkLabel = "link"

// formTags returns the values that their form gives away: secrets, addresses, numbers and links.
func formTags(text string) []message.Tag {
	leaves := map[indicator.Kind]string{indicator.Email: "email", indicator.Phone: "phone", indicator.IP: "network", indicator.Wallet: "wallet"}
	var links, secrets, contacts []message.Tag
	for _, found := range indicator.Scan(text) {
		tag := message.Tag{Span: message.Span{Start: found.Start, End: found.End}, Label: cmp.Or(leaves[found.Kind], linkLabel)}
		if tag.Label == linkLabel || found.Kind == indicator.Email {
			links = append(links, tag)
		} else {
			contacts = append(contacts, tag)
		}
	}
	for _, found := range secret.Find(text) {
		secrets = append(secrets, message.Tag{Span: message.Span{Start: found.Start, End: found.End}, Label: found.Leaf})
	}
	return layer(links, secrets, contacts)
}

// Annotator pre-labels passages for a person to correct.
type Annotator struct {
	Ontology *ontology.Ontology
	// Scan gives the model's labels, and may be nil.
	Scan Scanner
	// Terms adds the ontology's terms, and values known by their form, where the model marked nothing.
	Terms bool
	// Overwrite also labels passages that have annotations.
	Overwrite bool
}

// Annotate labels the passages that have no annotations, and finds relations between the spans of all that have none.
func (a Annotator) Annotate(records []labelled.Record) error {
	var open []*labelled.Passage
	var messages []message.Message
	for i := range records {
		// In a dialogue that was annotated, a turn without annotations has nothing to mark.
		if passages := records[i].Passages(); a.Overwrite || !slices.ContainsFunc(passages, isAnnotated) {
			for _, p := range passages {
				open, messages = append(open, p), append(messages, message.Message{Text: p.Text})
			}
		}
	}
	if a.Scan == nil {
		for _, p := range open {
			a.mark(p, nil)
		}
	} else if err := a.Scan.each(messages, func(i int, v message.Verdict) {
		open[i].Annotations = labelled.Annotations{
			Asks: v.Asks, Discloses: v.Discloses, Refuses: v.Refuses, Tone: v.Tone, Principles: v.Principles, Reports: open[i].Reports,
		}
		a.mark(open[i], modelTags(open[i].Text, v))
	}); err != nil {
		return err
	}
	for i := range records {
		for _, p := range records[i].Passages() {
			if len(p.Relations) > 0 {
				continue
			}
			p.Relations = a.Ontology.Relations(p.Text, tagsOf(p))
		}
	}
	return nil
}

func isAnnotated(p *labelled.Passage) bool {
	return p.Spans != nil || len(p.Asks)+len(p.Discloses)+len(p.Refuses)+len(p.Tone)+len(p.Principles) > 0
}

func (a Annotator) mark(p *labelled.Passage, tags []message.Tag) {
	if a.Terms {
		tags = layer(tags, formTags(p.Text), a.Ontology.Find(p.Text))
	}
	offsets := message.NewOffsets(p.Text)
	p.Spans, p.Relations = []labelled.Span{}, nil
	for _, tag := range tags {
		var known bool
		if tag.Category, known = a.Ontology.Category(tag.Label); known {
			p.Spans = append(p.Spans, spanOf(tag, offsets))
		}
	}
}

// Pick returns the unlabelled records most worth labelling, best first and without near-duplicates: the riskiest, or else
// those whose risk is nearest one half. A dialogue has the risk of the outsider's worst turn.
func Pick(records []labelled.Record, scan Scanner, byUncertainty bool) ([]labelled.Record, error) {
	var open []labelled.Record
	var messages []message.Message
	var risks []*float64
	for _, r := range records {
		if r.Label != "" {
			continue
		}
		r.Risk = new(float64)
		open = append(open, r)
		for i, p := range r.Passages() {
			if len(r.Turns) == 0 || r.Turns[i].Role == labelled.Outsider {
				messages = append(messages, message.Message{Text: p.Text, Subject: r.Subject, Quoted: r.Quoted, Channel: r.Channel})
				risks = append(risks, r.Risk)
			}
		}
	}
	if err := scan.each(messages, func(i int, v message.Verdict) { *risks[i] = max(*risks[i], v.Risk) }); err != nil {
		return nil, err
	}
	slices.SortStableFunc(open, func(a, b labelled.Record) int {
		if byUncertainty {
			return cmp.Compare(math.Abs(*a.Risk-0.5), math.Abs(*b.Risk-0.5))
		}
		return cmp.Compare(*b.Risk, *a.Risk)
	})
	return Distinct(open), nil
}
