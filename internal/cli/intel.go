package cli

import (
	"errors"
	"fmt"
	"iter"
	"os"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/fetch"
	"github.com/wary/wary/internal/intel"
	"github.com/wary/wary/internal/intel/document"
	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/intel/graph"
	"github.com/wary/wary/internal/intel/wikidata"
	"github.com/wary/wary/models"
)

func init() { register(newIntelCommand) }

func newIntelCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "intel",
		Short: "Turn threat reports, feeds and caught attacks into entities, a graph and STIX",
		Example: `  wary intel extract report.pdf
  wary intel graph add reports/ && wary intel graph export --format stix`,
	}
	cmd.AddCommand(newIntelExtractCommand(a), newIntelLinkCommand(a), newIntelFeedsCommand(a), newIntelGraphCommand(a))
	return cmd
}

func bindIntelDatabase(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "db", "intel.db", "the SQLite `FILE` that holds the graph, the articles seen and Wikidata's answers")
}

// reportFlags are the flags of every command that reads threat reports.
type reportFlags struct {
	texts                      []string
	tagger, database, endpoint string
	relations, wikidata        bool
}

func (f *reportFlags) bind(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.texts, "text", nil, "a `TEXT` to read; may be repeated")
	cmd.Flags().StringVar(&f.tagger, "tagger", "", "use the entity tagger in `FILE`, as wary train writes it")
}

func (f *reportFlags) bindWikidata(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.wikidata, "wikidata", false, "send the names found to Wikidata, and link to its items")
	cmd.Flags().StringVar(&f.endpoint, "wikidata-url", wikidata.Endpoint, "the `URL` of the Wikibase API")
	bindIntelDatabase(cmd, &f.database)
}

func (a *app) skipIntel(cmd *cobra.Command, err error) {
	fmt.Fprintln(cmd.ErrOrStderr(), "error:", printable(err.Error()))
	a.recordSkipped = true
}

// eachReport reads --text, then each argument, or standard input when there is neither. What cannot be read is named.
func (a *app) eachReport(cmd *cobra.Command, f *reportFlags, args []string, visit func(intel.Report) error) (err error) {
	if len(args) == 0 && len(f.texts) == 0 {
		if modeOf(cmd.InOrStdin())&os.ModeCharDevice != 0 {
			return errors.New("no input: name a file or folder, pipe a report in, or give --text")
		}
		args = []string{"-"}
	}
	var reader intel.Reader
	if reader.Entities, err = extract.Load(f.tagger, models.Entities); err == nil && f.relations {
		reader.Events, err = extract.Load("", models.Events)
	}
	if err != nil {
		return err
	}
	var linker *wikidata.Linker
	if f.wikidata {
		cache, err := graph.Open(f.database, true)
		if err != nil {
			return err
		}
		defer cache.Close()
		// An address that the user typed may be a mirror on their own network.
		linker = &wikidata.Linker{Endpoint: f.endpoint, Cache: cache, Client: fetch.New(fetch.Policy{AllowPrivate: f.endpoint != wikidata.Endpoint})}
	}
	for _, input := range f.inputs(cmd, args) {
		for d, err := range input {
			if cmd.Context().Err() != nil {
				return cmd.Context().Err()
			}
			if err != nil {
				a.skipIntel(cmd, err)
				continue
			}
			report := reader.Read(d)
			if linker != nil {
				if err := linker.Link(cmd.Context(), d.Text, report.Entities); err != nil {
					a.skipIntel(cmd, fmt.Errorf("%w; from %s on, links are offline ones", err, d.ID))
					linker = nil
				}
			}
			if err := visit(report); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *reportFlags) inputs(cmd *cobra.Command, args []string) []iter.Seq2[document.Document, error] {
	inputs := []iter.Seq2[document.Document, error]{func(yield func(document.Document, error) bool) {
		for i, text := range f.texts {
			if !yield(document.Document{ID: fmt.Sprint("text:", i+1), Text: text}, nil) {
				return
			}
		}
	}}
	for _, path := range args {
		if path == "-" {
			inputs = append(inputs, document.Stream("stdin", interruptible(cmd.Context(), cmd.InOrStdin())))
		} else {
			inputs = append(inputs, document.Path(path))
		}
	}
	return inputs
}
