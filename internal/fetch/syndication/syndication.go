// Package syndication parses RSS and Atom.
package syndication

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

// ErrNoFeed means that the content is something else, not that a feed is broken.
var ErrNoFeed = errors.New("is neither RSS nor Atom")

// Item is an item of RSS or an entry of Atom.
type Item struct {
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

// Parse returns the items of a feed.
func Parse(content []byte) ([]Item, error) {
	var feed struct {
		XMLName xml.Name
		RSS     []Item `xml:"channel>item"`
		RDF     []Item `xml:"item"`
		Atom    []Item `xml:"entry"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader, decoder.Entity = charset.NewReaderLabel, xml.HTMLEntity
	err := decoder.Decode(&feed)
	if !slices.Contains([]string{"rss", "RDF", "feed"}, feed.XMLName.Local) {
		return nil, ErrNoFeed
	}
	if err != nil {
		return nil, fmt.Errorf("broken feed: %w", err)
	}
	return slices.Concat(feed.RSS, feed.RDF, feed.Atom), nil
}

// Link returns the address of the item's page, or "".
func (i *Item) Link() string {
	for _, link := range i.Links {
		if address := strings.TrimSpace(cmp.Or(link.Href, link.Text)); address != "" && (link.Rel == "" || link.Rel == "alternate") {
			return address
		}
	}
	return ""
}

// Text returns the fullest of the item's bodies, without markup.
func (i *Item) Text() (string, error) {
	for _, b := range []body{i.Encoded, i.Content, i.Description, i.Summary} {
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
