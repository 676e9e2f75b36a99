package console

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/corpus/exchange"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/store"
)

const (
	corpusSuffix = ".jsonl"
	// maxCorpusFile is small, since each page reads its files afresh.
	maxCorpusFile = 16 << 20
)

func (c *console) ontology() *ontology.Ontology {
	if c.options.Ontology == nil {
		return ontology.Default()
	}
	return c.options.Ontology
}

// corpusNames lists the folder's files. No other name is ever opened.
func (c *console) corpusNames() (names []string, err error) {
	if c.options.Corpus == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(c.options.Corpus)
	for _, e := range entries {
		if e.Type().IsRegular() && strings.HasSuffix(e.Name(), corpusSuffix) {
			names = append(names, e.Name())
		}
	}
	return names, err
}

func (c *console) corpusFiles(*http.Request) (http.Handler, error) {
	names, err := c.corpusNames()
	return page{Template: "corpus", Title: "Corpus", Section: "/corpus", Data: map[string]any{"Open": c.options.Corpus != "", "Names": names}}, err
}

// records refuses a whole file for one bad record, so that saving it again cannot lose a line.
func (c *console) records(name string) (records []labelled.Record, err error) {
	names, err := c.corpusNames()
	if err != nil {
		return nil, err
	}
	if !slices.Contains(names, name) {
		return nil, fmt.Errorf("the file %q was %w", name, store.ErrNotFound)
	}
	file, err := os.Open(filepath.Join(c.options.Corpus, name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxCorpusFile {
		return nil, invalid("%s is over %d MB: split it, or choose from it with wary corpus pick", name, maxCorpusFile>>20)
	}
	entries, err := exchange.Read("jsonl", name, file)
	if err != nil {
		return nil, invalid("%w", err)
	}
	lines := map[string]int{}
	for _, e := range entries {
		if e.Record.ID == "" {
			e.Record.ID = fmt.Sprint(name, ":", e.Line)
		}
		if first, taken := lines[e.Record.ID]; e.Err == nil && taken {
			e.Err = fmt.Errorf("the id %q is that of line %d", e.Record.ID, first)
		} else if e.Err == nil {
			e.Err = corpus.Check(&e.Record, c.ontology())
		}
		if e.Err != nil {
			return nil, invalid("%s:%d: %w", name, e.Line, e.Err)
		}
		records, lines[e.Record.ID] = append(records, e.Record), e.Line
	}
	return records, nil
}

// saveRecords replaces a file in one step, so that a crash leaves the old one or the new.
func (c *console) saveRecords(name string, records []labelled.Record) error {
	var lines bytes.Buffer
	if err := exchange.WriteLines(&lines, records); err != nil {
		return err
	}
	if lines.Len() > maxCorpusFile {
		return invalid("%s would be over %d MB", name, maxCorpusFile>>20)
	}
	file, err := os.CreateTemp(c.options.Corpus, ".saving-")
	if err != nil {
		return unwritable(err)
	}
	defer os.Remove(file.Name())
	_, err = lines.WriteTo(file)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(c.options.Corpus, name))
}

func unwritable(err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return invalid("the server may not write in the corpus folder")
	}
	return err
}
