package console

import (
	"context"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
	"github.com/wary/wary/internal/serve"
)

const (
	maxUpload = 256 << 20
	// A batch is small, so that live messages get their turn.
	batchMessages, batchBytes = 200, 1 << 20
	mostNotes                 = 20
)

// imported counts what became of an upload.
type imported struct {
	Read, Attacks, Suspicious, Leaks, Known, Unreadable int
	// Notes has the first of the readers' errors and guesses, and MoreNotes counts the rest.
	Notes     []string
	MoreNotes int
}

func (t *imported) note(text string) {
	if len(t.Notes) < mostNotes {
		t.Notes = append(t.Notes, text)
	} else {
		t.MoreNotes++
	}
}

func (c *console) importFiles(r *http.Request) (http.Handler, error) {
	// Larger files wait in private temporary ones.
	if err := r.ParseMultipartForm(serve.MaxBody); err != nil {
		return nil, badForm(err)
	}
	defer func() { _ = r.MultipartForm.RemoveAll() }()
	totals, uploads := new(imported), r.MultipartForm.File["file"]
	options := read.Options{
		DateOrder: r.FormValue("date_order"), TextColumn: strings.TrimSpace(r.FormValue("text_column")),
		Encoding: strings.TrimSpace(r.FormValue("encoding")), Note: totals.note,
	}
	for account := range strings.SplitSeq(r.FormValue("me"), ",") {
		if account = strings.TrimSpace(account); account != "" {
			options.Me = append(options.Me, account)
		}
	}
	if err := options.Validate(); err != nil {
		return c.failed(checkPage(nil), invalid("%w", err)), nil
	}
	if len(uploads) == 0 {
		return c.failed(checkPage(nil), invalid("choose a file first")), nil
	}
	result := page{Template: "imported", Title: "Import", Section: "/check", Data: totals}
	for _, upload := range uploads {
		if err := c.importFile(r.Context(), upload, options, totals); err != nil {
			return c.failed(result, err), nil
		}
	}
	return result, c.Store.Audit(r.Context(), actor(r), "import", counted(totals.Read, "message")+" from "+counted(len(uploads), "file"))
}

func (c *console) importFile(ctx context.Context, upload *multipart.FileHeader, options read.Options, totals *imported) error {
	file, err := upload.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	var batch []message.Message
	size := 0
	for m, err := range read.Stream(upload.Filename, file, options) {
		if err == nil && m.Unreadable != "" {
			totals.Unreadable++
			totals.note(fmt.Sprintf("%s:%d: %s", m.Source, m.Line, m.Unreadable))
		} else if err != nil {
			totals.Unreadable++
			totals.note(err.Error())
			continue
		}
		if batch, size = append(batch, m), size+len(m.Text)+len(m.Quoted)+len(m.Hidden); len(batch) == batchMessages || size > batchBytes {
			if err := c.importBatch(ctx, batch, totals); err != nil {
				return err
			}
			batch, size = nil, 0
		}
	}
	return c.importBatch(ctx, batch, totals)
}

func (c *console) importBatch(ctx context.Context, batch []message.Message, totals *imported) error {
	if len(batch) == 0 {
		return nil
	}
	results, err := c.Ingest(ctx, batch...)
	for errors.Is(err, serve.ErrBusy) && serve.Sleep(ctx, time.Second) {
		results, err = c.Ingest(ctx, batch...)
	}
	for _, result := range results {
		totals.Read++
		switch v := &result.Stored.Verdict; {
		case result.Redelivered:
			totals.Known++
		case v.Leak:
			totals.Leaks++
		case v.Level == message.Attack:
			totals.Attacks++
		case v.Level == message.Suspicious:
			totals.Suspicious++
		}
	}
	return err
}
