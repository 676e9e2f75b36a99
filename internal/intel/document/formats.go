package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/ledongthuc/pdf"
	"golang.org/x/net/html/charset"
)

// Record reads one line of JSON. Its id may be a number.
func Record(line []byte) (Document, error) {
	var r struct {
		ID             json.RawMessage
		Title, Subject string
		Text           *string
	}
	if err := json.Unmarshal(line, &r); err != nil {
		return Document{}, err
	}
	if r.Text == nil {
		return Document{}, errors.New(`the record has no "text"`)
	}
	d := Document{Title: cmp.Or(r.Title, r.Subject), Text: *r.Text}
	if json.Unmarshal(r.ID, &d.ID) != nil {
		d.ID = string(r.ID)
	}
	return d, nil
}

func parsePage(contentType string, body []byte) (Document, error) {
	content, err := charset.NewReader(bytes.NewReader(body), contentType)
	if err != nil {
		return Document{}, err
	}
	article, err := readability.FromReader(content, nil)
	if err != nil {
		return Document{}, err
	}
	var text strings.Builder
	if err := article.RenderText(&text); err != nil {
		return Document{}, fmt.Errorf("the page has no article: %w", err)
	}
	return Document{Title: article.Title(), Text: text.String(), Converted: true}, nil
}

func parsePDF(body []byte) (d Document, err error) {
	// The library reports a malformed file by panicking.
	defer func() {
		if problem := recover(); problem != nil {
			d, err = Document{}, fmt.Errorf("broken PDF: %v", problem)
		}
	}()
	reader, err := pdf.NewReader(bytes.NewReader(body), int64(len(body)))
	if err != nil {
		return d, fmt.Errorf("broken PDF: %w", err)
	}
	const mostPages = 5000
	if reader.NumPage() > mostPages {
		return d, fmt.Errorf("the PDF is over the limit of %d pages", mostPages)
	}
	var text strings.Builder
	for number := 1; number <= reader.NumPage(); number++ {
		if writeGlyphs(&text, reader.Page(number).Content().Text); text.Len() > MaxBytes {
			return d, fmt.Errorf("the PDF's text is over the limit of %d MB", MaxBytes>>20)
		}
	}
	if strings.TrimSpace(text.String()) == "" {
		return d, errors.New("the PDF has no text: it may be a scan")
	}
	return Document{Text: unwrap(strings.ToValidUTF8(text.String(), "")), Converted: true}, nil
}

// writeGlyphs puts back the spaces and line breaks that a page shows only by position.
func writeGlyphs(text *strings.Builder, glyphs []pdf.Text) {
	for i, glyph := range glyphs {
		if i > 0 {
			last, size := glyphs[i-1], math.Abs(glyph.FontSize)
			switch drop := math.Abs(last.Y - glyph.Y); {
			case drop > 1.8*size:
				text.WriteString("\n\n")
			case drop > size/2:
				text.WriteByte('\n')
			case glyph.X-last.X-last.W > size/6 && last.S != " " && glyph.S != " ":
				text.WriteByte(' ')
			}
		}
		text.WriteString(strings.TrimSuffix(glyph.S, "\n"))
	}
	text.WriteByte('\n')
}
