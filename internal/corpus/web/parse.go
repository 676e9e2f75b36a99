package web

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"codeberg.org/readeck/go-readability/v2/render"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/wary/wary/internal/fetch"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
)

func parse(response *fetch.Response) (messages []message.Message, err error) {
	address, kind := *response.URL, response.Header.Get("Content-Type")
	address.User = nil
	if messages, err = parseFeed(response.Body); errors.Is(err, errNoFeed) {
		if !strings.Contains(kind, "html") {
			return parseFile(address.String(), response.Body)
		}
		messages, err = parsePage(response, address.String())
	}
	for i := range messages {
		messages[i].Source, messages[i].ID = address.String(), fmt.Sprint(&address, ":", i+1)
		read.Bound(&messages[i])
	}
	return messages, err
}

func parseFile(name string, body []byte) (messages []message.Message, err error) {
	for m, err := range read.Stream(name, bytes.NewReader(body), read.Options{}) {
		if err != nil {
			return nil, err
		}
		messages = append(messages, m)
	}
	return messages, nil
}

// parsePage returns the paragraphs of a page's main text, as one conversation so that they stay in one split.
func parsePage(response *fetch.Response, address string) (messages []message.Message, err error) {
	content, err := charset.NewReader(bytes.NewReader(response.Body), response.Header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	document, err := html.Parse(content)
	if err != nil {
		return nil, err
	}
	article, err := readability.FromDocument(document, response.URL)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if err := article.RenderText(&text); err != nil {
		return nil, fmt.Errorf("the page has no text: %w", err)
	}
	for paragraph := range strings.SplitSeq(text.String(), "\n\n") {
		messages = append(messages, message.Message{Text: strings.TrimSpace(paragraph), Conversation: address})
	}
	return messages, nil
}

var errNoFeed = errors.New("not a feed")

// feedEntry is an item of RSS or an entry of Atom.
type feedEntry struct {
	Title       string   `xml:"title"`
	Encoded     feedText `xml:"encoded"`
	Content     feedText `xml:"http://www.w3.org/2005/Atom content"`
	Description feedText `xml:"description"`
	Summary     feedText `xml:"summary"`
}

type feedText struct {
	Type   string `xml:"type,attr"`
	Text   string `xml:",chardata"`
	Markup string `xml:",innerxml"`
}

func (t feedText) html() string {
	switch t.Type {
	case "xhtml":
		return t.Markup
	case "text":
		return html.EscapeString(t.Text)
	}
	return strings.TrimSpace(t.Text)
}

func parseFeed(body []byte) (messages []message.Message, err error) {
	var feed struct {
		XMLName xml.Name
		RSS     []feedEntry `xml:"channel>item"`
		RDF     []feedEntry `xml:"item"`
		Atom    []feedEntry `xml:"entry"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(body))
	decoder.CharsetReader, decoder.Entity = charset.NewReaderLabel, xml.HTMLEntity
	if err = decoder.Decode(&feed); !slices.Contains([]string{"rss", "RDF", "feed"}, feed.XMLName.Local) {
		return nil, errNoFeed
	}
	if err != nil {
		return nil, err
	}
	for _, entry := range slices.Concat(feed.RSS, feed.RDF, feed.Atom) {
		node, err := html.Parse(strings.NewReader(cmp.Or(entry.Encoded.html(), entry.Content.html(), entry.Description.html(), entry.Summary.html())))
		if err != nil {
			return nil, err
		}
		messages = append(messages, message.Message{Subject: strings.TrimSpace(entry.Title), Text: strings.TrimSpace(render.InnerText(node))})
	}
	return messages, nil
}
