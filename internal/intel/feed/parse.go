package feed

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"

	"codeberg.org/readeck/go-readability/v2/render"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// item is an item of RSS or an entry of Atom.
type item struct {
	Title string `xml:"title"`
	GUID  string `xml:"guid"`
	ID    string `xml:"id"`
	Links []struct {
		Rel  string `xml:"rel,attr"`
		Href string `xml:"href,attr"`
		Text string `xml:",chardata"`
	} `xml:"link"`
	Encoded     body `xml:"encoded"`
	Content     body `xml:"http://www.w3.org/2005/Atom content"`
	Description body `xml:"description"`
	Summary     body `xml:"summary"`
}

type body struct {
	Type   string `xml:"type,attr"`
	Text   string `xml:",chardata"`
	Markup string `xml:",innerxml"`
}

func parse(content []byte) ([]item, error) {
	var feed struct {
		XMLName xml.Name
		RSS     []item `xml:"channel>item"`
		RDF     []item `xml:"item"`
		Atom    []item `xml:"entry"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader, decoder.Entity = charset.NewReaderLabel, xml.HTMLEntity
	if err := decoder.Decode(&feed); err != nil {
		return nil, fmt.Errorf("broken feed: %w", err)
	}
	if !slices.Contains([]string{"rss", "RDF", "feed"}, feed.XMLName.Local) {
		return nil, errors.New("is neither RSS nor Atom")
	}
	return slices.Concat(feed.RSS, feed.RDF, feed.Atom), nil
}

func (i *item) link() string {
	for _, link := range i.Links {
		if address := strings.TrimSpace(cmp.Or(link.Href, link.Text)); address != "" && (link.Rel == "" || link.Rel == "alternate") {
			return address
		}
	}
	return ""
}

// text returns the first of the bodies that has any.
func text(bodies ...body) (string, error) {
	for _, b := range bodies {
		markup := b.Text
		switch b.Type {
		case "xhtml":
			markup = b.Markup
		case "text":
			markup = html.EscapeString(b.Text)
		}
		node, err := html.Parse(strings.NewReader(markup))
		if err != nil {
			return "", err
		}
		if plain := strings.TrimSpace(render.InnerText(node)); plain != "" {
			return plain, nil
		}
	}
	return "", nil
}
