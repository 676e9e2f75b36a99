package web

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/wary/wary/internal/fetch"
	"github.com/wary/wary/internal/fetch/syndication"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
)

func parse(response *fetch.Response) (messages []message.Message, err error) {
	address, kind := *response.URL, response.Header.Get("Content-Type")
	address.User = nil
	if messages, err = parseFeed(response.Body); errors.Is(err, syndication.ErrNoFeed) {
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

func parseFeed(body []byte) (messages []message.Message, err error) {
	items, err := syndication.Parse(body)
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		text, err := item.Text()
		if err != nil {
			return nil, err
		}
		messages = append(messages, message.Message{Subject: strings.TrimSpace(item.Title), Text: text})
	}
	return messages, nil
}
