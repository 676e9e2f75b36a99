package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/intel"
	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/report"
	"github.com/wary/wary/internal/text/indicator"
)

func newIntelExtractCommand(a *app) *cobra.Command {
	var reading reportFlags
	cmd := a.reportCommand(&reading, func(entity.Entity) bool { return true })
	cmd.Use, cmd.Short = "extract [FILE...]", "Find the entities in text, Markdown, HTML, PDF or JSON Lines"
	cmd.Example = `  wary intel extract report.pdf
  wary intel extract --relations --output jsonl reports/`
	cmd.Flags().BoolVar(&reading.relations, "relations", false, "also find references, relations and events")
	return cmd
}

func newIntelLinkCommand(a *app) *cobra.Command {
	var reading reportFlags
	cmd := a.reportCommand(&reading, func(e entity.Entity) bool { return e.Link != "" })
	cmd.Use, cmd.Short = "link [FILE...]", "List the entities that ATT&CK, MISP or Wikidata knows"
	cmd.Example = `  wary intel link --wikidata --text "Lazarus was behind the WannaCry attack"`
	reading.bindWikidata(cmd)
	return cmd
}

// reportCommand returns a command that prints each report, with the entities that pass keep.
func (a *app) reportCommand(reading *reportFlags, keep func(entity.Entity) bool) *cobra.Command {
	var format string
	cmd := &cobra.Command{RunE: func(cmd *cobra.Command, args []string) error {
		if format != report.Text && format != report.JSONLines {
			return fmt.Errorf("output %q is neither text nor jsonl", format)
		}
		return a.eachReport(cmd, reading, args, func(r intel.Report) error {
			r = r.InPoints()
			kept := r.Entities[:0]
			for _, e := range r.Entities {
				if keep(e) {
					kept = append(kept, e)
				}
			}
			if r.Entities = kept; format == report.Text {
				return printReport(cmd.OutOrStdout(), r)
			}
			if !r.Converted {
				r.Text = ""
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(r)
		})
	}}
	reading.bind(cmd)
	cmd.Flags().StringVarP(&format, "output", "o", report.Text, "the `FORMAT`: text or jsonl")
	return cmd
}

// defanged makes a report's text safe to print.
func defanged(text string) string { return report.Plain(indicator.Defang(text)) }

func printReport(w io.Writer, r intel.Report) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, report.Plain(r.ID))
	printed := make(map[entity.Part]bool)
	for _, e := range r.Entities {
		if key := (entity.Part{Type: e.Type, Value: e.Value}); !printed[key] {
			printed[key] = true
			fmt.Fprintf(out, "  %s\t%s\t%s\t%s\n", report.Plain(e.Type), defanged(e.Value), e.Name, e.Link)
		}
	}
	for _, link := range r.Relations {
		fmt.Fprintf(out, "  %s %s %s\n", defanged(r.Entities[link.Head].Canonical()), link.Type, defanged(r.Entities[link.Tail].Canonical()))
	}
	for _, event := range r.Events {
		fmt.Fprintf(out, "  %s: %s\n", event.Type, defanged(event.Sentence))
	}
	return out.Flush()
}
