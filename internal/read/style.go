package read

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const white = "#ffffff"

// look is as much of an element's style as decides whether its text is seen. In doubt, text counts as seen.
type look struct {
	// removed holds for all that is inside the element. An inner element can undo the others.
	removed, invisible, tiny bool
	// An unknown colour is empty.
	color, background    string
	preformatted, quoted bool
}

func (l look) hides() bool {
	return l.removed || l.invisible || l.tiny || l.color == "transparent" || l.color != "" && l.color == l.background
}

// of returns the look of an element within one that looks like l.
func (l look) of(n *html.Node, sheet styleSheet) look {
	l.preformatted = l.preformatted || n.DataAtom == atom.Pre
	l.quoted = l.quoted || n.DataAtom == atom.Blockquote &&
		(attribute(n.Attr, "type") == "cite" || strings.Contains(attribute(n.Attr, "class"), "quote"))
	if n.DataAtom == atom.A {
		l.color = ""
	}
	if sheet.paints {
		l.background = ""
	}
	if len(n.Attr) == 0 {
		return l
	}
	style, revealed := sheet.styleOf(n)
	if color := cmp.Or(style["color"], attribute(n.Attr, "color"), attribute(n.Attr, "text")); color != "" {
		l.color = plainColor(color)
	}
	background := cmp.Or(style["background-image"], attribute(n.Attr, "background"), style["background-color"], style["background"], attribute(n.Attr, "bgcolor"))
	if background != "" && background != "transparent" && background != "none" && !sheet.paints {
		l.background = plainColor(background)
	}
	if size := cmp.Or(style["font-size"], style["font"], attribute(n.Attr, "size")); size != "" {
		points, unit := length(style["font-size"])
		l.tiny = points == 0 || points > 0 && points <= 1 && (unit == "px" || unit == "pt")
	}
	if visibility := style["visibility"]; visibility != "" {
		l.invisible = visibility == "hidden"
	}
	if revealed {
		l.invisible, l.tiny, l.color = false, false, ""
		return l
	}
	zero := func(property string) bool { n, _ := length(style[property]); return n == 0 }
	far := func(property string) bool { n, _ := length(style[property]); return n < -900 }
	l.removed = l.removed || style["display"] == "none" || zero("opacity") ||
		style["overflow"] == "hidden" && (zero("max-height") || zero("height") || zero("max-width") || zero("width")) ||
		style["position"] == "absolute" && (far("left") || far("top"))
	return l
}

// length splits a CSS length. One that is missing or is no number gives -1.
func length(value string) (amount float64, unit string) {
	digits := strings.TrimRight(value, "abcdefghijklmnopqrstuvwxyz%")
	amount, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return -1, ""
	}
	return amount, value[len(digits):]
}

// plainColor spells a colour as #rrggbb, or as "" when it is not one of the common spellings.
func plainColor(color string) string {
	switch color = strings.ToLower(strings.ReplaceAll(color, " ", "")); {
	case color == "white", color == "rgb(255,255,255)":
		return white
	case color == "transparent":
		return color
	case !strings.HasPrefix(color, "#") || strings.Trim(color[1:], "0123456789abcdef") != "":
		return ""
	case len(color) == 4:
		return string([]byte{'#', color[1], color[1], color[2], color[2], color[3], color[3]})
	}
	return color
}

// styleSheet holds what a page's style elements say of classes and ids.
type styleSheet struct {
	// removes holds the selectors such as ".a" and "#b" that hide on every screen, and restyles those that may show.
	removes, restyles map[string]bool
	// paints is true when a rule sets a background, so that no element's is certain.
	paints bool
}

var (
	styleComment = pattern(`(?s)/\*.*?\*/`)
	styleName    = pattern(`[.#][\w-]+`)
)

func readStyleSheets(root *html.Node) styleSheet {
	sheet := styleSheet{removes: map[string]bool{}, restyles: map[string]bool{}}
	for n := range root.Descendants() {
		if n.DataAtom == atom.Style && n.FirstChild != nil {
			sheet.add(styleComment().ReplaceAllString(n.FirstChild.Data, ""), attribute(n.Attr, "media") != "")
		}
	}
	return sheet
}

func (s *styleSheet) add(css string, conditional bool) {
	depth := 0
	for rule := range strings.SplitSeq(css, "}") {
		parts := strings.Split(rule, "{")
		if depth = max(0, depth+len(parts)-2); len(parts) < 2 {
			continue
		}
		selectors, style := parts[len(parts)-2], declarations(parts[len(parts)-1])
		s.paints = s.paints || cmp.Or(style["background"], style["background-color"], style["background-image"]) != ""
		if style["display"] == "none" {
			for selector := range strings.SplitSeq(selectors, ",") {
				if depth == 0 && !conditional {
					s.removes[strings.TrimSpace(selector)] = true
				}
			}
		} else if cmp.Or(style["display"], style["visibility"], style["opacity"], style["max-height"], style["font-size"], style["color"]) != "" {
			for _, name := range styleName().FindAllString(selectors, -1) {
				s.restyles[name] = true
			}
		}
	}
}

// styleOf returns an element's own style, and whether a rule may override it to show the element.
func (s styleSheet) styleOf(n *html.Node) (style map[string]string, revealed bool) {
	style = declarations(attribute(n.Attr, "style"))
	names := []string{"#" + attribute(n.Attr, "id")}
	for class := range strings.FieldsSeq(attribute(n.Attr, "class")) {
		names = append(names, "."+class)
	}
	for _, name := range names {
		revealed = revealed || s.restyles[name]
		if s.removes[name] && style["display"] == "" {
			style["display"] = "none"
		}
	}
	return style, revealed
}

func declarations(block string) map[string]string {
	style := map[string]string{}
	for declaration := range strings.SplitSeq(strings.ToLower(block), ";") {
		if property, value, ok := strings.Cut(declaration, ":"); ok {
			value, _, _ = strings.Cut(value, "!")
			style[strings.TrimSpace(property)] = strings.TrimSpace(value)
		}
	}
	return style
}
