package exchange

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
)

// xmlPassage follows the ontology's DTD.
type xmlPassage struct {
	XMLName xml.Name `xml:"passage"`
	ID      string   `xml:"id,attr"`
	Wary    string   `xml:"wary,attr,omitempty"`
	// Exact is the text as a JSON string, when XML cannot hold it.
	Exact string `xml:"exact,attr,omitempty"`
	Text  string `xml:"TEXT"`
	Tags  struct {
		All []xmlTag `xml:",any"`
	} `xml:"TAGS"`
}

type xmlTag struct {
	XMLName xml.Name
	ID      string `xml:"id,attr,omitempty"`
	Start   *int   `xml:"start,attr,omitempty"`
	End     int    `xml:"end,attr,omitempty"`
	Text    string `xml:"text,attr,omitempty"`
	Label   string `xml:"label,attr,omitempty"`
	Type    string `xml:"type,attr,omitempty"`
	From    string `xml:"from,attr,omitempty"`
	To      string `xml:"to,attr,omitempty"`
}

const relationElement = "RELATION"

func writeXML(w io.Writer, items []item) error {
	if _, err := io.WriteString(w, xml.Header+"<corpus>\n"); err != nil {
		return err
	}
	for n, it := range items {
		p := xmlPassage{ID: visible(it.id), Wary: nonCharacters.Replace(it.note), Text: visible(it.text)}
		if p.Text != it.text {
			p.Exact = quote(it.text)
		}
		key, offsets := func(span int) string { return fmt.Sprintf("s%d.%d", n, span) }, message.NewOffsets(p.Text)
		for i, s := range it.spans {
			tag := xmlTag{XMLName: xml.Name{Local: s.Category}, ID: key(i), Start: &s.Start, End: s.End}
			if tag.Text = p.Text[offsets.Byte(s.Start):offsets.Byte(s.End)]; s.Label != s.Category {
				tag.Label = s.Label
			}
			p.Tags.All = append(p.Tags.All, tag)
		}
		for _, r := range it.relations {
			p.Tags.All = append(p.Tags.All, xmlTag{XMLName: xml.Name{Local: relationElement}, Type: r.Type, From: key(r.From), To: key(r.To)})
		}
		element, err := xml.MarshalIndent(p, "  ", "  ")
		if err != nil {
			return err
		}
		if _, err := w.Write(append(element, '\n')); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, "</corpus>\n")
	return err
}

func readXML(name string, content io.Reader) (items []item, err error) {
	decoder, rooted := xml.NewDecoder(content), false
	// A byte-order mark has been followed already.
	decoder.CharsetReader = func(charset string, r io.Reader) (io.Reader, error) {
		if strings.EqualFold(charset, "utf-16") {
			return r, nil
		}
		return nil, errNotUTF8
	}
	for {
		line, _ := decoder.InputPos()
		next, err := decoder.Token()
		if errors.Is(err, io.EOF) && rooted {
			return items, nil
		}
		start, isStart := next.(xml.StartElement)
		switch {
		case errors.Is(err, io.EOF), isStart && !rooted && start.Name.Local != "corpus":
			err = errors.New("the root element must be <corpus>")
		case isStart && !rooted:
			rooted = true
		case isStart:
			var p xmlPassage
			if err = decoder.DecodeElement(&p, &start); err == nil {
				items = append(items, p.item(line))
			}
		}
		if err != nil {
			return items, fmt.Errorf("%s:%d: %w", name, line, err)
		}
	}
}

func (p *xmlPassage) item(line int) item {
	it := item{id: p.ID, text: p.Text, note: p.Wary, line: line}
	if p.Exact != "" {
		it.fail(json.Unmarshal([]byte(p.Exact), &it.text))
	}
	keys := map[string]int{}
	for _, tag := range p.Tags.All {
		if tag.XMLName.Local != relationElement {
			keys[tag.ID] = len(it.spans)
			it.spans = append(it.spans, labelled.Span{Start: *cmp.Or(tag.Start, new(-1)), End: tag.End, Label: tag.Label, Category: tag.XMLName.Local})
		}
	}
	for _, tag := range p.Tags.All {
		if tag.XMLName.Local == relationElement {
			it.relate(tag.Type, keys, tag.From, tag.To)
		}
	}
	return it
}
