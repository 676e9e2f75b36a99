package read

import (
	"cmp"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/wary/wary/internal/message"
)

// page is what an HTML body shows, hides and links to.
type page struct {
	text, hidden string
	links        []message.Link
}

type renderer struct {
	shown, hidden textWriter
	links         []message.Link
	base          *url.URL
	sheet         styleSheet
}

func renderHTML(source string) page {
	if !fitsTree(source) {
		return renderFlat(source)
	}
	root, err := html.ParseWithOptions(strings.NewReader(source), html.ParseOptionEnableScripting(false))
	if err != nil {
		return renderFlat(source)
	}
	r := renderer{sheet: readStyleSheets(root)}
	r.walk(root, look{background: white})
	return page{text: r.shown.String(), hidden: r.hidden.String(), links: r.links}
}

// fitsTree estimates the nodes of a page. A parser repeats each unclosed formatting tag in every block after it.
func fitsTree(source string) bool {
	const maxNodes = 500_000
	open := map[atom.Atom]int{}
	nodes, unclosed := 0, 0
	for tokens := html.NewTokenizer(strings.NewReader(source)); nodes <= maxNodes; nodes += 1 + unclosed {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return true
		}
		name, _ := tokens.TagName()
		switch tag := atom.Lookup(name); tag {
		case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
			if kind != html.EndTagToken {
				open[tag]++
				unclosed++
			} else if open[tag] > 0 {
				open[tag]--
				unclosed--
			}
		}
	}
	return false
}

// renderFlat reads a page that is too large or too deep to lay out. All of its text counts as shown.
func renderFlat(source string) page {
	var r renderer
	var opened atom.Atom
	for tokens := html.NewTokenizer(strings.NewReader(source)); len(r.shown.text) <= message.MaxText && tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.TextToken && opened != atom.Style && opened != atom.Script {
			r.shown.words(token.Data)
		}
		r.link(cmp.Or(attribute(token.Attr, "href"), attribute(token.Attr, "action")), "")
		r.shown.breaks = max(r.shown.breaks, breaksAround(token.DataAtom))
		if token.DataAtom == atom.Br || token.DataAtom == atom.Td {
			r.shown.space = true
		}
		if opened = 0; token.Type == html.StartTagToken {
			opened = token.DataAtom
		}
	}
	return page{text: r.shown.String(), links: r.links}
}

// breaksAround returns how many line breaks set an element off.
func breaksAround(element atom.Atom) int {
	switch element {
	case atom.P, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Blockquote, atom.Pre, atom.Hr:
		return 2
	case atom.Div, atom.Tr, atom.Li, atom.Table, atom.Ul, atom.Ol, atom.Dt, atom.Dd, atom.Center, atom.Section,
		atom.Article, atom.Header, atom.Footer, atom.Address, atom.Option:
		return 1
	}
	return 0
}

func attribute(attributes []html.Attribute, name string) string {
	for _, a := range attributes {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func (r *renderer) walk(n *html.Node, inherited look) {
	if n.Type == html.TextNode {
		r.write(n.Data, inherited)
		return
	}
	if n.Type != html.ElementNode && n.Type != html.DocumentNode {
		return
	}
	look := inherited.of(n, r.sheet)
	breaks := breaksAround(n.DataAtom)
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Title, atom.Template:
		return
	case atom.Base:
		if base := attribute(n.Attr, "href"); r.base == nil && len(base) < 2000 {
			r.base, _ = url.Parse(base)
		}
	case atom.Form:
		r.link(attribute(n.Attr, "action"), "")
	case atom.Iframe:
		r.link(attribute(n.Attr, "src"), "")
	case atom.Input:
		if attribute(n.Attr, "type") != "hidden" {
			r.write(" "+cmp.Or(attribute(n.Attr, "value"), attribute(n.Attr, "placeholder"))+" ", look)
		}
	case atom.Br:
		r.writer(look).breaks++
	case atom.Td, atom.Th:
		r.writer(look).space = true
	}
	w := r.writer(look)
	w.breaks = max(w.breaks, breaks)
	start := len(r.shown.text)
	for child := range n.ChildNodes() {
		r.walk(child, look)
	}
	w.breaks = max(w.breaks, breaks)
	if n.DataAtom == atom.A || n.DataAtom == atom.Area {
		const longestLabel = 500
		label := r.shown.text[start:min(len(r.shown.text), start+longestLabel)]
		r.link(attribute(n.Attr, "href"), cmp.Or(strings.Join(strings.Fields(strings.ToValidUTF8(string(label), "")), " "), pictureLabel(n)))
	}
}

func pictureLabel(link *html.Node) string {
	for child := range link.ChildNodes() {
		if child.DataAtom == atom.Img {
			return attribute(child.Attr, "alt")
		}
	}
	return ""
}

func (r *renderer) writer(l look) *textWriter {
	if l.hides() {
		return &r.hidden
	}
	return &r.shown
}

func (r *renderer) write(text string, l look) {
	w := r.writer(l)
	if w == &r.shown {
		r.hidden.space = true
	} else if blank(text) {
		r.shown.space = r.shown.space || !l.removed
	}
	w.quoting = l.quoted
	if !l.preformatted {
		w.words(text)
		return
	}
	for i, line := range strings.Split(text, "\n") {
		w.breaks += min(i, 1)
		w.words(line)
	}
}

var lineBreaks = strings.NewReplacer("\t", "", "\n", "", "\r", "")

func (r *renderer) link(target, label string) {
	// Browsers drop these from anywhere in an address.
	target = lineBreaks.Replace(strings.TrimSpace(target))
	if target == "" || target[0] == '#' {
		return
	}
	if relative, err := url.Parse(target); err == nil && r.base != nil && !relative.IsAbs() && len(r.links) <= maxItems {
		target = r.base.ResolveReference(relative).String()
	}
	r.links = append(r.links, message.Link{URL: target, Label: label})
}

// textWriter collapses white space as a browser does, and marks quoted lines as a plain mail does.
type textWriter struct {
	text           []byte
	breaks         int
	space, quoting bool
}

func (w *textWriter) words(text string) {
	for _, r := range text {
		switch {
		case r == ' ' || r == '\n' || r == '\t' || r == '\r' || r == '\f' || r == '\u00a0':
			w.space = true
			continue
		case len(w.text) == 0 || w.breaks > 0:
			w.text = append(w.text, "\n\n"[:min(w.breaks, 2, 2*len(w.text))]...)
			if w.quoting {
				w.text = append(w.text, "> "...)
			}
		case w.space:
			w.text = append(w.text, ' ')
		}
		w.text, w.breaks, w.space = utf8.AppendRune(w.text, r), 0, false
	}
}

func (w *textWriter) String() string { return string(w.text) }
